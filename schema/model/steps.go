package model

import (
	"slices"

	"github.com/eksgen/eksgen/schema"
)

// Vault is the built-in that the deploy script initialises and sets up.
const Vault = "vault"

// Steps is what the deploy script does for a component, beyond installing it and waiting for it.
type Steps struct {
	// Image is set where an application's image is in one of the environment's registries.
	Image *Image
	// VaultSecrets are the paths in Vault's KV store that an application may read.
	VaultSecrets []string
}

// Image is a tag that must be in its registry before the platform root is applied.
type Image struct {
	Registry *Registry
	Tag      string
	Build    string // the folder to build it from, relative to the project; empty if it is pushed by others
	Platform string // as docker spells it
}

// VaultKeysSecret names the secret in Secrets Manager that holds Vault's recovery keys and root token.
func (e *Environment) VaultKeysSecret() string { return "eksgen-vault/" + e.Prefix }

// Dependents lists the components that need c.
func (e *Environment) Dependents(c *Component) []*Component {
	var dependents []*Component
	for _, other := range e.Components {
		if slices.Contains(other.Needs, c) {
			dependents = append(dependents, other)
		}
	}
	return dependents
}

// leaveWaitsToScript keeps Helm from waiting for pods that only the deploy script can make Ready.
func (e *Environment) leaveWaitsToScript() {
	vault := e.Builtin(Vault)
	for _, c := range e.Components {
		for i, release := range c.Releases {
			readsVault := vault != nil && slices.Contains(c.Needs, vault)
			// Where a later release needs the pods, Helm has to wait, so the script delivers keys during the apply.
			awaitsKeys := c.Identity.Mode == schema.StaticKeys && i == len(c.Releases)-1 && len(e.Dependents(c)) == 0
			release.NoWait = release.NoWait || readsVault || awaitsKeys
		}
	}
}
