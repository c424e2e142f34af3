// Package tf is a typed builder for Terraform roots, over hclwrite.
//
// A block is declared whole and returns its handle, and only a handle makes a
// reference. A block can thus refer only to earlier ones: no cycle can be written.
package tf

import (
	"fmt"

	"github.com/eksgen/eksgen/blueprints"
)

// Root is a folder of files that the engine reads as one module.
type Root struct {
	Dir      string
	files    []*File
	declared []*Handle
}

// File is one topic of a root. One that stays empty is not written.
type File struct {
	root *Root
	name string
	body Body
}

// File returns the named file, adding it if need be.
func (r *Root) File(name string) *File {
	for _, file := range r.files {
		if file.name == name {
			return file
		}
	}
	file := &File{root: r, name: name}
	r.files = append(r.files, file)
	return file
}

// Handle is a declared resource, data source or local value.
type Handle struct {
	Address string
	// Type, Label and Body are set for a managed resource.
	Type, Label string
	Body        Body
}

// Attr refers to an attribute, given as a traversal such as "identity[0].oidc[0].issuer".
func (h *Handle) Attr(path string) Ref { return Ref{h, path} }

// ID refers to the id attribute.
func (h *Handle) ID() Ref { return h.Attr("id") }

// ARN refers to the arn attribute.
func (h *Handle) ARN() Ref { return h.Attr("arn") }

// Resources lists the managed resources, each after those it refers to.
func (r *Root) Resources() []*Handle {
	var resources []*Handle
	for _, handle := range r.declared {
		if handle.Type != "" {
			resources = append(resources, handle)
		}
	}
	return resources
}

// Add appends items that nothing can refer to, such as a comment or a provider block.
func (f *File) Add(items ...Item) { f.body = append(f.body, items...) }

func (f *File) declare(handle *Handle, declaration Item) *Handle {
	f.Add(declaration)
	f.root.declared = append(f.root.declared, handle)
	return handle
}

// Resource declares a managed resource.
func (f *File) Resource(kind, label string, items ...Item) *Handle {
	return f.declare(&Handle{kind + "." + label, kind, label, items}, Block{"resource", []string{kind, label}, items})
}

// Data declares a data source.
func (f *File) Data(kind, label string, items ...Item) *Handle {
	return f.declare(&Handle{Address: "data." + kind + "." + label}, Block{"data", []string{kind, label}, items})
}

// Ephemeral declares a resource that is stored in neither plan nor state.
func (f *File) Ephemeral(kind, label string, items ...Item) *Handle {
	return f.declare(&Handle{Address: "ephemeral." + kind + "." + label}, Block{"ephemeral", []string{kind, label}, items})
}

// Local declares a local value.
func (f *File) Local(name string, value Expr) Ref {
	return Ref{Of: f.declare(&Handle{Address: "local." + name}, Nested("locals", Attr(name, value)))}
}

// Variable declares an input that holds text.
func (f *File) Variable(name, description, fallback string) Ref {
	body := Body{Str("description", description), Attr("type", symbol("string")), Str("default", fallback)}
	return Ref{Of: f.declare(&Handle{Address: "var." + name}, Block{"variable", []string{name}, body})}
}

// Output declares an output.
func (f *File) Output(name, description string, value Expr) {
	f.declare(&Handle{Address: "output." + name}, Block{"output", []string{name}, Body{Str("description", description), Attr("value", value)}})
}

// Files renders the root.
func (r *Root) Files() ([]blueprints.File, error) {
	seen := make(map[string]bool, len(r.declared))
	for _, handle := range r.declared {
		if seen[handle.Address] {
			return nil, fmt.Errorf("two names in the spec both become %s in %s; rename one", handle.Address, r.Dir)
		}
		seen[handle.Address] = true
	}
	files := make([]blueprints.File, 0, len(r.files))
	for _, file := range r.files {
		if len(file.body) > 0 {
			files = append(files, blueprints.File{Path: r.Dir + "/" + file.name, Body: Render(file.body)})
		}
	}
	return files, nil
}
