package fakeeks

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

type cluster struct {
	types.Cluster
	scope        Scope
	controlPlane ControlPlane
	zones        []string
	selfManaged  bool // EKS installed its own CNI, kube-proxy and CoreDNS

	nodegroups   map[string]*nodegroup
	addons       map[string]*types.Addon
	entries      map[string]*accessEntry                  // by principal
	associations map[string]*types.PodIdentityAssociation // by id
	updates      map[string]*types.Update                 // by id
}

func newCluster(scope Scope, given types.Cluster) *cluster {
	given.Arn = new(scope.arn("cluster", *given.Name))
	given.Status = cmp.Or(given.Status, types.ClusterStatusActive)
	given.CreatedAt = cmp.Or(given.CreatedAt, now())
	return &cluster{
		Cluster:      given,
		scope:        scope,
		controlPlane: noControlPlane{},
		nodegroups:   map[string]*nodegroup{},
		addons:       map[string]*types.Addon{},
		entries:      map[string]*accessEntry{},
		associations: map[string]*types.PodIdentityAssociation{},
		updates:      map[string]*types.Update{},
	}
}

func (s *Server) routeClusters() {
	route(s, "CreateCluster", "POST /clusters", s.createCluster)
	route(s, "ListClusters", "GET /clusters", s.listClusters)
	route(s, "DescribeCluster", "GET /clusters/{cluster}", func(c *call, _ *noBody) (*eks.DescribeClusterOutput, error) {
		return &eks.DescribeClusterOutput{Cluster: &c.cluster.Cluster}, nil
	})
	route(s, "UpdateClusterVersion", "POST /clusters/{cluster}/updates", s.updateClusterVersion)
	route(s, "UpdateClusterConfig", "POST /clusters/{cluster}/update-config", s.updateClusterConfig)
	route(s, "AssociateEncryptionConfig", "POST /clusters/{cluster}/encryption-config/associate", s.associateEncryption)
	route(s, "DeleteCluster", "DELETE /clusters/{cluster}", s.deleteCluster)
	route(s, "DescribeUpdate", "GET /clusters/{cluster}/updates/{id}", func(c *call, _ *noBody) (*updateOutput, error) {
		if update := c.cluster.updates[c.PathValue("id")]; update != nil {
			return &updateOutput{update}, nil
		}
		return nil, notFound("No update found for ID: %s", c.PathValue("id"))
	})
}

