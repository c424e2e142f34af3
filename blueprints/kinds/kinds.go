// Package kinds is the one table of the resource kinds that need care: what
// holds data, what a deploy must not delete unasked, and what must not be made twice.
package kinds

// Kind describes one resource type.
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
}

// All returns every kind.
func All() []Kind {
	return []Kind{
		{Type: "aws_cloudwatch_log_group", Noun: "log group", HoldsData: true, Unique: true},
		{Type: "aws_ecr_repository", Noun: "registry", Guarded: true, HoldsData: true, Unique: true},
		{Type: "aws_eks_cluster", Noun: "cluster", Guarded: true, HoldsData: true, Unique: true},
		{Type: "aws_kms_key", Noun: "key", Guarded: true, HoldsData: true},
		{Type: "aws_s3_bucket", Noun: "bucket", Guarded: true, HoldsData: true},
		{Type: "aws_vpc", Noun: "VPC", Guarded: true, Unique: true},
		{Type: "kubernetes_namespace_v1", Noun: "namespace", Guarded: true, HoldsData: true},
	}
}
