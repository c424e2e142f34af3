package model

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"
)

// Label turns a name from the spec into the label of a Terraform address.
func Label(name string) string {
	label := strings.Map(func(r rune) rune {
		if isWordCharacter(r) {
			return r
		}
		return '_'
	}, name)
	if label == "" || label[0] <= '9' {
		return "_" + label
	}
	return label
}

// PolicyLabel follows from the ARN alone, so that reordering a list detaches
// nothing. A customer's policy may share its name with any other, hence the hash.
func PolicyLabel(arn string) string {
	policy, _ := ParseARN(arn)
	if policy.Account == "aws" {
		return Label(policy.Name())
	}
	return Label(policy.Name()) + "_" + shortHash(arn)
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:3])
}

func isWordCharacter(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '_'
}

// Role is an IAM role that eksgen makes.
type Role struct{ Label, Name, ARN string }

// Role derives the role <project>-<env>-<suffix>.
func (e *Environment) Role(label, suffix string) Role {
	name := e.Prefix + "-" + suffix
	return Role{label, name, e.IAMARN("role" + e.IAM.Path + name)}
}

// SecurityGroupName derives <project>-<env>-<suffix>, but for EC2's rule that no name starts as an id does.
func (e *Environment) SecurityGroupName(suffix string) string {
	name := e.Prefix + "-" + suffix
	if strings.HasPrefix(name, "sg-") {
		return "eks-" + name
	}
	return name
}

// ServiceDomain ends a service's principal. Three partitions use their own domain for EC2 and CloudWatch Logs.
func (e *Environment) ServiceDomain(service string) string {
	if (service == "ec2" || service == "logs") && slices.Contains([]string{"aws-cn", "aws-iso", "aws-iso-b"}, e.Region.Partition) {
		return e.Region.DNSSuffix
	}
	return "amazonaws.com"
}

// ViaService is a value of kms:ViaService, which is spelled alike in every partition.
func (e *Environment) ViaService(service string) string {
	return service + "." + e.Region.Name + ".amazonaws.com"
}

// ServiceLinkedRole is a role that the whole account shares, so the scripts create it and no state owns it.
type ServiceLinkedRole struct{ Service, Name string }

// The service-linked roles that must exist before an apply.
var (
	AutoScalingRole = ServiceLinkedRole{"autoscaling.amazonaws.com", "AWSServiceRoleForAutoScaling"}
	SpotRole        = ServiceLinkedRole{"spot.amazonaws.com", "AWSServiceRoleForEC2Spot"}
)

// ServiceLinkedRoles lists those that the environment needs.
func (e *Environment) ServiceLinkedRoles() []ServiceLinkedRole {
	if find(e.Pools, func(p *Pool) bool { return p.Karpenter && p.Spot() }) != nil {
		return []ServiceLinkedRole{AutoScalingRole, SpotRole}
	}
	return []ServiceLinkedRole{AutoScalingRole}
}

// ServiceLinkedARN is the role's ARN in the environment's account.
func (e *Environment) ServiceLinkedARN(role ServiceLinkedRole) string {
	return e.IAMARN("role/aws-service-role/" + role.Service + "/" + role.Name)
}
