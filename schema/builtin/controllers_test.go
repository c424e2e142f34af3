package builtin_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/builtin"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const plainCluster = `version: 1
project: shop
defaults:
  account: "123456789012"
  region: eu-west-1
  kubernetes: "1.35"
  dns: { zone_id: Z1, domain: shop.example.com }
  node_pools: { general: { instance_types: [m6i.large], min: 2, max: 4 } }
  addons: { vpc-cni: { version: v1.22.4-eksbuild.14 } }
environments:
  dev:
    `

func clusterWith(overrides string) *model.Environment {
	doc := schema.Parse(schema.FileName, []byte(plainCluster+strings.ReplaceAll(overrides, "\n", "\n    ")))
	return model.Resolve(doc, "dev", builtin.Library())
}

func soundClusterWith(t *testing.T, overrides string) *model.Environment {
	t.Helper()
	env := clusterWith(overrides)
	if env.Source.Diagnostics.HasErrors() {
		t.Fatalf("%+v", env.Source.Diagnostics)
	}
	return env
}

func asJSON(t *testing.T, v value.Value) string {
	t.Helper()
	text, err := json.Marshal(value.Plain(v, func(late value.Late) string { return late.Output }))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// wantAt compares the values at dotted paths with JSON.
func wantAt(t *testing.T, object value.Map, want map[string]string) {
	t.Helper()
	for path, text := range want {
		if got := asJSON(t, object.Get(path)); got != text {
			t.Errorf("%s is %s, want %s", path, got, text)
		}
	}
}

func objectOf(t *testing.T, c *model.Component, kind string) value.Map {
	t.Helper()
	for _, object := range c.Manifests {
		if object["kind"] == value.Text(kind) {
			return object
		}
	}
	t.Fatalf("%s has no %s", c.Name, kind)
	return nil
}

func policyOf(t *testing.T, c *model.Component) string {
	return asJSON(t, model.Policy(c.Identity.Statements...))
}

const (
	withKarpenter = "components: { karpenter: { version: 1.14.1 } }\n"
	existingVPC   = "network: { vpc: vpc-1, private_subnets: { euw1-az1: subnet-1, euw1-az2: subnet-2 } }\n"
)

func karpenterPool(keys string) string {
	return "node_pools: { apps: { provisioner: karpenter, max: 5, " + keys + " } }\n"
}

func TestControllersCheckTheirSettings(t *testing.T) {
	const publicTraefik = "components: { traefik: { version: 41.3.0, settings: { scheme: internet-facing } } }"
	argo := func(settings string) string {
		return "components: { traefik: { version: 41.3.0 }, argo-cd: { version: 10.1.1, settings: { " + settings + " } } }"
	}
	for _, c := range []struct{ why, overrides, codes string }{
		{"public in a new VPC", publicTraefik, ""},
		{"public without subnets", existingVPC + publicTraefik, "no-public-subnets"},
		{"internal needs none", existingVPC + "components: { traefik: { version: 41.3.0 } }", ""},
		{"retired", "components: { ingress-nginx: { version: 4.15.1 } }", "retired-component"},
		{"a tag that breaks the list", "tags: { note: 'a: b' }\ncomponents: { aws-load-balancer-controller: { version: 3.5.0 } }", "untagged-load-balancer"},
		{"records without a zone", "dns: { zone_id: null }\ncomponents: { external-dns: { version: 1.21.1 } }", "missing-key"},
		{"cert-manager alone", "dns: { zone_id: null }\ncomponents: { cert-manager: { version: v1.21.1 } }", ""},
		{"an issuer without a zone", "dns: { zone_id: null }\ncomponents: { cert-manager: { version: v1.21.1, settings: { issuer: staging } } }", "missing-key"},
		{"no way to Route 53", "network: { nat: none }\ncomponents: { external-dns: { version: 1.21.1 } }", "unreachable-service"},
		{"a host without an issuer", argo("host: argocd"), "no-certificate"},
		{"a host without a domain", "dns: { domain: null }\n" + argo("host: argocd"), "missing-key"},
		{"a host that is no name", argo("host: 'https://argocd'"), "invalid-name"},
		{"a host without an ingress", "components: { argo-cd: { version: 10.1.1, settings: { host: argocd } } }", "missing-component"},
		{"a path without a repository", argo("path: apps"), "ignored-key"},
		{"a password in the address", argo("repository: 'https://me:pw@git.example.com/x.git'"), "invalid-value"},
		{"a user in the address", argo("repository: 'ssh://git@git.example.com/x.git'"), ""},
		{"an absolute path", argo("repository: 'git@git.example.com:x.git', path: /apps"), "invalid-value"},
		{"nothing to scale", "node_pools: { general: { max: 2 } }\ncomponents: { cluster-autoscaler: { version: 9.59.0 } }", "idle-component"},
		{"an unknown image", "kubernetes: '1.60'\ncomponents: { cluster-autoscaler: { version: 9.59.0 } }", "unknown-version"},
		{"the user's image", "kubernetes: '1.60'\ncomponents: { cluster-autoscaler: { version: 9.59.0, values: { image: { tag: v1.60.1 } } } }", ""},
		{"both autoscalers", karpenterPool("instance_types: [m6i]") + "components: { cluster-autoscaler: { version: 9.59.0 }, karpenter: { version: 1.14.1 } }", "two-autoscalers"},
		{"Karpenter without pools", withKarpenter, "idle-component"},
		{"Karpenter before v1", karpenterPool("instance_types: [m6i.large]") + "components: { karpenter: { version: 0.37.0 } }", "chart-incompatible"},
		{"no node limit yet", karpenterPool("instance_types: [m6i]") + "components: { karpenter: { version: 1.10.0 } }", "unused-max"},
		{"a new family beside types", withKarpenter + karpenterPool("instance_types: [m6i.large, m19i]"), "invalid-value"},
		{"a role beside the profile", withKarpenter + karpenterPool("instance_types: [m6i], karpenter: { node_class: { role: x } }"), "conflicting-keys"},
		{"no GPUs", "components: { nvidia-device-plugin: { version: 0.20.0 } }", "idle-component"},
	} {
		var codes []string
		for _, found := range clusterWith(c.overrides).Source.Diagnostics {
			codes = append(codes, found.Code)
		}
		if got := strings.Join(codes, " "); got != c.codes {
			t.Errorf("%s: got %q, want %q", c.why, got, c.codes)
		}
	}
}

func TestControllersComeInOrder(t *testing.T) {
	env := soundClusterWith(t, `components:
  api: { needs: [] }
  karpenter: { version: 1.14.1, needs: [policies] }
  policies: {}
  aws-load-balancer-controller: { version: 3.5.0 }`)
	var names []string
	for _, c := range env.Components {
		names = append(names, c.Name)
	}
	if diff := cmp.Diff([]string{"aws-load-balancer-controller", "policies", "karpenter", "api"}, names); diff != "" {
		t.Error(diff)
	}
}

func TestIsolatedVPCGetsWhatControllersCall(t *testing.T) {
	env := soundClusterWith(t, `network: { nat: none }
