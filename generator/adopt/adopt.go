// Package adopt writes import blocks for what already exists: in the account, after a
// state was lost, or in an old single state. It changes nothing in AWS or in any state.
//
// Both are one job. The generated resources are paired with real objects by the
// table of kinds, and only the source of the objects differs.
package adopt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// Import is one import block.
type Import struct {
	Root        model.Root
	Address, ID string
	From        string // the address in the old state, in a migration
}

// Result is what an adoption comes to. Its findings are in the environment's Source.
type Result struct {
	Imports []Import
	// Absent are the addresses for which nothing exists, so that a deploy creates them.
	Absent []string
	// Unplaced is the rest of an old state: first what stays in it, then what is forgotten.
	Unplaced []Leftover
	// Files is what to write; one without a body is removed. It is empty if a finding stands in the way.
	Files []blueprints.File
}

// FromAccount finds what the environment's states are missing. preferred holds ids that settle a tie.
func FromAccount(ctx context.Context, cfg aws.Config, env *model.Environment, preferred []string) (*Result, error) {
	c := &cloud{cfg: cfg, env: env}
	m := newMatcher(env, c.source(), preferred)
	if err := m.survey(ctx, cfg, model.Infrastructure); err != nil {
		return nil, err
	}
	if twins, err := m.reviewTwins(ctx); err != nil || twins {
		return &Result{}, err
	}
	roots := []model.Root{model.Infrastructure, model.Platform}
	platformErr := m.surveyPlatform(ctx, c)
	if platformErr != nil {
		roots = roots[:1]
		m.resources = keep(m.resources, func(r *resource) bool { return r.root == model.Infrastructure })
	}
	result := m.result(m.review(ctx), roots...)
	if platformErr != nil {
		env.Source.Error("platform-not-adopted", schema.Path{"cluster"}, fmt.Sprintf("The platform root was left out: %s.", platformErr),
			fmt.Sprintf("Deploy with --only infrastructure, then run eksgen adopt %s again as a cluster admin who can reach the API.", env.Name))
	}
	return result, nil
}

// survey pairs a root's resources with its state, and the rest with what is in the account.
func (m *matcher) survey(ctx context.Context, cfg aws.Config, root model.Root) error {
	resources, err := generated(m.env, root)
	if err != nil {
		return err
	}
	state, err := readState(ctx, cfg, m.env, root)
	if err != nil {
		return err
	}
	m.add(resources, state)
	return m.run(ctx)
}

func (m *matcher) surveyPlatform(ctx context.Context, c *cloud) error {
	// A state may still hold a cluster that is gone, or an earlier one's endpoint.
	clusters, err := m.source(ctx, clusterType, attributes{"name": {m.env.Cluster.Name}})
	if err != nil || len(clusters) == 0 || m.cluster().found == nil {
		return err
	}
	if c.api, err = connect(ctx, c.cfg, clusters[0]); err != nil {
		return err
	}
	return m.survey(ctx, c.cfg, model.Platform)
}

func (m *matcher) result(safe bool, roots ...model.Root) *Result {
	result := &Result{}
	for _, r := range m.resources {
		switch {
		case r.found == nil && len(r.others) == 0 && r.stranger == nil:
			result.Absent = append(result.Absent, r.address)
		case r.found != nil && !r.tracked:
			result.Imports = append(result.Imports, Import{r.root, r.address, r.found.importID(r.kind), r.found.entry.address()})
		}
	}
	slices.Sort(result.Absent)
	slices.SortFunc(result.Imports, func(a, b Import) int {
		return cmp.Or(cmp.Compare(a.Root, b.Root), cmp.Compare(a.Address, b.Address))
	})
	if safe {
		for _, root := range roots {
			result.Files = append(result.Files, importsFile(m.env, root, result.Imports))
		}
	}
	return result
}
