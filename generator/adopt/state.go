package adopt

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema/model"
)

// stateEntry is where a state keeps an object.
type stateEntry struct {
	module, resourceType, name string
	index                      string // with its brackets
	data                       bool
}

func (e stateEntry) address() string {
	if e.resourceType == "" {
		return ""
	}
	return strings.TrimPrefix(e.module+"."+e.resourceType+"."+e.name+e.index, ".")
}

type stateFile struct {
	Version   int
	Encrypted json.RawMessage `json:"encrypted_data"`
	Resources []struct {
		Module, Mode, Type, Name string
		Instances                []stateInstance
	}
}

type stateInstance struct {
	IndexKey   any `json:"index_key"`
	Deposed    string
	Attributes map[string]any
	Sensitive  [][]struct{ Value any } `json:"sensitive_attributes"`
}

// parseState lists a state's objects, without the attributes that it marks as sensitive.
// Its errors never quote the text, which may hold secrets.
func parseState(text []byte) ([]*object, error) {
	var file stateFile
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	switch err := decoder.Decode(&file); {
	case file.Encrypted != nil:
		return nil, errors.New("the state is encrypted; make a plain copy with `tofu state pull`")
	case err != nil || file.Version != 4:
		return nil, errors.New("not a state file of format version 4; make one with `tofu state pull`")
	}
	var objects []*object
	for _, block := range file.Resources {
		if !isAddress((stateEntry{module: block.Module, resourceType: block.Type, name: block.Name}).block()) {
			return nil, errors.New("a resource in the state has no valid address")
		}
		for _, instance := range block.Instances {
			if instance.Deposed == "" {
				entry := stateEntry{block.Module, block.Type, block.Name, instance.index(), block.Mode == "data"}
				objects = append(objects, &object{instance.plain(), entry})
			}
		}
	}
	return objects, nil
}

func isAddress(text string) bool {
	first, second, _ := strings.Cut(text, ".")
	return hclsyntax.ValidIdentifier(first) && hclsyntax.ValidIdentifier(second)
}

func (i stateInstance) index() string {
	switch key := i.IndexKey.(type) {
	case string:
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(key)).Bytes()) + "]"
	case json.Number:
		return "[" + key.String() + "]"
	}
	return ""
}

func (i stateInstance) plain() attributes {
	flat := attributes{}
	for name, value := range i.Attributes {
		if name == "tags_all" { // which has the provider's default tags too
			name = "tags"
		}
		flatten(flat, name, value)
	}
	for _, steps := range i.Sensitive {
		var names []string
		for _, step := range steps {
			if name, isAttribute := step.Value.(string); isAttribute {
				names = append(names, name)
			}
		}
		secret := strings.Join(names, ".") + "."
		maps.DeleteFunc(flat, func(name string, _ []string) bool { return strings.HasPrefix(name+".", secret) })
	}
	return flat
}

func flatten(flat attributes, name string, value any) {
	switch value := value.(type) {
	case string:
		flat.add(name, value)
	case json.Number:
		flat.add(name, value.String())
	case bool:
		flat.add(name, strconv.FormatBool(value))
	case []any:
		for _, item := range value {
			flatten(flat, name, item)
		}
	case map[string]any:
		for key, item := range value {
			flatten(flat, name+"."+key, item)
		}
	}
}

// readState reads a root's state from the bucket, without its lock. A missing one is empty.
func readState(ctx context.Context, cfg aws.Config, env *model.Environment, root model.Root) ([]*object, error) {
	key := env.StateKey(root)
	failed := func(reason string) error {
		return fmt.Errorf("reading s3://%s/%s: %s", env.State.Bucket, key, reason)
	}
	client := s3.NewFromConfig(cfg, func(o *s3.Options) {
		o.Region, o.DisableLogOutputChecksumValidationSkipped = env.State.Region, true
	})
	stored, err := client.GetObject(ctx, &s3.GetObjectInput{Bucket: &env.State.Bucket, Key: &key})
	if account.Answered(err, "NoSuchKey", "NoSuchBucket") {
		return nil, nil
	}
	if err != nil {
		return nil, failed(account.Reason(err))
	}
	defer stored.Body.Close()
	text, err := io.ReadAll(stored.Body)
	if err != nil {
		return nil, failed(err.Error())
	}
	if len(text) == 0 {
		return nil, nil
	}
	objects, err := parseState(text)
	if err != nil {
		return nil, failed(err.Error())
	}
	return objects, nil
}
