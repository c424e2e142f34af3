// Package schema says what a spec means: its types, how it is loaded and
// merged, and how faults in it are reported.
//
// The structs are the schema. Their tags feed the decoder, the suggestions, the
// JSON Schema and the key reference:
//
//	yaml      the key
//	doc       one line for editors and the manual
//	default   the value when no layer gives one
//	required  an error when no layer gives one
//	enum      the allowed values, comma-separated
//	min, max  bounds of a number
//	code      the diagnostic for a value that does not parse (invalid-value)
//	low       the diagnostic for a number below min (invalid-value)
//	missing   the fix for a required key that no layer gives (from doc)
//	single    a list that may be written as its only item
//	nulls     "keep": a null inside is data, and unsets nothing
package schema

import (
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/value"
)

// FileName is the spec's name in a project.
const FileName = "eksgen.yaml"

// Spec is the top level of eksgen.yaml.
type Spec struct {
	Version      int              `yaml:"version" required:"true" missing:"Add version: 1." enum:"1" doc:"The version of this format."`
	Project      string           `yaml:"project" required:"true" doc:"Starts every derived name: lowercase letters, digits and inner hyphens."`
	Engine       string           `yaml:"engine" default:"tofu" enum:"tofu,terraform" doc:"The program that the scripts run."`
	Requires     string           `yaml:"requires" doc:"The eksgen versions that may generate, such as \">= 0.1, < 0.2\"."`
	CI           *CI              `yaml:"ci" doc:"Generated pipelines."`
	Defaults     Layer            `yaml:"defaults" doc:"What every environment starts from."`
	Environments map[string]Layer `yaml:"environments" required:"true" missing:"Add environments, with at least one name below it; dev: alone takes all of defaults." doc:"Each environment's overrides, in the order of deployment."`
}

// CI selects the pipelines to generate.
type CI struct {
	GitHub *GitHub `yaml:"github" doc:"GitHub Actions, with short-lived OIDC credentials."`
}

// GitHub configures the generated workflows.
type GitHub struct {
	Repository string   `yaml:"repository" required:"true" doc:"The repository that holds this project, as owner/name."`
	Branch     string   `yaml:"branch" default:"main" doc:"The branch whose merges deploy."`
	RunsOn     []string `yaml:"runs_on" single:"true" default:"ubuntu-24.04" doc:"The runner's labels."`
	Eksgen     Checkout `yaml:"eksgen" doc:"Where the workflows install eksgen from."`
}

// Checkout names a revision of a git repository.
type Checkout struct {
	Git string `yaml:"git" required:"true" doc:"The URL to clone."`
	Ref string `yaml:"ref" required:"true" doc:"A tag or a commit."`
}

// Environment is the defaults merged with one environment's overrides.
type Environment struct {
	Account    Account               `yaml:"account" required:"true" doc:"The twelve-digit AWS account id."`
	Region     string                `yaml:"region" required:"true" doc:"The AWS region."`
	Kubernetes catalog.Minor         `yaml:"kubernetes" required:"true" doc:"The Kubernetes version, such as 1.36."`
	AssumeRole string                `yaml:"assume_role" doc:"The ARN of a role for the backend, the providers and the scripts. It is a cluster admin."`
	Protect    bool                  `yaml:"protect" doc:"Turns on the cluster's deletion protection, and makes the destroy script refuse."`
	Tags       map[string]string     `yaml:"tags" doc:"Tags for everything, instances and volumes included."`
	IAM        IAM                   `yaml:"iam" doc:"Settings for every IAM role and user."`
	Providers  Providers             `yaml:"providers" doc:"Exact provider versions, in place of the catalog's."`
	Ignore     []string              `yaml:"ignore" doc:"Warning codes to silence."`
	State      State                 `yaml:"state" doc:"Where both roots keep their state."`
	Network    Network               `yaml:"network" doc:"A new VPC, or an existing one."`
	Cluster    Cluster               `yaml:"cluster" doc:"The control plane."`
	Access     map[string]*Access    `yaml:"access" doc:"Who may use the cluster."`
	NodePools  map[string]*NodePool  `yaml:"node_pools" required:"true" missing:"Add or keep a pool, such as general: { instance_types: [m6i.large], min: 2, max: 2 }." doc:"The nodes."`
	Addons     map[string]*Addon     `yaml:"addons" doc:"EKS add-ons, by their AWS name."`
	Components map[string]*Component `yaml:"components" doc:"What the platform root installs."`
	Buckets    map[string]*Bucket    `yaml:"buckets" doc:"Private, versioned and encrypted S3 buckets."`
	Registries map[string]*Registry  `yaml:"registries" doc:"ECR repositories."`
	DNS        DNS                   `yaml:"dns" doc:"The Route 53 zone for host names and certificates."`
}

