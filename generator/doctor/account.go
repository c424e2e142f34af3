package doctor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	kmstypes "github.com/aws/aws-sdk-go-v2/service/kms/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/generator/adopt"
	"github.com/eksgen/eksgen/schema"
)

func checkKeys(ctx context.Context, e *exam) error {
	if key, at := e.env.Cluster.ExistingKey, (schema.Path{"cluster", "kms_key"}); key != "" {
		if fault, err := e.keyFault(ctx, key); !e.skip(at, err) && fault != "" {
			e.Error("key-unusable", at, fmt.Sprintf("The key %s %s, so EKS cannot encrypt with it.", key, fault), "Name an enabled symmetric key in "+e.env.Region.Name+".")
		}
	}
	// Every disk that eksgen describes names its own key, so the default one matters only for others.
	encrypts, err := e.ec2().GetEbsEncryptionByDefault(ctx, nil)
	if err != nil || !aws.ToBool(encrypts.EbsEncryptionByDefault) {
		return err
	}
	answer, err := e.ec2().GetEbsDefaultKmsKeyId(ctx, nil)
	if err != nil || strings.HasSuffix(aws.ToString(answer.KmsKeyId), "alias/aws/ebs") {
		return err
	}
	key := aws.ToString(answer.KmsKeyId)
	fault, err := e.keyFault(ctx, key)
	if fault != "" {
		e.Warn("default-key-unusable", schema.Path{"account"}, fmt.Sprintf("The account encrypts every volume by default, and its key %s %s. A volume that names no key of its own will fail.", key, fault),
			"Enable the key, or: aws ec2 reset-ebs-default-kms-key-id --region "+e.env.Region.Name)
	}
	return err
}

func (e *exam) keyFault(ctx context.Context, id string) (string, error) {
	answer, err := kms.NewFromConfig(e.cfg).DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: &id})
	switch {
	case account.Answered(err, "NotFoundException"):
		return "does not exist", nil
	case err != nil:
		return "", err
	case answer.KeyMetadata.KeyState != kmstypes.KeyStateEnabled:
		return "is in the state " + string(answer.KeyMetadata.KeyState), nil
	case cmp.Or(answer.KeyMetadata.KeySpec, kmstypes.KeySpecSymmetricDefault) != kmstypes.KeySpecSymmetricDefault:
		return "is not a symmetric encryption key", nil
	}
	return "", nil
}

func checkHostedZone(ctx context.Context, e *exam) error {
	at := schema.Path{"dns", "zone_id"}
	id := e.env.Spec.DNS.ZoneID
	answer, err := route53.NewFromConfig(e.cfg).GetHostedZone(ctx, &route53.GetHostedZoneInput{Id: &id})
	if account.Answered(err, "NoSuchHostedZone") {
		e.Error("hosted-zone", at, fmt.Sprintf("Account %s has no hosted zone %s, so no record or certificate would appear.", e.env.Account, id), "Take the id from: aws route53 list-hosted-zones")
		return nil
	}
	if err != nil {
		return err
	}
	zone, domain := strings.TrimSuffix(aws.ToString(answer.HostedZone.Name), "."), e.env.Domain()
	if domain != "" && !strings.HasSuffix("."+strings.ToLower(domain), "."+zone) {
		e.Error("hosted-zone", at, fmt.Sprintf("The hosted zone %s is for %s, so it cannot hold records under %s.", id, zone, domain), "Correct dns.zone_id or dns.domain.")
	}
	return nil
}

func checkStateBucket(ctx context.Context, e *exam) error {
	state, at := e.env.State, schema.Path{"state", "bucket"}
	client := s3.NewFromConfig(e.cfg, func(o *s3.Options) { o.Region = state.Region })
	input := &s3.HeadBucketInput{Bucket: &state.Bucket}
	if strings.Contains(state.Bucket, e.env.Account) { // such a name can be guessed, and must not be a stranger's
		input.ExpectedBucketOwner = &e.env.Account
	}
	head, err := client.HeadBucket(ctx, input)
	var region string
	if refusal, answered := errors.AsType[*smithyhttp.ResponseError](err); answered && refusal.Response != nil && refusal.Response.Response != nil {
		region = refusal.Response.Header.Get("X-Amz-Bucket-Region")
	} else if err == nil {
		region = aws.ToString(head.BucketRegion)
	}
	switch {
	case account.Answered(err, "NotFound", "NoSuchBucket"):
		e.Warn("not-bootstrapped", at, fmt.Sprintf("The state bucket %s does not exist yet. The deploy script creates it; an init by hand would fail.", state.Bucket),
			"Deploy with the script. If this environment was deployed before, check state.bucket first.")
		return nil
	case region != "" && region != state.Region:
		e.Error("state-bucket", e.env.Source.Blame(schema.Path{"state", "region"}, at), fmt.Sprintf("The state bucket %s is in %s, not in %s, so init fails.", state.Bucket, region, state.Region), "Set state.region to "+region+", and state.bucket to this name.")
		return nil
	case account.Answered(err, "Forbidden", "AccessDenied"):
		return fmt.Errorf("either you lack s3:ListBucket on %s, or another account has taken the name", state.Bucket)
	case err != nil:
		return err
	}
	versioning, err := client.GetBucketVersioning(ctx, &s3.GetBucketVersioningInput{Bucket: &state.Bucket})
	if err == nil && versioning.Status != s3types.BucketVersioningStatusEnabled {
		e.Warn("state-unversioned", at, fmt.Sprintf("The state bucket %s keeps no versions, so a deleted or damaged state cannot be restored.", state.Bucket),
			fmt.Sprintf("aws s3api put-bucket-versioning --bucket %s --versioning-configuration Status=Enabled", state.Bucket))
	}
	return err
}

func checkStrays(ctx context.Context, e *exam) error {
	strays, err := adopt.Strays(ctx, e.cfg, e.env, e.dir)
	var named, twins []adopt.Stray
	for _, stray := range strays {
		switch {
		case stray.Owner != "":
			e.Error("foreign-resource", stray.At, fmt.Sprintf("The %s %s exists and is tagged as %s's, so the apply fails on its name.", stray.Noun, stray.ID, stray.Owner), "Give this environment's another name.")
		case stray.Twin:
			twins = append(twins, stray)
		default:
			named = append(named, stray)
		}
	}
	adopting := "eksgen adopt " + e.env.Name
	if len(named) > 0 {
		e.Error("not-in-state", named[0].At, "These exist but are in no state, so an apply would fail on their names: "+listStrays(named)+".", "Import them: "+adopting)
	}
	if len(twins) > 0 {
		e.Warn("spare-resource", twins[0].At, "These are tagged as this environment's but are in no state, so a deploy runs without them or builds them again: "+listStrays(twins)+".",
			adopting+" imports those that the state lacks, and names those to delete.")
	}
	return err
}

func listStrays(strays []adopt.Stray) string {
	const shown = 8
	var names []string
	for _, stray := range strays[:min(shown, len(strays))] {
		names = append(names, stray.Noun+" "+stray.ID)
	}
	if len(strays) > shown {
		names = append(names, fmt.Sprintf("and %d more", len(strays)-shown))
	}
	return strings.Join(names, ", ")
}
