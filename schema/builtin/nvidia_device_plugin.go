package builtin

import (
	"slices"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

func nvidiaDevicePlugin() *model.Builtin {
	return &model.Builtin{
		Name: "nvidia-device-plugin", Summary: "Offers the GPUs of AL2023 nodes to pods. Bottlerocket has its own.",
		ServiceAccount: "nvidia-device-plugin-service-account",
		PodSecurity:    "privileged", // it mounts the kubelet's socket
		Expand:         expandNvidiaDevicePlugin,
	}
}

func expandNvidiaDevicePlugin(e *model.Environment, c *model.Component) {
	if c.ServiceAccount != c.Builtin.ServiceAccount {
		e.Source.Error("ignored-key", c.Path.To("service_account"), "The device plugin's chart takes no name for its service account.", "Remove service_account.")
	}
	if c.Identity.Mode != schema.NoIdentity {
		e.Source.Error("identity-unsupported", e.Source.Blame(c.Path.To("identity"), c.Path.To("permissions"), c.Path.To("role_arn")),
			"The device plugin does not call AWS, and its chart has no place for an identity.", "Remove identity, permissions and role_arn.")
	}
	name := fullname(c, c.Name)
	pods := catalog.PodSet{Name: name, DaemonSet: true, Tolerations: []catalog.Toleration{{Operator: "Exists"}}}
	var pools list
	for _, pool := range e.Pools {
		// A second plugin on a Bottlerocket node would fight the first for the kubelet's socket.
		if !pool.Has(catalog.Nvidia) || pool.Bottlerocket() || c.Pool != nil && c.Pool != pool {
			continue
		}
		pools = append(pools, text(pool.Name))
		c.RunsPods(pods, pool, c.Path)
		if slices.ContainsFunc(pool.Types, func(t *catalog.InstanceType) bool { return t.Accelerator != catalog.Nvidia }) {
			c.Chart.Values["failOnInitError"] = no
		}
	}
	c.Chart.Notes = append(c.Chart.Notes,
		"affinity: the chart's own needs Node Feature Discovery, and Bottlerocket ships a plugin already.",
	)
	nodes := list{requirement(model.PoolLabel, pools)}
	if pools == nil {
		e.Source.Warn("idle-component", c.Path, "The device plugin has no AL2023 pool with NVIDIA GPUs to run on; Bottlerocket ships its own.",
			"Remove the component, or give it such a pool.")
		nodes = list{dict{"key": text(model.PoolLabel), "operator": text("DoesNotExist")}, requirement("nvidia.com/gpu.present", texts("true"))}
	}
	c.Chart.Values.Set("affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms", list{dict{"matchExpressions": nodes}})
	setValues(c, dict{"tolerations": model.TolerationList(pods.Tolerations), "resources": requests("10m", "64Mi")})
	awaitObject(c, "daemonset", name, "")
}
