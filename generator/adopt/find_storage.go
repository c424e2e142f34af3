package adopt

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs"
	logs "github.com/aws/aws-sdk-go-v2/service/cloudwatchlogs/types"
	"github.com/aws/aws-sdk-go-v2/service/ecr"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/eksgen/eksgen/generator/account"
)

func (c *cloud) storageFinders() map[string]finder {
	k := newKeys(c)
	r := registries{ecr.NewFromConfig(c.cfg)}
	client, owner := s3.NewFromConfig(c.cfg), &c.env.Account
	return map[string]finder{
		keyType:                    k.keys,
		aliasType:                  k.aliases,
		"aws_cloudwatch_log_group": logGroups(cloudwatchlogs.NewFromConfig(c.cfg)),
		registryType:               r.registry,
		"aws_ecr_lifecycle_policy": r.lifecycle,
		bucketType:                 buckets(client, owner),
		"aws_s3_bucket_versioning": func(ctx context.Context, want attributes) ([]*object, error) {
			answer, err := client.GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: new(want.one("bucket"))})
			if err != nil || answer.Status == "" {
				return nil, err
			}
			return exists(want.one("bucket"), want, nil)
		},
		"aws_s3_bucket_server_side_encryption_configuration": bucketSetting(func(ctx context.Context, bucket *string) (*s3.GetBucketEncryptionOutput, error) {
			return client.GetBucketEncryption(ctx, &s3.GetBucketEncryptionInput{Bucket: bucket})
		}),
		"aws_s3_bucket_public_access_block": bucketSetting(func(ctx context.Context, bucket *string) (*s3.GetPublicAccessBlockOutput, error) {
			return client.GetPublicAccessBlock(ctx, &s3.GetPublicAccessBlockInput{Bucket: bucket})
		}),
		"aws_s3_bucket_lifecycle_configuration": bucketSetting(func(ctx context.Context, bucket *string) (*s3.GetBucketLifecycleConfigurationOutput, error) {
			return client.GetBucketLifecycleConfiguration(ctx, &s3.GetBucketLifecycleConfigurationInput{Bucket: bucket})
		}),
		"aws_s3_bucket_policy": bucketSetting(func(ctx context.Context, bucket *string) (*s3.GetBucketPolicyOutput, error) {
			return client.GetBucketPolicy(ctx, &s3.GetBucketPolicyInput{Bucket: bucket})
		}),
	}
}

// buckets finds only the account's own: anyone can make a bucket of a name that is free.
func buckets(client *s3.Client, owner *string) finder {
	return func(ctx context.Context, want attributes) ([]*object, error) {
		name := want.one("bucket")
		answer, err := client.GetBucketTagging(ctx, &s3.GetBucketTaggingInput{Bucket: &name, ExpectedBucketOwner: owner})
		if account.Answered(err, "NoSuchTagSet") {
			return exists(name, want, nil)
		}
		if err != nil {
			return nil, err
		}
		o := echo(name, want)
		for _, tag := range answer.TagSet {
			o.tag(tag.Key, tag.Value)
		}
		return []*object{o}, nil
	}
}

func bucketSetting[Setting any](get func(ctx context.Context, bucket *string) (*Setting, error)) finder {
	return func(ctx context.Context, want attributes) ([]*object, error) {
		_, err := get(ctx, new(want.one("bucket")))
		return exists(want.one("bucket"), want, err)
	}
}

func logGroups(client *cloudwatchlogs.Client) finder {
	return func(ctx context.Context, want attributes) ([]*object, error) {
		name := new(want.one("name"))
		// The list is in name order, so an exact match is on its first page.
		answer, err := client.DescribeLogGroups(ctx, &cloudwatchlogs.DescribeLogGroupsInput{LogGroupNamePrefix: name})
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(answer.LogGroups, func(group logs.LogGroup) bool { return aws.ToString(group.LogGroupName) == *name })
		if i < 0 {
			return nil, nil
		}
		arn := strings.TrimSuffix(aws.ToString(answer.LogGroups[i].Arn), ":*")
		return []*object{newObject(name, pair{"name", name}, pair{"arn", &arn}, pair{"kms_key_id", answer.LogGroups[i].KmsKeyId})}, nil
	}
}

type registries struct{ client *ecr.Client }

func (r registries) registry(ctx context.Context, want attributes) (objects []*object, err error) {
	answer, err := r.client.DescribeRepositories(ctx, &ecr.DescribeRepositoriesInput{RepositoryNames: want["name"]})
	if err != nil {
		return nil, err
	}
	for _, repository := range answer.Repositories {
		o := newObject(repository.RepositoryName, pair{"name", repository.RepositoryName})
		if encryption := repository.EncryptionConfiguration; encryption != nil {
			o.add("encryption_configuration.encryption_type", string(encryption.EncryptionType))
			o.add("encryption_configuration.kms_key", aws.ToString(encryption.KmsKey))
		}
		tags, err := r.client.ListTagsForResource(ctx, &ecr.ListTagsForResourceInput{ResourceArn: repository.RepositoryArn})
		if err != nil {
			return nil, err
		}
		for _, tag := range tags.Tags {
			o.tag(tag.Key, tag.Value)
		}
		objects = append(objects, o)
	}
	return objects, nil
}

func (r registries) lifecycle(ctx context.Context, want attributes) ([]*object, error) {
	_, err := r.client.GetLifecyclePolicy(ctx, &ecr.GetLifecyclePolicyInput{RepositoryName: new(want.one("repository"))})
	return exists(want.one("repository"), want, err)
}
