// Package kinds is the one table of the resource kinds that eksgen generates: what holds
// data, what a deploy must not delete unasked, and how to recognise and import one that exists.
package kinds

import "slices"

// Kind describes one resource type. Attributes are named as the provider names
// them, with a dot for each level of nesting and no index.
type Kind struct {
	// Type is the provider's name for it.
	Type string
	// Noun is what messages call it.
	Noun string
	// Guarded kinds are deleted or replaced only when the address is named in --allow-replace.
	Guarded bool
	// HoldsData is set where deleting the resource loses data for good.
	HoldsData bool
	// Unique kinds are looked up in the account before they are created: one
	// that is already there means that the state has lost track of it.
	Unique bool

	// Key lists the attributes that together identify a real one.
	Key []string
	// Nameless kinds get their id from AWS, so a second apply makes a twin instead
	// of failing. They are known by what uses them, or else by their tags.
	Nameless bool
	// Within is the attribute that ties a nameless one to its owner.
	Within string
	// Fixed lists the other attributes whose change forces a replacement.
	Fixed []string
	// ImportID spells the import id, with attributes in braces. Empty means {id}.
	ImportID string
	// Formerly is an older type for the same real object.
	Formerly string
}

// All returns every kind.
func All() []Kind { return slices.Concat(network(), cluster(), identity(), storage(), platform()) }

// Watched returns the kinds that the plan guard looks out for.
func Watched() []Kind {
	return slices.DeleteFunc(All(), func(k Kind) bool { return !k.Guarded && !k.HoldsData && !k.Unique })
}

// ByType indexes the kinds by their types, former ones included.
func ByType() map[string]Kind {
	index := map[string]Kind{}
	for _, kind := range All() {
		index[kind.Type] = kind
		if kind.Formerly != "" {
			index[kind.Formerly] = kind
		}
	}
	return index
}

func network() []Kind {
	return []Kind{
		{Type: "aws_vpc", Noun: "VPC", Guarded: true, Unique: true, Nameless: true, Fixed: []string{"cidr_block"}},
		{Type: "aws_subnet", Noun: "subnet", Key: []string{"vpc_id", "cidr_block"}, Fixed: []string{"availability_zone", "availability_zone_id"}},
		{Type: "aws_internet_gateway", Noun: "internet gateway", Key: []string{"vpc_id"}, Nameless: true, Within: "vpc_id"},
		{Type: "aws_eip", Noun: "Elastic IP", Nameless: true, Within: "association_id"},
		{Type: "aws_nat_gateway", Noun: "NAT gateway", Key: []string{"subnet_id"}, Nameless: true, Within: "subnet_id", Fixed: []string{"subnet_id", "allocation_id"}},
		{Type: "aws_route_table", Noun: "route table", Nameless: true, Within: "vpc_id"},
		{Type: "aws_route", Noun: "route", Key: []string{"route_table_id", "destination_cidr_block"}, ImportID: "{route_table_id}_{destination_cidr_block}"},
		{Type: "aws_route_table_association", Noun: "route table association", Key: []string{"subnet_id"}, ImportID: "{subnet_id}/{route_table_id}"},
		{Type: "aws_vpc_endpoint", Noun: "VPC endpoint", Key: []string{"vpc_id", "service_name", "vpc_endpoint_type"}},
		{Type: "aws_flow_log", Noun: "flow log", Key: []string{"vpc_id", "log_destination"}, Fixed: []string{"traffic_type"}},
		{Type: "aws_default_security_group", Noun: "default security group", Key: []string{"vpc_id"}},
		{Type: "aws_security_group", Noun: "security group", Key: []string{"vpc_id", "name"}, Fixed: []string{"description"}},
		{Type: "aws_vpc_security_group_ingress_rule", Noun: "ingress rule", Key: []string{"security_group_id", "ip_protocol", "from_port", "to_port", "cidr_ipv4"}},
	}
}

