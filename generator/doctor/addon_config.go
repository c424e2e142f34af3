package doctor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eks"
	"github.com/google/jsonschema-go/jsonschema"

	"github.com/eksgen/eksgen/schema"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

func configuresAddons(e *model.Environment) bool {
	return slices.ContainsFunc(e.Addons, func(a *model.Addon) bool { return len(a.Config) > 0 })
}

func checkAddonConfiguration(ctx context.Context, e *exam) error {
	client := eks.NewFromConfig(e.cfg)
	for _, addon := range e.env.Addons {
		if len(addon.Config) == 0 {
			continue
		}
		at := addon.Path.To("config")
		answer, err := client.DescribeAddonConfiguration(ctx, &eks.DescribeAddonConfigurationInput{AddonName: &addon.Name, AddonVersion: &addon.Spec.Version})
		if e.skip(at, err) {
			continue
		}
		rules, err := compileSchema(aws.ToString(answer.ConfigurationSchema))
		if err != nil {
			e.skip(at, fmt.Errorf("the schema of %s cannot be read: %w", addon.Name, err))
			continue
		}
		for _, v := range violations(rules, addon.Config) {
			e.Error("invalid-addon-config", at.To(v.at...),
				fmt.Sprintf("The schema of %s %s refuses %s (%s). The apply fails after the cluster is built.", addon.Name, addon.Spec.Version, schema.Path{"config"}.To(v.at...), v.reason),
				fmt.Sprintf("See what it takes: aws eks describe-addon-configuration --region %s --addon-name %s --addon-version %s", e.env.Region.Name, addon.Name, addon.Spec.Version))
		}
	}
	return nil
}

func compileSchema(text string) (*jsonschema.Resolved, error) {
	var document jsonschema.Schema
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		return nil, err
	}
	// AWS's schemas declare drafts 6, 7 and 2019-09, and use only what those share.
	document.Schema = "http://json-schema.org/draft-07/schema#"
	return document.Resolve(nil)
}

type violation struct {
	at     schema.Path
	reason string
}

// violations finds the keys that a schema refuses. The validator gives one reason and no place,
// so each key is tried alone, below its parents, from the top down.
func violations(rules *jsonschema.Resolved, config value.Map) []violation {
	reason := func(config value.Map) string {
		err := rules.Validate(value.Plain(config, value.Late.String))
		if err == nil {
			return ""
		}
		for errors.Unwrap(err) != nil {
			err = errors.Unwrap(err)
		}
		return strings.Join(strings.Fields(err.Error()), " ")
	}
	whole := reason(config)
	if whole == "" {
		return nil
	}
	var blame func(at schema.Path, within value.Map) []violation
	blame = func(at schema.Path, within value.Map) (found []violation) {
		for _, key := range value.Keys(within) {
			here := at.To(key)
			why := reason(nested(here, within[key]))
			if why == "" || strings.HasPrefix(why, "required") { // which only says that it stands alone
				continue
			}
			var deeper []violation
			if inner, isMap := within[key].(value.Map); isMap && reason(nested(here, value.Map{})) == "" {
				deeper = blame(here, inner)
			}
			if found = append(found, deeper...); len(deeper) == 0 {
				found = append(found, violation{here, why})
			}
		}
		return found
	}
	if found := blame(nil, config); len(found) > 0 {
		return found
	}
	return []violation{{nil, whole}}
}

func nested(at schema.Path, v value.Value) value.Map {
	if len(at) > 1 {
		v = nested(at[1:], v)
	}
	return value.Map{at[0]: v}
}
