package builtin

import "github.com/eksgen/eksgen/schema/model"

// actions spells out IAM actions of one service.
func actions(service string, names ...string) []string {
	spelled := make([]string, len(names))
	for i, name := range names {
		spelled[i] = service + ":" + name
	}
	return spelled
}

// The condition keys that bound a change to a hosted zone.
const (
	changedRecordNames = "route53:ChangeResourceRecordSetsNormalizedRecordNames"
	changedRecordTypes = "route53:ChangeResourceRecordSetsRecordTypes"
)

func hostedZoneARN(e *model.Environment) string {
	return e.GlobalARN("route53", "hostedzone/"+e.Spec.DNS.ZoneID)
}

// warnIfIsolated reports a component that calls something for which an isolated VPC gets no endpoint.
func warnIfIsolated(e *model.Environment, c *model.Component, service string) {
	if e.Network.Isolated {
		e.Source.Warn("unreachable-service", c.Path, c.Name+" calls "+service+", which a VPC with nat: none cannot reach.",
			"Give the network a NAT gateway, or a route or proxy of your own.")
	}
}