func (s *Server) createCluster(c *call, in *eks.CreateClusterInput) (*eks.CreateClusterOutput, error) {
	if in.Name == nil || in.RoleArn == nil || in.ResourcesVpcConfig == nil {
		return nil, invalid("name, roleArn and resourcesVpcConfig are required")
	}
	if s.clusters[c.arn("cluster", *in.Name)] != nil {
		return nil, inUse("Cluster already exists with name: %s", *in.Name)
	}
	if in.Version == nil || !s.offersVersion(*in.Version) {
		return nil, invalid("unsupported Kubernetes version %s", aws.ToString(in.Version))
	}
	if err := s.checkRole(c, *in.RoleArn, "eks.amazonaws.com", "AmazonEKSClusterPolicy"); err != nil {
		return nil, err
	}
	vpc, zones, err := s.locate(c, in.ResourcesVpcConfig.SubnetIds)
	if err != nil {
		return nil, err
	}
	if len(zones) < 2 {
		return nil, invalid("Subnets specified must be in at least two different AZs")
	}

	access := cmp.Or(in.AccessConfig, &types.CreateAccessConfigRequest{})
	network := cmp.Or(in.KubernetesNetworkConfig, &types.KubernetesNetworkConfigRequest{})
	id := s.nextID()
	cl := newCluster(c.Scope, types.Cluster{
		Name:               in.Name,
		Version:            in.Version,
		PlatformVersion:    new("eks.1"),
		RoleArn:            in.RoleArn,
		Tags:               in.Tags,
		EncryptionConfig:   in.EncryptionConfig,
		DeletionProtection: new(aws.ToBool(in.DeletionProtection)),
		Health:             &types.ClusterHealth{Issues: []types.ClusterIssue{}},
		AccessConfig:       &types.AccessConfigResponse{AuthenticationMode: cmp.Or(access.AuthenticationMode, types.AuthenticationModeConfigMap)},
		UpgradePolicy:      &types.UpgradePolicyResponse{SupportType: types.SupportTypeExtended},
		Identity:           &types.Identity{Oidc: &types.OIDC{Issuer: new(fmt.Sprintf("https://oidc.eks.%s.amazonaws.com/id/%032s", c.Region, id))}},
		ResourcesVpcConfig: &types.VpcConfigResponse{VpcId: &vpc, EndpointPublicAccess: true, PublicAccessCidrs: []string{"0.0.0.0/0"}},
		KubernetesNetworkConfig: &types.KubernetesNetworkConfigResponse{
			IpFamily:             cmp.Or(network.IpFamily, types.IpFamilyIpv4),
			ServiceIpv4Cidr:      cmp.Or(network.ServiceIpv4Cidr, new("172.20.0.0/16")),
			ElasticLoadBalancing: &types.ElasticLoadBalancing{Enabled: new(false)},
		},
	})
	cl.zones = zones
	cl.selfManaged = *cmp.Or(in.BootstrapSelfManagedAddons, new(true))
	cl.configure(&eks.UpdateClusterConfigInput{
		ResourcesVpcConfig: in.ResourcesVpcConfig,
		Logging:            cmp.Or(in.Logging, &types.Logging{}),
		UpgradePolicy:      in.UpgradePolicy,
		ZonalShiftConfig:   in.ZonalShiftConfig,
	})
	s.addEntry(cl, types.AccessEntry{PrincipalArn: new(c.serviceLinkedRole("eks.amazonaws.com", "AWSServiceRoleForAmazonEKS"))})
	if *cmp.Or(access.BootstrapClusterCreatorAdminPermissions, new(true)) {
		creator := s.addEntry(cl, types.AccessEntry{PrincipalArn: &c.caller})
		creator.associate(fmt.Sprintf("arn:%s:eks::aws:cluster-access-policy/%s", c.Partition, clusterAdminPolicy), types.AccessScope{Type: types.AccessScopeTypeCluster})
	}
	if err := s.start(c, cl, id); err != nil {
		return nil, err
	}
	s.clusters[*cl.Arn], c.cluster = cl, cl
	s.record(c, nil, cl.Version)

	creating := cl.Cluster
	creating.Status = types.ClusterStatusCreating
	return &eks.CreateClusterOutput{Cluster: &creating}, nil
}

// start gives a cluster what EKS makes for it: a security group and an API server.
func (s *Server) start(c *call, cl *cluster, id string) (err error) {
	group := "sg-" + id
	if s.config.Cloud != nil {
		name := fmt.Sprintf("eks-cluster-sg-%s-%s", *cl.Name, id)
		tags := map[string]string{"Name": name, "aws:eks:cluster-name": *cl.Name, "kubernetes.io/cluster/" + *cl.Name: "owned"}
		if group, err = s.config.Cloud.CreateSecurityGroup(c.Context(), c.Scope, *cl.ResourcesVpcConfig.VpcId, name, tags); err != nil {
			return err
		}
	}
	cl.ResourcesVpcConfig.ClusterSecurityGroupId = &group
	if cl.controlPlane, err = s.config.StartControlPlane(*cl.Name, s.webhook(cl)); err != nil {
		return err
	}
	url, authority := cl.controlPlane.Endpoint()
	cl.Endpoint = &url
	cl.CertificateAuthority = &types.Certificate{Data: new(base64.StdEncoding.EncodeToString(authority))}
	return nil
}

// checkRole refuses a role that is missing, does not trust the service or lacks a managed policy.
func (s *Server) checkRole(c *call, roleARN, service string, policies ...string) error {
	if s.config.Cloud == nil {
		return nil
	}
	role, err := s.config.Cloud.Principal(c.Context(), roleARN)
	switch {
	case err != nil:
		return err
	case role == nil:
		return invalid("The role with name %s cannot be found.", roleARN)
	case !strings.Contains(role.TrustPolicy, `"`+service):
		return invalid("Following required service principals [%s] were not found in the trust relationships of role %s", service, roleARN)
	}
	for _, policy := range policies {
		if !slices.Contains(role.Policies, policy) {
			return invalid("The role %s needs the policy %s attached", roleARN, policy)
		}
	}
	return nil
}

