package builtin

import (
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

func externalDNS() *model.Builtin {
	return &model.Builtin{
		Name: externalDNSName, Summary: "Keeps Route 53 records for the hosts of Ingresses and Services.",
		PodSecurity: "restricted",
		Prepare:     prepareExternalDNS, Expand: expandExternalDNS,
	}
}

func prepareExternalDNS(e *model.Environment, c *model.Component) {
	if e.Spec.DNS.ZoneID == "" {
		e.Source.Error("missing-key", c.Path, "external-dns needs dns.zone_id: it is allowed into that hosted zone alone.", "Add dns.zone_id and dns.domain.")
	}
	warnIfIsolated(e, c, "Route 53")
	change := model.Allow("ChangeRecords", "route53:ChangeResourceRecordSets").On(hostedZoneARN(e)).
		When("ForAllValues:StringEquals", changedRecordTypes, "A", "AAAA", "CNAME", "TXT")
	if domain := e.Domain(); domain != "" {
		change.When("ForAllValues:StringLike", changedRecordNames, domain, "*."+domain)
	}
	c.Identity.Allow(
		change,
		model.Allow("ReadZone", "route53:ListResourceRecordSets", "route53:ListTagsForResources").On(hostedZoneARN(e)),
		model.Allow("FindZone", "route53:ListHostedZones").On("*"),
	)
}

func expandExternalDNS(e *model.Environment, c *model.Component) {
	setValues(c, dict{
		"provider":   dict{"name": text("aws")},
		"policy":     text("sync"),
		"txtOwnerId": text(e.Prefix),
		"txtPrefix":  text("_owner-%{record_type}."),
		"resources":  requests("10m", "64Mi"),
	})
	if domain := e.Domain(); domain != "" {
		c.Chart.Values["domainFilters"] = texts(domain)
	}
	c.Chart.Values["extraArgs"] = dict{"zone-id-filter": text(e.Spec.DNS.ZoneID), "aws-zone-match-parent": yes}
	if users, isList := c.Values["extraArgs"].(list); isList {
		c.Values["extraArgs"] = append(texts("--aws-zone-match-parent", "--zone-id-filter="+e.Spec.DNS.ZoneID), users...)
	}
	c.Chart.Notes = append(c.Chart.Notes,
		"policy: a record that outlives its load balancer could be taken over. Only this owner's are deleted.",
		"txtPrefix: the dot keeps the owner record of the domain's own name inside the domain.",
		"aws-zone-match-parent: the domain may lie below the zone's own name.",
	)
	wireIdentity(e, c, identityKeys{ServiceAccount: "serviceAccount", PodAnnotations: "podAnnotations", Env: "env"})
	name := fullname(c, c.Name)
	c.PodSets = []catalog.PodSet{chartPods(name, "", "", 1)}
	awaitObject(c, "deployment", name, "")
}
