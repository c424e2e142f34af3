//go:build e2e

package e2e

import (
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

const oldSecret = "hunter2-in-the-old-state"

var adviceLine = regexp.MustCompile("Fix: In environment dev, set `([a-z_.]+): ([^`]+)`")

func TestAdoptSplitsASingleState(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	project := scripted(r, rig.GoldenSpec(t, "nexusflow")+platformExtras)
	old := r.Shell().With("TF_VAR_password=" + oldSecret)
	for _, file := range answered(txtar.ParseFile("testdata/single-root.txtar"))(t).Files {
		old.Write(file.Name, string(file.Data))
	}
	old.Must("tofu", "init", "-input=false")
	old.Must("tofu", "apply", "-auto-approve", "-no-color")
	state := old.Read("terraform.tfstate")
	rig.Contains(t, state, oldSecret)
	migrate := []string{"adopt", "dev", "--from-state", old.Path("terraform.tfstate")}

	printed := onlyReads(t, r, project, 1, migrate...)
	expectImports(t, project, false, devInfrastructure)
	advice := "    cluster:\n"
	var network string
	for _, line := range adviceLine.FindAllStringSubmatch(printed, -1) {
		if key, inCluster := strings.CutPrefix(line[1], "cluster."); inCluster {
			advice += "      " + key + ": " + line[2] + "\n"
		} else {
			network = "    " + line[1] + ": " + line[2] + "\n"
		}
	}
	rig.Contains(t, advice+network, "name: legacy", "role_arn: ", "kms_key: ", "security_groups: ", "network: { vpc: ")
	project.Write("eksgen.yaml", project.Read("eksgen.yaml")+advice+network)
	project.Must("eksgen", "generate")
	printed += onlyReads(t, r, project, 0, migrate...)
	rig.Contains(t, printed, "aws_eks_cluster.this = legacy (was module.eks.aws_eks_cluster.main[0])", "warning[node-group-left]", "kubernetes_secret.database")
	removed := project.Read("terraform/migration/dev/removed.tf")
	if strings.Contains(printed+removed+project.Read(devInfrastructure+importsFile)+project.Read(adoptedPlatform+importsFile), oldSecret) {
		t.Error("a secret of the old state got out")
	}
	if old.Read("terraform.tfstate") != state {
		t.Error("the old state was changed")
	}

	events := len(r.EKS.Events())
	deployed := project.Must(deployDev, "--yes")
	if changes := eksEvents(r, events); strings.Contains(changes, "Delete") || strings.Contains(changes, "CreateCluster") || strings.Count(deployed, " 0 destroyed.") != 2 {
		t.Errorf("the move replaced something:\n%s\n%s", changes, deployed)
	}
	project.EmptyPlan("tofu", devInfrastructure)
	project.EmptyPlan("tofu", adoptedPlatform)

	// The old root lets go as the file says: by deleting the blocks that it names.
	old.Write("moving.tf", removed)
	old.Edit("staying.tf", "depends_on = [kubernetes_namespace.shop]", "")
	old.Write("providers.tf", strings.ReplaceAll(old.Read("providers.tf"), "module.eks.cluster", "data.aws_eks_cluster.moved")+`data "aws_eks_cluster" "moved" { name = "legacy" }`)
	if changes := changesDuring(r, func() { rig.Contains(t, old.Must("tofu", "apply", "-auto-approve", "-no-color"), "0 destroyed") }); len(changes) > 0 {
		t.Errorf("letting go changed the account: %v", changes.Names())
	}
	if left := old.Must("tofu", "state", "list"); strings.Contains(left, "module.eks") || strings.Contains(left, "helm_release") || !strings.Contains(left, "module.vpc.aws_vpc") {
		t.Errorf("the old state has:\n%s", left)
	}
	r.Kubectl("legacy").Must("kubectl", "--namespace", "shop", "get", "configmap/settings", "secret/database")
}
