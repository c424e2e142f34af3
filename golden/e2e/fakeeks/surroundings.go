package fakeeks

import (
	"context"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// Scope is where a resource lives.
type Scope struct{ Partition, Account, Region string }

func (s Scope) arn(resource ...string) string {
	return fmt.Sprintf("arn:%s:eks:%s:%s:%s", s.Partition, s.Region, s.Account, strings.Join(resource, "/"))
}

func (s Scope) serviceLinkedRole(service, name string) string {
	return fmt.Sprintf("arn:%s:iam::%s:role/aws-service-role/%s/%s", s.Partition, s.Account, service, name)
}

// Cloud is what EKS asks of other services. A look-up returns nil for what does not exist.
type Cloud interface {
	Principal(ctx context.Context, arn string) (*Principal, error)
	Subnet(ctx context.Context, scope Scope, id string) (*Subnet, error)
	LaunchTemplate(ctx context.Context, scope Scope, template types.LaunchTemplateSpecification) (*LaunchTemplate, error)
	Key(ctx context.Context, scope Scope, arn string) (*Key, error)
	CreateSecurityGroup(ctx context.Context, scope Scope, vpc, name string, tags map[string]string) (id string, err error)
	DeleteSecurityGroup(ctx context.Context, scope Scope, id string) error
	// TokenSigner returns the IAM ARN that made a bearer token for the cluster, or "".
	TokenSigner(ctx context.Context, cluster, token string) string
}

// Principal is an IAM role or user.
type Principal struct {
	TrustPolicy string
	Policies    []string // names of the attached managed policies
}

// Subnet is a VPC subnet.
type Subnet struct {
	VPC, Zone string
	// ReachesAWS is whether nodes here can call EC2 and ECR, by a default route or by endpoints.
	ReachesAWS bool
}

// LaunchTemplate is one version of a launch template.
type LaunchTemplate struct {
	ID, Name, Version string
	InstanceType      string
	VolumeKeys        []string
}

// Key is a KMS key.
type Key struct {
	Enabled bool
	Policy  string
}

// ControlPlane is a cluster's Kubernetes API.
type ControlPlane interface {
	Endpoint() (url string, certificateAuthority []byte)
	// SetNodes makes these the only nodes of the group.
	SetNodes(group string, nodes []Node) error
	// SetAddon installs or removes an addon's workloads.
	SetAddon(name string, installed bool) error
	Stop()
}

// Node is a machine of a node group.
type Node struct {
	Name, Version string
	Labels        map[string]string
	Taints        []types.Taint
	Ready         bool
}

type noControlPlane struct{}

func (noControlPlane) Endpoint() (string, []byte)    { return "https://cluster.invalid", []byte("none") }
func (noControlPlane) SetNodes(string, []Node) error { return nil }
func (noControlPlane) SetAddon(string, bool) error   { return nil }
func (noControlPlane) Stop()                         {}
