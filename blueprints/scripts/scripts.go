package scripts

import (
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/schema/model"
)

// Shared returns lib.sh and bootstrap.sh.
func Shared(project *model.Project) []blueprints.File {
	return []blueprints.File{
		{Path: "scripts/bootstrap.sh", Body: render("bootstrap.sh.tmpl", planBootstrap(project)), Executable: true},
		{Path: "scripts/lib.sh", Body: Library()},
	}
}

// Environment returns an environment's deploy and destroy scripts.
func Environment(e *model.Environment) []blueprints.File {
	return []blueprints.File{
		{Path: "scripts/deploy-" + e.Name + ".sh", Body: render("deploy.sh.tmpl", e), Executable: true},
		{Path: "scripts/destroy-" + e.Name + ".sh", Body: render("destroy.sh.tmpl", e), Executable: true},
	}
}

// gates returns the command that waits for each gate of each component.
func gates(e *model.Environment) (commands [][]string) {
	for _, component := range e.Components {
		for _, gate := range component.Gates {
			step, test := "wait_for_object", strings.Fields(gate.Condition)
			if gate.JSONPath != "" {
				step, test = "wait_for_value", append([]string{"{" + strings.Trim(gate.JSONPath, "{}") + "}"}, gate.Want...)
			}
			seconds := strconv.Itoa(int(gate.Timeout.Seconds()))
			command := append([]string{step, component.Name, seconds, gate.Namespace, gate.Kind + "/" + gate.Name}, test...)
			if len(component.VaultSecrets) > 0 {
				command = append([]string{"once_it_has_secrets"}, command...)
			}
			commands = append(commands, command)
		}
	}
	return commands
}

type bootstrap struct {
	Project  *model.Project
	Accounts []*account
	// Targets are the words that choose an account on the command line.
	Targets []string
}

// account is the environments that share an account. It is entered as the first of them would be.
type account struct {
	First        *model.Environment
	Environments []string
	Steps        []string
	planned      map[string]bool
}

func planBootstrap(project *model.Project) bootstrap {
	plan := bootstrap{Project: project}
	for _, environments := range project.ByAccount() {
		shared := &account{First: environments[0], planned: map[string]bool{}}
		for _, e := range environments {
			shared.Environments = append(shared.Environments, e.Name)
			shared.once("ensure_state_bucket", e.State.Bucket, e.State.Region)
			if e.State.LockTable != "" {
				shared.once("ensure_lock_table", e.State.LockTable, e.State.Region)
			}
			for _, role := range e.ServiceLinkedRoles() {
				shared.once("ensure_service_linked_role", role.Service, role.Name)
			}
		}
		if ci := shared.First.CI; ci != nil {
			shared.once("ensure_github_provider", model.GitHubIssuer, ci.Audience)
			shared.once("deploy_ci_roles")
		}
		plan.Accounts = append(plan.Accounts, shared)
		plan.Targets = append(append(plan.Targets, shared.First.Account), shared.Environments...)
	}
	return plan
}

func (a *account) once(command ...string) {
	if step := shellescape.QuoteCommand(command); !a.planned[step] {
		a.planned[step], a.Steps = true, append(a.Steps, step)
	}
}
