package infrastructure

import (
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const (
	// oldVersionDays is how long a deleted or overwritten object can be recovered.
	oldVersionDays      = 30
	abandonedUploadDays = 7
)

func (b *builder) storage() {
	for _, bucket := range b.env.Buckets {
		if !bucket.Spec.Existing {
			b.bucket(b.root.File("buckets.tf"), bucket)
		}
	}
	for _, registry := range b.env.Registries {
		b.registry(b.root.File("registries.tf"), registry)
	}
}

func (b *builder) bucket(file *tf.File, bucket *model.Bucket) {
	label, spec := bucket.Label, bucket.Spec
	handle := file.Resource("aws_s3_bucket", label, tf.Str("bucket", bucket.Name),
		tf.DependsOn("A bucket that is not empty refuses to be deleted, and must then keep its key.", b.kmsKeys[model.DataKey]))
	of := tf.Attr("bucket", handle.ID())
	private := file.Resource("aws_s3_bucket_public_access_block", label, of, tf.Gap,
		tf.Flag("block_public_acls", true), tf.Flag("block_public_policy", true), tf.Flag("ignore_public_acls", true), tf.Flag("restrict_public_buckets", true))
	versioning := file.Resource("aws_s3_bucket_versioning", label, of, tf.Nested("versioning_configuration", tf.Str("status", "Enabled")))
	file.Resource("aws_s3_bucket_server_side_encryption_configuration", label, of, tf.Nested("rule",
		tf.Flag("bucket_key_enabled", true),
		tf.Nested("apply_server_side_encryption_by_default", tf.Str("sse_algorithm", "aws:kms"), tf.Attr("kms_master_key_id", b.keyARN(model.DataKey)))))

	file.Resource("aws_s3_bucket_policy", label, of, tf.Gap, tf.Attr("policy", b.iam(file).Document(requireTLS("s3", bucket.ARN, bucket.ARN+"/*"))),
		tf.DependsOn("S3 refuses the two calls when they overlap.", private))

	rule := func(id string, items ...tf.Item) tf.Block {
		return tf.Nested("rule", tf.Str("id", id), tf.Str("status", "Enabled"), tf.Nested("filter"), tf.Body(items))
	}
	file.Resource("aws_s3_bucket_lifecycle_configuration", label, of,
		rule("clean-up",
			tf.Nested("noncurrent_version_expiration", tf.Num("noncurrent_days", oldVersionDays)),
			tf.Nested("abort_incomplete_multipart_upload", tf.Num("days_after_initiation", abandonedUploadDays))),
		tf.If(spec.ArchiveAfterDays > 0, rule("archive", tf.Nested("transition", tf.Num("days", spec.ArchiveAfterDays), tf.Str("storage_class", "GLACIER_IR")))),
		tf.If(spec.ExpireAfterDays > 0, rule("expire", tf.Nested("expiration", tf.Num("days", spec.ExpireAfterDays)))),
		tf.DependsOn("", versioning))
	b.output("bucket_"+label, "The name of the bucket "+bucket.Entry+".", handle.ID())
}

func (b *builder) registry(file *tf.File, registry *model.Registry) {
	label, mutability := registry.Label, "IMMUTABLE"
	if registry.Spec.Mutable {
		mutability = "MUTABLE"
	}
	handle := file.Resource("aws_ecr_repository", label,
		tf.Str("name", registry.Name), tf.Str("image_tag_mutability", mutability),
		tf.Nested("image_scanning_configuration", tf.Flag("scan_on_push", true)),
		tf.Nested("encryption_configuration", tf.Str("encryption_type", "KMS"), tf.Attr("kms_key", b.keyARN(model.DataKey))))
	if keep := registry.Spec.KeepImages; keep > 0 {
		file.Resource("aws_ecr_lifecycle_policy", label, tf.Attr("repository", handle.Attr("name")), tf.Gap,
			tf.Attr("policy", b.lates.JSON(value.Map{"rules": value.List{value.Map{
				"rulePriority": value.Int(1),
				"description":  value.Text("Keep only the newest images"),
				"selection":    value.Map{"tagStatus": value.Text("any"), "countType": value.Text("imageCountMoreThan"), "countNumber": value.Int(keep)},
				"action":       value.Map{"type": value.Text("expire")},
			}}})))
	}
	b.output("registry_"+label, "The URL of the registry "+registry.Entry+".", handle.Attr("repository_url"))
}