// subnets looks subnets up. Without a Cloud, each is in a zone of its own.
func (s *Server) subnets(c *call, ids []string) ([]Subnet, error) {
	if len(ids) == 0 {
		return nil, invalid("subnets are required")
	}
	var found []Subnet
	for _, id := range ids {
		subnet := &Subnet{VPC: "vpc-00000000000000001", Zone: id, ReachesAWS: true}
		if s.config.Cloud != nil {
			var err error
			if subnet, err = s.config.Cloud.Subnet(c.Context(), c.Scope, id); err != nil {
				return nil, err
			}
		}
		if subnet == nil {
			return nil, invalid("The subnet ID '%s' cannot be found", id)
		}
		if found = append(found, *subnet); subnet.VPC != found[0].VPC {
			return nil, invalid("Subnets specified must belong to the same VPC")
		}
	}
	return found, nil
}

// locate returns the VPC of some subnets, and their sorted zones.
func (s *Server) locate(c *call, ids []string) (vpc string, zones []string, err error) {
	subnets, err := s.subnets(c, ids)
	for _, subnet := range subnets {
		vpc, zones = subnet.VPC, append(zones, subnet.Zone)
	}
	slices.Sort(zones)
	return vpc, slices.Compact(zones), err
}

func (s *Server) listClusters(c *call, _ *noBody) (*eks.ListClustersOutput, error) {
	var names []string
	for _, key := range sortedKeys(s.clusters) {
		if cl := s.clusters[key]; cl.scope == c.Scope {
			names = append(names, *cl.Name)
		}
	}
	names, next := page(s, c, names)
	return &eks.ListClustersOutput{Clusters: names, NextToken: next}, nil
}

func (s *Server) updateClusterVersion(c *call, in *eks.UpdateClusterVersionInput) (*updateOutput, error) {
	from, to := aws.ToString(c.cluster.Version), aws.ToString(in.Version)
	if minor(to) != minor(from)+1 || !s.offersVersion(to) {
		return nil, invalid("Unsupported Kubernetes minor version update from %s to %s", from, to)
	}
	for name, group := range c.cluster.nodegroups {
		if *group.Version != from {
			return nil, invalid("Nodegroups %s must be updated to match cluster version %s before updating cluster version", name, from)
		}
	}
	c.cluster.Version = &to
	return s.updated(c, types.UpdateTypeVersionUpdate, nil, &to), nil
}

func (s *Server) updateClusterConfig(c *call, in *eks.UpdateClusterConfigInput) (*updateOutput, error) {
	if network := in.ResourcesVpcConfig; network != nil && len(network.SubnetIds) > 0 {
		vpc, zones, err := s.locate(c, network.SubnetIds)
		if err != nil {
			return nil, err
		}
		if vpc != *c.cluster.ResourcesVpcConfig.VpcId || !slices.Equal(zones, c.cluster.zones) {
			return nil, invalid("Provided subnets belong to the AZs %v, but they should belong to the VPC and the exact set of AZs %v in which subnets were provided during cluster creation", zones, c.cluster.zones)
		}
	}
	if access := in.AccessConfig; access != nil {
		modes := []types.AuthenticationMode{types.AuthenticationModeConfigMap, types.AuthenticationModeApiAndConfigMap, types.AuthenticationModeApi}
		from := c.cluster.AccessConfig.AuthenticationMode
		if slices.Index(modes, access.AuthenticationMode) != slices.Index(modes, from)+1 {
			return nil, invalid("Unsupported authentication mode update from %s to %s", from, access.AuthenticationMode)
		}
	}
	c.cluster.configure(in)
	return s.updated(c, types.UpdateTypeConfigUpdate, nil, c.cluster.Version), nil
}

