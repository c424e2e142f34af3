package builtin

import (
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

const zoneLabel = "topology.kubernetes.io/zone"

// podsNamed is the label by which charts, and eksgen, name a set of pods.
func podsNamed(name string) dict { return dict{"app.kubernetes.io/name": text(name)} }

func defaultSeccomp() dict { return dict{"type": text("RuntimeDefault")} }

// restrictedPod is the pod security context that the restricted level asks for.
func restrictedPod(user, group int) dict {
	return dict{
		"runAsNonRoot": yes, "runAsUser": number(user), "runAsGroup": number(group), "fsGroup": number(group),
		"seccompProfile": defaultSeccomp(),
	}
}

// restrictedContainer is the container security context that the restricted Pod Security level asks for.
func restrictedContainer() dict {
	return dict{
		"allowPrivilegeEscalation": no,
		"capabilities":             dict{"drop": texts("ALL")},
		"runAsNonRoot":             yes,
		"seccompProfile":           defaultSeccomp(),
	}
}

// readOnlyContainer is restrictedContainer with a root filesystem that cannot be written.
func readOnlyContainer() dict {
	return value.Merge(restrictedContainer(), dict{"readOnlyRootFilesystem": yes})
}

// requests asks for a container's share of a node. It sets no limit, as a controller's memory grows with the cluster.
func requests(cpu, memory string) dict {
	return dict{"requests": dict{"cpu": text(cpu), "memory": text(memory)}}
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

// spreadOut prefers to keep the pods with these labels in different zones and on different nodes.
// It never keeps one from being scheduled.
func spreadOut(labels dict) list {
	var constraints list
	for _, topology := range []string{zoneLabel, "kubernetes.io/hostname"} {
		constraints = append(constraints, dict{
			"maxSkew": number(1), "topologyKey": text(topology), "whenUnsatisfiable": text("ScheduleAnyway"),
			"labelSelector": dict{"matchLabels": labels},
		})
	}
	return constraints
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
		env = joinBy("name", awsEnv(e, c), env)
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
