//go:build charts

package e2e

import (
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

func findManifest(objects []manifest, kind, name string) *manifest {
	for i, object := range objects {
		if strings.EqualFold(object.Kind, kind) && object.Metadata.Name == name {
			return &objects[i]
		}
	}
	return nil
}

func checkIdentity(t *testing.T, c *model.Component, objects []manifest) {
	id := c.Identity
	account := findManifest(objects, "ServiceAccount", c.ServiceAccount)
	if account != nil == c.MakesServiceAccount {
		t.Errorf("the service account %s must be made once: by a release (%t) or by the root (%t)", c.ServiceAccount, account != nil, c.MakesServiceAccount)
	}
	if account != nil && (id.Mode == schema.IRSA) != (account.Metadata.Annotations["eks.amazonaws.com/role-arn"] == id.ARN) {
		t.Errorf("with %s, the service account is annotated %v", id.Mode, account.Metadata.Annotations)
	}
	used, restarts, readsKeys := false, false, false
	for _, object := range objects {
		for _, pod := range object.pods {
			if pod.Spec.ServiceAccountName == c.ServiceAccount {
				used = true
				restarts = restarts || strings.HasPrefix(pod.Metadata.Annotations["eksgen/identity"], string(id.Mode))
				readsKeys = readsKeys || id.Secret != "" && strings.Contains(object.text, id.Secret)
			}
		}
	}
	switch {
	case !used:
		t.Errorf("no pod runs as %s", c.ServiceAccount)
	case id.Mode != schema.NoIdentity && !restarts:
		t.Error("no pod is annotated with its identity, so a change of mode would restart none")
	case id.Mode == schema.StaticKeys && !readsKeys:
		t.Errorf("no pod reads the Secret %s", id.Secret)
	}
}

func checkPlacement(t *testing.T, c *model.Component, objects []manifest) {
	if c.Pool == nil {
		return
	}
	for _, object := range objects {
		for _, pod := range object.pods {
			if pod.Spec.NodeSelector[model.PoolLabel] != c.Pool.Name {
				t.Errorf("%s %s selects %v, not the pool %s", object.Kind, object.Metadata.Name, pod.Spec.NodeSelector, c.Pool.Name)
			}
			for _, taint := range c.Pool.Spec.Taints {
				if !slices.ContainsFunc(pod.Spec.Tolerations, func(t struct{ Key, Operator string }) bool { return t.Key == taint.Key || t.Key == "" }) {
					t.Errorf("%s %s does not tolerate %s", object.Kind, object.Metadata.Name, taint)
				}
			}
		}
	}
}

// checkReplicas compares the pods that a chart asks for with those that the capacity rule counts.
func checkReplicas(t *testing.T, c *model.Component, objects []manifest) {
	rendered, counted := 0, 0
	for _, object := range objects {
		if object.Kind == "Deployment" || object.Kind == "StatefulSet" {
			rendered += object.replicas()
		}
	}
	for _, pods := range c.Pods {
		if !pods.DaemonSet {
			counted += pods.Replicas
		}
	}
	if c.Chart != nil && rendered != counted {
		t.Errorf("the chart runs %d pods, and the capacity rule counts %d", rendered, counted)
	}
}

func (m manifest) replicas() int {
	if m.Spec.Replicas == nil {
		return 1
	}
	return *m.Spec.Replicas
}

// checkBudgets finds a disruption budget that would allow no eviction at all.
func checkBudgets(t *testing.T, objects []manifest) {
	for _, budget := range objects {
		if budget.Kind != "PodDisruptionBudget" {
			continue
		}
		blocks := budget.Spec.MaxUnavailable == "0"
		if least, err := strconv.Atoi(budget.Spec.MinAvailable); err == nil {
			guarded := findManifest(objects, "Deployment", budget.Metadata.Name)
			blocks = guarded == nil || least >= guarded.replicas()
		}
		if blocks {
			t.Errorf("the budget %s could block a node roll:\n%s", budget.Metadata.Name, budget.text)
		}
	}
}

func checkGates(t *testing.T, c *model.Component, objects []manifest) {
	for _, gate := range c.Gates {
		kind, _, _ := strings.Cut(gate.Kind, ".")
		made := func(object manifest) bool {
			plural, isKind := strings.CutPrefix(kind, strings.ToLower(object.Kind))
			return isKind && slices.Contains([]string{"", "s", "es"}, plural) && object.Metadata.Name == gate.Name
		}
		if !slices.ContainsFunc(objects, made) {
			t.Errorf("the deploy script waits for %s/%s, which no release makes", gate.Kind, gate.Name)
		}
	}
}

// checkMirrored proves the values that the manual gives for a mirror.
func checkMirrored(t *testing.T, objects []manifest) {
	for _, object := range objects {
		for _, pod := range object.pods {
			for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
				if !strings.Contains(container.Image, ".dkr.ecr.") {
					t.Errorf("%s %s pulls %s, which an isolated VPC cannot reach", object.Kind, object.Metadata.Name, container.Image)
				}
			}
		}
	}
}
