package doctor

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/value"
)

func TestViolationsNameTheirKeys(t *testing.T) {
	rules, err := compileSchema(`{"$schema": "https://json-schema.org/draft/2019-09/schema", "additionalProperties": false, "properties": {
		"replicas": {"type": "integer"},
		"auth": {"type": "object", "required": ["user", "mode"], "properties": {"mode": {"enum": ["on"]}}},
		"env": {"type": "object", "additionalProperties": {"type": "string"}}}}`)
	if err != nil {
		t.Fatal(err)
	}
	auth := value.Map{"user": value.Text("me"), "mode": value.Text("on")}
	for name, c := range map[string]struct {
		config value.Map
		want   []string
	}{
		"valid, with what only AWS knows": {value.Map{"replicas": value.Int(2), "auth": auth, "env": value.Map{"VPC": value.Late{Output: "vpc_id"}}}, nil},
		"every fault at once": {
			value.Map{"replicas": value.Text("2"), "auth": auth, "env": value.Map{"A": value.Int(1), "B": value.Text("1")}, "Typo": value.Map{"deep": value.Int(1)}},
			[]string{"Typo", "env.A", "replicas"},
		},
		"a missing key has no line": {value.Map{"auth": value.Map{"user": value.Text("me")}}, []string{""}},
	} {
		var got []string
		for _, v := range violations(rules, c.config) {
			got = append(got, v.at.String())
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestInstanceTypesDrawOnTheirOwnQuota(t *testing.T) {
	for instanceType, want := range map[string]string{
		"m6i": "L-1216C47A", "im4gn.large": "L-1216C47A", "inf2.xlarge": "L-1945791B", "trn1.2xlarge": "L-2C3B7624", "dl1.24xlarge": "L-6E869C2A",
		"d3.xlarge": "L-1216C47A", "gr6.4xlarge": "L-DB2E81BA", "hpc7g.4xlarge": "L-F7808C92", "u-6tb1.metal": "L-43DA4232", "mac2.metal": "",
	} {
		if got, _ := vcpuQuota(instanceType, false); got.id != want {
			t.Errorf("%s draws on %q, want %q", instanceType, got.id, want)
		}
	}
	for name := range catalog.InstanceTypes() {
		if _, known := vcpuQuota(name, false); !known && name[:3] != "mac" { // Macs run on dedicated hosts
			t.Errorf("%s has no quota", name)
		}
	}
}

func TestOwnUsageIsNeverCountedTwice(t *testing.T) {
	for _, c := range []struct {
		usage
		need, limit int
		lacks       bool
	}{
		{usage{own: 0, others: 4}, 4, 7, true},
		{usage{own: 4, others: 4}, 4, 8, false},
		{usage{own: 4, others: 9}, 4, 8, false}, // it already runs, whatever the quota has become
		{usage{own: 4, others: 4}, 6, 8, true},
	} {
		if got := c.usage.lacks(c.need, c.limit); got != c.lacks {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
