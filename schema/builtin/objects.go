package builtin

import "github.com/eksgen/eksgen/schema/value"

// Short names for the value types, so that a built-in reads like the YAML it stands for.
type (
	dict = value.Map
	list = value.List
	text = value.Text
)

const (
	yes = value.Bool(true)
	no  = value.Bool(false)
)

func number(n int) value.Number { return value.Int(n) }

func texts(items ...string) list { return value.Texts(items...) }

// object is a Kubernetes object; body holds its other top-level keys and any more metadata.
// The namespace is empty for a cluster-wide kind.
func object(apiVersion, kind, namespace, name string, body dict) dict {
	metadata := dict{"name": text(name)}
	if namespace != "" {
		metadata["namespace"] = text(namespace)
	}
	return value.Merge(body, dict{"apiVersion": text(apiVersion), "kind": text(kind), "metadata": metadata})
}

// envVar is an item of a container's env.
func envVar(name string, content value.Value) dict {
	return dict{"name": text(name), "value": content}
}

// secretEnvVar is an item of a container's env that is read from a Secret.
func secretEnvVar(name, secret, key string) dict {
	return dict{"name": text(name), "valueFrom": dict{"secretKeyRef": dict{"name": text(secret), "key": text(key)}}}
}

// requirement asks that a node's label have one of the values.
func requirement(label string, values list) dict {
	return dict{"key": text(label), "operator": text("In"), "values": values}
}