// configure applies the settings that are present.
func (cl *cluster) configure(in *eks.UpdateClusterConfigInput) {
	if given, network := in.ResourcesVpcConfig, cl.ResourcesVpcConfig; given != nil {
		network.EndpointPrivateAccess = *cmp.Or(given.EndpointPrivateAccess, &network.EndpointPrivateAccess)
		network.EndpointPublicAccess = *cmp.Or(given.EndpointPublicAccess, &network.EndpointPublicAccess)
		if len(given.PublicAccessCidrs) > 0 {
			network.PublicAccessCidrs = given.PublicAccessCidrs
		}
		if len(given.SubnetIds) > 0 {
			network.SubnetIds = given.SubnetIds
		}
		if given.SecurityGroupIds != nil {
			network.SecurityGroupIds = given.SecurityGroupIds
		}
	}
	if in.AccessConfig != nil {
		cl.AccessConfig.AuthenticationMode = in.AccessConfig.AuthenticationMode
	}
	if in.UpgradePolicy != nil {
		cl.UpgradePolicy.SupportType = cmp.Or(in.UpgradePolicy.SupportType, cl.UpgradePolicy.SupportType)
	}
	if in.ZonalShiftConfig != nil {
		cl.ZonalShiftConfig = &types.ZonalShiftConfigResponse{Enabled: in.ZonalShiftConfig.Enabled}
	}
	cl.Logging = cmp.Or(in.Logging, cl.Logging)
	cl.DeletionProtection = cmp.Or(in.DeletionProtection, cl.DeletionProtection)
}

func (s *Server) associateEncryption(c *call, in *eks.AssociateEncryptionConfigInput) (*updateOutput, error) {
	if len(c.cluster.EncryptionConfig) > 0 {
		return nil, invalid("Encryption is already enabled for cluster %s", *c.cluster.Name)
	}
	c.cluster.EncryptionConfig = in.EncryptionConfig
	return s.updated(c, types.UpdateTypeAssociateEncryptionConfig, nil, c.cluster.Version), nil
}

func (s *Server) deleteCluster(c *call, _ *noBody) (*eks.DeleteClusterOutput, error) {
	cl := c.cluster
	if aws.ToBool(cl.DeletionProtection) {
		return nil, refuse("InvalidRequestException", "Cluster %s has deletion protection enabled", *cl.Name)
	}
	if len(cl.nodegroups) > 0 {
		return nil, inUse("Cluster has nodegroups attached")
	}
	if network := cl.ResourcesVpcConfig; s.config.Cloud != nil && network != nil && network.ClusterSecurityGroupId != nil {
		// As in AWS, a group that is still in use is left behind and the cluster goes regardless.
		_ = s.config.Cloud.DeleteSecurityGroup(c.Context(), c.Scope, *network.ClusterSecurityGroupId)
	}
	cl.controlPlane.Stop()
	delete(s.clusters, *cl.Arn)
	s.record(c, nil, cl.Version)
	cl.Status = types.ClusterStatusDeleting
	return &eks.DeleteClusterOutput{Cluster: &cl.Cluster}, nil
}

// updateOutput is the answer to every action that starts or describes an update.
type updateOutput struct{ Update *types.Update }

// updated records a change and its update, which is in progress until it is first described.
func (s *Server) updated(c *call, kind types.UpdateType, name, version *string, failures ...types.ErrorDetail) *updateOutput {
	s.record(c, name, version)
	started := types.Update{Id: new(s.nextID()), Type: kind, Status: types.UpdateStatusInProgress, CreatedAt: now()}
	finished := started
	finished.Status, finished.Errors = types.UpdateStatusSuccessful, failures
	if len(failures) > 0 {
		finished.Status = types.UpdateStatusFailed
	}
	c.cluster.updates[*finished.Id] = &finished
	return &updateOutput{&started}
}

func (s *Server) nextID() string {
	s.serial++
	return fmt.Sprintf("%017d", s.serial)
}

func now() *time.Time { return new(time.Now()) }

// minor returns 31 for "1.31" and for "v1.31.14-eksbuild.69".
func minor(version string) int {
	_, rest, _ := strings.Cut(version, ".")
	digits, _, _ := strings.Cut(rest, ".")
	n, _ := strconv.Atoi(digits)
	return n
}