// Entry is embedded in every named entry that an environment can drop.
type Entry struct {
	Enabled bool `yaml:"enabled" default:"true" doc:"false drops an inherited entry."`
}

func (e Entry) dropped() bool { return !e.Enabled }

// IAM applies to every role and user.
type IAM struct {
	PermissionsBoundary string `yaml:"permissions_boundary" doc:"The ARN of a boundary policy."`
	Path                string `yaml:"path" default:"/" doc:"The IAM path."`
}

// Providers overrides the catalog's pins.
type Providers struct {
	AWS        string `yaml:"aws" doc:"hashicorp/aws 6."`
	Kubernetes string `yaml:"kubernetes" doc:"hashicorp/kubernetes 3."`
	Helm       string `yaml:"helm" doc:"hashicorp/helm 3."`
}

// State configures the S3 backend.
type State struct {
	Bucket    string `yaml:"bucket" doc:"Defaults to <project>-tfstate-<account>-<region>."`
	Region    string `yaml:"region" doc:"The bucket's region; defaults to the environment's."`
	LockTable string `yaml:"lock_table" doc:"A DynamoDB table to lock with, in place of S3 lock files."`
}

// Network describes a new VPC, or names an existing one.
type Network struct {
	CIDR           CIDR              `yaml:"cidr" default:"10.0.0.0/16" code:"invalid-cidr" doc:"The new VPC's range."`
	Zones          Zones             `yaml:"zones" doc:"A count, or a list of zone ids or names. Defaults to 3, or all that the region has if fewer."`
	NAT            string            `yaml:"nat" default:"single" enum:"single,per-zone,none" doc:"NAT gateways; none gives VPC endpoints and no route to the internet."`
	VPC            string            `yaml:"vpc" doc:"The id of an existing VPC."`
	PrivateSubnets map[string]string `yaml:"private_subnets" doc:"The existing VPC's subnets for nodes, as zone: subnet id."`
	PublicSubnets  map[string]string `yaml:"public_subnets" doc:"The existing VPC's subnets for public load balancers, as zone: subnet id."`
}

// Cluster configures the control plane.
type Cluster struct {
	Name             string   `yaml:"name" doc:"Defaults to <project>-<env>."`
	PublicCIDRs      []CIDR   `yaml:"public_cidrs" code:"invalid-cidr" doc:"Who may reach the public endpoint. Without any, there is none."`
	PrivateCIDRs     []CIDR   `yaml:"private_cidrs" code:"invalid-cidr" doc:"Networks let in to the private endpoint, which is always on."`
	ServiceCIDR      CIDR     `yaml:"service_cidr" code:"invalid-cidr" doc:"The range for Services, fixed for the cluster's life. EKS picks one by default."`
	LogRetentionDays int      `yaml:"log_retention_days" default:"90" enum:"0,1,3,5,7,14,30,60,90,120,150,180,365,400,545,731,1096,1827,2192,2557,2922,3288,3653" doc:"How long control-plane and flow logs are kept; 0 is for ever."`
	RoleARN          string   `yaml:"role_arn" doc:"A cluster role made elsewhere."`
	SecurityGroups   []string `yaml:"security_groups" doc:"Ids of security groups made elsewhere, for the control plane beside its own."`
	KMSKey           string   `yaml:"kms_key" doc:"The ARN of an envelope encryption key made elsewhere."`
}

