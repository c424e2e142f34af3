package builtin_test

import (
	"strings"
	"testing"

	"github.com/eksgen/eksgen/schema/value"
)

func TestKarpenterPoolBecomesItsObjects(t *testing.T) {
	const prefixes = "addons: { vpc-cni: { config: { env: { ENABLE_PREFIX_DELEGATION: 'true' } } } }"
	for _, c := range []struct{ pool, more, kind, path, want string }{
		{"instance_types: [m6i]", "", "NodePool", "limits", `{"nodes":5}`},
		{"instance_types: [m6i.large, m6i.xlarge]", "", "NodePool", "limits", `{"cpu":20,"nodes":5}`},
		{"instance_types: [m6i.large], karpenter: { node_pool: { replicas: 2 } }", "", "NodePool", "limits", `{"nodes":5}`},
		{"instance_types: [m6i], max_unavailable: 20%", "", "NodePool", "disruption.budgets", `[{"nodes":"20%"}]`},
		{
			"instance_types: [t4g, m7g.large], karpenter: { node_pool: { template: { spec: { requirements: [{ key: karpenter.sh/capacity-type, operator: Exists }] } } } }", "",
			"NodePool", "template.spec.requirements",
			`[{"key":"node.kubernetes.io/instance-type","operator":"In","values":["m7g.large","t4g.2xlarge","t4g.large","t4g.medium","t4g.micro","t4g.nano","t4g.small","t4g.xlarge"]},` +
				`{"key":"karpenter.sh/capacity-type","operator":"Exists"}]`,
		},
		{
			"instance_types: [m6i], taints: ['a:NoSchedule'], karpenter: { node_pool: { template: { spec: { taints: [{ key: b, effect: NoExecute }] } } } }", "",
			"NodePool", "template.spec.taints", `[{"effect":"NoSchedule","key":"a"},{"effect":"NoExecute","key":"b"}]`,
		},
		{"instance_types: [m6i], ami: 1.35.2-20260801", "", "EC2NodeClass", "amiSelectorTerms", `[{"alias":"al2023@v20260801"}]`},
		{"instance_types: [m6i], ami: v20260801", "", "EC2NodeClass", "amiSelectorTerms", `[{"alias":"al2023@v20260801"}]`},
		{"instance_types: [m6i], os: bottlerocket, ami: 1.50.0-0a1b2c3d", "", "EC2NodeClass", "amiSelectorTerms", `[{"alias":"bottlerocket@v1.50.0"}]`},
		{"instance_types: [m6i], zones: [euw1-az2]", existingVPC, "EC2NodeClass", "subnetSelectorTerms", `[{"id":"subnet-2"}]`},
		{"instance_types: [m6i], security_groups: [sg-1]", "", "EC2NodeClass", "securityGroupSelectorTerms", `[{"id":"cluster_security_group_id"},{"id":"sg-1"}]`},
		{"instance_types: [m6i]", prefixes, "EC2NodeClass", "kubelet", `{"maxPods":110}`},
		{"instance_types: [m6i.large, m4.large]", prefixes, "EC2NodeClass", "kubelet", `{"maxPods":20}`},
		{"instance_types: [t3.micro]", prefixes, "EC2NodeClass", "kubelet", `{"maxPods":34}`},
		{"instance_types: [m6i], os: bottlerocket, kubelet: { max-pods: 50 }", prefixes, "EC2NodeClass", "kubelet", `{"maxPods":50}`},
		{"instance_types: [m6i], os: bottlerocket, kubelet: { maxPods: 50, podPidsLimit: 9 }", "", "EC2NodeClass", "userData", `"[settings]\n[settings.kubernetes]\npod-pids-limit = 9\n"`},
		{"instance_types: [m6i], karpenter: { node_class: { tags: { env: '${eksgen:env}' } } }", "", "EC2NodeClass", "tags", `{"eksgen:environment":"dev","eksgen:pool":"apps","eksgen:project":"shop","env":"dev"}`},
	} {
		t.Run(c.pool, func(t *testing.T) {
			karpenter := soundClusterWith(t, withKarpenter+karpenterPool(c.pool)+c.more).Component("karpenter")
			wantAt(t, objectOf(t, karpenter, c.kind), map[string]string{"spec." + c.path: c.want})
		})
	}
}

func TestKarpenterKeepsKubeletSettingsThatItsClassLacks(t *testing.T) {
	env := soundClusterWith(t, withKarpenter+karpenterPool(`instance_types: [m6i], kubelet: { maxPods: 40, shutdownGracePeriod: 30s }, user_data: "#!/bin/bash\necho hi"`))
	class := objectOf(t, env.Component("karpenter"), "EC2NodeClass")
	wantAt(t, class, map[string]string{"spec.kubelet": `{"maxPods":40}`})
	userData := string(class.Get("spec.userData").(value.Text))
	if !strings.HasPrefix(userData, "MIME-Version:") || !strings.Contains(userData, "shutdownGracePeriod: 30s") || !strings.Contains(userData, "echo hi") || strings.Contains(userData, "maxPods") {
		t.Errorf("user data:\n%s", userData)
	}
}

func TestKarpenterRunsNoMoreReplicasThanFit(t *testing.T) {
	for pools, want := range map[string]string{
		"general: { min: 1 }": "1",
		"general: { min: 1 }, more: { instance_types: [m6i.large], min: 1, max: 1, taints: ['CriticalAddonsOnly=true:NoSchedule'] }": "2",
		"general: { min: 1 }, more: { instance_types: [m6i.large], min: 3, max: 3, taints: ['a=b:NoSchedule'] }":                     "1",
	} {
		values := soundClusterWith(t, withKarpenter+"node_pools: { "+pools+" }").Component("karpenter").Chart.Values
		wantAt(t, values, map[string]string{"replicas": want})
	}
}

func TestKarpenterPassesOnlyItsOwnRoles(t *testing.T) {
	policy := policyOf(t, soundClusterWith(t, withKarpenter+karpenterPool("instance_types: [m6i]")).Component("karpenter"))
	for part, want := range map[string]bool{"role/shop-dev-apps-karpenter": true, "volumes_key_arn": true, "shop-dev-general-node": false, "CreateInstanceProfile": false} {
		if strings.Contains(policy, part) != want {
			t.Errorf("want %s in the policy: %t", part, want)
		}
	}
}
