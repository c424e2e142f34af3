package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

// vcpuQuota returns the quota that an instance type or family counts against, if one is known.
func vcpuQuota(instanceType string, spot bool) (q quota, known bool) {
	series := instanceType[:max(0, strings.IndexFunc(instanceType, func(r rune) bool { return !unicode.IsLetter(r) }))]
	for _, class := range []struct{ series, name, onDemand, spot string }{
		{"a c d h i im is m r t z", "standard", "L-1216C47A", "L-34B43A08"},
		{"g gr vt", "G and VT", "L-DB2E81BA", "L-3819A6DF"},
		{"p", "P", "L-417A185B", "L-7212CCBC"},
		{"inf", "Inf", "L-1945791B", "L-B5D1601B"},
		{"trn", "Trn", "L-2C3B7624", "L-6B0D517C"},
		{"x", "X", "L-7295265B", "L-E3A00192"},
		{"f", "F", "L-74FC7D96", "L-88CF9481"},
		{"dl", "DL", "L-6E869C2A", "L-85EED4F7"},
		{"hpc", "HPC", "L-F7808C92", ""},
		{"u", "high-memory", "L-43DA4232", ""},
	} {
		if slices.Contains(strings.Fields(class.series), series) {
			if spot {
				return quota{"ec2", class.spot, "Spot vCPUs of " + class.name + " instances"}, class.spot != ""
			}
			return quota{"ec2", class.onDemand, "on-demand vCPUs of " + class.name + " instances"}, true
		}
	}
	return quota{}, false
}

// demand is what the pools ask of one quota, in vCPUs.
type demand struct {
	quota
	at    schema.Path
	pools []string
	// least must fit, or a node group fails. most is every pool at its max, and surge what a roll adds to least.
	least, most, surge int
}

func checkVCPUs(ctx context.Context, e *exam) error {
	used, err := e.runningVCPUs(ctx)
	if err != nil {
		return err
	}
	for _, d := range e.demands(ctx) {
		limit, err := e.limit(ctx, d.quota)
		if e.skip(d.at, err) {
			continue
		}
		pools, u := strings.Join(d.pools, ", "), used[d.quota]
		switch {
		case u.lacks(d.least, limit):
			facts, fix := e.shortage(d.quota, u, d.least, limit)
			e.Error("quota-exceeded", d.at, fmt.Sprintf("At min, the nodes of %s need %s. The node group waits, and then fails with VcpuLimitExceeded.", pools, facts), fix)
		case u.lacks(d.most, limit):
			facts, fix := e.shortage(d.quota, u, d.most, limit)
			e.Warn("quota-tight", d.at, fmt.Sprintf("At max, the nodes of %s need at least %s. Scaling up will stop short.", pools, facts), fix)
		case u.lacks(d.least+d.surge, limit):
			facts, fix := e.shortage(d.quota, u, d.least+d.surge, limit)
			e.Warn("quota-tight", d.at, fmt.Sprintf("An upgrade of %s starts new nodes before it stops old ones, and may need %s.", pools, facts), fix)
		}
	}
	return nil
}

func (e *exam) demands(ctx context.Context) []*demand {
	var demands []*demand
	for _, pool := range e.env.Pools {
		at := pool.Path.To("instance_types")
		// A pool that may buy both falls back to on-demand.
		spot := !pool.OnDemand()
		// The smallest type decides, since only what is certain to fail is an error.
		var smallest int
		var quotas []quota
		for _, instanceType := range pool.Types {
			q, known := vcpuQuota(instanceType.Name, spot)
			size, err := e.vcpusOf(ctx, instanceType)
			if err == nil && !known {
				err = fmt.Errorf("eksgen knows no quota for %s", instanceType.Name)
			}
			if e.skip(at, err) {
				continue
			}
			smallest = min(cmp.Or(smallest, size), size)
			if !slices.Contains(quotas, q) {
				quotas = append(quotas, q)
			}
		}
		for _, q := range quotas {
			i := slices.IndexFunc(demands, func(d *demand) bool { return d.quota == q })
			if i < 0 {
				i, demands = len(demands), append(demands, &demand{quota: q, at: at})
			}
			demands[i].add(pool, smallest, len(quotas) == 1)
		}
	}
	return demands
}

// add counts a pool. One whose types span quotas is not certain to draw on any one of them.
func (d *demand) add(pool *model.Pool, nodeVCPUs int, certain bool) {
	d.pools = append(d.pools, pool.Name)
	d.most += pool.MostNodes() * nodeVCPUs
	if certain && !pool.Karpenter && pool.Min > 0 {
		d.least += pool.Min * nodeVCPUs
		// EKS grows a group by up to two nodes for each of its zones.
		d.surge = max(d.surge, 2*len(pool.Zones)*nodeVCPUs)
	}
}

// vcpusOf gives the size of a type, or of a family's smallest member.
func (e *exam) vcpusOf(ctx context.Context, instanceType *catalog.InstanceType) (size int, err error) {
	for name, member := range catalog.InstanceTypes() {
		if catalog.Covers(instanceType.Name, name) {
			size = min(cmp.Or(size, member.VCPUs), member.VCPUs)
		}
	}
	if size > 0 {
		return size, nil
	}
	described, err := describeTypes(ctx, e.ec2(), account.Filter("instance-type", instanceType.Name, instanceType.Name+".*"))
	for _, info := range described {
		vcpus := int(aws.ToInt32(cmp.Or(info.VCpuInfo, &types.VCpuInfo{}).DefaultVCpus))
		size = min(cmp.Or(size, vcpus), vcpus)
	}
	if err == nil && size == 0 {
		err = fmt.Errorf("EC2 does not know the size of %s", instanceType.Name)
	}
	return size, err
}

func (e *exam) runningVCPUs(ctx context.Context) (map[quota]usage, error) {
	reservations, err := account.Pages(
		func(token *string) (*ec2.DescribeInstancesOutput, error) {
			return e.ec2().DescribeInstances(ctx, &ec2.DescribeInstancesInput{
				Filters: account.Filter("instance-state-name", "pending", "running"), MaxResults: new(int32(1000)), NextToken: token,
			})
		},
		func(page *ec2.DescribeInstancesOutput) ([]types.Reservation, *string) {
			return page.Reservations, page.NextToken
		})
	used := map[quota]usage{}
	for _, reservation := range reservations {
		for _, instance := range reservation.Instances {
			q, _ := vcpuQuota(string(instance.InstanceType), instance.InstanceLifecycle == types.InstanceLifecycleTypeSpot)
			size := catalog.LookupInstanceType(string(instance.InstanceType)).VCPUs
			if cpus := instance.CpuOptions; size == 0 && cpus != nil {
				size = int(aws.ToInt32(cpus.CoreCount) * aws.ToInt32(cpus.ThreadsPerCore))
			}
			u := used[q]
			u.add(size, e.owns(instance.Tags))
			used[q] = u
		}
	}
	return used, err
}
