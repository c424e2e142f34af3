package doctor

import (
	"context"
	"fmt"
	"slices"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

func checkServiceLinkedRoles(ctx context.Context, e *exam) error {
	client := iam.NewFromConfig(e.cfg)
	for _, role := range e.env.ServiceLinkedRoles() {
		_, err := client.GetRole(ctx, &iam.GetRoleInput{RoleName: &role.Name})
		if account.Answered(err, "NoSuchEntity") {
			e.Warn("not-bootstrapped", schema.Path{"account"}, fmt.Sprintf("The service-linked role %s does not exist yet. The deploy script creates it; an apply by hand would fail.", role.Name),
				"Deploy with the script, or: aws iam create-service-linked-role --aws-service-name "+role.Service)
		} else if err != nil {
			return err
		}
	}
	return nil
}

// outsider is an IAM role, user or policy that the spec names and eksgen does not make.
type outsider struct {
	arn string
	at  schema.Path
}

func outsiders(env *model.Environment) []outsider {
	all := []outsider{
		{env.Cluster.ExistingRole, schema.Path{"cluster", "role_arn"}},
		{env.IAM.PermissionsBoundary, schema.Path{"iam", "permissions_boundary"}},
	}
	for _, entry := range env.Access {
		all = append(all, outsider{entry.Principal, entry.Path})
	}
	made := []string{""}
	for _, workload := range env.Workloads() {
		if workload.Identity.External {
			all = append(all, outsider{workload.Identity.ARN, workload.Path.To("role_arn")})
		} else {
			made = append(made, workload.Identity.ARN)
		}
	}
	return slices.DeleteFunc(all, func(o outsider) bool { return slices.Contains(made, o.arn) })
}

func checkPrincipals(ctx context.Context, e *exam) error {
	client := iam.NewFromConfig(e.cfg)
	for _, named := range outsiders(e.env) {
		actual, err := e.describeOutsider(ctx, client, named.arn)
		switch {
		case account.Answered(err, "NoSuchEntity"):
			e.Error("principal-not-found", named.at, named.arn+" does not exist, so the apply fails where it is first used.", "Correct the ARN, or create it first. scripts/bootstrap.sh creates the roles for CI.")
		case e.skip(named.at, err):
		case actual != named.arn:
			e.Error("principal-not-found", named.at, fmt.Sprintf("%s does not exist under that path and spelling, which EKS compares exactly.", named.arn), "Write "+actual+".")
		}
	}
	return nil
}

// describeOutsider returns the ARN that IAM has for the same name.
func (e *exam) describeOutsider(ctx context.Context, client *iam.Client, text string) (string, error) {
	parsed, _ := model.ParseARN(text) // the rules have checked it
	kind, name := parsed.Kind(), parsed.Name()
	switch {
	case kind == "policy":
		_, err := client.GetPolicy(ctx, &iam.GetPolicyInput{PolicyArn: &text})
		return text, err
	case parsed.Account != e.env.Account:
		return "", fmt.Errorf("%s is in another account", text)
	case kind == "role":
		answer, err := client.GetRole(ctx, &iam.GetRoleInput{RoleName: &name})
		if err != nil {
			return "", err
		}
		return aws.ToString(answer.Role.Arn), nil
	case kind == "user":
		answer, err := client.GetUser(ctx, &iam.GetUserInput{UserName: &name})
		if err != nil {
			return "", err
		}
		return aws.ToString(answer.User.Arn), nil
	}
	return text, nil // the account's root
}
