package fakeeks

import (
	"cmp"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/aws/aws-sdk-go-v2/service/eks/types"
)

type addonBuild struct{ addon, version string }

type addonConfiguration = eks.DescribeAddonConfigurationOutput

// AddAddon puts an addon's builds on offer, after those it already has. AWS lists the newest first.
// Until an addon is added, clusters accept any version of it.
func (s *Server) AddAddon(addon types.AddonInfo) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known := s.addon(*addon.AddonName); known != nil {
		known.AddonVersions = slices.Concat(known.AddonVersions, addon.AddonVersions)
		return
	}
	s.addons = append(s.addons, addon)
}

// AddAddonBuild offers one build for some Kubernetes versions.
func (s *Server) AddAddonBuild(addon, version string, kubernetes ...string) {
	s.addBuild(addon, version, false, kubernetes)
}

// AddDefaultAddonBuild offers one build as the default for some Kubernetes versions.
func (s *Server) AddDefaultAddonBuild(addon, version string, kubernetes ...string) {
	s.addBuild(addon, version, true, kubernetes)
}

func (s *Server) addBuild(addon, version string, isDefault bool, kubernetes []string) {
	build := types.AddonVersionInfo{AddonVersion: &version, Architecture: []string{"amd64", "arm64"}}
	for _, release := range kubernetes {
		build.Compatibilities = append(build.Compatibilities, types.Compatibility{ClusterVersion: &release, DefaultVersion: isDefault, PlatformVersions: []string{"*"}})
	}
	s.AddAddon(types.AddonInfo{AddonName: &addon, Owner: new("aws"), Publisher: new("eks"), AddonVersions: []types.AddonVersionInfo{build}})
}

// AddAddonConfiguration sets the answer to DescribeAddonConfiguration for its addon and version.
// Any other build on offer has a schema that accepts every object.
func (s *Server) AddAddonConfiguration(configuration eks.DescribeAddonConfigurationOutput) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.configurations[addonBuild{*configuration.AddonName, *configuration.AddonVersion}] = configuration
}

// AddClusterVersion puts a Kubernetes version on offer. Until one is added, clusters accept any.
func (s *Server) AddClusterVersion(version types.ClusterVersionInformation) {
	s.mu.Lock()
	defer s.mu.Unlock()
	version.ClusterType = cmp.Or(version.ClusterType, new("eks"))
	version.VersionStatus = cmp.Or(version.VersionStatus, types.VersionStatusStandardSupport)
	s.versions = append(s.versions, version)
}

func (s *Server) routeVersions() {
	route(s, "DescribeAddonVersions", "GET /addons/supported-versions", s.describeAddonVersions)
	route(s, "DescribeAddonConfiguration", "GET /addons/configuration-schemas", s.describeAddonConfiguration)
	route(s, "DescribeClusterVersions", "GET /cluster-versions", s.describeClusterVersions)
}

func (s *Server) addon(name string) *types.AddonInfo {
	for i := range s.addons {
		if *s.addons[i].AddonName == name {
			return &s.addons[i]
		}
	}
	return nil
}

// builds returns an addon's builds for one Kubernetes version, or for all if that is empty.
func builds(addon *types.AddonInfo, kubernetes string) (fitting []types.AddonVersionInfo) {
	if addon == nil {
		return nil
	}
	for _, build := range addon.AddonVersions {
		build.Compatibilities = slices.DeleteFunc(slices.Clone(build.Compatibilities), func(fit types.Compatibility) bool {
			return kubernetes != "" && *fit.ClusterVersion != kubernetes
		})
		if len(build.Compatibilities) > 0 {
			fitting = append(fitting, build)
		}
	}
	return fitting
}

func (s *Server) listsBuild(name, version, kubernetes string) bool {
	return slices.ContainsFunc(builds(s.addon(name), kubernetes), func(build types.AddonVersionInfo) bool { return *build.AddonVersion == version })
}

func (s *Server) offersBuild(name, version, kubernetes string) bool {
	if s.addon(name) == nil {
		return name != "kube-proxy" || minor(version) <= minor(kubernetes)
	}
	return s.listsBuild(name, version, kubernetes)
}

func (s *Server) defaultBuild(name, kubernetes string) *string {
	for _, build := range builds(s.addon(name), kubernetes) {
		if build.Compatibilities[0].DefaultVersion {
			return build.AddonVersion
		}
	}
	return new("v1.0.0-eksbuild.1")
}

func (s *Server) offersVersion(version string) bool {
	return len(s.versions) == 0 || slices.ContainsFunc(s.versions, func(offer types.ClusterVersionInformation) bool {
		return *offer.ClusterVersion == version && offer.VersionStatus != types.VersionStatusUnsupported
	})
}

// describeAddonVersions pages by build, so one addon can continue on the next page.
func (s *Server) describeAddonVersions(c *call, _ *noBody) (*eks.DescribeAddonVersionsOutput, error) {
	var all []types.AddonInfo
	for _, addon := range s.addons {
		if c.admits("addonName", *addon.AddonName) {
			for _, build := range builds(&addon, c.FormValue("kubernetesVersion")) {
				single := addon
				single.AddonVersions = []types.AddonVersionInfo{build}
				all = append(all, single)
			}
		}
	}
	singles, next := page(s, c, all)
	out := &eks.DescribeAddonVersionsOutput{Addons: []types.AddonInfo{}, NextToken: next}
	for _, single := range singles {
		if last := len(out.Addons) - 1; last >= 0 && *out.Addons[last].AddonName == *single.AddonName {
			out.Addons[last].AddonVersions = append(out.Addons[last].AddonVersions, single.AddonVersions...)
		} else {
			out.Addons = append(out.Addons, single)
		}
	}
	return out, nil
}

func (s *Server) describeAddonConfiguration(c *call, _ *noBody) (*addonConfiguration, error) {
	build := addonBuild{c.FormValue("addonName"), c.FormValue("addonVersion")}
	if configuration, ok := s.configurations[build]; ok {
		return &configuration, nil
	}
	if !s.listsBuild(build.addon, build.version, "") {
		return nil, notFound("Addon %s with version %s not found", build.addon, build.version)
	}
	return &addonConfiguration{AddonName: &build.addon, AddonVersion: &build.version, ConfigurationSchema: new(`{"type": "object"}`)}, nil
}

func (s *Server) describeClusterVersions(c *call, _ *noBody) (*eks.DescribeClusterVersionsOutput, error) {
	named := c.URL.Query()["clusterVersions"]
	includeAll := c.FormValue("includeAll") == "true" || len(named) > 0 || c.FormValue("versionStatus") != ""
	versions := slices.DeleteFunc(slices.Clone(s.versions), func(version types.ClusterVersionInformation) bool {
		return !c.admits("versionStatus", string(version.VersionStatus)) ||
			len(named) > 0 && !slices.Contains(named, aws.ToString(version.ClusterVersion)) ||
			c.FormValue("defaultOnly") == "true" && !version.DefaultVersion ||
			!includeAll && version.VersionStatus == types.VersionStatusUnsupported
	})
	versions, next := page(s, c, versions)
	return &eks.DescribeClusterVersionsOutput{ClusterVersions: versions, NextToken: next}, nil
}
