package model

import (
	"cmp"
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/value"
)

// Cluster is the control plane.
type Cluster struct {
	Name, ARN string
	LogGroup  string
	// Zones are fixed when the cluster is made. They are the first two that EKS
	// allows, so that a zone added later does not change them.
	Zones []*Zone
	// Role and Key are eksgen's own, unless ExistingRole or ExistingKey holds an ARN.
	Role                      Role
	Key                       *Key
	ExistingRole, ExistingKey string
}

// ClusterTagPrefix starts the key of the tag by which AWS's controllers tell whose a resource is.
const ClusterTagPrefix = "kubernetes.io/cluster/"

// Tag is that key for this cluster.
func (c *Cluster) Tag() string { return ClusterTagPrefix + c.Name }

const controlPlaneZones = 2

func (e *Environment) resolveCluster() {
	spec, c := e.Spec.Cluster, &e.Cluster
	c.Name = cmp.Or(e.ExpandText(spec.Name, schema.Path{"cluster", "name"}), e.Prefix)
	c.ARN = e.ARN("eks", "cluster/"+c.Name)
	c.LogGroup = "/aws/eks/" + c.Name + "/cluster"
	e.references["cluster.name"] = value.Text(c.Name)
	e.references["cluster.endpoint"] = ClusterEndpoint
	for _, zone := range e.Network.Zones {
		if len(c.Zones) < controlPlaneZones && !slices.Contains(e.Region.RefusedZones, zone.Name) {
			c.Zones = append(c.Zones, zone)
		}
	}
	if c.ExistingRole = e.ExpandText(spec.RoleARN, schema.Path{"cluster", "role_arn"}); c.ExistingRole == "" {
		c.Role = e.Role("cluster", "cluster")
	}
	if c.ExistingKey = e.ExpandText(spec.KMSKey, schema.Path{"cluster", "kms_key"}); c.ExistingKey == "" {
		c.Key = e.Key(ClusterKey)
	}
	e.Key(LogsKey)
	e.Key(VolumesKey)
}
