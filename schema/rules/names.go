package rules

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
)

const maxIAMName = 64

// scope is how far a name must be unique.
type scope int

const (
	anywhere scope = iota // it may repeat
	perRegion
	perAccount
	perPartition
)

// nameKind is what AWS, Helm or Kubernetes asks of one kind of name.
type nameKind struct {
	what     string
	limit    int
	valid    func(string) bool
	alphabet string
	scope    scope
}

const lowercaseAlphabet = "lowercase letters, digits and inner hyphens"

var (
	isECRName       = pattern(`[a-z0-9]+(?:(?:[./]|_{1,2}|-+)[a-z0-9]+)*`)
	isPlainBucket   = pattern(`[a-z0-9][a-z0-9.-]+[a-z0-9]`)
	isKeptBucket    = pattern(`(?:xn--|sthree-|amzn-s3-demo-).*|.*(?:-s3alias|--ol-s3|\.mrap|--x-s3|--table-s3)`)
	isLegacyBucket  = pattern(`[\w.-]{3,}`)
	isRegistryName  = func(name string) bool { return len(name) > 1 && isECRName(name) }
	isNodeGroupName = func(name string) bool { return isEKSName(name) && isLabelWord(name) }

	roleName     = &nameKind{"IAM role", maxIAMName, isIAMName, "letters, digits and + = , . @ _ -", perAccount}
	userName     = &nameKind{"IAM user", maxIAMName, isIAMName, roleName.alphabet, perAccount}
	clusterName  = &nameKind{"cluster", 100, isEKSName, "letters, digits, hyphens and underscores, starting with a letter or digit", perRegion}
	bucketName   = &nameKind{"bucket", 63, isBucketName, "three or more lowercase letters, digits, inner hyphens and single dots, and neither an IP address nor one of S3's reserved affixes", perPartition}
	registryName = &nameKind{"ECR repository", 256, isRegistryName, "two or more lowercase letters and digits, with . _ - or / between them", perRegion}
	templateName = &nameKind{"launch template", 128, isEKSName, clusterName.alphabet, perRegion}
	// The provider adds 26 characters and eksgen a hyphen, and EKS allows 63.
	groupName     = &nameKind{"node group", 36, isNodeGroupName, "letters, digits, and inner hyphens and underscores", anywhere}
	nodePoolName  = &nameKind{"Karpenter NodePool", maxLabelLength, isDNSName, lowercaseAlphabet, anywhere}
	addonName     = &nameKind{"add-on", 100, isEKSName, clusterName.alphabet, anywhere}
	releaseName   = &nameKind{"Helm release", 53, isDNSName, lowercaseAlphabet, anywhere}
	namespaceName = &nameKind{"namespace", maxLabelLength, isDNSLabel, lowercaseAlphabet, anywhere}
	accountName   = &nameKind{"service account", maxDNSNameLength, isDNSName, lowercaseAlphabet, anywhere}
	secretName    = &nameKind{"Secret", maxDNSNameLength, isDNSName, lowercaseAlphabet, anywhere}
	// Environments share these, and do not make them.
	sharedBucketName = &nameKind{"bucket", bucketName.limit, isBucketName, bucketName.alphabet, anywhere}
	foreignBucket    = &nameKind{"bucket", bucketName.limit, isPlainBucket, "three or more lowercase letters, digits, inner hyphens and dots", anywhere}
	legacyBucket     = &nameKind{"bucket", 255, isLegacyBucket, "three or more letters, digits, dots, hyphens and underscores", anywhere}
)

func isBucketName(name string) bool {
	_, err := netip.ParseAddr(name)
	return isPlainBucket(name) && !strings.Contains(name, "..") && !isKeptBucket(name) && err != nil
}

// name is one that an environment gives to a resource.
type name struct {
	kind *nameKind
	text string
	// entry is what it is derived from, unless key, below that, spells it out.
	entry schema.Path
	key   string
}

func (n name) at(e *model.Environment) (at schema.Path, explicit bool) {
	if n.key != "" && e.Source.Written(n.entry.To(n.key)) {
		return n.entry.To(n.key), true
	}
	return n.entry, false
}

