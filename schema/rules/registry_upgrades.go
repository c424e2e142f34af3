package rules

var upgradeRules = []Rule{}
