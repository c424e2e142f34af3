package adopt

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema/model"
)

// cloud finds objects in the account and in its cluster. It only reads.
type cloud struct {
	cfg aws.Config
	env *model.Environment
	// api is set once the cluster is found.
	api   *kubernetesAPI
	lists memo[[]*object]
}

// finder describes the objects that may have the wanted attributes, in the provider's terms.
type finder func(ctx context.Context, want attributes) ([]*object, error)

// finders has an entry for each type in the table of kinds.
func (c *cloud) finders() map[string]finder {
	all := map[string]finder{}
	for _, some := range []map[string]finder{c.networkFinders(), c.clusterFinders(), c.identityFinders(), c.storageFinders(), c.platformFinders()} {
		maps.Copy(all, some)
	}
	return all
}

// absences are the ways in which the services say that something is not there.
var absences = []string{
	"ResourceNotFoundException", "NotFoundException", "NotFound", "NoSuchEntity",
	"RepositoryNotFoundException", "LifecyclePolicyNotFoundException",
	"NoSuchBucket", "NoSuchBucketPolicy", "NoSuchLifecycleConfiguration", "NoSuchPublicAccessBlockConfiguration",
	"ServerSideEncryptionConfigurationNotFoundError",
	"InvalidLaunchTemplateName.NotFoundException", "QueueDoesNotExist", "AWS.SimpleQueueService.NonExistentQueue",
}

func (c *cloud) source() source {
	finders := c.finders()
	return func(ctx context.Context, resourceType string, want attributes) ([]*object, error) {
		find := finders[resourceType]
		if find == nil {
			return nil, fmt.Errorf("eksgen has no way to find a %s", resourceType)
		}
		objects, err := find(ctx, want)
		if err != nil && !account.Answered(err, absences...) {
			return nil, errors.New(account.Reason(err))
		}
		return objects, nil
	}
}

// shared makes resources that differ only in attributes other than scope share one listing.
func (c *cloud) shared(name, scope string, list finder) finder {
	return func(ctx context.Context, want attributes) ([]*object, error) {
		return c.lists.once(name+" "+want.one(scope), func() ([]*object, error) { return list(ctx, want) })
	}
}

// listed describes the items of every page of a list. describe may return nil to leave one out.
func listed[Page, Item any](fetch func(token *string) (*Page, error), open func(*Page) ([]Item, *string), describe func(Item) *object) ([]*object, error) {
	items, err := account.Pages(fetch, open)
	var objects []*object
	for _, item := range items {
		if o := describe(item); o != nil {
			objects = append(objects, o)
		}
	}
	return objects, err
}

// exists is the answer of a finder whose call only had to succeed.
func exists(id string, want attributes, err error) ([]*object, error) {
	if err != nil {
		return nil, err
	}
	return []*object{echo(id, want)}, nil
}
