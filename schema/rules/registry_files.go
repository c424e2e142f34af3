package rules

var fileRules = []Rule{}
