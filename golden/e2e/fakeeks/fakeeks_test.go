package fakeeks_test

import (
	"context"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/golden/e2e/fakeeks"
)

var shop = new("shop")

func start(t *testing.T, config fakeeks.Config) (*fakeeks.Server, *eks.Client) {
	t.Helper()
	standIn := fakeeks.New(config)
	server := httptest.NewServer(standIn)
	t.Cleanup(server.Close)
	return standIn, eks.NewFromConfig(aws.Config{
		Region:       "eu-west-1",
		BaseEndpoint: &server.URL,
		Credentials:  credentials.NewStaticCredentialsProvider("key", "secret", ""),
	})
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func errorOf[T any](_ T, err error) error { return err }

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got error %v, want %q", err, want)
	}
}

func newCluster() *eks.CreateClusterInput {
	return &eks.CreateClusterInput{
		Name: shop, Version: new("1.31"), RoleArn: new("arn:aws:iam::123456789012:role/cluster"),
		ResourcesVpcConfig: &types.VpcConfigRequest{SubnetIds: []string{"subnet-a", "subnet-b"}},
	}
}

func newGroup() *eks.CreateNodegroupInput {
	return &eks.CreateNodegroupInput{ClusterName: shop, NodegroupName: new("general"), NodeRole: new("arn:aws:iam::123456789012:role/node"), Subnets: []string{"subnet-a"}}
}

