package scripts

import (
	"slices"
	"strconv"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
)

// identities returns the entries of IDENTITIES, in the form that each_identity describes.
func identities(e *model.Environment) (entries []string) {
	for _, c := range e.Components {
		words := []string{string(c.Identity.Mode), c.Name, c.Namespace, c.ServiceAccount}
		switch {
		case c.Identity.Mode == schema.StaticKeys:
			words = append(words, c.Identity.Name, c.Identity.Secret)
		case c.Identity.External:
			words = append(words, c.Identity.ARN)
		}
		entries = append(entries, strings.Join(words, " "))
	}
	return entries
}

// images lists the tags that applications need in the environment's registries, each once.
func images(e *model.Environment) (needed []model.Image) {
	for _, c := range e.Components {
		if c.Image != nil && !slices.Contains(needed, *c.Image) {
			needed = append(needed, *c.Image)
		}
	}
	// A tag that one application builds may be what another only names.
	slices.SortStableFunc(needed, func(a, b model.Image) int { return strings.Compare(b.Platform, a.Platform) })
	return needed
}

// vaultSteps returns the commands that start Vault and set it up, if the environment has it.
func vaultSteps(e *model.Environment) [][]string {
	vault := e.Builtin(model.Vault)
	if vault == nil {
		return nil
	}
	setUp := []string{"set_up_vault"}
	for _, c := range e.Components {
		if len(c.VaultSecrets) > 0 {
			setUp = append(setUp, strings.Join(append([]string{c.Name, c.Namespace, c.ServiceAccount}, c.VaultSecrets...), " "))
		}
	}
	return [][]string{{"start_vault", vault.Namespace, strconv.Itoa(int(vault.Spec.Timeout.Seconds())), e.VaultKeysSecret()}, setUp}
}
