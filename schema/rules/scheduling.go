package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/prose"
)

// nodeType is a pool, with what is left of each node once the DaemonSets are on it.
type nodeType struct {
	*model.Pool
	slots      slots
	daemonSets []string
	// beforeAutoscaler holds the components that must be Ready before the pool can grow.
	beforeAutoscaler map[*model.Component]bool
}

func (n *nodeType) free() int { return max(0, n.slots.pods-len(n.daemonSets)) }

// growsFor reports whether an autoscaler can add nodes while a component, or (nil) an add-on, is awaited.
func (n *nodeType) growsFor(c *model.Component) bool {
	return n.Autoscaled && c != nil && !n.beforeAutoscaler[c]
}

// demand is a set of replicas that an install waits for.
type demand struct {
	*model.Pods
	workload  *model.Workload
	component *model.Component // nil for an add-on
	pools     []*nodeType      // those that it may run on
}

func (d *demand) nodesIn(n *nodeType) int {
	switch {
	case n.growsFor(d.component):
		return max(n.Min, n.Max)
	case n.Karpenter:
		return 0
	}
	return n.Min
}

// scheduler places the pods that eksgen knows of. Those of the user's own charts can only add to them.
type scheduler struct {
	env     *model.Environment
	pools   []*nodeType
	demands []*demand
}

func checkScheduling(e *model.Environment) {
	besidePlacement := []string{"disk_gb", "ami", "policies", "security_groups", "max_unavailable", "identity", "permissions", "role_arn", "needs", "timeout", "manifests", "ready"}
	for _, section := range []string{"node_pools", "addons", "components"} {
		if !e.Source.EntriesReadable(section, besidePlacement...) {
			return
		}
	}
	s := &scheduler{env: e}
	for _, p := range e.Pools {
		n, owner := &nodeType{Pool: p, slots: slotsOf(e, p)}, model.ClusterAutoscaler
		if p.Karpenter {
			owner = model.Karpenter
		}
		if autoscaler := e.Builtin(owner); autoscaler != nil {
			n.beforeAutoscaler = prerequisites(autoscaler)
		}
		checkSlots(e, p, n.slots)
		s.pools = append(s.pools, n)
	}
	for _, a := range e.Addons {
		s.add(&a.Workload, nil)
	}
	for _, c := range e.Components {
		s.add(&c.Workload, c)
	}
	s.checkCNI()
	s.checkHomes()
	s.checkResources()
	s.checkCapacity()
}

func (s *scheduler) add(w *model.Workload, c *model.Component) {
	for i := range w.Pods {
		d := &demand{Pods: &w.Pods[i], workload: w, component: c}
		var homes []*model.Pool
		for _, n := range s.pools {
			switch {
			case obstacleTo(d.Pods, n.Pool) != nil:
			case d.DaemonSet:
				n.daemonSets = append(n.daemonSets, d.Name)
			case d.nodesIn(n) > 0:
				d.pools, homes = append(d.pools, n), append(homes, n.Pool)
			}
		}
		if !d.DaemonSet && d.Replicas > 0 {
			s.demands = append(s.demands, d)
			if d.Stateful {
				checkVolumeZones(s.env, d.Pods, homes)
			}
		}
	}
}

// checkCNI finds a pool whose taints keep the CNI off, where the user narrowed its tolerations.
func (s *scheduler) checkCNI() {
	cni := s.env.Addon(catalog.VPCCNI)
	if cni == nil {
		return
	}
	for _, n := range s.pools {
		if blocked := obstacleTo(&cni.Pods[0], n.Pool); blocked != nil {
			s.env.Source.Error("unschedulable", cni.Path.To("config", "tolerations"), fmt.Sprintf("The pool %s %s, which the CNI does not tolerate, so its nodes would never become Ready.", n.Name, blocked.why), "Remove tolerations; by default the CNI tolerates every taint.")
		}
	}
}

