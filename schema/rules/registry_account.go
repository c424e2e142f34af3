package rules

var accountRules = []Rule{}
