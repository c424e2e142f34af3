package builtin

import (
	"reflect"
	"strconv"

	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

func traefik() *model.Builtin {
	return &model.Builtin{
		Name: traefikName, Summary: "Serves Ingresses from behind a network load balancer.",
		PodSecurity: "restricted", Settings: reflect.TypeFor[ingressSettings](),
		Prepare: prepareIngressService, Expand: expandTraefik,
	}
}

func expandTraefik(e *model.Environment, c *model.Component) {
	annotations, spec := ingressService(e, c)
	draining := dict{"lifeCycle": dict{"requestAcceptGraceTimeout": text(strconv.Itoa(drainSeconds) + "s")}}
	toHTTPS := dict{"entryPoint": dict{"to": text("websecure"), "scheme": text("https"), "permanent": yes}}
	setValues(c, dict{
		"deployment":   dict{"replicas": number(2), "minReadySeconds": number(drainSeconds)},
		"global":       dict{"checkNewVersion": no},
		"ingressClass": dict{"name": text(ingressClass(c))},
		"ports": dict{
			"web":       dict{"transport": draining, "http": dict{"redirections": toHTTPS}},
			"websecure": dict{"transport": draining},
		},
		"service":                   dict{"annotations": annotations, "spec": spec},
		"serviceAccount":            dict{"name": text(c.ServiceAccount)},
		"podDisruptionBudget":       dict{"enabled": yes, "maxUnavailable": number(1)},
		"topologySpreadConstraints": spreadOut(podsOf(c)),
		"resources":                 requests("100m", "128Mi"),
	})
	// The chart makes no service account once it is given a name.
	c.MakesServiceAccount = true
	wireCredentials(e, c, identityKeys{PodAnnotations: "deployment.podAnnotations", Env: "env"})
	c.PodSets = []catalog.PodSet{awaitController(c, chartPods(fullname(c, c.Name), "", "deployment.replicas", 2), "deployment.kind")}
}
