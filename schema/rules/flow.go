package rules

// nodeSet is nodes that are alike to the scheduler: a pool's minimum, or what its autoscaler can add.
type nodeSet struct {
	nodes int
	room  int // free slots on them all
	held  map[*demand]int
}

// packing assigns replicas to nodes as a maximum flow, so that no order of placement is mistaken for a lack of room.
type packing struct {
	demands []*demand
	options map[*demand][]*nodeSet
}

// overflow returns the demands that compete for too few slots, or nothing if some placement fits them all.
func overflow(demands []*demand) []*demand {
	p := packing{demands, make(map[*demand][]*nodeSet, len(demands))}
	type key struct {
		pool  *nodeType
		grown bool
	}
	sets := map[key]*nodeSet{}
	offer := func(d *demand, k key, nodes int) {
		if sets[k] == nil {
			sets[k] = &nodeSet{nodes, nodes * k.pool.free(), map[*demand]int{}}
		}
		p.options[d] = append(p.options[d], sets[k])
	}
	for _, d := range demands {
		for _, n := range d.pools {
			offer(d, key{n, false}, n.Min)
			if n.growsFor(d.component) {
				offer(d, key{n, true}, d.nodesIn(n)-n.Min)
			}
		}
	}
	for _, d := range demands {
		for left := d.Replicas; left > 0; {
			tried := map[*demand]bool{}
			placed := p.place(d, left, tried)
			if placed == 0 {
				return p.competitors(tried)
			}
			left -= placed
		}
	}
	return nil
}

// place finds room for up to want replicas, moving others out of the way, and returns how many it placed.
func (p packing) place(d *demand, want int, tried map[*demand]bool) int {
	tried[d] = true
	for _, set := range p.options[d] {
		if fits := min(d.allowed(set, want), set.room); fits > 0 {
			set.room -= fits
			set.held[d] += fits
			return fits
		}
	}
	for _, set := range p.options[d] {
		for _, other := range p.demands {
			movable := min(d.allowed(set, want), set.held[other])
			if movable == 0 || tried[other] {
				continue
			}
			if moved := p.place(other, movable, tried); moved > 0 {
				set.held[other] -= moved
				set.held[d] += moved
				return moved
			}
		}
	}
	return 0
}

// allowed is how many of want more replicas the set may take, room aside.
func (d *demand) allowed(set *nodeSet, want int) int {
	if d.OnePerNode {
		return min(want, set.nodes-set.held[d])
	}
	return want
}

// competitors lists the demands whose every option is among the full sets that a failed search reached.
func (p packing) competitors(tried map[*demand]bool) []*demand {
	reached := map[*nodeSet]bool{}
	for d := range tried {
		for _, set := range p.options[d] {
			reached[set] = true
		}
	}
	var crowded []*demand
	for _, d := range p.demands {
		confined := true
		for _, set := range p.options[d] {
			confined = confined && reached[set]
		}
		if confined {
			crowded = append(crowded, d)
		}
	}
	return crowded
}
