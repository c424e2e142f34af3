package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// checkIsolation finds images that nodes without a route out cannot pull. Their
// endpoints reach only the region's private ECR, where EKS keeps the add-ons too.
func checkIsolation(e *model.Environment) {
	if !e.Network.Isolated || !readable(e, "network", "region") {
		return
	}
	const outcome = "With nat: none, nodes reach only private ECR in their own region, so its pods would sit in ImagePullBackOff until the install times out."
	fix := fmt.Sprintf("Copy the images to ECR in %s and name them there, or use nat: single.", e.Region.Name)
	// A node's runtime may be told to pull everything through a mirror.
	redirected := slices.ContainsFunc(e.Pools, func(p *model.Pool) bool {
		return strings.Contains(p.Spec.UserData, "mirror") || strings.Contains(p.Spec.UserData, "hosts.toml")
	})
	report := func(certain bool, at schema.Path, fault string) {
		if certain && !redirected {
			e.Source.Error("no-route", at, fault+" "+outcome, fix)
		} else {
			e.Source.Warn("needs-mirror", at, fault+" "+outcome, fix)
		}
	}
	checkImage := func(at schema.Path, image string) {
		if registry, private := model.ParseECRHost(image); !private || registry.Region != e.Region.Name {
			// A host of the user's own may be inside the VPC.
			report(private || isPublicImage(image), at, fmt.Sprintf("The image %s is not in this region's private ECR.", image))
		}
	}
	for _, c := range e.Components {
		if app := c.Spec.App; app != nil && app.Image != "" {
			checkImage(c.Path.To("app", "image"), e.ExpandText(app.Image, c.Path.To("app", "image")))
		}
		for _, manifest := range builtinManifests(c) {
			if image := manifest.Text("spec.image"); image != "" { // of a resource that an operator runs
				checkImage(e.Source.Blame(c.Path.To("values", "image"), c.Path.To("repository"), c.Path), image)
			}
		}
		for i, manifest := range usersManifests(c) {
			walk(manifest, c.Path.To("manifests").Item(i), func(at schema.Path, v value.Value) {
				if image, ok := v.(value.Text); ok && at[len(at)-1] == "image" && strings.HasSuffix(strings.ToLower(at[len(at)-3]), "containers") {
					checkImage(at, string(image))
				}
			})
		}
		if c.Chart != nil && !mentionsECR(c.Chart.Values) {
			// Only a built-in from its own repository is known to have images, and public ones.
			report(c.Builtin != nil && c.Spec.Repository == "", c.Path, fmt.Sprintf("No value of %s points an image at private ECR.", c.Name))
		}
	}
}

var isPublicImage = pattern(`[^/]+|[^./:]+/.*|(?:[\w.-]+\.)?(?:docker\.io|ghcr\.io|gcr\.io|quay\.io|k8s\.io|ecr\.aws|pkg\.dev|nvcr\.io|elastic\.co|microsoft\.com|gitlab\.com)/.*`)

func mentionsECR(values value.Map) (found bool) {
	walk(values, nil, func(_ schema.Path, v value.Value) {
		text, _ := v.(value.Text)
		found = found || strings.Contains(string(text), ".dkr.ecr")
	})
	return found
}
