// Package scripts generates the deploy, destroy and bootstrap scripts, and lib.sh, which holds their steps.
package scripts

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"sync"
	"text/template"

	"al.essio.dev/pkg/shellescape"
	"github.com/Masterminds/sprig/v3"

	"github.com/eksgen/eksgen/blueprints/kinds"
)

//go:embed lib templates *.jq
var sources embed.FS

var templates = sync.OnceValue(func() *template.Template {
	functions := template.FuncMap{
		"sh":    func(word any) string { return shellescape.Quote(fmt.Sprint(word)) },
		"words": shellescape.QuoteCommand,
		"gates": gates,

		"identities": identities,
		"images":     images,
		"vaultSteps": vaultSteps,
	}
	return template.Must(template.New("").Funcs(sprig.HermeticTxtFuncMap()).Funcs(functions).ParseFS(sources, "templates/*"))
})

// Library returns lib.sh, which is the same in every project.
func Library() []byte {
	var topics []string
	for _, name := range must(fs.Glob(sources, "lib/*.sh")) {
		topics = append(topics, source(name))
	}
	return render("lib.sh.tmpl", struct {
		Topics             []string
		Kinds              []kinds.Kind
		Definitions, Guard string
	}{topics, kinds.Watched(), source("definitions.jq"), source("guard.jq")})
}

func source(name string) string { return string(must(sources.ReadFile(name))) }

func render[Data any](name string, data Data) []byte {
	var text bytes.Buffer
	err := templates().ExecuteTemplate(&text, name, data)
	return must(text.Bytes(), err)
}

// must is for errors that only a fault in the embedded sources can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
