package builtin

import (
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const systemNamespace = "kube-system"

// setValues lays values over those that the component's chart already has.
func setValues(c *model.Component, values dict) { c.Chart.Values = value.Merge(c.Chart.Values, values) }

// fullname fixes the name with which a chart starts its objects' names, so that gates can find them. The user's choice wins.
func fullname(c *model.Component, name string) string {
	if chosen := c.Values.Text("fullnameOverride"); chosen != "" {
		return chosen
	}
	c.Chart.Values["fullnameOverride"] = text(name)
	return name
}

// extendList keeps named items, such as a container's env, in a list that the user's values would replace.
func extendList(c *model.Component, key string, items list) {
	if users, ok := c.Values.Get(key).(list); ok {
		c.Values.Set(key, joinBy("name", items, users))
	}
}

// joinBy appends over to base, and drops from base the items whose field an item of over repeats.
func joinBy(field string, base, over list) list {
	of := func(item value.Value) string {
		fields, _ := item.(dict)
		return fields.Text(field)
	}
	kept := slices.DeleteFunc(slices.Clone(base), func(item value.Value) bool {
		return slices.ContainsFunc(over, func(other value.Value) bool { return of(other) == of(item) })
	})
	return append(kept, over...)
}

// chartPods describes pods that a chart places by nodeSelector and tolerations under a prefix, such as "webhook.".
// A hook's Job has no replicas: it is placed, but holds no slot for long.
func chartPods(name, prefix, replicasKey string, replicas int) catalog.PodSet {
	return catalog.PodSet{
		Name: name, Replicas: replicas, ReplicasKey: replicasKey,
		NodeSelectorKey: prefix + "nodeSelector", TolerationsKey: prefix + "tolerations",
	}
}

// turnedOff reports whether the user's values set a switch to false.
func turnedOff(c *model.Component, key string) bool { return c.Values.Get(key) == no }

// awaitObject adds a gate: the object has the condition or, without one, has rolled out.
func awaitObject(c *model.Component, kind, name, condition string) {
	c.Await(model.Gate{Gate: schema.Gate{Kind: kind, Name: name, Condition: condition}})
}

// podsOf selects the pods of a chart that follows Helm's convention for labels.
func podsOf(c *model.Component) dict { return podsNamed(c.Name) }
