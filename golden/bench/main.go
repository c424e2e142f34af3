//go:build unix

// Command bench times eksgen's offline commands as whole processes, beside
// `tofu fmt` and Terramate where their binaries are given, and prints Markdown tables.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

var (
	eksgen    = flag.String("eksgen", "", "the binary to time")
	tofu      = flag.String("tofu", "", "OpenTofu's binary, to time its fmt on the same tree")
	terramate = flag.String("terramate", "", "Terramate's binary, to time it emitting the same HCL")
	sizes     = flag.String("sizes", "3,30,300", "the numbers of environments")
	runs      = flag.Int("runs", 3, "runs of each command; the median counts")
)

// platform is a golden spec whose environments are replaced by many alike.
type platform struct{ golden, overrides, nextKubernetes string }

var platforms = []platform{
	{"base", "", "1.37"},
	{"logging", ` { dns: { domain: "${eksgen:env}.example.com" } }`, "1.36"},
}

func main() {
	flag.Parse()
	scratch := must(os.MkdirTemp("", "eksgen-bench"))
	defer os.RemoveAll(scratch)
	for _, p := range platforms {
		var names []string
		cells := map[string][]string{}
		for size := range strings.SplitSeq(*sizes, ",") {
			for _, row := range p.measure(filepath.Join(scratch, p.golden+size), must(strconv.Atoi(size))) {
				if cells[row.name] == nil {
					names = append(names, row.name)
				}
				cells[row.name] = append(cells[row.name], row.result)
			}
		}
		fmt.Printf("| %s, environments: | %s |\n|---%s|\n", p.golden, strings.ReplaceAll(*sizes, ",", " | "), strings.Repeat("|--:", len(cells[names[0]])))
		for _, name := range names {
			fmt.Printf("| %s | %s |\n", name, strings.Join(cells[name], " | "))
		}
		fmt.Println()
	}
}

type row struct{ name, result string }

func environmentName(i int) string { return fmt.Sprintf("env%04d", i) }

func (p platform) spec(environments int) string {
	text, _, _ := strings.Cut(string(must(os.ReadFile("golden/testdata/"+p.golden+"/eksgen.yaml"))), "\nenvironments:")
	text += "\nenvironments:\n"
	for i := range environments {
		text += "  " + environmentName(i) + ":" + p.overrides + "\n"
	}
	return text
}

func (p platform) measure(dir string, environments int) []row {
	defer os.RemoveAll(dir)
	spec := p.spec(environments)
	project := filepath.Join(dir, "project")
	empty := func() { check(os.RemoveAll(project)); check(os.MkdirAll(project, 0o755)) }
	specOnly := func() { empty(); write(filepath.Join(project, "eksgen.yaml"), spec) }
	generated := func() { specOnly(); run(project, *eksgen, "generate") }
	var rows []row
	timed := func(name string, prepare func(), args ...string) timing {
		result := median(prepare, project, *eksgen, args...)
		rows = append(rows, row{name, result.String()})
		return result
	}

	first := timed("`generate`, new tree", specOnly, "generate")
	again := timed("`generate`, no change", nil, "generate")
	checked := timed("`check`", nil, "check")
	rows = append(rows, row{"Output", describeTree(project)})
	if *tofu != "" {
		rows = append(rows, row{"`tofu fmt -check -recursive`", median(nil, project, *tofu, "fmt", "-check", "-recursive").String()})
	}
	if *terramate != "" {
		theirFirst, theirAgain := timeTerramate(project, filepath.Join(dir, "terramate"), environments)
		rows = append(rows,
			row{"Terramate `generate`, new tree", theirFirst.String()},
			row{"Terramate `generate`, no change", theirAgain.String()},
			row{"Times as fast: new tree, no change, `check`", fmt.Sprintf("%.1f, %.1f, %.1f", theirFirst.over(first), theirAgain.over(again), theirAgain.over(checked))})
	}
	timed("`validate`", nil, "validate")
	timed("`show`", nil, "show", environmentName(0))
	timed("`explain`", nil, "explain", "pod-capacity")
	timed("`bump --dry-run`", nil, "bump", "--k8s", p.nextKubernetes, "--dry-run")
	timed("`bump`", generated, "bump", "--k8s", p.nextKubernetes)
	timed("`bump --env`", generated, "bump", "--k8s", p.nextKubernetes, "--env", environmentName(0))
	timed("`add`", generated, "add", "metrics-server")
	names := make([]string, environments)
	for i := range names {
		names[i] = environmentName(i)
	}
	timed("`init`", empty, "init", "--envs", strings.Join(names, ","))
	return rows
}

func describeTree(dir string) string {
	files, lines := 0, 0
	check(filepath.WalkDir(dir, func(path string, entry os.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files++
			lines += strings.Count(string(must(os.ReadFile(path))), "\n")
		}
		return err
	}))
	return fmt.Sprintf("%d files, %d lines", files, lines)
}

func write(path, text string) {
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, []byte(text), 0o644))
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}
