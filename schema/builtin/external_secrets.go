package builtin

import (
	"reflect"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

type externalSecretsSettings struct {
	Secrets         []string `yaml:"secrets" doc:"Names in Secrets Manager that it may read; * is a wildcard. Defaults to <project>/<env>/* unless access is given another way."`
	Parameters      []string `yaml:"parameters" doc:"Names in Parameter Store that it may read; * is a wildcard."`
	StoreNamespaces []string `yaml:"store_namespaces" doc:"Makes ClusterSecretStores that ExternalSecrets in these namespaces may use."`
}

func externalSecrets() *model.Builtin {
	return &model.Builtin{
		Name: "external-secrets", Summary: "Copies secrets from Secrets Manager and Parameter Store into Kubernetes.",
		PodSecurity: "restricted", Settings: reflect.TypeFor[externalSecretsSettings](),
		Prepare: prepareExternalSecrets, Expand: expandExternalSecrets,
	}
}

func prepareExternalSecrets(e *model.Environment, c *model.Component) {
	settings, at := model.SettingsOf[externalSecretsSettings](c), c.Path.To("settings")
	var secrets, parameters []string
	for i, name := range settings.Secrets {
		name = e.ExpandText(name, at.To("secrets").Item(i))
		if !strings.HasSuffix(name, "*") {
			name += "-??????" // Secrets Manager ends every ARN so
		}
		secrets = append(secrets, e.ARN("secretsmanager", "secret:"+name))
	}
	for i, name := range settings.Parameters {
		parameters = append(parameters, e.ARN("ssm", "parameter/"+strings.TrimPrefix(e.ExpandText(name, at.To("parameters").Item(i)), "/")))
	}
	asked := c.Spec.Permissions
	givenAnotherWay := len(parameters)+len(asked.Policies)+len(asked.Statements) > 0 || c.Spec.RoleARN != ""
	if len(secrets) == 0 && !givenAnotherWay && c.Spec.Identity != schema.NoIdentity {
		secrets = []string{e.ARN("secretsmanager", "secret:"+e.Project.Project+"/"+e.Name+"/*")}
	}
	if len(secrets) > 0 {
		c.Identity.Allow(model.Allow("ReadSecrets", actions("secretsmanager", "DescribeSecret", "GetResourcePolicy", "GetSecretValue", "ListSecretVersionIds")...).On(secrets...))
	}
	if len(parameters) > 0 {
		c.Identity.Allow(model.Allow("ReadParameters", actions("ssm", "GetParameter", "GetParameters", "GetParametersByPath")...).On(parameters...))
		e.Network.Calls("ssm")
	}
	if len(settings.StoreNamespaces) > 0 {
		c.Identity.CallsAWS = true
	}
	if c.Spec.Identity != schema.NoIdentity {
		e.Network.Calls("secretsmanager")
	}
}

func expandExternalSecrets(e *model.Environment, c *model.Component) {
	setValues(c, dict{
		"crds":           dict{"annotations": dict{"helm.sh/resource-policy": text("keep")}},
		"resources":      requests("10m", "64Mi"),
		"webhook":        dict{"resources": requests("10m", "32Mi")},
		"certController": dict{"resources": requests("10m", "64Mi")},
	})
	c.Chart.Notes = append(c.Chart.Notes,
		"The CRDs outlive the release, or every ExternalSecret and its Secret would go with it.",
	)
	wireIdentity(e, c, identityKeys{ServiceAccount: "serviceAccount", PodAnnotations: "podAnnotations", Env: "extraEnv"})
	c.Chart.HoldsCRDs = true
	name := fullname(c, c.Name)
	c.PodSets = []catalog.PodSet{
		chartPods(name, "", "replicaCount", 1),
		chartPods(name+"-webhook", "webhook.", "webhook.replicaCount", 1),
		chartPods(name+"-cert-controller", "certController.", "certController.replicaCount", 1),
	}
	awaitObject(c, "deployment", name, "")

	settings := model.SettingsOf[externalSecretsSettings](c)
	if len(settings.StoreNamespaces) == 0 {
		return
	}
	namespaces := e.Expand(texts(settings.StoreNamespaces...), c.Path.To("settings", "store_namespaces"))
	// A store without auth uses the controller's own credentials, which is the only way with Pod Identity.
	store := func(name, service string) {
		c.Manifests = append(c.Manifests, object("external-secrets.io/v1", "ClusterSecretStore", "", name, dict{"spec": dict{
			"provider":   dict{"aws": dict{"service": text(service), "region": text(e.Region.Name)}},
			"conditions": list{dict{"namespaces": namespaces}},
		}}))
		awaitObject(c, "clustersecretstore.external-secrets.io", name, "Ready")
	}
	store("secrets-manager", "SecretsManager")
	if len(settings.Parameters) > 0 {
		store("parameter-store", "ParameterStore")
	}
}