// namesOf lists the names in an environment, those that come from its own name first.
func namesOf(e *model.Environment) []name {
	var names []name
	add := func(kind *nameKind, text string, entry schema.Path, key string) {
		names = append(names, name{kind, text, entry, key})
	}
	for _, role := range append([]model.Role{e.Network.FlowLogRole, e.Cluster.Role}, e.CI.Roles()...) {
		if role.Name != "" {
			add(roleName, role.Name, nil, "")
		}
	}
	add(clusterName, e.Cluster.Name, schema.Path{"cluster"}, "name")
	add(sharedBucketName, e.State.Bucket, schema.Path{"state"}, "bucket")
	for _, p := range e.Pools {
		if p.Karpenter {
			add(nodePoolName, p.Name, p.Path, "")
		} else {
			add(groupName, p.Name, p.Path, "")
			add(templateName, p.LaunchTemplate, p.Path, "")
		}
		add(roleName, p.Role.Name, p.Path, "")
	}
	for _, b := range e.Buckets {
		switch {
		case !b.Spec.Existing:
			add(bucketName, b.Name, b.Path, "name")
		case e.Region.Name == "us-east-1": // which took looser names until 2018
			add(legacyBucket, b.Name, b.Path, "name")
		default:
			add(foreignBucket, b.Name, b.Path, "name")
		}
	}
	for _, r := range e.Registries {
		add(registryName, r.Name, r.Path, "name")
	}
	for _, a := range e.Addons {
		add(addonName, a.Name, a.Path, "")
	}
	for _, c := range e.Components {
		for _, release := range c.Releases {
			add(releaseName, release.Name, c.Path, "")
		}
	}
	for _, w := range e.Workloads() {
		add(namespaceName, w.Namespace, w.Path, "namespace")
		if w.ServiceAccount != "" {
			add(accountName, w.ServiceAccount, w.Path, "service_account")
		}
		switch id := &w.Identity; {
		case id.Mode == schema.StaticKeys:
			add(userName, id.Name, w.Path, "")
			add(secretName, id.Secret, w.Path, "")
		case id.UsesRole() && !id.External:
			add(roleName, id.Name, w.Path, "")
		}
	}
	return names
}

func checkNames(e *model.Environment) {
	reported := map[string]bool{} // one fault is enough for what derives from one key
	for _, n := range namesOf(e) {
		valid := n.kind.valid(n.text)
		if valid && len(n.text) <= n.kind.limit {
			continue
		}
		at, explicit := n.at(e)
		derived := !explicit && strings.HasPrefix(n.text, e.Project.Project+"-")
		// The faults of the project's and the environment's names are reported once, where they are.
		if reported[at.String()] || derived && (reported[""] || !isDNSLabel(e.Prefix) || !readable(e, "region")) {
			continue
		}
		reported[at.String()] = true
		if !valid {
			e.Source.Error("invalid-name", at, fmt.Sprintf("%q is not a valid %s name, so the apply would fail when it gets there.", n.text, n.kind.what), "Use "+n.kind.alphabet+".")
			continue
		}
		fix := "Shorten it by " + prose.Count(len(n.text)-n.kind.limit, "character")
		if derived {
			fix = "Shorten the names that it is made of by " + prose.Count(len(n.text)-n.kind.limit, "character")
		}
		if !explicit && n.key != "" {
			fix += ", or set " + n.entry.To(n.key).String()
		}
		e.Source.Error("name-too-long", at, fmt.Sprintf("The %s name %q has %d characters, and the limit is %d, so the apply would fail when it gets there.", n.kind.what, n.text, len(n.text), n.kind.limit), fix+".")
	}
	checkLabels(e)
}

