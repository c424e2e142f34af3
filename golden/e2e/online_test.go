//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/eks/types"

	"github.com/eksgen/eksgen/golden/e2e/rig"
	"github.com/eksgen/eksgen/schema/catalog"
)

func TestBumpOnlinePastTheCatalog(t *testing.T) {
	t.Parallel()
	const deployer = "arn:aws:iam::" + rig.Account + ":role/deployer"
	r := rig.New(t)
	r.CreateRole(deployer)
	p := r.Project(strings.Replace(rig.GoldenSpec(t, "base"), "defaults:\n", "defaults:\n  assume_role: "+deployer+"\n", 1))
	newest := catalog.Kubernetes().Newest()
	for version := catalog.Minor(37); version <= newest; version++ {
		p.Must("eksgen", "bump", "--k8s", version.String())
	}
	next := (newest + 1).String()
	r.EKS.AddClusterVersion(types.ClusterVersionInformation{ClusterVersion: &next})
	for addon, builds := range catalog.AddonBuilds() {
		build, _ := builds.Recommended(newest)
		if addon == catalog.KubeProxy {
			build.Version = "v" + next + ".0-eksbuild.1"
		}
		r.EKS.AddDefaultAddonBuild(addon, build.Version, next)
	}

	rig.Contains(t, p.Fails("eksgen", "bump", "--k8s", next), "outside the catalog")
	if calls := r.Calls(); len(calls) > 0 {
		t.Errorf("without --online, bump called %v", calls.Names())
	}
	rig.Contains(t, p.Must("eksgen", "bump", "--k8s", next, "--online"), "-> v"+next+".0-eksbuild.1", "does not list what "+next+" breaks")
	p.Must("eksgen", "check")
	for _, call := range r.Calls().Named("eks:*") {
		if call.Caller != deployer || call.Region != "eu-west-1" || !strings.HasPrefix(call.Name, "eks:Describe") {
			t.Errorf("%s was called by %s in %s", call.Name, call.Caller, call.Region)
		}
	}
}
