package fakeeks

import (
	"errors"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

// Event is a change that the stand-in accepted.
type Event struct {
	Action  string // such as CreateNodegroup
	Cluster string
	Name    string // of the node group, addon, principal or namespace/service account
	Version string // of the cluster, node group or addon, after the change
}

// Events returns the accepted changes, oldest first.
func (s *Server) Events() []Event {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.events)
}

func (s *Server) record(c *call, name, version *string) {
	s.events = append(s.events, Event{c.action, *c.cluster.Name, aws.ToString(name), aws.ToString(version)})
}

// AddCluster makes a cluster exist in DefaultCaller's account, as given and with no API server.
// Only its name is required.
func (s *Server) AddCluster(region string, given types.Cluster) {
	s.mu.Lock()
	defer s.mu.Unlock()
	owner, _ := arn.Parse(DefaultCaller)
	added := newCluster(Scope{owner.Partition, owner.AccountID, region}, given)
	s.clusters[*added.Arn] = added
}

// EditCluster changes what DescribeCluster says about the clusters of that name, such as their status.
func (s *Server) EditCluster(name string, edit func(*types.Cluster)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cl := range s.clusters {
		if *cl.Name == name {
			edit(&cl.Cluster)
		}
	}
}

// LimitReadyNodes lets only the first n nodes of each group be Ready, now and in later groups. The
// groups stay ACTIVE. A negative n lifts the limit.
func (s *Server) LimitReadyNodes(n int) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.readyLimit = n
	var errs []error
	for _, cl := range s.clusters {
		for _, group := range cl.nodegroups {
			errs = append(errs, s.registerNodes(cl, group))
		}
	}
	return errors.Join(errs...)
}

// DegradeAddon makes the next DescribeAddon calls for an addon say DEGRADED. A negative count
// lasts until the next DegradeAddon.
func (s *Server) DegradeAddon(name string, describes int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.degraded[name] = describes
}

// ScalingFailure returns why an Auto Scaling group's last launch failed, or "" if it did not.
func (s *Server) ScalingFailure(autoScalingGroup string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cl := range s.clusters {
		for _, group := range cl.nodegroups {
			if *group.Resources.AutoScalingGroups[0].Name == autoScalingGroup {
				return group.launchFailure
			}
		}
	}
	return ""
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }
