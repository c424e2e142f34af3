//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	ekstypes "github.com/aws/aws-sdk-go-v2/service/eks/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"github.com/eksgen/eksgen/golden/e2e/rig"
	"github.com/eksgen/eksgen/schema"
)

// patient is the base project in an account that is never deployed to.
type patient struct {
	*testing.T
	r     *rig.Rig
	shell *rig.Shell
	ec2   *ec2.Client
}

// expect runs doctor with lines added to dev, and compares one check's status and the findings.
// Each wanted finding is a code, and then a part of the spec line that it must point at.
func (p patient) expect(lines, check, status string, findings ...string) string {
	p.Helper()
	spec := strings.ReplaceAll(rig.GoldenSpec(p, "base"), "eu-west-1", "us-east-1") + "    " + strings.ReplaceAll(lines, "\n", "\n    ") + "\n"
	p.shell.Write("eksgen.yaml", spec)
	code := 0
	if status == "failed" {
		code = 1
	}
	text := onlyReads(p.T, p.r, p.shell, code, "doctor", "dev")
	if !regexp.MustCompile(`(?m)^  ` + status + ` +` + check + `$`).MatchString(text) {
		p.Errorf("%s is not %s:\n%s", check, status, text)
	}
	var report struct{ Diagnostics schema.Diagnostics }
	answered(0, json.Unmarshal([]byte(p.shell.Run("eksgen", "doctor", "dev", "--format", "json").Stdout), &report))(p.T)
	matches := slices.EqualFunc(report.Diagnostics, findings, func(got schema.Diagnostic, want string) bool {
		code, line, _ := strings.Cut(want, " ")
		return got.Code == code && strings.Contains(strings.Split(spec, "\n")[got.Line-1], line)
	})
	if !matches {
		p.Errorf("want the findings %q:\n%s", findings, text)
	}
	return text
}

func (p patient) quota(id string, value int) (undo func()) {
	return p.r.Intercept("servicequotas:GetServiceQuota", func(call rig.Call, next http.Handler) http.Handler {
		if !strings.Contains(call.Body, id) {
			return next
		}
		return rig.JSON(http.StatusOK, fmt.Sprintf(`{"Quota": {"Value": %d}}`, value))
	})
}

var devTags = []string{"eksgen:project", "shop", "eksgen:environment", "dev"}

func TestDoctor(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	shell := r.Shell()
	// In order: the first leaves the account healthy, and the last one does not.
	for _, c := range []struct {
		name string
		run  func(patient)
	}{
		{"foundations", doctorFoundations}, {"plan", doctorPlan}, {"zones", doctorZones}, {"quotas", doctorQuotas},
		{"existing VPC", doctorExistingVPC}, {"principals", doctorPrincipals}, {"keys", doctorKeys}, {"versions", doctorVersions},
		{"hosted zone", doctorHostedZone}, {"denials", doctorDenials}, {"strays", doctorStrays},
	} {
		t.Run(c.name, func(t *testing.T) { c.run(patient{t, r, shell.For(t), ec2.NewFromConfig(r.Config("us-east-1"))}) })
	}
}

func doctorFoundations(p patient) {
	p.expect("", "State bucket", "warning", "not-bootstrapped account", "not-bootstrapped")
	answered(iam.NewFromConfig(p.r.Config("us-east-1")).CreateServiceLinkedRole(p.Context(), &iam.CreateServiceLinkedRoleInput{AWSServiceName: new("autoscaling.amazonaws.com")}))(p.T)
	bucket := new("shop-tfstate-" + rig.Account + "-us-east-1")
	answered(s3Client(p.r).CreateBucket(p.Context(), &s3.CreateBucketInput{Bucket: bucket}))(p.T)
	p.expect("", "Service-linked roles", "passed", "state-unversioned")
	answered(s3Client(p.r).PutBucketVersioning(p.Context(), &s3.PutBucketVersioningInput{
		Bucket: bucket, VersioningConfiguration: &s3types.VersioningConfiguration{Status: s3types.BucketVersioningStatusEnabled},
	}))(p.T)
	p.expect("", "State bucket", "passed")
	answered(s3Client(p.r).CreateBucket(p.Context(), &s3.CreateBucketInput{Bucket: new("elsewhere")}))(p.T)
	p.expect("state: { region: eu-west-1, bucket: elsewhere }", "State bucket", "failed", "state-bucket region: eu-west-1")
	p.expect("components: { karpenter: { version: 1.14.1, pool: general } }\nnode_pools: { cheap: { provisioner: karpenter, instance_types: [m6i], capacity: spot, max: 4 } }",
		"Service-linked roles", "warning", "not-bootstrapped account")
}

func doctorPlan(p patient) {
	p.expect("", "Account plan", "passed")
	defer p.r.Answer("freetier:GetAccountPlanState", rig.JSON(http.StatusOK, `{"accountPlanType": "FREE"}`))()
	defer p.r.Answer("ec2:DescribeInstanceTypes", rig.XML(http.StatusOK, `<DescribeInstanceTypesResponse><instanceTypeSet>
		<item><instanceType>m7i-flex.large</instanceType><freeTierEligible>true</freeTierEligible></item></instanceTypeSet></DescribeInstanceTypesResponse>`))()
	rig.Contains(p, p.expect("", "Account plan", "failed", "free-plan m6i.large"), "use one of: m7i-flex.large")
	rig.Contains(p, p.shell.Fails("eksgen", "doctor", "dev", "--format", "github"), "::error file=eksgen.yaml,line=14")
	p.expect("node_pools: { general: { instance_types: [m7i-flex.large] } }", "Account plan", "passed")
	defer p.r.Answer("freetier:GetAccountPlanState", rig.Error(http.StatusNotFound, "ResourceNotFoundException", "Missing data for account"))()
	p.expect("", "Account plan", "passed")
}

// offer has EC2 offer types, each given as type@zone.
func (p patient) offer(offerings ...string) (undo func()) {
	var items string
	for _, offering := range offerings {
		instanceType, zone, _ := strings.Cut(offering, "@")
		items += "<item><instanceType>" + instanceType + "</instanceType><location>us-east-1" + zone + "</location></item>"
	}
	return p.r.Answer("ec2:DescribeInstanceTypeOfferings", rig.XML(http.StatusOK,
		"<DescribeInstanceTypeOfferingsResponse><instanceTypeOfferingSet>"+items+"</instanceTypeOfferingSet></DescribeInstanceTypeOfferingsResponse>"))
}

func doctorZones(p patient) {
	const zones, twoTypes = "network: { zones: [us-east-1a, us-east-1b] }", "\nnode_pools: { general: { instance_types: [m6i.large, m5.large] } }"
	defer p.offer("m6i.large@a", "m6i.large@b", "m6i.large@e", "m5.large@a")()
	p.expect(zones, "Zones", "passed")
	p.expect("network: { zones: [us-east-1a, us-east-1e] }", "Zones", "failed", "zone-unavailable us-east-1e") // which is use1-az3 here
	p.expect("network: { zones: [us-east-1a, us-east-1b, us-east-1g] }", "Zones", "failed", "zone-unavailable us-east-1g")
	p.expect(zones, "Instance types", "passed")
	p.expect(zones+twoTypes, "Instance types", "warning", "type-partly-offered m5.large")
	p.expect("network: { zones: [us-east-1a, us-east-1c] }", "Instance types", "failed", "type-not-offered m6i.large")
}

func doctorQuotas(p patient) {
	const standard, addresses, vpcs = "L-1216C47A", "L-0263D0A3", "L-F678F1CE"
	launch := func(tags ...string) {
		answered(p.ec2.RunInstances(p.Context(), &ec2.RunInstancesInput{
			ImageId: new("ami-12345678"), InstanceType: "m6i.large", MinCount: new(int32(2)), MaxCount: new(int32(2)), TagSpecifications: tagging(ec2types.ResourceTypeInstance, tags...),
		}))(p.T)
	}
	launch()
	undo := p.quota(standard, 7)
	rig.Contains(p, p.expect("", "vCPU quotas", "failed", "quota-exceeded m6i.large"), "is 7, of which others use 4", "--quota-code "+standard+" --desired-value 8")
	p.expect("node_pools: { general: { capacity: spot } }", "vCPU quotas", "passed")
	undo()
	launch(devTags...)
	undo = p.quota(standard, 8)
	p.expect("", "vCPU quotas", "warning", "quota-tight m6i.large") // its own nodes count once, and leave no room for a roll
	undo()
	undo = p.quota(standard, 20)
	p.expect("", "vCPU quotas", "passed")
	undo()
	undo = p.quota("L-DB2E81BA", 0)
	p.expect("node_pools: { gpu: { instance_types: [g5.xlarge], min: 1, max: 1, zones: 1 } }", "vCPU quotas", "failed", "quota-exceeded g5.xlarge")
	undo()

	answered(p.ec2.AllocateAddress(p.Context(), &ec2.AllocateAddressInput{TagSpecifications: tagging(ec2types.ResourceTypeElasticIp, devTags...)}))(p.T)
	answered(p.ec2.AllocateAddress(p.Context(), nil))(p.T)
	undo = p.quota(addresses, 2)
	p.expect("", "Elastic IP quota", "passed")
	p.expect("network: { nat: per-zone }", "Elastic IP quota", "failed", "quota-exceeded per-zone")
	undo()

	defer p.quota(vpcs, 1)() // which the default VPC takes
	p.expect("", "VPC quota", "failed", "quota-exceeded")
	makeVPC(p.T, p.ec2, devTags...)
	p.expect("", "VPC quota", "passed")
}

func doctorExistingVPC(p patient) {
	const check = "Existing VPC"
	vpc := makeVPC(p.T, p.ec2)
	subnet := func(zone, cidr string, tags ...string) string {
		return *answered(p.ec2.CreateSubnet(p.Context(), &ec2.CreateSubnetInput{
			VpcId: &vpc, AvailabilityZone: new("us-east-1" + zone), CidrBlock: &cidr, TagSpecifications: tagging(ec2types.ResourceTypeSubnet, tags...),
		}))(p.T).Subnet.SubnetId
	}
	const internal = "kubernetes.io/role/internal-elb"
	a, b := subnet("a", "10.0.0.0/20", internal, "1"), subnet("b", "10.0.16.0/20", internal, "1")
	network := func(second string) string {
		return "network:\n  vpc: " + vpc + "\n  private_subnets:\n    us-east-1a: " + a + "\n    us-east-1b: " + second
	}
	p.expect(network(b), check, "failed", "vpc-dns "+vpc, "no-route "+a, "no-route "+b)
	answered(p.ec2.ModifyVpcAttribute(p.Context(), &ec2.ModifyVpcAttributeInput{VpcId: &vpc, EnableDnsHostnames: &ec2types.AttributeBooleanValue{Value: new(true)}}))(p.T)
	nat := answered(p.ec2.CreateNatGateway(p.Context(), &ec2.CreateNatGatewayInput{SubnetId: &a, ConnectivityType: "private"}))(p.T).NatGateway.NatGatewayId
	main := answered(p.ec2.DescribeRouteTables(p.Context(), &ec2.DescribeRouteTablesInput{Filters: []ec2types.Filter{{Name: new("vpc-id"), Values: []string{vpc}}}}))(p.T).RouteTables[0].RouteTableId
	route := func(to string) {
		answered(p.ec2.CreateRoute(p.Context(), &ec2.CreateRouteInput{RouteTableId: main, DestinationCidrBlock: &to, NatGatewayId: nat}))(p.T)
	}
	route("172.16.0.0/12")
	p.expect(network(b), check, "warning", "doubtful-route "+a, "doubtful-route "+b)
	route("0.0.0.0/0")
	p.expect(network(b), check, "passed")

	p.expect(strings.Replace(network(b), vpc, "vpc-0a000000000000001", 1), check, "failed", "network-mismatch vpc-")
	p.expect(network("subnet-0a000000000000001"), check, "failed", "network-mismatch subnet-0a0")
	p.expect(network(subnet("c", "10.0.32.0/20")), check, "failed", "network-mismatch us-east-1b")
	p.expect(network(b)+"\ncluster: { service_cidr: 10.0.128.0/20 }", check, "failed", "cidr-overlap service_cidr")
	p.expect(network(b)+"\n  public_subnets: { us-east-1a: "+subnet("a", "10.0.48.0/24")+" }", check, "failed", "no-route public_subnets")

	const controller = "\ncomponents: { aws-load-balancer-controller: { version: 3.5.0 } }"
	p.expect(network(b)+controller, check, "passed")
	p.expect(network(subnet("b", "10.0.49.0/24", "kubernetes.io/cluster/other", "owned"))+controller, check, "warning", "subnet-tags us-east-1b", "subnet-tags us-east-1b")

	small := subnet("b", "10.0.50.0/28")
	p.expect(network(small), check, "warning", "subnet-nearly-full "+small)
	for range 6 {
		answered(p.ec2.CreateNetworkInterface(p.Context(), &ec2.CreateNetworkInterfaceInput{SubnetId: &small}))(p.T)
	}
	p.expect(network(small), check, "failed", "subnet-full "+small)

	open, table := subnet("b", "10.0.51.0/24"), answered(p.ec2.CreateRouteTable(p.Context(), &ec2.CreateRouteTableInput{VpcId: &vpc}))(p.T).RouteTable.RouteTableId
	gateway := answered(p.ec2.CreateInternetGateway(p.Context(), nil))(p.T).InternetGateway.InternetGatewayId
	answered(p.ec2.CreateRoute(p.Context(), &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new("0.0.0.0/0"), GatewayId: gateway}))(p.T)
	answered(p.ec2.AssociateRouteTable(p.Context(), &ec2.AssociateRouteTableInput{RouteTableId: table, SubnetId: &open}))(p.T)
	p.expect(network(open), check, "failed", "no-route "+open)
	answered(p.ec2.ModifySubnetAttribute(p.Context(), &ec2.ModifySubnetAttributeInput{SubnetId: &open, MapPublicIpOnLaunch: &ec2types.AttributeBooleanValue{Value: new(true)}}))(p.T)
	p.expect(network(open), check, "warning", "public-nodes "+open)
}

func doctorPrincipals(p patient) {
	const account = "arn:aws:iam::" + rig.Account
	admit := func(arn string) string { return `access: { team: { role: view, principal: "` + arn + `" } }` }
	p.r.CreateRole(account + ":role/teams/shop")
	p.expect(admit(account+":role/teams/shop"), "Principals", "passed")
	rig.Contains(p, p.expect(admit(account+":role/shop"), "Principals", "failed", "principal-not-found team"), "Write "+account+":role/teams/shop.")
	p.expect(admit(account+":user/nobody"), "Principals", "failed", "principal-not-found team")
	p.expect(`iam: { permissions_boundary: "`+account+`:policy/fence" }`, "Principals", "failed", "principal-not-found fence")
	p.expect(admit("arn:aws:iam::210987654321:role/shop"), "Principals", "not checked", "not-checked team")
}

func doctorKeys(p patient) {
	client := kms.NewFromConfig(p.r.Config("us-east-1"))
	key := answered(client.CreateKey(p.Context(), nil))(p.T).KeyMetadata
	named := `cluster: { kms_key: "` + *key.Arn + `" }`
	defer p.r.Answer("ec2:GetEbsEncryptionByDefault", rig.XML(http.StatusOK, "<GetEbsEncryptionByDefaultResponse><ebsEncryptionByDefault>true</ebsEncryptionByDefault></GetEbsEncryptionByDefaultResponse>"))()
	defer p.r.Answer("ec2:GetEbsDefaultKmsKeyId", rig.XML(http.StatusOK, "<GetEbsDefaultKmsKeyIdResponse><kmsKeyId>"+*key.Arn+"</kmsKeyId></GetEbsDefaultKmsKeyIdResponse>"))()
	p.expect(named, "Encryption keys", "passed")
	answered(client.DisableKey(p.Context(), &kms.DisableKeyInput{KeyId: key.KeyId}))(p.T)
	p.expect(named, "Encryption keys", "failed", "default-key-unusable account", "key-unusable kms_key")
}

