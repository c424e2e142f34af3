package catalog

import (
	"strings"
	"sync"
)

// Region is what is known of an AWS region.
type Region struct {
	Name      string
	Known     bool
	Partition string
	DNSSuffix string
	// DefaultZones are what a count of zones picks from. Subnet addresses follow
	// from them, so a region's list may only grow at its end.
	DefaultZones []string
	SeenZones    []string // zone ids that one account saw; empty where none was captured
	RefusedZones []string // zone ids in which EKS places no control plane
}

// Regions returns the known regions by name.
var Regions = sync.OnceValue(func() map[string]Region {
	regions := map[string]Region{}
	for _, row := range readCSV("regions.csv") {
		regions[row[0]] = Region{
			Name: row[0], Known: true, Partition: row[1], DNSSuffix: row[2],
			DefaultZones: strings.Fields(row[4]), SeenZones: strings.Fields(row[5]), RefusedZones: strings.Fields(row[6]),
		}
	}
	return regions
})

// LookupRegion describes a region. One outside the catalog takes the partition
// of the known regions that share its prefix, such as cn- or us-gov-.
func LookupRegion(name string) Region {
	region, known := Regions()[name]
	if !known {
		region = Region{Name: name, Partition: "aws", DNSSuffix: "amazonaws.com"}
		for _, sibling := range Regions() {
			if regionPrefix(sibling.Name) == regionPrefix(name) {
				region.Partition, region.DNSSuffix = sibling.Partition, sibling.DNSSuffix
			}
		}
	}
	if len(region.DefaultZones) == 0 {
		region.DefaultZones = []string{name + "a", name + "b", name + "c"}
	}
	return region
}

// regionPrefix drops the direction and the number.
func regionPrefix(name string) string {
	parts := strings.Split(name, "-")
	return strings.Join(parts[:max(0, len(parts)-2)], "-")
}