components:
  aws-load-balancer-controller: { version: 3.5.0 }
  karpenter: { version: 1.14.1 }
  cluster-autoscaler: { version: 9.59.0 }
  external-secrets: { version: 2.8.0 }
  traefik: { version: 41.3.0, settings: { scheme: internet-facing } }`)
	want := []string{"autoscaling", "ec2", "ecr.api", "ecr.dkr", "eks", "eks-auth", "elasticloadbalancing", "secretsmanager", "sqs", "ssm"}
	if diff := cmp.Diff(want, env.Network.Endpoints); diff != "" {
		t.Error(diff)
	}
	if !env.Network.Zones[0].Public.IsValid() {
		t.Error("the internet-facing load balancer has no public subnet")
	}
	wantAt(t, env.Component("karpenter").Chart.Values, map[string]string{"settings.isolatedVPC": "true"})
	wantAt(t, env.Component("aws-load-balancer-controller").Chart.Values, map[string]string{"enableShield": "false", "enableWaf": "false", "enableWafv2": "false"})
}

func TestControllerPoliciesStayInTheirPartition(t *testing.T) {
	env := soundClusterWith(t, "region: cn-north-1\n"+karpenterPool("instance_types: [m6i]")+`components:
  aws-load-balancer-controller: { version: 3.5.0 }
  karpenter: { version: 1.14.1 }
  cluster-autoscaler: { version: 9.59.0 }
  cert-manager: { version: v1.21.1 }
  external-dns: { version: 1.21.1 }
  external-secrets: { version: 2.8.0 }`)
	for _, c := range env.Components {
		if policy := policyOf(t, c); !strings.Contains(policy, "arn:aws-cn:") || strings.Count(policy, "arn:") != strings.Count(policy, "arn:aws-cn:") {
			t.Errorf("%s: %s", c.Name, policy)
		}
	}
	if policy := policyOf(t, env.Component("karpenter")); !strings.Contains(policy, `["ec2.amazonaws.com","ec2.amazonaws.com.cn"]`) {
		t.Errorf("the node role must pass under both of EC2's names: %s", policy)
	}
}

func TestIngressWithoutTheControllerIsStillInternal(t *testing.T) {
	values := soundClusterWith(t, existingVPC+"components: { traefik: { version: 41.3.0 } }").Component("traefik").Chart.Values
	annotations := values.Get("service.annotations").(value.Map)
	for key, want := range map[string]value.Text{"type": "nlb", "internal": "true", "subnets": "subnet-1,subnet-2"} {
		if got := annotations["service.beta.kubernetes.io/aws-load-balancer-"+key]; got != want {
			t.Errorf("%s is %v, want %s", key, got, want)
		}
	}
	wantAt(t, values, map[string]string{"service.spec.loadBalancerClass": "null"})
}

func TestUserValuesKeepWhatAControllerNeeds(t *testing.T) {
	c := soundClusterWith(t, `components:
  external-dns: { version: 1.21.1, values: { fullnameOverride: dns, env: [{ name: A, value: b }], extraArgs: [--dry-run] } }`).Component("external-dns")
	wantAt(t, c.Chart.Values, map[string]string{
		"env":       `[{"name":"AWS_REGION","value":"eu-west-1"},{"name":"A","value":"b"}]`,
		"extraArgs": `["--aws-zone-match-parent","--zone-id-filter=Z1","--dry-run"]`,
	})
	if got := c.Gates[0].String(); got != "deployment/dns" {
		t.Errorf("the gate is %s", got)
	}
}

func TestExternalSecretsReadsOnlyWhatItIsGiven(t *testing.T) {
	const secret = "arn:aws:secretsmanager:eu-west-1:123456789012:secret:"
	for keys, want := range map[string][]string{
		"":                                   {secret + "shop/dev/*"},
		"settings: { secrets: [db, app/*] }": {secret + "db-??????", secret + "app/*"},
		"settings: { parameters: [/a/*] }":   {"arn:aws:ssm:eu-west-1:123456789012:parameter/a/*"},
		"role_arn: 'arn:aws:iam::123456789012:role/x'": nil,
		"identity: none": nil,
	} {
		policy := policyOf(t, soundClusterWith(t, "components: { external-secrets: { version: 2.8.0, "+keys+" } }").Component("external-secrets"))
		missing := slices.ContainsFunc(want, func(arn string) bool { return !strings.Contains(policy, `"`+arn+`"`) })
		if missing || strings.Count(policy, "arn:") != len(want) {
			t.Errorf("with %q, want only %v in %s", keys, want, policy)
		}
	}
}

func TestClusterAutoscalerOwnsOnlyPoolsThatCanGrow(t *testing.T) {
	env := soundClusterWith(t, "node_pools: { fixed: { instance_types: [m6i.large], min: 3, max: 3 } }\ncomponents: { cluster-autoscaler: { version: 9.59.0 } }")
	for _, pool := range env.Pools {
		if pool.Autoscaled != (pool.Name == "general") {
			t.Errorf("%s: Autoscaled is %t", pool.Name, pool.Autoscaled)
		}
	}
	wantAt(t, env.Component("cluster-autoscaler").Chart.Values, map[string]string{"image.tag": `"v1.35.2"`})
}

func TestDevicePluginLeavesBottlerocketAlone(t *testing.T) {
	c := soundClusterWith(t, `node_pools:
  al: { instance_types: [g6.xlarge], min: 0, max: 1 }
  br: { instance_types: [g6.xlarge], min: 0, max: 1, os: bottlerocket }
components: { nvidia-device-plugin: { version: 0.20.0 } }`).Component("nvidia-device-plugin")
	wantAt(t, c.Chart.Values, map[string]string{
		"affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms": `[{"matchExpressions":[{"key":"eksgen/pool","operator":"In","values":["al"]}]}]`,
	})
}

func TestIssuerContactTakesReferences(t *testing.T) {
	env := soundClusterWith(t, "dns: { acme_email: '${eksgen:env}@${eksgen:dns.domain}' }\ncomponents: { cert-manager: { version: v1.21.1 } }")
	wantAt(t, objectOf(t, env.Component("cert-manager"), "ClusterIssuer"), map[string]string{"spec.acme.email": `"dev@shop.example.com"`})
}
