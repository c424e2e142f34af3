package adopt

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/blueprints/kinds"
	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema/model"
)

func environments(t *testing.T, specFile string) []*model.Environment {
	t.Helper()
	text, err := os.ReadFile(specFile)
	if err != nil {
		t.Fatal(err)
	}
	project, found := generator.Validate(text, time.Time{})
	if found.HasErrors() {
		t.Fatalf("%s: %v", specFile, found)
	}
	for _, env := range project.Environments {
		env.Source.Diagnostics = nil
	}
	return project.Environments
}

func nexusflow(t *testing.T) *model.Environment {
	t.Helper()
	return environments(t, "../../golden/testdata/nexusflow/eksgen.yaml")[0]
}

func TestEveryKindHasAFinder(t *testing.T) {
	finders := (&cloud{env: nexusflow(t)}).finders()
	for _, kind := range kinds.All() {
		if finders[kind.Type] == nil {
			t.Errorf("%s has no finder", kind.Type)
		}
		delete(finders, kind.Type)
	}
	for resourceType := range finders {
		t.Errorf("%s has a finder but no kind", resourceType)
	}
}

func TestEveryGeneratedResourceCanBeToldFromTheRest(t *testing.T) {
	specs, _ := filepath.Glob("../../golden/testdata/*/eksgen.yaml")
	if len(specs) == 0 {
		t.Fatal("no specs")
	}
	for _, spec := range specs {
		for _, env := range environments(t, spec) {
			for _, root := range []model.Root{model.Infrastructure, model.Platform} {
				resources, err := generated(env, root)
				if err != nil {
					t.Fatalf("%s: %v", spec, err)
				}
				for _, fault := range unfindable(resources) {
					t.Errorf("%s, %s: %s", spec, env.Name, fault)
				}
			}
		}
	}
}

func unfindable(resources []*resource) (faults []string) {
	seen := map[string]string{}
	for _, r := range resources {
		names := r.kind.Key
		if r.kind.Nameless {
			names = []string{"tags.Name"}
		}
		marks := []string{r.kind.Type}
		for _, name := range names {
			for _, term := range r.terms[name] {
				declared := slices.ContainsFunc(resources, func(other *resource) bool { return other.address == term.target })
				if term.computed || term.target != "" && !declared {
					faults = append(faults, r.address+": "+name+" is neither written out nor another resource's")
				}
				marks = append(marks, name, term.text, term.target)
			}
		}
		mark := strings.Join(marks, " ")
		if len(marks) == 1 || seen[mark] != "" {
			faults = append(faults, r.address+" has nothing to tell it by, or the same as "+seen[mark])
		}
		seen[mark] = r.address
	}
	return faults
}

// world is an account: objects by type, each written as "name=value" words.
type world map[string][]string

const ours = " tags.eksgen:project=nexusflow tags.eksgen:environment=dev"

func thing(words string) *object {
	o := &object{attributes: attributes{}}
	for word := range strings.FieldsSeq(words) {
		name, value, _ := strings.Cut(word, "=")
		o.add(name, value)
	}
	return o
}

func (w world) source(_ context.Context, resourceType string, _ attributes) (objects []*object, err error) {
	for _, words := range w[resourceType] {
		objects = append(objects, thing(words))
	}
	return objects, nil
}

func held(address, words string) *object {
	o := thing(words)
	o.entry.resourceType, o.entry.name, _ = strings.Cut(address, ".")
	return o
}

func matched(t *testing.T, from source, state []*object, preferred ...string) (*matcher, error) {
	t.Helper()
	m := newMatcher(nexusflow(t), from, preferred)
	resources, err := generated(m.env, model.Infrastructure)
	if err != nil {
		t.Fatal(err)
	}
	m.add(resources, state)
	return m, m.run(t.Context())
}

