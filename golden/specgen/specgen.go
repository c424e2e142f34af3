// Package specgen makes random specs for property tests. Most are valid, and a seed always gives the same one.
package specgen

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"github.com/eksgen/eksgen/schema/catalog"
)

type writer struct {
	*rand.Rand
	strings.Builder
}

func (w *writer) line(format string, args ...any) { fmt.Fprintf(w, format+"\n", args...) }

func (w *writer) pick(choices ...string) string { return choices[w.IntN(len(choices))] }

// maybe is text half of the time.
func (w *writer) maybe(text string) string { return w.pick(text, "") }

const roleARN = `"arn:${eksgen:partition}:iam::${eksgen:account}:role/%s"`

// Spec returns the spec for a seed.
func Spec(seed uint64) []byte {
	w := &writer{Rand: rand.New(rand.NewPCG(seed, 0))}
	releases := catalog.Kubernetes().Releases
	version := releases[len(releases)-2-w.IntN(3)].Version
	w.line("version: 1\nproject: %s\nengine: %s\ndefaults:", w.pick("shop", "3d-lab", "for"), w.pick("tofu", "terraform"))
	w.line("  account: %s\n  kubernetes: %s", w.pick("123456789012", "012345678901"), version)
	w.line("  protect: %s\n  tags: { %s }", w.pick("true", "false"), w.maybe(`for: each, "cost center": "a/b:c"`))
	w.line("  cluster: { public_cidrs: [%s], private_cidrs: [%s] }", w.maybe("81.2.69.160/27"), w.maybe("10.200.0.0/16"))
	w.line("  access: { ops: { principal: "+roleARN+", role: cluster-admin } }", w.pick("ops", "sso/1.ops@corp"))
	w.line("  assume_role: %s", w.maybe(fmt.Sprintf(roleARN, "deployer")))
	w.line("  iam: { path: %s }\n  state: { lock_table: %s }", w.maybe("/platform/"), w.maybe("locks"))
	w.line("  dns: { zone_id: Z0123456789ABCDEFGHIJ, domain: \"${eksgen:env}.example.com\", acme_email: ops@example.com }")
	w.line("  buckets: { 1st: { %s }, data-2: { existing: true, name: made-elsewhere } }", w.maybe("archive_after_days: 30, expire_after_days: 200"))
	w.line("  registries: { api: { %s } }", w.maybe("keep_images: 5"))
	isolated := w.network()
	karpenter := !isolated && w.IntN(4) == 0
	w.pools(karpenter)
	w.addons(version)
	w.components(isolated, karpenter)
	w.line("environments:\n  %s:\n  prod: { protect: true }", w.pick("dev", "1", "eu-2"))
	w.line("ci: %s", w.maybe(`{ github: { repository: acme/platform, eksgen: { git: "https://git.example.com/eksgen.git", ref: v0.1.0 } } }`))
	return []byte(w.String())
}

func (w *writer) network() (isolated bool) {
	region := w.pick("eu-west-1", "us-east-1", "us-west-1", "cn-north-1", "us-gov-east-1", "eusc-de-east-1")
	w.line("  region: %s", region)
	if w.IntN(4) == 0 {
		w.line("  network: { vpc: vpc-0123456789abcdef0, private_subnets: { %sa: subnet-0123456789abcdef1, %[1]sb: subnet-0123456789abcdef2 } }", region)
		return false
	}
	nat := w.pick("single", "single", "per-zone", "none")
	w.line("  network: { cidr: 10.8.0.0/%s, nat: %s, zones: %s }", w.pick("16", "19", "22"), nat, w.maybe("2"))
	return nat == "none"
}

func (w *writer) pools(karpenter bool) {
	w.line("  node_pools:\n    general: { instance_types: [%s], min: 3, max: 5 }", w.pick("m6i.2xlarge", "m7g.2xlarge"))
	for _, name := range []string{"2nd", "batch-jobs"}[:w.IntN(3)] {
		size := "min: 0, max: 2, max_unavailable: " + w.pick("1", "50%")
		if karpenter {
			size = "provisioner: karpenter, max: 9"
		}
		w.line("    %s: { instance_types: [%s], %s, capacity: %s, zones: %s, taints: [%s], labels: { %s }, kubelet: { %s }, %s }",
			name, w.pick("c6i.large, c5.large", "g6.xlarge", "inf2.xlarge", "m19g.large"), size, w.pick("spot", "on-demand"), w.maybe("1"),
			w.maybe(`"for=x:NoSchedule", "bare:NoExecute"`), w.maybe("for: all"), w.maybe("maxPods: 20"),
			w.pick("os: bottlerocket", `user_data: "#!/bin/sh\necho ${A} %{b}\n"`, "security_groups: [sg-0123456789abcdef0]"))
	}
}

func (w *writer) addons(version catalog.Minor) {
	w.line("  addons:")
	for _, addon := range [][2]string{
		{catalog.VPCCNI, "identity: " + w.pick("node", "irsa", "pod-identity")},
		{catalog.EBSDriver, "identity: " + w.pick("irsa", "pod-identity")},
		{catalog.CoreDNS, w.maybe("pool: general")},
		{catalog.KubeProxy, ""},
		{catalog.PodIdentityAgent, ""},
	} {
		build, _ := catalog.AddonBuilds()[addon[0]].Recommended(version)
		w.line("    %s: { version: %s, %s }", addon[0], build.Version, addon[1])
	}
}

func (w *writer) components(isolated, karpenter bool) {
	identity := func() string { return "identity: " + w.pick("pod-identity", "irsa", "static") }
	w.line("  components:")
	w.line("    1-worker: { namespace: %s, %s, permissions: { buckets: { 1st: write, data-2: read } } }", w.pick("jobs", "default"), identity())
	w.line(`    objects: { needs: [%s], manifests: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: a }, data: { for: "${eksgen:vpc.id} ${x}" } }] }`, w.maybe("1-worker"))
	w.line(`    chart: { chart: c, version: 1.0.0, repository: "%s", values: { url: "${eksgen:cluster.endpoint}", gone: null } }`,
		w.pick("https://charts.example.com", "oci://123456789012.dkr.ecr.eu-west-1.amazonaws.com/charts"))
	if isolated {
		return
	}
	builtin := func(name, more string) {
		for _, version := range catalog.Charts()[name].Versions {
			if version.Rendered {
				w.line("    %s: { version: %s, %s }", name, version.Version, more)
				return
			}
		}
	}
	if karpenter {
		builtin("karpenter", "pool: general")
	} else if w.IntN(3) == 0 {
		builtin("cluster-autoscaler", identity())
	}
	if w.IntN(2) == 0 {
		builtin("aws-load-balancer-controller", identity())
		builtin(w.pick("traefik", "ingress-nginx"), "")
		builtin("cert-manager", identity())
		builtin("vault", identity())
		w.line("    api: { app: { registry: api, tag: v1, port: 8080, host: api } }")
	}
	for _, name := range []string{"external-dns", "external-secrets"} {
		if w.IntN(3) == 0 {
			builtin(name, identity())
		}
	}
	if w.IntN(4) == 0 {
		builtin("eck-operator", "")
		builtin("elasticsearch", "settings: { node_sets: { all: { roles: [master, data], count: 1, memory: 2Gi, disk_gb: 20 } } }")
		builtin("filebeat", "")
	}
}
