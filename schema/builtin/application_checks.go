package builtin

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

type applicationForms struct{ host, tag, image, envName, secretPath, quantity *regexp.Regexp }

var forms = sync.OnceValue(func() applicationForms {
	const label, tag = `[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?`, `\w[-.\w]{0,127}`
	return applicationForms{
		host:       regexp.MustCompile(`^(\*\.)?` + label + `(\.` + label + `)*$`),
		tag:        regexp.MustCompile(`^` + tag + `$`),
		image:      regexp.MustCompile(`^(?:[-.\w]+(?::\d+)?/)?[a-z0-9][-._/a-z0-9]*(?::(` + tag + `))?(@sha(?:256|512):[0-9a-f]{64,128})?$`),
		envName:    regexp.MustCompile(`^[-._a-zA-Z][-.\w]*$`),
		secretPath: regexp.MustCompile(`^\w[-.\w]*(/\w[-.\w]*)*$`),
		quantity:   regexp.MustCompile(`^(\d+\.?\d*|\.\d+)([numkMGTPE]|[KMGTPE]i|[eE][-+]?\d+)?$`),
	}
})

func checkApplication(e *model.Environment, c *model.Component) {
	app, at := c.Spec.App, c.Path.To("app")
	invalid := func(at schema.Path, found, fix string) {
		e.Source.Error("invalid-value", at, fmt.Sprintf("%s cannot be %q.", at, found), fix)
	}
	checkImage(e, app, at)
	for _, needsPort := range [][2]string{{"host", app.Host}, {"health", app.Health}} {
		if key := needsPort[0]; app.Port == 0 && needsPort[1] != "" {
			e.Source.Error("missing-key", at.To(key), fmt.Sprintf("%s has a %s but no port to send requests to.", c.Name, key), "Add port.")
		}
	}
	if app.Health != "" && !strings.HasPrefix(app.Health, "/") {
		invalid(at.To("health"), app.Health, "Write a path, such as /healthz.")
	}
	if strings.HasPrefix(app.Build, "/") || strings.ContainsAny(app.Build, `\:`) {
		invalid(at.To("build"), app.Build, "Write a folder relative to the project, with forward slashes.")
	}
	for _, name := range value.Keys(app.Env) {
		if !forms().envName.MatchString(name) {
			e.Source.Error("invalid-name", at.To("env", name), fmt.Sprintf("%q is not a name for an environment variable.", name), "Use letters, digits and underscores, and start with no digit.")
		}
	}
	for i, secret := range app.VaultSecrets {
		if !forms().secretPath.MatchString(secret) {
			invalid(at.To("vault_secrets").Item(i), secret, "Write one secret's path in the KV store, such as "+c.Name+"/config.")
		}
	}
	if len(app.VaultSecrets) > 0 {
		if vault := e.Builtin(model.Vault); vault == nil {
			e.Source.Error("missing-component", at.To("vault_secrets"), c.Name+" reads secrets from Vault, which is not in the spec.", "Run eksgen add vault.")
		} else if turnedOff(vault, "injector.enabled") {
			e.Source.Error("conflicting-keys", at.To("vault_secrets"), c.Name+" would start without its secrets, as Vault's values turn the injector off.", "Remove injector.enabled.")
		}
	}
	checkResources(e, app.Resources, at.To("resources"))
}

func checkImage(e *model.Environment, app *schema.App, at schema.Path) {
	unpinned := func(key string) {
		e.Source.Error("unpinned-version", at.To(key), at.To(key).String()+" is not pinned, so two pods could run different code.", "Give a version as the tag, or a digest.")
	}
	switch {
	case app.Image != "" && app.Registry+app.Tag+app.Build != "":
		e.Source.Error("conflicting-keys", at.To("image"), "image names the whole image, so registry, tag and build would have no effect.", "Keep either image, or registry and tag.")
	case app.Image != "":
		switch parts := forms().image.FindStringSubmatch(e.ExpandText(app.Image, at.To("image"))); {
		case parts == nil:
			e.Source.Error("invalid-value", at.To("image"), fmt.Sprintf("%q is not an image reference.", app.Image), "Write it as registry/name:tag.")
		case parts[2] == "" && (parts[1] == "" || parts[1] == "latest"):
			unpinned("image")
		}
	case app.Registry == "" || app.Tag == "":
		e.Source.Error("missing-key", at, at.String()+" names no image.", "Add image, or both registry and tag.")
	case !forms().tag.MatchString(app.Tag):
		e.Source.Error("invalid-value", at.To("tag"), fmt.Sprintf("%q is not an image tag.", app.Tag), "Use at most 128 letters, digits, dots, hyphens and underscores.")
	case app.Tag == "latest":
		unpinned("tag")
	}
}

func checkResources(e *model.Environment, resources value.Map, at schema.Path) {
	for _, key := range value.Keys(resources) {
		amounts, isMap := resources[key].(dict)
		if !isMap || key != "requests" && key != "limits" {
			e.Source.Error("invalid-value", at.To(key), at.String()+" takes only the maps requests and limits.", "Write it as { requests: { cpu: 100m, memory: 128Mi } }.")
			continue
		}
		for _, name := range value.Keys(amounts) {
			known := slices.Contains([]string{"cpu", "memory", "ephemeral-storage"}, name) || strings.HasPrefix(name, "hugepages-") || strings.Contains(name, "/")
			if !known || !forms().quantity.MatchString(fmt.Sprint(amounts[name])) {
				e.Source.Error("invalid-value", at.To(key, name), fmt.Sprintf("Kubernetes would refuse %s: %v.", name, amounts[name]), "Write amounts as in cpu: 250m and memory: 512Mi.")
			}
		}
	}
}
