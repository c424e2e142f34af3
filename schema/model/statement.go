package model

import "github.com/eksgen/eksgen/schema/value"

// Statement is one statement of an IAM policy, in IAM's own spelling. Its methods change it and return it.
type Statement value.Map

// Allow starts a statement that allows actions.
func Allow(sid string, actions ...string) Statement {
	s := Statement{"Effect": value.Text("Allow"), "Action": oneOrMany(actions)}
	if sid != "" {
		s["Sid"] = value.Text(sid)
	}
	return s
}

// Deny starts a statement that denies actions.
func Deny(sid string, actions ...string) Statement {
	s := Allow(sid, actions...)
	s["Effect"] = value.Text("Deny")
	return s
}

// On names the resources.
func (s Statement) On(resources ...string) Statement { return s.OnValue(oneOrMany(resources)) }

// OnValue names resources that may be known only after an apply.
func (s Statement) OnValue(resource value.Value) Statement {
	s["Resource"] = resource
	return s
}

// To names the principals of one kind: AWS, Service or Federated.
func (s Statement) To(kind string, principals ...string) Statement {
	s["Principal"] = value.Map{kind: oneOrMany(principals)}
	return s
}

// When adds a condition.
func (s Statement) When(operator, key string, values ...string) Statement {
	conditions, _ := s["Condition"].(value.Map)
	s["Condition"] = value.Merge(conditions, value.Map{operator: value.Map{key: oneOrMany(values)}})
	return s
}

// PolicyVersion is the version of IAM's policy language.
const PolicyVersion = "2012-10-17"

// Policy is the document that holds the statements.
func Policy(statements ...Statement) value.Map {
	list := make(value.List, len(statements))
	for i, statement := range statements {
		list[i] = value.Map(statement)
	}
	return value.Map{"Version": value.Text(PolicyVersion), "Statement": list}
}

func oneOrMany(texts []string) value.Value {
	if len(texts) == 1 {
		return value.Text(texts[0])
	}
	return value.Texts(texts...)
}