// checkLabels finds names that differ only in what a Terraform address cannot hold.
func checkLabels(e *model.Environment) {
	type address struct{ resource, label string }
	holders := map[address]schema.Path{}
	reported := map[string]bool{}
	hold := func(resource, label string, at schema.Path) {
		first, taken := holders[address{resource, label}]
		if !taken {
			holders[address{resource, label}] = at
			return
		}
		if reported[at.String()] {
			return
		}
		reported[at.String()] = true
		e.Source.Error("name-collision", e.Source.Blame(at, first), fmt.Sprintf("%s and %s would both get the %s address %s, and the engine would refuse the root.", first, at, resource, label), "Rename one of them.")
	}
	for _, p := range e.Pools {
		hold("node pool", p.Label, p.Path)
	}
	for _, b := range e.Buckets {
		if !b.Spec.Existing {
			hold("bucket", b.Label, b.Path)
		}
	}
	for _, r := range e.Registries {
		hold("registry", r.Label, r.Path)
	}
	for _, a := range e.Addons {
		hold("add-on", a.Label, a.Path)
	}
	for _, c := range e.Components {
		hold("component", c.Label, c.Path)
		for _, release := range c.Releases {
			hold("Helm release", release.Label, c.Path)
		}
	}
	for _, w := range e.Workloads() {
		if w.Identity.UsesRole() {
			hold("identity", w.Identity.Label, w.Path)
		}
	}
}

// checkCollisions finds a name that two resources would get, in one environment or in two.
func checkCollisions(p *model.Project) {
	type claim struct {
		kind        *nameKind
		place, text string
	}
	type owner struct {
		env *model.Environment
		name
	}
	owners := map[claim]owner{}
	for _, e := range p.Environments {
		if readable(e, "state") {
			owners[claim{bucketName, e.Region.Partition, e.State.Bucket}] = owner{e, name{bucketName, e.State.Bucket, schema.Path{"state"}, "bucket"}}
		}
	}
	for _, e := range p.Environments {
		if !readable(e, "account", "region") {
			continue
		}
		places := [...]string{perRegion: "account " + e.Account + " and " + e.Region.Name, perAccount: "account " + e.Account, perPartition: e.Region.Partition}
		for _, n := range namesOf(e) {
			if n.kind.scope == anywhere || n.text == "" {
				continue
			}
			key := claim{n.kind, places[n.kind.scope], n.text}
			if n.kind.scope == perAccount { // IAM ignores case
				key.text = strings.ToLower(n.text)
			}
			first, taken := owners[key]
			if !taken {
				owners[key] = owner{e, n}
				continue
			}
			blamed, other := owner{e, n}, first
			if authorship(other.env, other.name) > authorship(e, n) {
				blamed, other = other, blamed
			}
			reportCollision(blamed.env, blamed.name, other.env, other.name, key.place)
		}
	}
}

// authorship ranks how directly the user chose a name, so that the likelier mistake takes the blame.
func authorship(e *model.Environment, n name) int {
	at, explicit := n.at(e)
	rank := 0
	for _, holds := range []bool{len(at) > 0, explicit, explicit && e.Source.Locate(at).Override} {
		if holds {
			rank++
		}
	}
	return rank
}

func reportCollision(e *model.Environment, n name, otherEnv *model.Environment, other name, place string) {
	at, _ := n.at(e)
	if slices.ContainsFunc(e.Source.Diagnostics, func(d schema.Diagnostic) bool { return d.Code == "name-collision" && d.Subject == at.String() }) {
		return
	}
	holder := "the environment " + otherEnv.Name
	switch {
	case slices.Equal(other.entry, schema.Path{"state"}):
		holder = "the state of " + otherEnv.Name
	case otherEnv == e && len(other.entry) > 0:
		holder = other.entry.String()
	case otherEnv == e:
		holder = "one of the environment's own roles"
	}
	if n.kind.scope == perPartition {
		place = "S3"
	}
	fix := "Rename one of them."
	if otherEnv != e && n.key != "" {
		fix = "Give each its own name; ${eksgen:env} may be part of it."
	}
	e.Source.Error("name-collision", at, fmt.Sprintf("The %s name %q is also used by %s, and must be unique in %s. The second to be applied would fail as already existing, or take over the first.", n.kind.what, n.text, holder, place), fix)
}
