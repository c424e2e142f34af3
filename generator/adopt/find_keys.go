package adopt

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/kms"
	"github.com/aws/aws-sdk-go-v2/service/kms/types"
	"golang.org/x/sync/errgroup"

	"github.com/eksgen/eksgen/generator/account"
)

type keys struct {
	client             *kms.Client
	aliases, unaliased finder
}

func newKeys(c *cloud) *keys {
	k := &keys{client: kms.NewFromConfig(c.cfg)}
	k.aliases, k.unaliased = c.shared("aliases", "", k.listAliases), c.shared("unaliased keys", "", k.listUnaliased)
	return k
}

func (k *keys) keys(ctx context.Context, want attributes) ([]*object, error) {
	if id := cmp.Or(want.one("arn"), want.one("key_id"), want.one("id")); id != "" {
		return k.describe(ctx, id)
	}
	return k.unaliased(ctx, nil)
}

// describe leaves out a key that waits for deletion, as a destroyed environment's do for a month.
func (k *keys) describe(ctx context.Context, id string) ([]*object, error) {
	answer, err := k.client.DescribeKey(ctx, &kms.DescribeKeyInput{KeyId: &id})
	if err != nil || answer.KeyMetadata.KeyState == types.KeyStatePendingDeletion || answer.KeyMetadata.KeyManager == types.KeyManagerTypeAws {
		return nil, err
	}
	key := answer.KeyMetadata
	tags, err := k.client.ListResourceTags(ctx, &kms.ListResourceTagsInput{KeyId: key.KeyId})
	if err != nil {
		return nil, err
	}
	o := newObject(key.KeyId, pair{"key_id", key.KeyId}, pair{"arn", key.Arn})
	for _, tag := range tags.Tags {
		o.tag(tag.TagKey, tag.TagValue)
	}
	return []*object{o}, nil
}

func (k *keys) listAliases(ctx context.Context, _ attributes) ([]*object, error) {
	return listed(
		func(token *string) (*kms.ListAliasesOutput, error) {
			return k.client.ListAliases(ctx, &kms.ListAliasesInput{Marker: token})
		},
		func(page *kms.ListAliasesOutput) ([]types.AliasListEntry, *string) {
			return page.Aliases, page.NextMarker
		},
		func(alias types.AliasListEntry) *object {
			return newObject(alias.AliasName, pair{"name", alias.AliasName}, pair{"target_key_id", alias.TargetKeyId})
		})
}

// listUnaliased describes the keys that no alias leads to. KMS cannot search by tag,
// and a key with an alias is either found through it or not the environment's.
func (k *keys) listUnaliased(ctx context.Context, _ attributes) ([]*object, error) {
	aliases, err := k.aliases(ctx, nil)
	if err != nil {
		return nil, err
	}
	aliased := map[string]bool{}
	for _, alias := range aliases {
		aliased[alias.one("target_key_id")] = true
	}
	all, err := account.Pages(
		func(token *string) (*kms.ListKeysOutput, error) {
			return k.client.ListKeys(ctx, &kms.ListKeysInput{Marker: token})
		},
		func(page *kms.ListKeysOutput) ([]types.KeyListEntry, *string) { return page.Keys, page.NextMarker })
	if err != nil {
		return nil, err
	}
	described := make([][]*object, len(all))
	var lookUps errgroup.Group
	lookUps.SetLimit(lookUpsAtOnce)
	for i, key := range all {
		if id := aws.ToString(key.KeyId); !aliased[id] {
			lookUps.Go(func() (err error) {
				described[i], err = k.describe(ctx, id)
				if shutsOutTheAccount(err) {
					return nil
				}
				return err
			})
		}
	}
	err = lookUps.Wait()
	return slices.Concat(described...), err
}

// shutsOutTheAccount reports a refusal by the key's own policy. No key of eksgen's has such a policy.
func shutsOutTheAccount(err error) bool {
	return account.Answered(err, "AccessDeniedException") && strings.Contains(err.Error(), "resource-based policy")
}