func TestMatching(t *testing.T) {
	const (
		cluster = "id=nexusflow name=nexusflow vpc_config.vpc_id=vpc-2"
		group   = "cluster_name=nexusflow node_group_name_prefix=nodes- node_group_name="
	)
	vpcs := []string{"id=vpc-1 tags.Name=nexusflow-dev" + ours, "id=vpc-2 tags.Name=nexusflow-dev" + ours}
	for name, c := range map[string]struct {
		world     world
		state     []*object
		preferred []string
		imports   []string // but for the cluster's
		codes     []string
	}{
		"the cluster's VPC wins, and its parts with it": {
			world: world{
				clusterType: {cluster}, vpcType: vpcs,
				"aws_route_table": {"id=rtb-1 vpc_id=vpc-1 tags.Name=nexusflow-dev-public" + ours, "id=rtb-2 vpc_id=vpc-2 tags.Name=nexusflow-dev-public" + ours},
			},
			imports: []string{"aws_route_table.public rtb-2", "aws_vpc.this vpc-2"}, codes: []string{"spare-resource"},
		},
		"without a cluster there is no guess": {world: world{vpcType: vpcs}, codes: []string{"ambiguous-resource"}},
		"the user settles a tie": {
			world: world{vpcType: vpcs}, preferred: []string{"vpc-1"},
			imports: []string{"aws_vpc.this vpc-1"}, codes: []string{"spare-resource"},
		},
		"what a state holds at another address is not imported again": {
			world: world{registryType: {"id=nexusflow-worker name=nexusflow-worker"}},
			state: []*object{held("aws_ecr_repository.mine", "id=nexusflow-worker")},
		},
		"another environment's namesake is refused": {
			world: world{registryType: {"id=nexusflow-worker name=nexusflow-worker tags.eksgen:project=nexusflow tags.eksgen:environment=prod"}},
			codes: []string{"foreign-resource"},
		},
		"an address in use by a twin's gateway is left to it": {
			world: world{"aws_eip": {"id=eipalloc-1 association_id=eipassoc-1 tags.Name=nexusflow-dev-nat-use1-az1" + ours}},
		},
		"a key made elsewhere is never taken over": {
			world:   world{clusterType: {cluster + " encryption_config.provider.key_arn=arn:k"}, vpcType: vpcs[1:], keyType: {"id=k arn=arn:k"}},
			imports: []string{"aws_vpc.this vpc-2"}, codes: []string{"forces-replacement"},
		},
		"of two node groups, the one that needs no replacement": {
			world: world{clusterType: {cluster}, vpcType: vpcs[1:], nodeGroupType: {
				group + "nodes-1 instance_types=t3.small", group + "nodes-2 instance_types=t3.medium", group + "nodes-3 instance_types=t3.medium status=CREATE_FAILED",
				"cluster_name=nexusflow node_group_name_prefix=nodes-big- node_group_name=nodes-big-1",
			}},
			imports: []string{"aws_eks_node_group.nodes nexusflow:nodes-2", "aws_vpc.this vpc-2"}, codes: []string{"spare-resource"},
		},
		"a node group that the spec has outgrown is imported to be rolled": {
			world:   world{clusterType: {cluster}, vpcType: vpcs[1:], nodeGroupType: {group + "nodes-1 instance_types=t3.small"}},
			imports: []string{"aws_eks_node_group.nodes nexusflow:nodes-1", "aws_vpc.this vpc-2"}, codes: []string{"replaced-on-adoption"},
		},
		"a cluster on aws-auth alone": {
			world:   world{clusterType: {cluster + " access_config.authentication_mode=CONFIG_MAP"}, vpcType: vpcs[1:]},
			imports: []string{"aws_vpc.this vpc-2"}, codes: []string{"cannot-adopt"},
		},
		"a subnet in the way of the spec's": {
			world:   world{clusterType: {cluster}, vpcType: vpcs[1:], subnetType: {"id=subnet-1 vpc_id=vpc-2 cidr_block=10.0.1.0/24"}},
			imports: []string{"aws_vpc.this vpc-2"}, codes: []string{"forces-replacement"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			m, err := matched(t, c.world.source, c.state, c.preferred...)
			if err != nil {
				t.Fatal(err)
			}
			result := m.result(m.review(t.Context()), model.Infrastructure)
			var imports, codes []string
			for _, one := range result.Imports {
				if one.Address != "aws_eks_cluster.this" {
					imports = append(imports, one.Address+" "+one.ID)
				}
			}
			for _, found := range m.env.Source.Diagnostics {
				codes = append(codes, found.Code)
			}
			if diff := cmp.Diff(c.imports, imports) + cmp.Diff(c.codes, codes); diff != "" {
				t.Errorf("imports and codes (-want +got):\n%s", diff)
			}
			if writes, failed := len(result.Files) > 0, m.env.Source.Diagnostics.HasErrors(); writes == failed {
				t.Errorf("writes = %v, though failed = %v", writes, failed)
			}
		})
	}
}

func TestAStateOfTwinsIsNamedWithTheWayOut(t *testing.T) {
	account := world{
		clusterType: {"id=nexusflow name=nexusflow vpc_config.vpc_id=vpc-1"},
		vpcType:     {"id=vpc-1 tags.Name=nexusflow-dev" + ours, "id=vpc-2 tags.Name=nexusflow-dev" + ours},
		subnetType:  {"id=subnet-1 vpc_id=vpc-1 cidr_block=10.0.0.0/19", "id=subnet-2 vpc_id=vpc-2 cidr_block=10.0.0.0/19"},
	}
	for vpc, want := range map[string]bool{"1": false, "2": true} {
		m, _ := matched(t, account.source, []*object{held("aws_vpc.this", "id=vpc-"+vpc), held("aws_subnet.private_use1_az1", "id=subnet-"+vpc)})
		if got, err := m.reviewTwins(t.Context()); got != want || err != nil {
			t.Fatalf("with vpc-%s in the state: twins = %v, %v", vpc, got, err)
		}
		for _, found := range m.env.Source.Diagnostics {
			if found.Code != "twin-in-state" || !strings.Contains(found.Message, "vpc-2 in the state, vpc-1 in use") ||
				!strings.HasSuffix(found.Fix, "state rm aws_vpc.this aws_subnet.private_use1_az1") {
				t.Errorf("got %+v", found)
			}
		}
	}
}

func TestAFailedLookUpIsNotAnAbsence(t *testing.T) {
	denied := errors.New("denied")
	_, err := matched(t, func(_ context.Context, resourceType string, _ attributes) ([]*object, error) {
		if resourceType == keyType {
			return nil, denied
		}
		return nil, nil
	}, nil)
	if !errors.Is(err, denied) {
		t.Errorf("got %v", err)
	}
}

func TestEndpointsAreFoundWhereTheirPrefixVaries(t *testing.T) {
	if !fits("*.cn-north-1.ecr.api", "cn.com.amazonaws.cn-north-1.ecr.api") || fits("*.cn-north-1.ec2", "cn.com.amazonaws.cn-north-1.ec2messages") {
		t.Error("an ending must match the whole end of a service's name")
	}
}