// checkHomes reports the pods that have too few nodes to choose from, and sets them aside. Those that share a cause share a finding.
func (s *scheduler) checkHomes() {
	type finding struct {
		at      schema.Path
		reasons string
		names   []string
	}
	var findings []finding
	s.demands = slices.DeleteFunc(s.demands, func(d *demand) bool {
		if len(d.pools) > 0 {
			return !s.checkSpread(d)
		}
		at, reasons := s.whyHomeless(d)
		i := slices.IndexFunc(findings, func(f finding) bool { return f.reasons == reasons && slices.Equal(f.at, at) })
		if i < 0 {
			i, findings = len(findings), append(findings, finding{at: at, reasons: reasons})
		}
		findings[i].names = append(findings[i].names, d.Name)
		return true
	})
	for _, f := range findings {
		s.env.Source.Error("unschedulable", f.at, fmt.Sprintf("No node can run %s: %s. The pods would stay Pending until the install times out, which takes 20 minutes for an add-on.", prose.List(f.names), f.reasons),
			"Keep a node in an untainted managed pool, or set pool to one that has nodes; eksgen then adds the tolerations.")
	}
}

func (s *scheduler) whyHomeless(d *demand) (at schema.Path, reasons string) {
	var blame []schema.Path
	var whys []string
	own := d.workload.Path.To("pool")
	if d.workload.Pool == nil && len(d.NodeSelector) > 0 {
		own = d.keyPath(d.NodeSelectorKey)
	}
	for _, n := range s.pools {
		if pinned := d.NodeSelector[model.PoolLabel]; pinned != n.Name && slices.ContainsFunc(s.pools, func(n *nodeType) bool { return n.Name == pinned }) {
			continue
		}
		blocked := obstacleTo(d.Pods, n.Pool)
		switch {
		case blocked != nil:
		case n.Karpenter:
			blocked = &obstacle{"has no node until Karpenter runs, which is later", n.Path.To("provisioner")}
		case n.Autoscaled:
			blocked = &obstacle{"has min 0, and the autoscaler is installed later", n.Path.To("min")}
		default:
			blocked = &obstacle{"has min 0, and no autoscaler", n.Path.To("min")}
		}
		whys = append(whys, "the pool "+n.Name+" "+blocked.why)
		if blocked.at != nil {
			blame = append(blame, blocked.at)
		}
	}
	return s.env.Source.Blame(slices.Concat([]schema.Path{own}, blame, []schema.Path{d.At})...), strings.Join(whys, "; ")
}

// keyPath is the path in the spec of a dotted key of the workload's config or values.
func (d *demand) keyPath(key string) schema.Path {
	switch {
	case key == "":
		return d.At
	case d.component == nil:
		return d.workload.Path.To("config").To(strings.Split(key, ".")...)
	}
	return d.workload.Path.To("values").To(strings.Split(key, ".")...)
}

// checkSpread reports replicas that must be apart and have too few nodes, and returns whether they have enough.
func (s *scheduler) checkSpread(d *demand) bool {
	var nodes int
	var names []string
	blame := []schema.Path{d.keyPath(d.ReplicasKey)}
	for _, n := range d.pools {
		nodes += d.nodesIn(n)
		names, blame = append(names, n.Name), append(blame, n.Path.To("min"))
	}
	if !d.OnePerNode || nodes >= d.Replicas {
		return true
	}
	s.env.Source.Error("unschedulable", s.env.Source.Blame(blame...),
		fmt.Sprintf("The %d replicas of %s must each have a node of their own, and it can count on %s, in %s. The rest would stay Pending until the install times out.", d.Replicas, d.Name, prose.Count(nodes, "node"), prose.List(names)),
		"Raise the pool's min, or run fewer replicas.")
	return false
}

