package schema

import "github.com/eksgen/eksgen/schema/value"

// IdentityMode is how a workload gets AWS credentials.
type IdentityMode string

// The identity modes.
const (
	PodIdentity  IdentityMode = "pod-identity"
	IRSA         IdentityMode = "irsa"
	StaticKeys   IdentityMode = "static"
	NodeIdentity IdentityMode = "node"
	NoIdentity   IdentityMode = "none"
)

// Workload holds the keys that add-ons and components share.
type Workload struct {
	Identity       IdentityMode `yaml:"identity" enum:"pod-identity,irsa,static,node,none" doc:"How it gets AWS credentials. Defaults to pod-identity for whatever calls AWS, and to node for vpc-cni."`
	Namespace      string       `yaml:"namespace" doc:"Its namespace. Defaults to the usual one where eksgen knows it, else to the name (kube-system for an add-on)."`
	ServiceAccount string       `yaml:"service_account" doc:"The service account that gets the identity."`
	Permissions    Permissions  `yaml:"permissions" doc:"What it may do in AWS, beyond what eksgen knows it needs."`
	RoleARN        string       `yaml:"role_arn" doc:"A role made elsewhere, in place of permissions."`
	Pool           string       `yaml:"pool" doc:"The node pool to run on."`
}

// Permissions is a workload's access to AWS.
type Permissions struct {
	Buckets    map[string]string `yaml:"buckets" enum:"read,write" doc:"Access to the spec's buckets; write includes read."`
	Policies   []string          `yaml:"policies" doc:"Managed policy ARNs."`
	Statements []value.Map       `yaml:"statements" doc:"IAM statements, in IAM's own spelling."`
}

// Any reports whether anything is asked for.
func (p Permissions) Any() bool { return len(p.Buckets)+len(p.Policies)+len(p.Statements) > 0 }

// Addon is an EKS add-on.
type Addon struct {
	Entry
	Version string    `yaml:"version" required:"true" missing:"Add the exact build. Or remove the entry and run eksgen add with its name, which looks the build up." doc:"The exact build, such as v1.14.7-eksbuild.28."`
	Config  value.Map `yaml:"config" doc:"The add-on's configuration values."`
	Workload
}

// Component is a built-in, a Helm chart, an application, or only an identity.
type Component struct {
	Entry
	Chart      string    `yaml:"chart" doc:"A Helm chart's name. Leave it out for a built-in."`
	Repository string    `yaml:"repository" doc:"The chart's https:// or oci:// repository; on a built-in, a mirror."`
	Version    string    `yaml:"version" doc:"The exact version of the chart or built-in."`
	Values     value.Map `yaml:"values" nulls:"keep" doc:"Helm values, merged over a built-in's own."`
	Settings   Settings  `yaml:"settings" doc:"A built-in's own keys."`
	Timeout    Duration  `yaml:"timeout" default:"10m" doc:"How long Helm and the gates wait for it."`
	App        *App      `yaml:"app" doc:"An application, which gets a Deployment, a Service and an Ingress."`
	Workload
	PodSecurity string      `yaml:"pod_security" enum:"restricted,baseline,privileged" doc:"The Pod Security level that its pods meet. A namespace enforces the loosest level of its components."`
	Needs       []string    `yaml:"needs" doc:"Components to install first."`
	Manifests   []value.Map `yaml:"manifests" doc:"Kubernetes objects, applied after the chart."`
	Ready       []Gate      `yaml:"ready" doc:"What the deploy script waits for: kind/name, or kind/name=Condition."`
}

// App is an application.
type App struct {
	Image        string            `yaml:"image" doc:"A pinned image, in place of registry and tag."`
	Registry     string            `yaml:"registry" doc:"The entry of registries that holds the image."`
	Tag          string            `yaml:"tag" doc:"The image's tag in that registry."`
	Build        string            `yaml:"build" doc:"A folder with a Dockerfile, built and pushed when the tag is missing."`
	Replicas     int               `yaml:"replicas" default:"2" min:"0" doc:"The number of pods."`
	Port         int               `yaml:"port" min:"1" max:"65535" doc:"The HTTP port. With one, the application gets a Service."`
	Host         string            `yaml:"host" doc:"A host name under dns.domain. With one, it gets an Ingress."`
	Health       string            `yaml:"health" doc:"The HTTP path for its probes."`
	Env          map[string]string `yaml:"env" doc:"Environment variables. Never secrets."`
	Resources    value.Map         `yaml:"resources" doc:"The container's requests and limits."`
	VaultSecrets []string          `yaml:"vault_secrets" doc:"Paths in Vault's KV store to inject as files."`
}