func doctorVersions(p patient) {
	live := func(version string) (undo func()) {
		p.r.EKS.AddCluster("us-east-1", ekstypes.Cluster{Name: new("live"), Version: &version})
		// About to be imported, it is no stray.
		p.shell.Write(devInfrastructure+importsFile, `import { id = "live" }`)
		return func() { p.shell.Write(devInfrastructure+importsFile, "") }
	}
	const check, named = "Kubernetes version", "cluster: { name: live }"
	for version, status := range map[string]string{"1.34": "failed", "1.35": "passed", "1.36": "passed", "1.37": "failed"} {
		undo := live(version)
		p.expect(named, check, status, map[string][]string{"failed": {"version-step kubernetes"}}[status]...)
		undo()
	}
	undo := p.r.Answer("eks:DescribeClusterVersions", rig.JSON(http.StatusOK, `{"clusterVersions": [{"clusterVersion": "1.35"}, {"clusterVersion": "1.36", "versionStatus": "UNSUPPORTED"}]}`))
	p.expect("", check, "failed", "version-not-offered kubernetes")
	undo()

	const pin = "addons: { coredns: { version: v1.14.7-eksbuild.999 } }"
	p.expect(pin, "Add-on versions", "failed", "addon-not-offered eksbuild.999")
	p.r.EKS.AddAddonBuild("coredns", "v1.14.7-eksbuild.999", "1.36")
	p.expect(pin, "Add-on versions", "passed")

	p.r.EKS.AddAddonConfiguration(eks.DescribeAddonConfigurationOutput{AddonName: new("vpc-cni"), AddonVersion: new("v1.22.4-eksbuild.14"), ConfigurationSchema: new(`{
		"$schema": "http://json-schema.org/draft-06/schema#", "$ref": "#/definitions/VpcCni",
		"definitions": {"VpcCni": {"type": "object", "additionalProperties": false, "properties": {"env": {
			"type": "object", "additionalProperties": false, "properties": {"WARM_IP_TARGET": {"type": "string", "format": "integer"}}}}}}}`)})
	const config = "addons:\n  vpc-cni:\n    config:\n      env:\n        WARM_IP_TARGET: \"5\""
	p.expect(config, "Add-on configuration", "passed")
	p.expect(config+"\n        WARM_ENI_TARGET: \"5\"", "Add-on configuration", "failed", "invalid-addon-config WARM_ENI")
}

func doctorHostedZone(p patient) {
	zone := answered(route53.NewFromConfig(p.r.Config("us-east-1")).CreateHostedZone(p.Context(), &route53.CreateHostedZoneInput{Name: new("example.com"), CallerReference: new("once")}))(p.T)
	id := strings.TrimPrefix(*zone.HostedZone.Id, "/hostedzone/")
	p.expect("dns: { zone_id: "+id+", domain: dev.example.com }", "Hosted zone", "passed")
	p.expect("dns: { zone_id: "+id+", domain: notexample.com }", "Hosted zone", "failed", "hosted-zone zone_id")
	p.expect("dns: { zone_id: Z0123456789ABCDEFGHIJ, domain: example.com }", "Hosted zone", "failed", "hosted-zone zone_id")
}

// Whichever call is refused, the check that makes it is not passed, and the run does not fail.
func doctorDenials(p patient) {
	mark := len(p.r.Calls())
	p.expect("", "Account plan", "passed")
	calls := slices.Compact(slices.Sorted(slices.Values(p.r.Calls()[mark:].Names())))
	for _, call := range slices.DeleteFunc(calls, func(call string) bool { return strings.HasPrefix(call, "sts:") }) {
		allow := p.r.Deny(call)
		if text := onlyReads(p.T, p.r, p.shell, 0, "doctor", "dev"); !strings.Contains(text, "  not checked  ") || !strings.Contains(text, "warning[not-checked]") {
			p.Errorf("with %s denied:\n%s", call, text)
		}
		allow()
	}
	defer p.r.Deny("servicequotas:*")()
	p.expect("ignore: [not-checked]", "vCPU quotas", "not checked")
	rig.Contains(p, p.shell.As("arn:aws:iam::210987654321:role/ops").Fails("eksgen", "doctor", "dev"), "error[wrong-account]")
}

func doctorStrays(p patient) {
	const check, registry = "Resources outside the state", "registries: { web: }"
	p.expect(registry, check, "passed")
	makeVPC(p.T, p.ec2, append([]string{"Name", "shop-dev"}, devTags...)...)
	p.expect(registry, check, "warning", "spare-resource")
	answered(ecr.NewFromConfig(p.r.Config("us-east-1")).CreateRepository(p.Context(), &ecr.CreateRepositoryInput{RepositoryName: new("shop-dev-web")}))(p.T)
	p.expect(registry, check, "failed", "spare-resource", "not-in-state web")
}
