package builtin

import (
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

const (
	dnsPort   = 53
	httpsPort = 443
	// podIdentityAgent is the link-local address at which the agent serves credentials, on port 80.
	podIdentityAgent = "169.254.170.23"
)

const webhookNote = "The webhook's port admits any address: the control plane calls it from ones that EKS may change."

// restrictTraffic adds a NetworkPolicy for the pods with these labels, and has the CNI enforce it.
// Probes need no rule, as a pod's own node is always let in. A nil egress leaves that direction open.
func restrictTraffic(e *model.Environment, c *model.Component, name string, pods dict, ingress, egress list) {
	if cni := e.Addon(catalog.VPCCNI); cni != nil {
		cni.Config["enableNetworkPolicy"] = text("true")
	}
	spec := dict{"podSelector": dict{}, "policyTypes": texts("Ingress")}
	if len(pods) > 0 {
		spec["podSelector"] = dict{"matchLabels": pods}
	}
	if len(ingress) > 0 {
		spec["ingress"] = ingress
	}
	if egress != nil {
		spec["policyTypes"], spec["egress"] = texts("Ingress", "Egress"), egress
	}
	c.Manifests = append(c.Manifests, object("networking.k8s.io/v1", "NetworkPolicy", c.Namespace, name, dict{"spec": spec}))
}

// closeNamespace refuses all traffic into a built-in's namespace that no other policy admits.
// A namespace that the user chose, or shares with other components, may hold pods that eksgen knows nothing of.
func closeNamespace(e *model.Environment, c *model.Component) {
	shared := slices.ContainsFunc(e.Components, func(other *model.Component) bool { return other != c && other.Namespace == c.Namespace })
	if !shared && c.Namespace == c.Builtin.Namespace {
		restrictTraffic(e, c, "default-deny", nil, nil, nil)
	}
}

// admit is an ingress rule for TCP. Without peers it admits any address.
func admit(port int, peers ...dict) dict {
	rule := dict{"ports": tcpPorts(port)}
	for _, peer := range peers {
		from, _ := rule["from"].(list)
		rule["from"] = append(from, peer)
	}
	return rule
}

func podsLabelled(labels dict) dict { return dict{"podSelector": dict{"matchLabels": labels}} }

// clientsOf is the peer for a component's own namespace, those of the components that need it, and more.
func clientsOf(e *model.Environment, c *model.Component, more ...string) dict {
	namespaces := append([]string{c.Namespace}, more...)
	for _, dependent := range e.Dependents(c) {
		namespaces = append(namespaces, dependent.Namespace)
	}
	slices.Sort(namespaces)
	named := requirement("kubernetes.io/metadata.name", texts(slices.Compact(namespaces)...))
	return dict{"namespaceSelector": dict{"matchExpressions": list{named}}}
}

// reach is the egress of pods that use DNS and these TCP ports. It names no
// peer: the API server and AWS have no labels, and the receiving pods' policies say who may call.
func reach(ports ...int) list {
	dns := dict{"protocol": text("UDP"), "port": number(dnsPort)}
	return list{dict{"ports": slices.Concat(list{dns}, tcpPorts(dnsPort), tcpPorts(ports...))}}
}

// reachAs is reach for the pods that hold a component's identity. They also call AWS and the API server.
func reachAs(c *model.Component, ports ...int) list {
	rules := reach(append([]int{httpsPort}, ports...)...)
	if c.Identity.Mode == schema.PodIdentity {
		rules = append(rules, dict{"to": list{dict{"ipBlock": dict{"cidr": text(podIdentityAgent + "/32")}}}, "ports": tcpPorts(80)})
	}
	return rules
}

func tcpPorts(ports ...int) list {
	items := make(list, len(ports))
	for i, port := range ports {
		items[i] = dict{"protocol": text("TCP"), "port": number(port)}
	}
	return items
}