func TestVersionsComeInPages(t *testing.T) {
	standIn, client := start(t, fakeeks.Config{PageSize: 2})
	for _, build := range []string{"v4", "v3", "v2"} {
		standIn.AddAddonBuild("coredns", build, "1.31", "1.32")
	}
	standIn.AddAddonBuild("coredns", "v1", "1.31")
	standIn.AddAddonBuild("vpc-cni", "v9", "1.32")
	for _, version := range []string{"1.33", "1.32", "1.31"} {
		standIn.AddClusterVersion(types.ClusterVersionInformation{ClusterVersion: &version})
	}

	var got []string
	builds := eks.NewDescribeAddonVersionsPaginator(client, &eks.DescribeAddonVersionsInput{AddonName: new("coredns"), KubernetesVersion: new("1.32")})
	for builds.HasMorePages() {
		for _, build := range must(builds.NextPage(t.Context())).Addons[0].AddonVersions {
			got = append(got, *build.AddonVersion)
		}
		got = append(got, "|")
	}
	for versions := eks.NewDescribeClusterVersionsPaginator(client, nil); versions.HasMorePages(); {
		for _, version := range must(versions.NextPage(t.Context())).ClusterVersions {
			got = append(got, *version.ClusterVersion)
		}
		got = append(got, "|")
	}
	if got, want := strings.Join(got, " "), "v4 v3 | v2 | 1.33 1.32 | 1.31 |"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnUpgradeMustKeepItsOrder(t *testing.T) {
	ctx := t.Context()
	standIn, client := start(t, fakeeks.Config{})
	must(client.CreateCluster(ctx, newCluster()))
	must(client.CreateNodegroup(ctx, newGroup()))
	upgrade := func(version string) error {
		return errorOf(client.UpdateClusterVersion(ctx, &eks.UpdateClusterVersionInput{Name: shop, Version: &version}))
	}
	roll := func(version string) error {
		return errorOf(client.UpdateNodegroupVersion(ctx, &eks.UpdateNodegroupVersionInput{ClusterName: shop, NodegroupName: new("general"), Version: &version}))
	}
	proxy := &eks.CreateAddonInput{ClusterName: shop, AddonName: new("kube-proxy"), AddonVersion: new("v1.32.0-eksbuild.1")}

	refused(t, upgrade("1.33"), "Unsupported Kubernetes minor version update from 1.31 to 1.33")
	refused(t, roll("1.32"), "in a cluster at 1.31")
	refused(t, errorOf(client.CreateAddon(ctx, proxy)), "Addon version specified is not supported")
	must(0, upgrade("1.32"))
	refused(t, upgrade("1.33"), "general must be updated to match")
	must(0, roll("1.32"))
	must(client.CreateAddon(ctx, proxy))

	want := []fakeeks.Event{
		{Action: "CreateCluster", Cluster: "shop", Version: "1.31"},
		{Action: "CreateNodegroup", Cluster: "shop", Name: "general", Version: "1.31"},
		{Action: "UpdateClusterVersion", Cluster: "shop", Version: "1.32"},
		{Action: "UpdateNodegroupVersion", Cluster: "shop", Name: "general", Version: "1.32"},
		{Action: "CreateAddon", Cluster: "shop", Name: "kube-proxy", Version: "v1.32.0-eksbuild.1"},
	}
	if diff := cmp.Diff(want, standIn.Events()); diff != "" {
		t.Error(diff)
	}
}

func TestRefusals(t *testing.T) {
	ctx := t.Context()
	_, client := start(t, fakeeks.Config{})
	protected := newCluster()
	protected.DeletionProtection = new(true)
	must(client.CreateCluster(ctx, protected))
	refused(t, errorOf(client.CreateCluster(ctx, newCluster())), "Cluster already exists with name: shop")

	sized := newGroup()
	sized.DiskSize, sized.LaunchTemplate = new(int32(50)), &types.LaunchTemplateSpecification{Id: new("lt-1")}
	refused(t, errorOf(client.CreateNodegroup(ctx, sized)), "Disk size must be specified within the launch template")

	must(client.CreateNodegroup(ctx, newGroup()))
	raise := &eks.UpdateNodegroupConfigInput{ClusterName: shop, NodegroupName: new("general"), ScalingConfig: &types.NodegroupScalingConfig{MinSize: new(int32(3))}}
	refused(t, errorOf(client.UpdateNodegroupConfig(ctx, raise)), "Minimum capacity 3 can't be greater than desired size 2")

	move := &eks.UpdateClusterConfigInput{Name: shop, ResourcesVpcConfig: &types.VpcConfigRequest{SubnetIds: []string{"subnet-a", "subnet-c"}}}
	refused(t, errorOf(client.UpdateClusterConfig(ctx, move)), "exact set of AZs")

	refused(t, errorOf(client.DeleteCluster(ctx, &eks.DeleteClusterInput{Name: shop})), "deletion protection")
	must(client.UpdateClusterConfig(ctx, &eks.UpdateClusterConfigInput{Name: shop, DeletionProtection: new(false)}))
	refused(t, errorOf(client.DeleteCluster(ctx, &eks.DeleteClusterInput{Name: shop})), "Cluster has nodegroups attached")
}

func TestAddonHealth(t *testing.T) {
	ctx := t.Context()
	standIn, client := start(t, fakeeks.Config{})
	must(client.CreateCluster(ctx, newCluster()))
	must(client.CreateAddon(ctx, &eks.CreateAddonInput{ClusterName: shop, AddonName: new("coredns")}))
	expect := func(when string, want types.AddonStatus) {
		t.Helper()
		if got := must(client.DescribeAddon(ctx, &eks.DescribeAddonInput{ClusterName: shop, AddonName: new("coredns")})).Addon.Status; got != want {
			t.Errorf("%s: got %s, want %s", when, got, want)
		}
	}

	expect("without nodes", types.AddonStatusDegraded)
	must(client.CreateNodegroup(ctx, newGroup()))
	expect("with nodes", types.AddonStatusActive)
	standIn.DegradeAddon("coredns", 1)
	expect("degraded once", types.AddonStatusDegraded)
	expect("after that", types.AddonStatusActive)
	must(0, standIn.LimitReadyNodes(0))
	expect("without Ready nodes", types.AddonStatusDegraded)
}

// cloudWithKey is in order, but for its volume key's policy.
type cloudWithKey struct {
	fakeeks.Cloud
	policy string
}

func (cloudWithKey) Principal(context.Context, string) (*fakeeks.Principal, error) {
	return &fakeeks.Principal{
		TrustPolicy: `["eks.amazonaws.com", "ec2.amazonaws.com"]`,
		Policies:    []string{"AmazonEKSClusterPolicy", "AmazonEKSWorkerNodePolicy", "AmazonEKS_CNI_Policy"},
	}, nil
}

func (cloudWithKey) Subnet(_ context.Context, _ fakeeks.Scope, id string) (*fakeeks.Subnet, error) {
	return &fakeeks.Subnet{Zone: id, ReachesAWS: true}, nil
}

func (cloudWithKey) LaunchTemplate(context.Context, fakeeks.Scope, types.LaunchTemplateSpecification) (*fakeeks.LaunchTemplate, error) {
	return &fakeeks.LaunchTemplate{VolumeKeys: []string{"key"}}, nil
}

func (cloudWithKey) CreateSecurityGroup(context.Context, fakeeks.Scope, string, string, map[string]string) (string, error) {
	return "sg-1", nil
}

func (c cloudWithKey) Key(context.Context, fakeeks.Scope, string) (*fakeeks.Key, error) {
	return &fakeeks.Key{Enabled: true, Policy: c.policy}, nil
}

func TestVolumeKeyPolicies(t *testing.T) {
	const (
		role      = `"arn:aws:iam::123456789012:role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"`
		allow     = `{"Effect": "Allow", "Resource": "*", `
		toRole    = allow + `"Principal": {"AWS": ` + role + `}, `
		use       = toRole + `"Action": ["kms:Encrypt", "kms:Decrypt", "kms:ReEncrypt*", "kms:GenerateDataKey*", "kms:DescribeKey"]}`
		forGrants = `"Condition": {"Bool": {"kms:GrantIsForAWSResource": true}}}`
		grant     = toRole + `"Action": "kms:CreateGrant", ` + forGrants
	)
	for name, test := range map[string]struct {
		statements string
		launches   bool
	}{
		"the documented pair":             {use + "," + grant, true},
		"anyone in the account, by EC2":   {allow + `"Principal": "*", "Action": "kms:*", "Condition": {"StringEquals": {"kms:CallerAccount": "123456789012", "kms:ViaService": "ec2.eu-west-1.amazonaws.com"}}}`, true},
		"no grant":                        {use, false},
		"use under the grant's condition": {toRole + `"Action": "kms:*", ` + forGrants, false},
		"the root, narrowed to the role":  {allow + `"Principal": {"AWS": "arn:aws:iam::123456789012:root"}, "Action": "kms:*", "Condition": {"ArnEquals": {"aws:PrincipalArn": ` + role + `}}}`, false},
		"the service instead of its role": {allow + `"Principal": {"Service": "autoscaling.amazonaws.com"}, "Action": "kms:*"}`, false},
		"a denial":                        {use + "," + grant + `, {"Effect": "Deny", "Principal": "*", "Action": "kms:Decrypt", "Resource": "*"}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			_, client := start(t, fakeeks.Config{Cloud: cloudWithKey{policy: `{"Statement": [` + test.statements + `]}`}})
			must(client.CreateCluster(t.Context(), newCluster()))
			input := newGroup()
			input.LaunchTemplate = &types.LaunchTemplateSpecification{Id: new("lt-1")}
			must(client.CreateNodegroup(t.Context(), input))
			group := must(client.DescribeNodegroup(t.Context(), &eks.DescribeNodegroupInput{ClusterName: shop, NodegroupName: input.NodegroupName})).Nodegroup
			if launched := group.Status == types.NodegroupStatusActive; launched != test.launches {
				t.Errorf("the group is %s", group.Status)
			}
		})
	}
}
