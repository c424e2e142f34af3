package adopt

import (
	"context"
	"fmt"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// review reports what the imports would lead to, and whether it is safe to write them.
func (m *matcher) review(ctx context.Context) (safe bool) {
	before := len(m.env.Source.Diagnostics)
	cluster := m.cluster()
	networkFits := true
	if cluster.found != nil && !cluster.tracked {
		m.reviewCluster(cluster.found)
		networkFits = m.reviewNetwork(ctx, cluster.found)
		m.reviewSecurityGroups(cluster.found)
	}
	for _, r := range m.resources {
		m.reviewCandidates(r)
		if r.found != nil && !r.tracked && (networkFits || !isNetwork(r)) {
			m.reviewDifferences(r)
		}
	}
	return !m.env.Source.Diagnostics[before:].HasErrors()
}

func isNetwork(r *resource) bool {
	return r.kind.Type == vpcType || r.kind.Type == subnetType || r.kind.Type == "aws_nat_gateway"
}

func (m *matcher) reviewCandidates(r *resource) {
	var ids []string
	for _, other := range r.others {
		id := other.importID(r.kind)
		if from := other.entry.address(); from != "" {
			id = from + " (" + id + ")"
		}
		ids = append(ids, id)
	}
	source, at, others := m.env.Source, m.specPath(r), strings.Join(ids, ", ")
	switch {
	case r.found == nil && len(ids) > 0:
		source.Error("ambiguous-resource", at, fmt.Sprintf("%s has %d candidates, and nothing tells which is in use: %s.", r.address, len(ids), others),
			"Name the one to keep with --use, or delete the others.")
	case r.found == nil && r.stranger != nil:
		source.Error("foreign-resource", at, fmt.Sprintf("The %s %s is tagged as %s's, so it is not adopted.", r.kind.Noun, r.stranger.importID(r.kind), r.stranger.owner()),
			"Give this environment's another name. If the project or environment was renamed, correct the tags.")
	case len(ids) > 0:
		source.Warn("spare-resource", at, fmt.Sprintf("%s has %d candidates. It gets %s, %s. Left in no state: %s.", r.address, len(ids)+1, r.found.importID(r.kind), m.whyChosen(r), others),
			"Check that nothing uses the others, and delete them by hand.")
	}
}

func (m *matcher) whyChosen(r *resource) string {
	if r.tracked {
		return "which the state holds"
	}
	for _, use := range m.uses(r) {
		if r.found.has(use) && m.cluster().found != nil {
			return "which the live cluster uses"
		}
	}
	return "which fits best"
}

func (m *matcher) reviewDifferences(r *resource) {
	for _, name := range m.differences(r, r.found) {
		message := fmt.Sprintf("The %s %s would be replaced: its %s.", r.kind.Noun, r.found.importID(r.kind), m.difference(r, r.found, name))
		at, fix := m.remedy(r, name)
		if r.kind.Guarded {
			m.env.Source.Error("forces-replacement", at, message, fix)
		} else {
			m.env.Source.Warn("replaced-on-adoption", at, message, fix)
		}
	}
}

func (m *matcher) difference(r *resource, o *object, name string) string {
	asked := "a new one"
	if values, known := m.values(r, name); known {
		asked = strings.Join(values, ", ")
	}
	return fmt.Sprintf("%s is %s, and the spec asks for %s", name, strings.Join(o.attributes[name], ", "), asked)
}

// remedy gives the line of the spec that takes a difference away.
func (m *matcher) remedy(r *resource, name string) (at schema.Path, fix string) {
	at, actual := m.specPath(r), r.found.one(name)
	switch r.kind.Type + " " + name {
	case clusterType + " name":
		at = schema.Path{"cluster", "name"}
	case clusterType + " role_arn":
		at = schema.Path{"cluster", "role_arn"}
	case clusterType + " encryption_config.provider.key_arn":
		at = schema.Path{"cluster", "kms_key"}
	case clusterType + " kubernetes_network_config.service_ipv4_cidr":
		at = schema.Path{"cluster", "service_cidr"}
	case vpcType + " cidr_block":
		at = schema.Path{"network", "cidr"}
	case nodeGroupType + " instance_types":
		at, actual = at.To(name), "["+strings.Join(r.found.attributes[name], ", ")+"]"
	case "aws_iam_role path", "aws_iam_instance_profile path":
		at = schema.Path{"iam", "path"}
	default:
		if r.kind.Type == registryType {
			return at, m.set(at.To("enabled"), "false") + " The registry then stays where it is; or give the spec's another name and copy the images."
		}
		return at, "No line of the spec avoids it. Look for it in the plan before you confirm."
	}
	return at, m.set(at, actual)
}

func (m *matcher) set(at schema.Path, yaml string) string {
	return fmt.Sprintf("In environment %s, set `%s: %s`.", m.env.Name, at, yaml)
}

// reviewCluster covers what is no argument of the generated cluster, or changes it in place for good.
func (m *matcher) reviewCluster(cluster *object) {
	source, name := m.env.Source, cluster.one("name")
	if home, known := model.ParseARN(cluster.one("arn")); known {
		for _, place := range [][3]string{{"account", home.Account, m.env.Account}, {"region", home.Region, m.env.Region.Name}} {
			if at := (schema.Path{place[0]}); place[1] != place[2] {
				source.Error("forces-replacement", at, fmt.Sprintf("The cluster %s is in %s %s, so a second one would be built in %s.", name, place[0], place[1], place[2]),
					m.set(at, fmt.Sprintf("%q", place[1])))
			}
		}
	}
	at := schema.Path{"cluster"}
	if cluster.one("kubernetes_network_config.ip_family") == "ipv6" || cluster.one("compute_config.enabled") == "true" {
		source.Error("cannot-adopt", at, fmt.Sprintf("The cluster %s uses IPv6 or Auto Mode, which eksgen does not generate.", name), "Leave it where it is, or build a new cluster beside it.")
	}
	switch cluster.one("access_config.authentication_mode") {
	case "CONFIG_MAP":
		source.Error("cannot-adopt", at, fmt.Sprintf("The cluster %s admits only through the aws-auth ConfigMap, and EKS cannot go from there to access entries alone in one step.", name),
			"First set its authentication mode to API_AND_CONFIG_MAP, where it is managed now.")
	case "API_AND_CONFIG_MAP":
		source.Warn("adoption-changes", schema.Path{"access"}, fmt.Sprintf("The deploy switches off the aws-auth ConfigMap of %s for good. Whoever is only listed there loses access, self-managed nodes too.", name),
			"Give each of them an access entry first.")
	}
	if version := cluster.one("version"); version != "" && version != m.env.Kubernetes.String() {
		at := schema.Path{"kubernetes"}
		source.Warn("adoption-changes", at, fmt.Sprintf("The cluster %s runs Kubernetes %s, so the deploy would also move it to %s.", name, version, m.env.Kubernetes),
			m.set(at, fmt.Sprintf("%q", version))+" Upgrade afterwards, with eksgen bump.")
	}
}

// specPath is the part of the spec that a resource comes from.
func (m *matcher) specPath(r *resource) schema.Path {
	label := r.label
	for _, registry := range m.env.Registries {
		if r.kind.Type == registryType && r.literal("name") == registry.Name {
			return registry.Path
		}
	}
	for _, bucket := range m.env.Buckets {
		if r.kind.Type == bucketType && r.literal("bucket") == bucket.Name {
			return bucket.Path
		}
	}
	for _, pool := range m.env.Pools {
		if label == pool.Role.Label || label == pool.Label && (r.kind.Type == nodeGroupType || r.kind.Type == "aws_launch_template") {
			return pool.Path
		}
	}
	for _, workload := range m.env.Workloads() {
		if label == workload.Identity.Label || label == workload.Label && (r.root == model.Platform || r.kind.Type == "aws_eks_addon") {
			return workload.Path
		}
	}
	if isNetwork(r) || r.kind.Within != "" {
		return schema.Path{"network"}
	}
	return schema.Path{"cluster"}
}
