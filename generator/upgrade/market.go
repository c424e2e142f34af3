package upgrade

import (
	"context"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/generator/offers"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

// Market says which versions exist where an environment runs.
type Market interface {
	// admit refuses a Kubernetes version that it has no pins for.
	admit(e *model.Environment, version catalog.Minor) error
	shelf(e *model.Environment, addon string, version catalog.Minor) (shelf, error)
}

// Offline answers from the embedded catalog.
func Offline() Market { return offline{} }

type offline struct{}

func (offline) admit(_ *model.Environment, version catalog.Minor) error {
	calendar := catalog.Kubernetes()
	if _, known := calendar.Release(version); known {
		return nil
	}
	return generator.Refuse("Kubernetes %s is outside the catalog of %s, which covers %s to %s, so no pins are known for it; ask AWS with --online, or install a newer eksgen",
		version, calendar.AsOf, calendar.Oldest(), calendar.Newest())
}

func (offline) shelf(_ *model.Environment, addon string, version catalog.Minor) (shelf, error) {
	return shelf{addon: addon, version: version, builds: catalog.AddonBuilds()[addon]}, nil
}

// Online asks EKS, once for each region and question.
func Online(ctx context.Context) Market {
	return &online{ctx: ctx, regions: map[string]*region{}}
}

type online struct {
	ctx     context.Context
	regions map[string]*region
}

type region struct {
	client   *eks.Client
	releases []catalog.Release
	shelves  map[string]shelf
}

func (o *online) region(e *model.Environment) (*region, error) {
	if known := o.regions[e.Region.Name]; known != nil {
		return known, nil
	}
	// What EKS offers is the same for every account, so any credentials do. Those meant only to assume a role may not ask.
	cfg, err := account.Load(o.ctx, e.Region.Name)
	if err == nil && e.AssumeRole != "" {
		var session account.Session
		session, err = account.Open(o.ctx, e)
		cfg = session.Config
	}
	if err != nil {
		return nil, err
	}
	r := &region{client: eks.NewFromConfig(cfg), shelves: map[string]shelf{}}
	if r.releases, err = offers.Releases(o.ctx, r.client); err != nil {
		return nil, err
	}
	o.regions[e.Region.Name] = r
	return r, nil
}

func (o *online) admit(e *model.Environment, version catalog.Minor) error {
	r, err := o.region(e)
	if err == nil && !slices.ContainsFunc(r.releases, func(release catalog.Release) bool { return release.Version == version }) {
		return generator.Refuse("EKS does not offer Kubernetes %s in %s", version, e.Region.Name)
	}
	return err
}

func (o *online) shelf(e *model.Environment, addon string, version catalog.Minor) (shelf, error) {
	r, err := o.region(e)
	if err != nil {
		return shelf{}, err
	}
	key := addon + " " + version.String()
	if _, asked := r.shelves[key]; !asked {
		builds, err := offers.Builds(o.ctx, r.client, addon, version)
		if err != nil {
			return shelf{}, err
		}
		r.shelves[key] = shelf{addon: addon, version: version, builds: builds, complete: true}
	}
	return r.shelves[key], nil
}
