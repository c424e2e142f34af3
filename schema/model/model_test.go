package model_test

import (
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const head = `version: 1
project: shop
defaults:
  account: "123456789012"
  region: us-east-1
  kubernetes: "1.36"
  node_pools: { general: { instance_types: [m6i.large], min: 2, max: 4 } }
environments:
  dev:
    `

func resolve(overrides string) *model.Environment {
	doc := schema.Parse(schema.FileName, []byte(head+strings.ReplaceAll(overrides, "\n", "\n    ")))
	return model.Resolve(doc, "dev", &model.Library{})
}

func mustResolve(t *testing.T, overrides string) *model.Environment {
	t.Helper()
	env := resolve(overrides)
	if len(env.Source.Diagnostics) > 0 {
		t.Fatalf("%+v", env.Source.Diagnostics)
	}
	return env
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func subnets(env *model.Environment) []string {
	var list []string
	for _, zone := range env.Network.Zones {
		list = append(list, zone.Name+" "+zone.Private.String()+" "+zone.Public.String())
	}
	return list
}

func TestAddingAZoneMovesNothing(t *testing.T) {
	two, four := mustResolve(t, "network: { zones: 2 }"), mustResolve(t, "network: { zones: 4 }")
	want := []string{
		"use1-az1 10.0.0.0/19 10.0.224.0/22", "use1-az2 10.0.32.0/19 10.0.228.0/22",
		"use1-az4 10.0.96.0/19 10.0.236.0/22", "use1-az5 10.0.128.0/19 10.0.240.0/22",
	}
	equal(t, "two zones", subnets(two), want[:2])
	equal(t, "four zones", subnets(four), want)
	equal(t, "control plane", model.ZoneNames(four.Cluster.Zones), model.ZoneNames(two.Cluster.Zones))
	equal(t, "another order", subnets(mustResolve(t, "network: { zones: [use1-az5, use1-az1] }")), []string{want[3], want[0]})
}

func TestASmallVPCWastesNoBlock(t *testing.T) {
	equal(t, "subnets", subnets(mustResolve(t, "network: { cidr: 10.0.0.0/24 }")), []string{
		"use1-az1 10.0.0.0/26 10.0.0.192/28", "use1-az2 10.0.0.64/26 10.0.0.208/28", "use1-az4 10.0.0.128/26 10.0.0.224/28",
	})
}

func TestTheImageFollowsFromTheTypes(t *testing.T) {
	for pool, want := range map[string]string{
		"instance_types: [m7g.large]":                   "AL2023_ARM_64_STANDARD",
		"instance_types: [m19gd.large]":                 "AL2023_ARM_64_STANDARD",
		"instance_types: [m19i.large]":                  "AL2023_x86_64_STANDARD",
		"instance_types: [g4ad.xlarge]":                 "AL2023_x86_64_STANDARD",
		"instance_types: [g5g.xlarge]":                  "AL2023_ARM_64_NVIDIA",
		"instance_types: [p3.2xlarge]":                  "AL2023_x86_64_NVIDIA",
		"instance_types: [inf2.xlarge]":                 "AL2023_x86_64_NEURON",
		"instance_types: [m6g.large], os: bottlerocket": "BOTTLEROCKET_ARM_64",
		"instance_types: [g6.xlarge], os: bottlerocket": "BOTTLEROCKET_x86_64_NVIDIA",
	} {
		equal(t, pool, mustResolve(t, "node_pools: { general: { "+pool+" } }").Pools[0].AMIType, want)
	}
}

func TestPartitions(t *testing.T) {
	for region, want := range map[string]string{"cn-north-1": "aws-cn", "cn-south-9": "aws-cn", "us-gov-north-9": "aws-us-gov", "eusc-de-east-1": "aws-eusc", "us-north-9": "aws"} {
		equal(t, region, mustResolve(t, "region: "+region).Cluster.ARN, "arn:"+want+":eks:"+region+":123456789012:cluster/shop-dev")
	}
}

func TestUserDataIsMIMEWhateverItHolds(t *testing.T) {
	const script = "#!/bin/sh\ncat <<X\n--BOUNDARY\n--BOUNDARY--\nX"
	env := mustResolve(t, `node_pools: { general: { kubelet: { maxPods: 20 }, user_data: "`+strings.ReplaceAll(script, "\n", `\n`)+`" } }`)
	message, err := mail.ReadMessage(strings.NewReader(env.Pools[0].UserData))
	if err != nil {
		t.Fatal(err)
	}
	_, params, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		t.Fatal(err)
	}
	var bodies []string
	parts := multipart.NewReader(message.Body, params["boundary"])
	for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
		body, _ := io.ReadAll(part)
		bodies = append(bodies, string(body))
	}
	equal(t, "parts", bodies, []string{"apiVersion: node.eks.aws/v1alpha1\nkind: NodeConfig\nspec:\n  kubelet:\n    config:\n      maxPods: 20\n", script})
}