func (s *scheduler) checkCapacity() {
	crowded := overflow(s.demands)
	var full []*nodeType
	for _, n := range s.pools {
		if slices.ContainsFunc(crowded, func(d *demand) bool { return slices.Contains(d.pools, n) }) {
			full = append(full, n)
			continue
		}
		if n.free() > 0 {
			continue
		}
		if at, sum := s.env.Source.Blame(n.sizeKeys()...), n.arithmetic(); len(n.daemonSets) > n.slots.pods && n.Min > 0 {
			s.env.Source.Error("pod-capacity", at, sum+". The DaemonSets do not fit, and their install would time out.", n.capacityFix())
		} else {
			s.env.Source.Warn("doubtful-node-setting", at, sum+". Its nodes could run nothing else.", "Use a larger instance type.")
		}
	}
	if len(crowded) > 0 {
		s.reportCrowding(crowded, full)
	}
}

// capacityFix names only the remedies that would add slots.
func (n *nodeType) capacityFix() string {
	fix := "Use a larger instance type"
	asked, limited := maxPodsSetting(n.Pool)
	if limited = limited && asked == n.slots.pods; limited {
		fix = "Allow more pods on a node"
	}
	if n.free() > 0 {
		fix += " or more nodes"
	}
	if t := n.slots.basis; !limited && !n.slots.prefixes && t != nil && t.TakesPrefixes() {
		fix += `, or set env.ENABLE_PREFIX_DELEGATION: "true" in vpc-cni's config`
	}
	return fix + "."
}

func (n *nodeType) sizeKeys() []schema.Path {
	keys := []schema.Path{n.Path.To("instance_types")}
	if n.free() > 0 { // otherwise no number of nodes would do
		keys = append(keys, n.Path.To("min"))
	}
	if _, limited := maxPodsSetting(n.Pool); limited {
		return slices.Insert(keys, 0, n.Path.To("karpenter", "node_class", "kubelet"), n.Path.To("kubelet", "maxPods"), n.Path.To("kubelet", "max-pods"), n.Path.To("user_data"))
	}
	return keys
}

func (n *nodeType) arithmetic() string {
	holds := fmt.Sprintf("A node of the pool %s holds %s (%s)", n.Name, prose.Count(n.slots.pods, "pod"), n.slots.arithmetic())
	if len(n.daemonSets) == 0 {
		return holds
	}
	return fmt.Sprintf("%s, and DaemonSets take %d (%s)", holds, len(n.daemonSets), strings.Join(n.daemonSets, ", "))
}

func (s *scheduler) reportCrowding(crowded []*demand, full []*nodeType) {
	var blame []schema.Path
	var sums, parts []string
	var room, needed int
	for _, n := range full {
		var nodes int
		for _, d := range crowded {
			nodes = max(nodes, d.nodesIn(n))
		}
		room += nodes * n.free()
		sums = append(sums, fmt.Sprintf("%s, so %s x %d free = %d.", n.arithmetic(), prose.Count(nodes, "node"), n.free(), nodes*n.free()))
		blame = append(blame, n.sizeKeys()...)
	}
	for _, d := range crowded {
		needed += d.Replicas
		parts = append(parts, fmt.Sprintf("%d %s", d.Replicas, d.Name))
	}
	largest := slices.MaxFunc(crowded, func(a, b *demand) int { return a.Replicas - b.Replicas })
	if blame = append(blame, largest.keyPath(largest.ReplicasKey)); largest.Replicas > room && room > 0 {
		blame = slices.Insert(blame, 0, blame[len(blame)-1])
	}
	shortfall := fmt.Sprintf("%s are needed (%s), and there are %d", prose.Count(needed, "pod slot"), strings.Join(parts, ", "), room)
	if needed <= room {
		shortfall = fmt.Sprintf("The replicas (%s) cannot all be placed on the nodes open to each", strings.Join(parts, ", "))
	}
	s.env.Source.Error("pod-capacity", s.env.Source.Blame(blame...),
		fmt.Sprintf("%s. %s The rest would stay Pending until the install times out, which takes 20 minutes for an add-on.", shortfall, strings.Join(sums, " ")), full[0].capacityFix())
}
