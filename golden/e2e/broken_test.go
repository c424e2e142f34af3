//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/eksgen/eksgen/golden/e2e/rig"
)

// A deploy that passes says little unless the rig would have failed a wrong one. Each case breaks
// one thing in the generated root, and the last applies it as generated.
func TestTheRigFailsBrokenOutput(t *testing.T) {
	t.Parallel()
	const (
		folder      = "terraform/infrastructure/environments/dev"
		scalingRole = "role/aws-service-role/autoscaling.amazonaws.com/AWSServiceRoleForAutoScaling"
		nodes       = "-target=aws_eks_node_group.nodes"
	)
	r := rig.New(t)
	project := r.Project(rig.GoldenSpec(t, "nexusflow")).With("AWS_REGION=us-east-1")
	project.Must("scripts/bootstrap.sh")
	project.Init("tofu", folder)
	root := project.In(folder)
	apply := func(flags ...string) []string {
		return append([]string{"tofu", "apply", "-auto-approve", "-input=false", "-no-color"}, flags...)
	}
	breaking := func(t *testing.T, file, old, replacement string) {
		intact := root.Read(file)
		t.Cleanup(func() { root.Write(file, intact) })
		root.For(t).Edit(file, old, replacement)
	}
	refused := func(t *testing.T, target string, reasons ...string) {
		t.Helper()
		rig.Contains(t, strings.Join(strings.Fields(root.For(t).Fails(apply(target)...)), " "), reasons...)
	}

	t.Run("CoreDNS before the nodes stays DEGRADED", func(t *testing.T) {
		breaking(t, "addons.tf", "depends_on = [aws_eks_node_group.nodes]", `timeouts { create = "15s" }`)
		refused(t, "-target=aws_eks_addon.coredns", "last state: 'DEGRADED'")
	})
	t.Run("nodes before the CNI never join", func(t *testing.T) {
		breaking(t, "nodes.tf", "aws_eks_addon.vpc_cni,", "")
		refused(t, nodes, "CREATE_FAILED", "NodeCreationFailure", "no CNI is installed")
	})
	t.Run("nodes do not launch without the Auto Scaling role", func(t *testing.T) {
		root.For(t).Must("aws", "iam", "delete-service-linked-role", "--role-name", "AWSServiceRoleForAutoScaling")
		defer project.For(t).Must("scripts/bootstrap.sh")
		refused(t, nodes, "Client.InvalidKMSKey.InvalidState", "AWSServiceRoleForAutoScaling does not exist")
	})
	t.Run("nodes do not launch with a key that leaves that role out", func(t *testing.T) {
		breaking(t, "kms.tf", scalingRole, "root")
		refused(t, nodes, "Client.InvalidKMSKey.InvalidState", "the key policy does not allow")
	})
	t.Run("a minor cannot be skipped", func(t *testing.T) {
		breaking(t, "cluster.tf", `"1.31"`, `"1.33"`)
		refused(t, "-target=aws_eks_cluster.this", "Unsupported Kubernetes minor version update from 1.31 to 1.33")
	})
	t.Run("a cluster's name cannot be used twice", func(t *testing.T) {
		breaking(t, "cluster.tf", "ignore_changes = [", "create_before_destroy = true\nignore_changes = [")
		breaking(t, "cluster.tf", "access_config {", "kubernetes_network_config { service_ipv4_cidr = \"10.100.0.0/16\" }\naccess_config {")
		refused(t, "-target=aws_eks_cluster.this", "Cluster already exists with name: nexusflow")
	})

	root.Must(apply()...)
	project.EmptyPlan("tofu", folder)

	t.Run("the API server admits access entries alone", func(t *testing.T) {
		operator := project.For(t)
		operator.Must("aws", "eks", "update-kubeconfig", "--name", "nexusflow")
		rig.Contains(t, operator.Must("kubectl", "get", "nodes"), " Ready ")

		otherCluster := operator.Must("aws", "eks", "get-token", "--cluster-name", "other", "--query", "status.token", "--output", "text")
		rig.Contains(t, operator.Fails("kubectl", "get", "nodes", "--token", strings.TrimSpace(otherCluster)), "You must be logged in")

		const visitorRole = "arn:aws:iam::" + rig.Account + ":role/visitor"
		visitor := operator.As(visitorRole).With("HOME=" + t.TempDir())
		visitor.Must("aws", "eks", "update-kubeconfig", "--name", "nexusflow")
		rig.Contains(t, visitor.Fails("kubectl", "get", "nodes"), "You must be logged in")
		operator.Must("aws", "eks", "create-access-entry", "--cluster-name", "nexusflow", "--principal-arn", visitorRole)
		rig.Contains(t, visitor.Fails("kubectl", "get", "nodes"), "Forbidden")
	})
}
