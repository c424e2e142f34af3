package builtin

import (
	"fmt"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// ingressSettings describe the network load balancer in front of an ingress controller.
type ingressSettings struct {
	Scheme      string        `yaml:"scheme" default:"internal" enum:"internal,internet-facing" doc:"Whether the load balancer has public addresses."`
	SourceCIDRs []schema.CIDR `yaml:"source_cidrs" code:"invalid-cidr" doc:"Who may reach it. By default, whoever has a route to it."`
}

func (s *ingressSettings) public() bool { return s.Scheme == "internet-facing" }

// drainSeconds is how long a stopping controller keeps serving, and a new one counts
// as starting: a load balancer is that slow to notice either.
const drainSeconds = 45

func prepareIngressService(e *model.Environment, c *model.Component) {
	switch n := &e.Network; {
	case !model.SettingsOf[ingressSettings](c).public():
	case n.ExistingVPC == "":
		n.Public = true
	case len(n.PublicSubnets) == 0:
		e.Source.Error("no-public-subnets", c.Path.To("settings", "scheme"),
			"An internet-facing load balancer needs public subnets, and the network names none; Helm would time out waiting for its address.",
			"Add network.public_subnets, or use scheme: internal.")
	}
}

// ingressService returns the annotations, and the fields of the spec, that get a Service its load balancer.
// Without the load balancer controller, the cloud controller that EKS runs makes one that leads to node ports.
func ingressService(e *model.Environment, c *model.Component) (annotations, spec dict) {
	settings := model.SettingsOf[ingressSettings](c)
	annotations, spec = dict{}, dict{}
	c.Chart.Notes = append(c.Chart.Notes, fmt.Sprintf("A load balancer is slow to notice pods, so each starts early and serves on for %d seconds.", drainSeconds))
	annotate := func(key, content string) {
		annotations["service.beta.kubernetes.io/aws-load-balancer-"+key] = text(content)
	}
	if e.Component(model.LoadBalancerController) != nil {
		// The class cannot change, so a Service never passes between the two controllers and leaves a load balancer behind.
		spec["loadBalancerClass"] = text("service.k8s.aws/nlb")
		annotate("scheme", settings.Scheme)
		annotate("nlb-target-type", "ip")
		annotate("attributes", "load_balancing.cross_zone.enabled=true")
		if settings.public() { // on an internal one it would break a pod's calls to itself
			annotate("target-group-attributes", "preserve_client_ip.enabled=true")
		}
	} else {
		annotate("type", "nlb")
		annotate("cross-zone-load-balancing-enabled", "true")
		if !settings.public() {
			annotate("internal", "true")
		}
		var pairs []string
		tags := loadBalancerTags(e)
		for _, key := range value.Keys(tags) {
			pairs = append(pairs, key+"="+e.Tags[key])
		}
		annotate("additional-resource-tags", strings.Join(pairs, ","))
		warnOfUnfitTags(e)
	}
	// An existing VPC's subnets may lack the tags by which both controllers find them.
	if subnets := existingSubnets(e, settings.public()); len(subnets) > 0 {
		annotate("subnets", strings.Join(subnets, ","))
	}
	var sources list
	for _, cidr := range settings.SourceCIDRs {
		sources = append(sources, text(cidr.String()))
	}
	if sources != nil {
		spec["loadBalancerSourceRanges"] = sources
	}
	return annotations, spec
}

// awaitController returns the pods of an ingress controller, whose chart's values may make them a DaemonSet, and adds their gate.
func awaitController(c *model.Component, pods catalog.PodSet, kindKey string) catalog.PodSet {
	kind := "deployment"
	if c.Values.Text(kindKey) == "DaemonSet" {
		kind, pods.DaemonSet = "daemonset", true
	}
	awaitObject(c, kind, pods.Name, "")
	return pods
}

func existingSubnets(e *model.Environment, public bool) (ids []string) {
	if e.Network.ExistingVPC == "" {
		return nil
	}
	byZone := e.Spec.Network.PrivateSubnets
	if public {
		byZone = e.Network.PublicSubnets
	}
	for _, zone := range value.Keys(byZone) {
		ids = append(ids, byZone[zone])
	}
	return ids
}