func TestReferences(t *testing.T) {
	env := mustResolve(t, `buckets: { media: }
components:
  api: { identity: irsa }
  chart:
    chart: c
    version: 1.0.0
    values:
      known: "${eksgen:buckets.media.arn}/${eksgen:env} ${eksgen:components.api.role_arn}"
      late: "url=${eksgen:cluster.endpoint}"
      text: "${env} %{x} {{ y }} $(z) $eksgen:env"`)
	equal(t, "values", env.Component("chart").Chart.Values, value.Map{
		"known": value.Text("arn:aws:s3:::shop-dev-media-123456789012/dev arn:aws:iam::123456789012:role/shop-dev-api"),
		"late":  value.Template{value.Text("url="), model.ClusterEndpoint},
		"text":  value.Text("${env} %{x} {{ y }} $(z) $eksgen:env"),
	})
	for _, role := range []string{"${eksgen:acount}", "${eksgen:account", "${eksgen:vpc.id}"} {
		if found := resolve(`assume_role: "` + role + `"`).Source.Diagnostics; len(found) != 1 || found[0].Code != "unknown-reference" {
			t.Errorf("%s: got %+v, want unknown-reference", role, found)
		}
	}
}

func TestAccessIsAddressedByPrincipal(t *testing.T) {
	env := mustResolve(t, `assume_role: "arn:aws:iam::123456789012:role/ci/a-b"
access:
  one: { principal: "arn:aws:iam::123456789012:role/ci/a-b", role: view, namespaces: [x] }
  two: { principal: "arn:aws:iam::123456789012:role/a_b", role: view }
  three: { principal: "arn:aws:iam::123456789012:role/a.b", role: view }
  four: { principal: "arn:aws:iam::210987654321:role/a_b", role: view }`)
	admins := map[string]bool{}
	for _, entry := range env.Access {
		admins[entry.Label] = entry.IsAdmin()
	}
	equal(t, "entries", admins, map[string]bool{"role_a-b": true, "role_a_b": false, "role_a_b_2e7336": false, "account_210987654321_role_a_b": false})
}

func TestTheLoadBalancerControllerComesFirstButForItsOwnNeeds(t *testing.T) {
	env := mustResolve(t, "components: { a: { needs: [b] }, b: , certs: , aws-load-balancer-controller: { needs: [certs] } }")
	var order []string
	for _, component := range env.Components {
		order = append(order, component.Name)
	}
	equal(t, "order", order, []string{"certs", "aws-load-balancer-controller", "b", "a"})
}

func TestANamespaceEnforcesItsLoosestLevel(t *testing.T) {
	env := mustResolve(t, `components:
  a: { namespace: known, pod_security: restricted }
  b: { namespace: known, pod_security: baseline }
  c: { namespace: mixed, pod_security: restricted }
  d: { namespace: mixed }
  e: { namespace: kube-system }`)
	equal(t, "namespaces", env.Namespaces, []model.Namespace{{Name: "known", Label: "known", PodSecurity: "baseline"}, {Name: "mixed", Label: "mixed"}})
}

func TestNoSecurityGroupIsNamedLikeAnID(t *testing.T) {
	for prefix, want := range map[string]string{"shop-dev": "shop-dev-api", "sgx-dev": "sgx-dev-api", "sg-dev": "eks-sg-dev-api"} {
		if got := (&model.Environment{Prefix: prefix}).SecurityGroupName("api"); got != want {
			t.Errorf("%s: got %s, want %s", prefix, got, want)
		}
	}
}

func TestGroupsAndGatesTakeReferences(t *testing.T) {
	env := mustResolve(t, `access: { team: { principal: "arn:aws:iam::123456789012:role/team", groups: ["${eksgen:env}-readers"] } }
components: { api: { ready: ["deployment/api-${eksgen:env}"] } }`)
	equal(t, "groups", env.Access[0].Groups, []string{"dev-readers"})
	equal(t, "gate", env.Components[0].Gates[0].Name, "api-dev")
}
