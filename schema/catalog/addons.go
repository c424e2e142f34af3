package catalog

import (
	"slices"
	"sync"
)

// The add-ons that eksgen itself reasons about.
const (
	VPCCNI           = "vpc-cni"
	KubeProxy        = "kube-proxy"
	CoreDNS          = "coredns"
	PodIdentityAgent = "eks-pod-identity-agent"
	EBSDriver        = "aws-ebs-csi-driver"
)

// Addon is what is known of an EKS add-on.
type Addon struct {
	Namespace string `json:"namespace"`
	// ServiceAccount and Policy are set where the add-on calls AWS. Policy is an AWS managed policy, with its path.
	ServiceAccount string `json:"service_account"`
	Policy         string `json:"policy"`
	// BeforeNodes marks what nodes need in order to become Ready.
	BeforeNodes     bool              `json:"before_nodes"`
	OneMinorAtATime bool              `json:"one_minor_at_a_time"`
	KnownBad        map[string]string `json:"known_bad"` // build to what it breaks
	Workloads       []PodSet          `json:"workloads"`
}

// PodSet is a set of like pods, with the dotted keys of the config or values that place and size it.
type PodSet struct {
	Name            string       `json:"name"`
	DaemonSet       bool         `json:"daemon_set"`
	Replicas        int          `json:"replicas"`
	Tolerations     []Toleration `json:"tolerations"`
	NodeSelectorKey string       `json:"node_selector_key"`
	TolerationsKey  string       `json:"tolerations_key"`
	ReplicasKey     string       `json:"replicas_key"`
	OnePerNode      bool         `json:"-"` // a required anti-affinity keeps replicas apart
	ManagedOnly     bool         `json:"-"` // it cannot run on Karpenter's nodes
	Stateful        bool         `json:"-"` // each pod has a volume, which ties it to a zone
}

// Toleration is a Kubernetes toleration.
type Toleration struct {
	Key      string `json:"key"`
	Operator string `json:"operator"`
	Value    string `json:"value"`
	Effect   string `json:"effect"`
}

// Addons returns the known add-ons by name.
var Addons = sync.OnceValue(func() map[string]*Addon { return readJSON[map[string]*Addon]("addons.json") })

// Build is one version of an add-on.
type Build struct {
	Version     string
	Offered     []Minor // as DescribeAddonVersions listed it
	Reported    []Minor // only seen pinned by others
	Recommended []Minor
}

// RunsOn reports whether there is evidence of the build on a version.
func (b Build) RunsOn(version Minor) bool {
	return slices.Contains(b.Offered, version) || slices.Contains(b.Reported, version)
}

// Builds lists an add-on's builds, newest first.
type Builds []Build

// AddonBuilds returns the known builds by add-on name.
var AddonBuilds = sync.OnceValue(func() map[string]Builds { return ParseBuilds(readCSV("addon-builds.csv")) })

// ParseBuilds reads the rows of addon-builds.csv.
func ParseBuilds(rows [][]string) map[string]Builds {
	builds := map[string]Builds{}
	for _, row := range rows {
		builds[row[0]] = append(builds[row[0]], Build{row[1], minors(row[2]), minors(row[3]), minors(row[4])})
	}
	return builds
}

// Find looks a build up by its version.
func (b Builds) Find(version string) (Build, bool) {
	return b.first(func(build Build) bool { return build.Version == version })
}

// Recommended returns the build to pin on a Kubernetes version: AWS's default where that is known and sound.
func (b Builds) Recommended(version Minor) (Build, bool) {
	return b.first(func(build Build) bool { return slices.Contains(build.Recommended, version) })
}

func (b Builds) first(match func(Build) bool) (Build, bool) {
	if i := slices.IndexFunc(b, match); i >= 0 {
		return b[i], true
	}
	return Build{}, false
}
