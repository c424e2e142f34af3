package builtin

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const zoneLabel = "topology.kubernetes.io/zone"

// podsNamed is the label by which charts, and eksgen, name a set of pods.
func podsNamed(name string) dict { return dict{"app.kubernetes.io/name": text(name)} }

// restrictedPod is the pod security context that the restricted level asks for.
func restrictedPod(user, group int) dict {
	return dict{
		"runAsNonRoot": yes, "runAsUser": number(user), "runAsGroup": number(group), "fsGroup": number(group),
		"seccompProfile": dict{"type": text("RuntimeDefault")},
	}
}

// readOnlyContainer is restrictedContainer with a root filesystem that cannot be written.
func readOnlyContainer() dict {
	return value.Merge(restrictedContainer(), dict{"readOnlyRootFilesystem": yes})
}

// capped is requests with the memory as its limit too.
func capped(cpu, memory string) dict {
	return value.Merge(requests(cpu, memory), dict{"limits": dict{"memory": text(memory)}})
}

// placed adds to a pod spec what puts it on a pool, if there is one.
func placed(pod dict, pool *model.Pool) dict {
	if pool == nil {
		return pod
	}
	placement := dict{"nodeSelector": pool.NodeSelector()}
	if len(pool.Spec.Taints) > 0 {
		placement["tolerations"] = model.TolerationList(pool.Tolerations())
	}
	return value.Merge(pod, placement)
}

// poolsFor lists where pods may land: on their pool, or else on any that does not repel them.
func poolsFor(e *model.Environment, pool *model.Pool) []*model.Pool {
	if pool != nil {
		return []*model.Pool{pool}
	}
	return slices.DeleteFunc(slices.Clone(e.Pools), func(p *model.Pool) bool {
		return slices.ContainsFunc(p.Spec.Taints, schema.Taint.Repels)
	})
}

// spreadOverZones insists on an even spread, as the first placement of a pod with a volume is final.
// Only zones with nodes that the pod may use count.
func spreadOverZones(labels dict) list {
	return list{dict{
		"maxSkew": number(1), "topologyKey": text(zoneLabel), "whenUnsatisfiable": text("DoNotSchedule"),
		"nodeTaintsPolicy": text("Honor"), "labelSelector": dict{"matchLabels": labels},
	}}
}

// oneAtATime adds a disruption budget that lets a node roll take one pod at a time. A single pod gets none.
func oneAtATime(c *model.Component, replicas int, labels dict) {
	if replicas > 1 {
		c.Manifests = append(c.Manifests, object("policy/v1", "PodDisruptionBudget", c.Namespace, c.Name, dict{"spec": dict{
			"maxUnavailable": number(1), "unhealthyPodEvictionPolicy": text("AlwaysAllow"), "selector": dict{"matchLabels": labels},
		}}))
	}
}

// podTemplate gives a pod spec the component's service account, and ties the pods to its identity.
func podTemplate(c *model.Component, metadata, pod dict) dict {
	c.MakesServiceAccount = true
	pod["serviceAccountName"] = text(c.ServiceAccount)
	return dict{"metadata": value.Merge(metadata, dict{"annotations": identityPodAnnotations(c)}), "spec": pod}
}

// withEnv gives a container these variables, after those of the component's identity that they do not replace.
func withEnv(e *model.Environment, c *model.Component, container dict, env ...value.Value) dict {
	if c.Identity.Mode != schema.NoIdentity {
		replaced := func(own value.Value) bool {
			return slices.ContainsFunc(env, func(given value.Value) bool { return given.(dict)["name"] == own.(dict)["name"] })
		}
		env = append(slices.DeleteFunc(awsEnv(e, c), replaced), env...)
	}
	if len(env) > 0 {
		container["env"] = list(env)
	}
	return container
}

func mount(volume, path string) dict { return dict{"name": text(volume), "mountPath": text(path)} }

func readOnlyMount(volume, path string) dict {
	return value.Merge(mount(volume, path), dict{"readOnly": yes})
}

func secretVolume(name, secret string) dict {
	return dict{"name": text(name), "secret": dict{"secretName": text(secret)}}
}

// tokenVolume holds a token of the pod's service account that only one audience accepts.
func tokenVolume(name, audience, file string, seconds int) dict {
	token := dict{"audience": text(audience), "path": text(file), "expirationSeconds": number(seconds)}
	return dict{"name": text(name), "projected": dict{"sources": list{dict{"serviceAccountToken": token}}}}
}

// replicasAt is the count at a key of the user's values, which win over a setting.
func replicasAt(c *model.Component, key string, setting int) int {
	if given, ok := c.Values.Get(key).(value.Number); ok {
		setting, _ = strconv.Atoi(string(given))
	}
	return setting
}

// checkQuorum warns of a number of voters that survives no more failures than one fewer would.
func checkQuorum(e *model.Environment, at schema.Path, voters int, what string) {
	if voters > 0 && voters%2 == 0 {
		e.Source.Warn("even-quorum", at, fmt.Sprintf("%d %s survive no more failures than %d would.", voters, what, voters-1), fmt.Sprintf("Use %d or %d.", voters-1, voters+1))
	}
}

// memory is an amount such as 4Gi.
type memory struct{ MiB int }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *memory) UnmarshalText(written []byte) error {
	for unit, factor := range map[string]float64{"Mi": 1, "Gi": 1024} {
		digits, found := strings.CutSuffix(string(written), unit)
		amount, err := strconv.ParseFloat(digits, 64)
		if mib := amount * factor; found && err == nil && mib >= 512 && mib <= 1<<25 {
			m.MiB = int(mib)
			return nil
		}
	}
	return errors.New("it must be 512Mi or more, in Mi or Gi")
}

func (m memory) String() string {
	if m.MiB%1024 == 0 {
		return strconv.Itoa(m.MiB/1024) + "Gi"
	}
	return strconv.Itoa(m.MiB) + "Mi"
}
