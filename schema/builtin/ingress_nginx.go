package builtin

import (
	"reflect"

	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

func ingressNginx() *model.Builtin {
	return &model.Builtin{
		Name: ingressNginxName, Summary: "Serves Ingresses with NGINX. Retired upstream: prefer traefik.",
		PodSecurity: "restricted", Settings: reflect.TypeFor[ingressSettings](),
		Prepare: prepareIngressService, Expand: expandIngressNginx,
	}
}

func expandIngressNginx(e *model.Environment, c *model.Component) {
	e.Source.Warn("retired-component", c.Path, "ingress-nginx was retired in March 2026, and gets no more security fixes.",
		"Run eksgen add traefik, move your Ingresses to its class, and then remove ingress-nginx.")
	annotations, spec := ingressService(e, c)
	c.Chart.Values["controller"] = dict{
		"replicaCount":              number(2),
		"maxUnavailable":            number(1), // of its disruption budget
		"minReadySeconds":           number(drainSeconds),
		"extraArgs":                 dict{"shutdown-grace-period": number(drainSeconds)},
		"service":                   value.Merge(spec, dict{"annotations": annotations}),
		"topologySpreadConstraints": spreadOut(podsOf(c)),
	}
	wireIdentity(e, c, identityKeys{ServiceAccount: "serviceAccount", PodAnnotations: "controller.podAnnotations", Env: "controller.extraEnvs"})
	name := fullname(c, c.Name)
	c.PodSets = []catalog.PodSet{
		awaitController(c, chartPods(name+"-controller", "controller.", "controller.replicaCount", 2), "controller.kind"),
		chartPods(name+"-admission", "controller.admissionWebhooks.patch.", "", 0),
	}
}
