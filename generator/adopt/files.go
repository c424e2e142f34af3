package adopt

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/eksgen/eksgen/blueprints"
	"github.com/eksgen/eksgen/blueprints/tf"
	"github.com/eksgen/eksgen/schema/model"
)

// The scripts know this name: they remove the file once it is spent.
const importsName = "eksgen_imports.tf"

func importsFile(env *model.Environment, root model.Root, imports []Import) blueprints.File {
	file := blueprints.File{Path: path.Join(env.Dir(root), importsName)}
	body := tf.Body{tf.Comment("Written by eksgen adopt. scripts/deploy-" + env.Name + ".sh imports these, and then removes this file.")}
	for _, one := range imports {
		if one.Root == root {
			body = append(body, tf.Nested("import", tf.Attr("to", address(one.Address)), tf.Str("id", one.ID)))
		}
	}
	if len(body) > 1 {
		file.Body = tf.Render(body)
	}
	return file
}

func removedFile(env *model.Environment, addresses []string) blueprints.File {
	body := tf.Body{tf.Comment("Written by eksgen adopt, for the old root. Move this file there, and delete the blocks that it names. " +
		"The plan there must only forget: do not apply one that destroys anything.")}
	for _, from := range addresses {
		body = append(body, tf.Nested("removed", tf.Attr("from", address(from)), tf.Nested("lifecycle", tf.Flag("destroy", false))))
	}
	return blueprints.File{Path: "terraform/migration/" + env.Name + "/removed.tf", Body: tf.Render(body)}
}

func address(text string) tf.Ref { return tf.Ref{Of: &tf.Handle{Address: text}} }

// pendingImports lists the ids that the infrastructure root is about to import.
func pendingImports(dir string, env *model.Environment) (ids []string, err error) {
	name := filepath.Join(dir, env.Dir(model.Infrastructure), importsName)
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	file, faults := hclsyntax.ParseConfig(text, name, hcl.InitialPos)
	if faults.HasErrors() {
		return nil, faults
	}
	for _, block := range file.Body.(*hclsyntax.Body).Blocks {
		if argument := block.Body.Attributes["id"]; argument != nil {
			if id, faults := argument.Expr.Value(nil); !faults.HasErrors() && id.Type() == cty.String {
				ids = append(ids, id.AsString())
			}
		}
	}
	return ids, nil
}
