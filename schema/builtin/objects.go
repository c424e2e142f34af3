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

// requests asks for a container's share of a node. It sets no limit, as a controller's memory grows with the cluster.
func requests(cpu, memory string) dict {
	return dict{"requests": dict{"cpu": text(cpu), "memory": text(memory)}}
}

// restrictedContainer is the container security context that the restricted Pod Security level asks for.
func restrictedContainer() dict {
	return dict{
		"allowPrivilegeEscalation": no,
		"capabilities":             dict{"drop": texts("ALL")},
		"runAsNonRoot":             yes,
		"seccompProfile":           dict{"type": text("RuntimeDefault")},
	}
}

// spreadOut prefers to keep the pods with these labels in different zones and on different nodes.
// It never keeps one from being scheduled.
func spreadOut(labels dict) list {
	var constraints list
	for _, topology := range []string{"topology.kubernetes.io/zone", "kubernetes.io/hostname"} {
		constraints = append(constraints, dict{
			"maxSkew": number(1), "topologyKey": text(topology), "whenUnsatisfiable": text("ScheduleAnyway"),
			"labelSelector": dict{"matchLabels": labels},
		})
	}
	return constraints
}