// Access lets one IAM principal into the cluster.
type Access struct {
	Entry
	Principal  string   `yaml:"principal" required:"true" doc:"The ARN of an IAM role or user, with its path."`
	Role       string   `yaml:"role" enum:"cluster-admin,admin,edit,view" doc:"The EKS access policy to grant."`
	Namespaces []string `yaml:"namespaces" doc:"Limits the role to these namespaces."`
	Groups     []string `yaml:"groups" doc:"Kubernetes groups, for your own RBAC."`
}

// NodePool is a managed node group, or a Karpenter NodePool.
type NodePool struct {
	Entry
	InstanceTypes  []string          `yaml:"instance_types" required:"true" doc:"Instance types of one architecture. Karpenter pools also take families."`
	Min            *int              `yaml:"min" min:"0" low:"pool-size" doc:"The nodes that run unless an autoscaler adds more. Required, except that Karpenter pools take none."`
	Max            *int              `yaml:"max" required:"true" min:"0" low:"pool-size" doc:"The most nodes that an autoscaler may run."`
	Capacity       []string          `yaml:"capacity" single:"true" default:"on-demand" enum:"on-demand,spot" doc:"How instances are bought. Karpenter pools take a list."`
	OS             string            `yaml:"os" default:"al2023" enum:"al2023,bottlerocket" doc:"The node image's family."`
	AMI            string            `yaml:"ami" doc:"Pins the image's release. By default nodes take the latest when created or upgraded."`
	DiskGB         int               `yaml:"disk_gb" default:"50" min:"1" low:"disk-too-small" max:"65536" doc:"The encrypted gp3 disk for images and pod data, in GiB."`
	Labels         map[string]string `yaml:"labels" doc:"Node labels."`
	Taints         []Taint           `yaml:"taints" doc:"Node taints, as key=value:NoSchedule."`
	Zones          Zones             `yaml:"zones" doc:"A count, or a list, of the network's zones. Defaults to all."`
	UserData       string            `yaml:"user_data" doc:"A script, cloud-config or NodeConfig for AL2023; TOML for Bottlerocket."`
	Kubelet        value.Map         `yaml:"kubelet" doc:"KubeletConfiguration fields."`
	Policies       []string          `yaml:"policies" doc:"More policy ARNs for the node role."`
	SecurityGroups []string          `yaml:"security_groups" doc:"Security group ids, beside the cluster's own."`
	MaxUnavailable Unavailable       `yaml:"max_unavailable" default:"1" doc:"Nodes replaced at once in a roll: a count, or a share such as 25%."`
	Provisioner    string            `yaml:"provisioner" default:"managed" enum:"managed,karpenter" doc:"What launches the nodes."`
	Karpenter      KarpenterObjects  `yaml:"karpenter" doc:"Merged into the objects of a Karpenter pool."`
}

// KarpenterObjects holds additions to a Karpenter pool's objects.
type KarpenterObjects struct {
	NodePool  value.Map `yaml:"node_pool" doc:"Merged into the NodePool's spec."`
	NodeClass value.Map `yaml:"node_class" doc:"Merged into the EC2NodeClass's spec."`
}

// Bucket is an S3 bucket.
type Bucket struct {
	Entry
	Name             string `yaml:"name" doc:"Defaults to <project>-<env>-<NAME>-<account>."`
	ArchiveAfterDays int    `yaml:"archive_after_days" min:"1" doc:"Moves objects to Glacier Instant Retrieval."`
	ExpireAfterDays  int    `yaml:"expire_after_days" min:"1" doc:"Deletes objects."`
	Existing         bool   `yaml:"existing" doc:"The bucket is made elsewhere, and only referred to."`
}

// Registry is an ECR repository.
type Registry struct {
	Entry
	Name       string `yaml:"name" doc:"Defaults to <project>-<env>-<NAME>."`
	KeepImages int    `yaml:"keep_images" min:"1" doc:"Expires all but the newest images. By default all are kept."`
	Mutable    bool   `yaml:"mutable" doc:"Lets a tag be pushed again."`
}

// DNS names the hosted zone.
type DNS struct {
	ZoneID    string `yaml:"zone_id" doc:"The Route 53 hosted zone's id."`
	Domain    string `yaml:"domain" doc:"The domain under which hosts are named."`
	ACMEEmail string `yaml:"acme_email" doc:"The contact for Let's Encrypt."`
}
