package upgrade

import (
	"fmt"
	"strings"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

// nextImage moves a pool's ami pin. The catalog holds no image releases, as AWS publishes them weekly.
func (b *bump) nextImage(e *model.Environment, pool *model.Pool) (choice, error) {
	current := pool.Spec.AMI
	if given := b.Images[pool.Name]; given != "" {
		if catalog.Older(given, current) {
			return choice{}, generator.Refuse("--ami %s=%s is older than %s, and bump never lowers a pin", pool.Name, given, current)
		}
		return choice{pin: given, reason: "from --ami"}, nil
	}
	proven := b.proven(e, func(other *model.Environment) string {
		for _, twin := range other.Pools {
			if twin.Name == pool.Name && twin.AMIType == pool.AMIType && twin.Karpenter == pool.Karpenter {
				return twin.Spec.AMI
			}
		}
		return ""
	})
	switch {
	case proven.pin != "" && !catalog.Older(proven.pin, current):
		return proven, nil
	case pool.Karpenter || pool.Bottlerocket():
		// These releases are named without a Kubernetes version, and each is built for several.
		return choice{pin: current, note: fmt.Sprintf("The pool %s keeps its image release %s. Check that it was built for %s, or give another with --ami %s=RELEASE.", pool.Name, current, b.To, pool.Name)}, nil
	}
	return choice{}, generator.Refuse("the pool %s of %s pins its image to %s, and EKS refuses that on Kubernetes %s. Give the new release with --ami %s=RELEASE, or remove ami to take the latest. This prints the latest:\n  aws ssm get-parameter --region %s --name %s --query Parameter.Value --output text",
		pool.Name, e.Name, current, b.To, pool.Name, e.Region.Name, releaseParameter(pool, b.To))
}

// releaseParameter is where AWS publishes the latest release of an AL2023 image type.
func releaseParameter(pool *model.Pool, version catalog.Minor) string {
	variant := strings.NewReplacer("AL2023_", "", "x86_64_", "x86_64/", "ARM_64_", "arm64/").Replace(pool.AMIType)
	return fmt.Sprintf("/aws/service/eks/optimized-ami/%s/amazon-linux-2023/%s/recommended/release_version", version, strings.ToLower(variant))
}
