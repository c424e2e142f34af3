package builtin

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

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

// checkMemory refuses pods that cannot fit even on the largest nodes, with nothing else on them.
func checkMemory(e *model.Environment, at schema.Path, pool *model.Pool, count int, each memory) {
	largest, room := 0, 0
	for _, candidate := range poolsFor(e, pool) {
		allocatable, known := allocatableMiB(candidate)
		if !known || !e.Source.Readable(candidate.Path) {
			return
		}
		largest, room = max(largest, allocatable), room+candidate.MostNodes()*(allocatable/each.MiB)
	}
	switch {
	case count == 0 || largest == 0: // having no node at all is another rule's finding
	case each.MiB > largest:
		e.Source.Error("memory-capacity", at.To("memory"), fmt.Sprintf("A pod of %s would stay Pending: its largest node has at most %dMi for pods.", each, largest), "Lower memory, or use larger instance types.")
	case room > 0 && count > room:
		e.Source.Error("memory-capacity", at.To("memory"), fmt.Sprintf("The nodes have room for %d pods of %s, not %d; the rest would stay Pending.", room, each, count), "Lower memory, or add nodes.")
	}
}

// allocatableMiB is an upper bound of what a pool's largest type leaves for pods.
func allocatableMiB(pool *model.Pool) (mib int, known bool) {
	const reservedMiB = catalog.ReservedMiB + 100 // the kubelet's least reservation, and its eviction threshold
	for _, instanceType := range pool.Types {
		if !instanceType.Known {
			return 0, false
		}
		mib = max(mib, instanceType.MemoryMiB-reservedMiB)
	}
	return mib, true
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
