// Package doctor checks an environment against its AWS account before a deploy finds out the slow way. It only reads.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// patience bounds a whole run, so that one silent service cannot hold up the others' answers.
const patience = 45 * time.Second

// Status is how a check ended.
type Status string

// The statuses. A check that could not finish is never Passed.
const (
	Passed     Status = "passed"
	Warned     Status = "warning"
	Failed     Status = "failed"
	NotChecked Status = "not checked"
	NotNeeded  Status = "not needed"
)

// Outcome is one check's line in the summary.
type Outcome struct {
	Title  string
	Status Status
}

type check struct {
	title string
	at    schema.Path // what to point at when it cannot be made
	// needed is nil for a check that every environment needs.
	needed func(*model.Environment) bool
	run    func(context.Context, *exam) error
}

func checks() []check {
	id, pools, network := schema.Path{"account"}, schema.Path{"node_pools"}, schema.Path{"network"}
	return []check{
		{"Account plan", id, nil, checkPlan},
		{"Zones", network, makesVPC, checkZones},
		{"Instance types", pools, nil, checkOfferings},
		{"vCPU quotas", pools, nil, checkVCPUs},
		{"Elastic IP quota", network, makesNAT, checkAddresses},
		{"VPC quota", network, makesVPC, checkVPCQuota},
		{"Existing VPC", network, func(e *model.Environment) bool { return !makesVPC(e) }, checkExistingVPC},
		{"Service-linked roles", id, nil, checkServiceLinkedRoles},
		{"Principals", schema.Path{"access"}, nil, checkPrincipals},
		{"Encryption keys", id, nil, checkKeys},
		{"Kubernetes version", schema.Path{"kubernetes"}, nil, checkKubernetes},
		{"Add-on versions", schema.Path{"addons"}, nil, checkAddonVersions},
		{"Add-on configuration", schema.Path{"addons"}, configuresAddons, checkAddonConfiguration},
		{"Hosted zone", schema.Path{"dns", "zone_id"}, func(e *model.Environment) bool { return e.Spec.DNS.ZoneID != "" }, checkHostedZone},
		{"State bucket", schema.Path{"state"}, nil, checkStateBucket},
		{"Resources outside the state", schema.Path{"state"}, nil, checkStrays},
	}
}

func makesVPC(e *model.Environment) bool { return e.Network.ExistingVPC == "" }

// Run makes every check, side by side, for the project in dir. The findings go to the environment's Source.
func Run(ctx context.Context, cfg aws.Config, env *model.Environment, dir string) []Outcome {
	return run(ctx, cfg, env, dir, checks())
}

func run(ctx context.Context, cfg aws.Config, env *model.Environment, dir string, all []check) []Outcome {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	shared := newSubject(ctx, cfg, env, dir)
	exams := make([]*exam, len(all))
	var running sync.WaitGroup
	for i, c := range all {
		if c.needed == nil || c.needed(env) {
			exams[i] = &exam{subject: shared}
			running.Go(func() { exams[i].skip(c.at, c.run(ctx, exams[i])) })
		}
	}
	running.Wait()
	outcomes := make([]Outcome, len(all))
	for i, c := range all {
		outcomes[i] = Outcome{c.title, NotNeeded}
		if exams[i] != nil {
			outcomes[i].Status = exams[i].report(c.title)
		}
	}
	return outcomes
}

// subject is what the checks share. Each look-up is made at most once.
type subject struct {
	cfg aws.Config
	env *model.Environment
	dir string

	zones func() (zoneTable, error)
}

func newSubject(ctx context.Context, cfg aws.Config, env *model.Environment, dir string) *subject {
	s := &subject{cfg: cfg, env: env, dir: dir}
	s.zones = sync.OnceValues(func() (zoneTable, error) { return describeZones(ctx, s.ec2()) })
	return s
}

// ec2 is no field: held in one, the client's 700 operations would all be linked in.
func (s *subject) ec2() *ec2.Client { return ec2.NewFromConfig(s.cfg) }

// exam collects one check's findings, as a Source takes them from one goroutine only.
type exam struct {
	*subject
	findings []finding
	gaps     []gap
}

type finding struct {
	severity           schema.Severity
	at                 schema.Path
	code, message, fix string
}

// gap is a part of a check that could not be made.
type gap struct {
	at     schema.Path
	reason string
}

// Error reports what would fail a deploy.
func (e *exam) Error(code string, at schema.Path, message, fix string) {
	e.findings = append(e.findings, finding{schema.Error, at, code, message, fix})
}

// Warn reports a doubt.
func (e *exam) Warn(code string, at schema.Path, message, fix string) {
	e.findings = append(e.findings, finding{schema.Warning, at, code, message, fix})
}

// skip notes an error, if there is one, as a gap, and reports whether it did.
func (e *exam) skip(at schema.Path, err error) bool {
	if err == nil {
		return false
	}
	reason := strings.TrimSuffix(account.Reason(err), ".")
	if !slices.ContainsFunc(e.gaps, func(g gap) bool { return g.reason == reason }) {
		e.gaps = append(e.gaps, gap{at, reason})
	}
	return true
}

func (e *exam) report(title string) Status {
	status := Passed
	if len(e.findings) > 0 {
		status = Warned
	}
	for _, g := range e.gaps {
		status = NotChecked
		e.env.Source.Warn("not-checked", g.at, fmt.Sprintf("Not checked (%s): %s.", title, g.reason), "Run doctor with credentials that may make this call, or check it by hand.")
	}
	for _, f := range e.findings {
		e.env.Source.Report(f.severity, f.code, f.at, f.message, f.fix)
		if f.severity == schema.Error {
			status = Failed
		}
	}
	return status
}