func cluster() []Kind {
	return []Kind{
		{
			Type: "aws_eks_cluster", Noun: "cluster", Guarded: true, HoldsData: true, Unique: true, Key: []string{"name"},
			// A new key plans as an update, but EKS never takes it.
			Fixed: []string{"name", "role_arn", "encryption_config.provider.key_arn", "kubernetes_network_config.service_ipv4_cidr"},
		},
		{
			Type: "aws_eks_node_group", Noun: "node group", Key: []string{"cluster_name", "node_group_name_prefix"}, ImportID: "{cluster_name}:{node_group_name}",
			Fixed: []string{"ami_type", "capacity_type", "instance_types", "node_role_arn", "subnet_ids", "launch_template.id"},
		},
		{Type: "aws_launch_template", Noun: "launch template", Key: []string{"name"}},
		{Type: "aws_eks_addon", Noun: "add-on", Key: []string{"cluster_name", "addon_name"}, ImportID: "{cluster_name}:{addon_name}"},
		{Type: "aws_eks_access_entry", Noun: "access entry", Key: []string{"cluster_name", "principal_arn"}, Fixed: []string{"type"}, ImportID: "{cluster_name}:{principal_arn}"},
		{
			Type: "aws_eks_access_policy_association", Noun: "access policy", Key: []string{"cluster_name", "principal_arn", "policy_arn"},
			Fixed: []string{"access_scope.type", "access_scope.namespaces"}, ImportID: "{cluster_name}#{principal_arn}#{policy_arn}",
		},
		{Type: "aws_eks_pod_identity_association", Noun: "Pod Identity association", Key: []string{"cluster_name", "namespace", "service_account"}, ImportID: "{cluster_name},{association_id}"},
		{Type: "aws_sqs_queue", Noun: "queue", Key: []string{"name"}},
		{Type: "aws_sqs_queue_policy", Noun: "queue policy", Key: []string{"queue_url"}, ImportID: "{queue_url}"},
		{Type: "aws_cloudwatch_event_rule", Noun: "event rule", Key: []string{"name"}},
		{Type: "aws_cloudwatch_event_target", Noun: "event target", Key: []string{"rule", "arn"}, Fixed: []string{"target_id"}, ImportID: "{rule}/{target_id}"},
	}
}

func identity() []Kind {
	return []Kind{
		{Type: "aws_iam_role", Noun: "role", Key: []string{"name"}, Fixed: []string{"path"}},
		{Type: "aws_iam_role_policy", Noun: "role policy", Key: []string{"role", "name"}, ImportID: "{role}:{name}"},
		{Type: "aws_iam_role_policy_attachment", Noun: "policy attachment", Key: []string{"role", "policy_arn"}, ImportID: "{role}/{policy_arn}"},
		{Type: "aws_iam_user", Noun: "user", Key: []string{"name"}},
		{Type: "aws_iam_user_policy_attachment", Noun: "policy attachment", Key: []string{"user", "policy_arn"}, ImportID: "{user}/{policy_arn}"},
		{Type: "aws_iam_policy", Noun: "policy", Key: []string{"name", "path"}, ImportID: "{arn}"},
		{Type: "aws_iam_instance_profile", Noun: "instance profile", Key: []string{"name"}, Fixed: []string{"path"}},
		{Type: "aws_iam_openid_connect_provider", Noun: "OIDC provider", Key: []string{"url"}, ImportID: "{arn}"},
	}
}

func storage() []Kind {
	bucket := []string{"bucket"}
	return []Kind{
		{Type: "aws_kms_key", Noun: "key", Guarded: true, HoldsData: true, Nameless: true},
		{Type: "aws_kms_alias", Noun: "key alias", Key: []string{"name"}},
		{Type: "aws_cloudwatch_log_group", Noun: "log group", HoldsData: true, Unique: true, Key: []string{"name"}},
		{
			Type: "aws_ecr_repository", Noun: "registry", Guarded: true, HoldsData: true, Unique: true, Key: []string{"name"},
			Fixed: []string{"encryption_configuration.encryption_type", "encryption_configuration.kms_key"},
		},
		{Type: "aws_ecr_lifecycle_policy", Noun: "registry lifecycle policy", Key: []string{"repository"}},
		{Type: "aws_s3_bucket", Noun: "bucket", Guarded: true, HoldsData: true, Key: bucket},
		{Type: "aws_s3_bucket_versioning", Noun: "bucket versioning", Key: bucket},
		{Type: "aws_s3_bucket_server_side_encryption_configuration", Noun: "bucket encryption", Key: bucket},
		{Type: "aws_s3_bucket_public_access_block", Noun: "public access block", Key: bucket},
		{Type: "aws_s3_bucket_lifecycle_configuration", Noun: "bucket lifecycle", Key: bucket},
		{Type: "aws_s3_bucket_policy", Noun: "bucket policy", Key: bucket},
	}
}

func platform() []Kind {
	name := []string{"metadata.name"}
	return []Kind{
		{Type: "kubernetes_namespace_v1", Formerly: "kubernetes_namespace", Noun: "namespace", Guarded: true, HoldsData: true, Key: name},
		{Type: "kubernetes_service_account_v1", Formerly: "kubernetes_service_account", Noun: "service account", Key: []string{"metadata.namespace", "metadata.name"}},
		{
			Type: "kubernetes_default_service_account_v1", Formerly: "kubernetes_default_service_account", Noun: "service account",
			Key: []string{"metadata.namespace", "metadata.name"},
		},
		{
			Type: "kubernetes_storage_class_v1", Formerly: "kubernetes_storage_class", Noun: "storage class", Key: name,
			Fixed: []string{"storage_provisioner", "volume_binding_mode", "parameters.kmsKeyId"},
		},
		{Type: "helm_release", Noun: "release", Key: []string{"namespace", "name"}, ImportID: "{namespace}/{name}"},
	}
}
