package rules

var controllerRules = []Rule{}
