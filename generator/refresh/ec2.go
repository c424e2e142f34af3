package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/eksgen/eksgen/schema/catalog"
)

func (r *refresh) ec2(region string) *ec2.Client {
	return ec2.NewFromConfig(r.cfg, func(o *ec2.Options) { o.Region = region })
}

// instanceTypes adds and updates rows. It removes none, as a type may live on in another region.
func (r *refresh) instanceTypes(ctx context.Context) error {
	return r.rewrite("instance-types.csv", func(rows [][]string) ([][]string, error) {
		index := byName(rows)
		for _, region := range slices.Backward(r.regions) {
			for pages := ec2.NewDescribeInstanceTypesPaginator(r.ec2(region), nil); pages.HasMorePages(); {
				page, err := pages.NextPage(ctx)
				if err != nil {
					return nil, fmt.Errorf("asking %s for its instance types: %w", region, err)
				}
				for _, info := range page.InstanceTypes {
					if row, runsNodes := instanceRow(info); runsNodes {
						index[row[0]] = row
					}
				}
			}
		}
		return inOrder(index), nil
	})
}

func instanceRow(info types.InstanceTypeInfo) (row []string, runsNodes bool) {
	if info.ProcessorInfo == nil || info.NetworkInfo == nil || info.VCpuInfo == nil || info.MemoryInfo == nil {
		return nil, false
	}
	architectures := info.ProcessorInfo.SupportedArchitectures
	arch := slices.IndexFunc(architectures, func(a types.ArchitectureType) bool { return a == catalog.X86 || a == catalog.ARM })
	if arch < 0 {
		return nil, false // a Mac host
	}
	// The CNI attaches interfaces to the default network card alone.
	network := info.NetworkInfo
	interfaces, addresses := aws.ToInt32(network.MaximumNetworkInterfaces), aws.ToInt32(network.Ipv4AddressesPerInterface)
	for _, card := range network.NetworkCards {
		if aws.ToInt32(card.NetworkCardIndex) == aws.ToInt32(network.DefaultNetworkCardIndex) {
			interfaces = aws.ToInt32(card.MaximumNetworkInterfaces)
		}
	}
	kind, model := accelerator(info)
	return []string{
		string(info.InstanceType), fmt.Sprint(aws.ToInt32(info.VCpuInfo.DefaultVCpus)), fmt.Sprint(aws.ToInt64(info.MemoryInfo.SizeInMiB)), string(architectures[arch]),
		fmt.Sprint(interfaces), fmt.Sprint(addresses), fmt.Sprint(interfaces*(addresses-1) + catalog.HostNetworkPods),
		kind, model, cmp.Or(string(info.Hypervisor), "metal"),
		strconv.FormatBool(slices.Contains(info.SupportedUsageClasses, types.UsageClassTypeSpot)), strconv.FormatBool(aws.ToBool(info.FreeTierEligible)),
	}, true
}

func accelerator(info types.InstanceTypeInfo) (kind, model string) {
	switch {
	case info.GpuInfo != nil && len(info.GpuInfo.Gpus) > 0:
		return strings.ToLower(aws.ToString(info.GpuInfo.Gpus[0].Manufacturer)), aws.ToString(info.GpuInfo.Gpus[0].Name)
	case info.NeuronInfo != nil && len(info.NeuronInfo.NeuronDevices) > 0:
		return catalog.Neuron, aws.ToString(info.NeuronInfo.NeuronDevices[0].Name)
	case info.InferenceAcceleratorInfo != nil && len(info.InferenceAcceleratorInfo.Accelerators) > 0:
		return "inference", aws.ToString(info.InferenceAcceleratorInfo.Accelerators[0].Name)
	case info.FpgaInfo != nil && len(info.FpgaInfo.Fpgas) > 0:
		return "fpga", aws.ToString(info.FpgaInfo.Fpgas[0].Name)
	case info.MediaAcceleratorInfo != nil && len(info.MediaAcceleratorInfo.Accelerators) > 0:
		return "media", aws.ToString(info.MediaAcceleratorInfo.Accelerators[0].Name)
	}
	return "", ""
}

// zones adds regions, and the zone ids that this account sees. It leaves default_zones alone, and empty
// for a new region: users' subnets follow from that column, and would be replaced if it changed.
func (r *refresh) zones(ctx context.Context) error {
	const seenZones = 5
	return r.rewrite("regions.csv", func(rows [][]string) ([][]string, error) {
		index := byName(rows)
		regions, err := r.ec2(r.regions[0]).DescribeRegions(ctx, &ec2.DescribeRegionsInput{AllRegions: new(true)})
		if err != nil {
			return nil, fmt.Errorf("asking for the regions: %w", err)
		}
		for _, region := range regions.Regions {
			name := aws.ToString(region.RegionName)
			if index[name] == nil {
				guess := catalog.LookupRegion(name)
				index[name] = []string{name, guess.Partition, guess.DNSSuffix, "false", "", "", ""}
				r.say("The region %s is new. Set its pod_identity if it has an eks-auth endpoint.", name)
			}
			if aws.ToString(region.OptInStatus) == "not-opted-in" {
				continue
			}
			zones, err := r.ec2(name).DescribeAvailabilityZones(ctx, nil)
			if err != nil {
				return nil, fmt.Errorf("asking %s for its zones: %w", name, err)
			}
			seen := strings.Fields(index[name][seenZones])
			for _, zone := range zones.AvailabilityZones {
				if aws.ToString(zone.ZoneType) == "availability-zone" {
					seen = append(seen, aws.ToString(zone.ZoneId))
				}
			}
			slices.Sort(seen)
			index[name][seenZones] = strings.Join(slices.Compact(seen), " ")
		}
		return inOrder(index), nil
	})
}
