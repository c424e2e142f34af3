package builtin

import (
	"reflect"

	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

type certManagerSettings struct {
	Issuer string `yaml:"issuer" default:"production" enum:"production,staging,none" doc:"The Let's Encrypt service behind the ClusterIssuer, which exists where dns.zone_id is set."`
}

func certManager() *model.Builtin {
	return &model.Builtin{
		Name: certManagerName, Summary: "Issues certificates from Let's Encrypt, proving the domain through Route 53.",
		PodSecurity: "restricted", Settings: reflect.TypeFor[certManagerSettings](),
		Prepare: prepareCertManager, Expand: expandCertManager,
	}
}

func prepareCertManager(e *model.Environment, c *model.Component) {
	if !issuesCertificates(e) {
		if at := c.Path.To("settings", "issuer"); e.Source.Written(at) && model.SettingsOf[certManagerSettings](c).Issuer != "none" {
			e.Source.Error("missing-key", at, "The issuer proves a domain by writing to its hosted zone, and dns.zone_id is not set.", "Add dns.zone_id, or remove the issuer.")
		}
		return
	}
	warnIfIsolated(e, c, "Let's Encrypt and Route 53")
	challenges := []string{"_acme-challenge.*"}
	if domain := e.Domain(); domain != "" {
		challenges = []string{"_acme-challenge." + domain, "_acme-challenge.*." + domain}
	}
	c.Identity.Allow(
		model.Allow("AnswerChallenges", "route53:ChangeResourceRecordSets").On(hostedZoneARN(e)).
			When("ForAllValues:StringEquals", changedRecordTypes, "TXT").When("ForAllValues:StringLike", changedRecordNames, challenges...),
		model.Allow("ReadZone", "route53:ListResourceRecordSets").On(hostedZoneARN(e)),
		model.Allow("AwaitChanges", "route53:GetChange").On(e.GlobalARN("route53", "change/*")),
	)
}

func expandCertManager(e *model.Environment, c *model.Component) {
	setValues(c, dict{
		"crds":       dict{"enabled": yes},
		"resources":  requests("10m", "64Mi"),
		"cainjector": dict{"resources": requests("10m", "64Mi")},
		// While the webhook is down, no Certificate can be written.
		"webhook": dict{
			"replicaCount":              number(2),
			"podDisruptionBudget":       dict{"enabled": yes, "maxUnavailable": number(1)},
			"topologySpreadConstraints": spreadOut(dict{"app.kubernetes.io/component": text("webhook")}),
			"resources":                 requests("10m", "32Mi"),
		},
	})
	wireIdentity(e, c, identityKeys{ServiceAccount: "serviceAccount", PodAnnotations: "podAnnotations", Env: "extraEnv"})
	c.Chart.HoldsCRDs = true
	name := fullname(c, c.Name)
	c.PodSets = []catalog.PodSet{
		chartPods(name, "", "replicaCount", 1),
		chartPods(name+"-webhook", "webhook.", "webhook.replicaCount", 2),
		chartPods(name+"-cainjector", "cainjector.", "cainjector.replicaCount", 1),
		chartPods(name+"-startupapicheck", "startupapicheck.", "", 0),
	}
	awaitObject(c, "deployment", name, "")
	awaitObject(c, "deployment", name+"-webhook", "")
	if issuesCertificates(e) {
		c.Manifests = append(c.Manifests, letsEncryptIssuer(e, model.SettingsOf[certManagerSettings](c).Issuer))
		if !e.Network.Isolated {
			awaitObject(c, "clusterissuer.cert-manager.io", clusterIssuer, "Ready")
		}
	}
}

// letsEncryptIssuer uses the controller's own credentials, as only a ClusterIssuer may.
func letsEncryptIssuer(e *model.Environment, service string) dict {
	server := "https://acme-v02.api.letsencrypt.org/directory"
	if service == "staging" {
		server = "https://acme-staging-v02.api.letsencrypt.org/directory"
	}
	solver := dict{"dns01": dict{"route53": dict{"hostedZoneID": text(e.Spec.DNS.ZoneID), "region": text(e.Region.Name)}}}
	if domain := e.Domain(); domain != "" {
		solver["selector"] = dict{"dnsZones": texts(domain)}
	}
	acme := dict{"server": text(server), "privateKeySecretRef": dict{"name": text(clusterIssuer + "-" + service)}, "solvers": list{solver}}
	if email := e.ACMEEmail; email != "" {
		acme["email"] = text(email)
	}
	return object("cert-manager.io/v1", "ClusterIssuer", "", clusterIssuer, dict{"spec": dict{"acme": acme}})
}
