package rules

var pipelineRules = []Rule{}
