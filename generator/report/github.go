package report

import (
	"bufio"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/eksgen/eksgen/schema/prose"
)

// printAnnotations writes workflow commands. A diff travels inside its annotation,
// escaped, since the runner would obey a command in a line printed as it is.
func (p Printer) printAnnotations(all []Drift) error {
	data := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\n", "%0A", ":", "%3A", ",", "%2C")
	dir := p.dirInWorkspace()
	out := bufio.NewWriter(p.Out)
	for _, found := range all {
		fmt.Fprintf(out, "::%s ", found.Severity)
		if found.File != "" {
			fmt.Fprintf(out, "file=%s,", property.Replace(Printable(filepath.ToSlash(filepath.Join(dir, found.File)))))
		}
		if found.Line > 0 {
			fmt.Fprintf(out, "line=%d,", found.Line)
		}
		if found.Column > 0 {
			fmt.Fprintf(out, "col=%d,", found.Column)
		}
		message := found.Message
		if len(found.Environments) > 0 {
			message += "\nIn: " + prose.Abridged(found.Environments)
		}
		if found.Fix != "" {
			message += "\nFix: " + found.Fix
		}
		if found.Diff != "" {
			message += "\n" + strings.TrimSuffix(found.Diff, "\n")
		}
		fmt.Fprintf(out, "title=%s::%s\n", property.Replace(found.Code), data.Replace(Printable(message)))
	}
	return out.Flush()
}

// dirInWorkspace is the project's path from the top of the checkout, where GitHub looks for an annotation's file.
func (p Printer) dirInWorkspace() string {
	dir, _ := filepath.Abs(p.Dir)
	for _, base := range []string{p.Workspace, "."} {
		base, _ = filepath.Abs(base)
		if relative, err := filepath.Rel(base, dir); err == nil && filepath.IsLocal(relative) {
			return relative
		}
	}
	return p.Dir
}
