// Package scaffold writes the spec that a new project starts from.
package scaffold

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/eksgen/eksgen/generator/upgrade"
	"github.com/eksgen/eksgen/schema/catalog"
	"github.com/eksgen/eksgen/schema/model"
)

//go:embed templates
var templates embed.FS

// Templates lists the starting points.
func Templates() []string { return []string{"minimal", "standard", "logging"} }

// The examples of AWS's documentation, which stand in for what the user has not said.
const (
	ExampleRegion = "us-east-1"
	ExampleCIDR   = "203.0.113.0/24"
	exampleDomain = "example.com"
	exampleZone   = "Z1D633PJN98FT9"
)

// noPublicEndpoint is the value of AllowCIDRs that asks for a private cluster.
const noPublicEndpoint = "none"

// Options is what the user chose. Account, Region, Admin and AllowCIDRs get examples when empty.
type Options struct {
	Template, Project, Engine string
	Kubernetes                catalog.Minor
	Environments              []string
	Account, Region, Admin    string
	AllowCIDRs                []string
}

// Line is a line of a spec.
type Line struct {
	Number int
	Text   string
}

// Spec returns the spec's text, and those of its lines that hold examples.
func Spec(o Options) (text []byte, examples []Line, err error) {
	if !slices.Contains(Templates(), o.Template) {
		return nil, nil, fmt.Errorf("there is no template %q; choose from %s", o.Template, strings.Join(Templates(), ", "))
	}
	calendar := catalog.Kubernetes()
	if _, known := calendar.Release(o.Kubernetes); !known {
		return nil, nil, fmt.Errorf("the catalog has pins for Kubernetes %s to %s, not for %s", calendar.Oldest(), calendar.Newest(), o.Kubernetes)
	}
	o, marks := o.withExamples()
	parsed, err := template.New("").Funcs(template.FuncMap{
		"quote": strconv.Quote, "scalar": scalar, "production": isProduction,
		"addon": o.addonPin, "chart": o.chartPin, "cidr": vpcRange,
		"domain": func() string { return exampleDomain }, "zone": func() string { return exampleZone },
	}).ParseFS(templates, "templates/*")
	if err != nil {
		return nil, nil, err
	}
	var spec bytes.Buffer
	if err := parsed.ExecuteTemplate(&spec, o.Template+".yaml.tmpl", o); err != nil {
		return nil, nil, err
	}
	for i, line := range strings.Split(spec.String(), "\n") {
		code, _, _ := strings.Cut(line, "#")
		if slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(code, mark) }) {
			examples = append(examples, Line{i + 1, strings.TrimSpace(code)})
		}
	}
	return spec.Bytes(), examples, nil
}

// withExamples fills in what is missing, and returns the texts by which the examples can be found.
func (o Options) withExamples() (filled Options, marks []string) {
	marks = []string{model.ExampleAccount, ExampleCIDR, exampleDomain, exampleZone}
	admin, _ := model.ParseARN(o.Admin)
	o.Account = cmp.Or(o.Account, admin.Account, model.ExampleAccount)
	if o.Region == "" {
		o.Region = ExampleRegion
		marks = append(marks, "region: ")
	}
	if o.Admin == "" {
		o.Admin = "arn:" + catalog.LookupRegion(o.Region).Partition + ":iam::" + o.Account + ":role/Admin"
		marks = append(marks, o.Admin)
	}
	ranges := o.AllowCIDRs
	if o.AllowCIDRs = nil; len(ranges) == 0 {
		ranges = []string{ExampleCIDR}
	}
	for _, allowed := range ranges {
		if address, err := netip.ParseAddr(allowed); err == nil {
			allowed = netip.PrefixFrom(address, address.BitLen()).String()
		}
		if allowed != noPublicEndpoint {
			o.AllowCIDRs = append(o.AllowCIDRs, allowed)
		}
	}
	if len(o.Environments) == 0 {
		if o.Environments = []string{"dev"}; o.Template != "minimal" {
			o.Environments = append(o.Environments, "prod")
		}
	}
	return o, marks
}

func (o Options) addonPin(name string) (string, error) {
	build, known := catalog.AddonBuilds()[name].Recommended(o.Kubernetes)
	if !known {
		return "", fmt.Errorf("the catalog has no build of %s for Kubernetes %s", name, o.Kubernetes)
	}
	return build.Version, nil
}

func (o Options) chartPin(name string) string { return upgrade.ChartPin(name, o.Kubernetes) }

// vpcRange gives each environment a range of its own, so that they can be peered.
func vpcRange(index int) string { return fmt.Sprintf("10.%d.0.0/16", index%256) }

func isProduction(environment string) bool {
	words := strings.Split(environment, "-")
	return !slices.Contains(words, "pre") && !slices.Contains(words, "non") &&
		slices.ContainsFunc(words, func(word string) bool { return slices.Contains([]string{"prod", "prd", "production", "live"}, word) })
}

// scalar leaves a word bare only where every YAML reader takes it for text.
func scalar(text string) string {
	_, notRange := netip.ParsePrefix(text)
	isName := text != "" && text[0] >= 'a' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-.") == ""
	isKeyword := slices.Contains([]string{"null", "true", "false", "yes", "no", "on", "off", "y", "n"}, text)
	if isName && !isKeyword || notRange == nil && !strings.Contains(text, ":") {
		return text
	}
	return strconv.Quote(text)
}

// ProjectName makes a project's name of any folder's.
func ProjectName(folder string) string {
	// Longer, and the derived names of buckets and roles would pass AWS's limits.
	const longest = 20
	unaccented := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(folder))
	words := strings.FieldsFunc(unaccented, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	name := cmp.Or(strings.Join(words, "-"), "platform")
	// ECR wants a letter first, and S3 keeps these prefixes for itself.
	if name[0] < 'a' || strings.HasPrefix(name+"-", "sthree-") || strings.HasPrefix(name+"-", "amzn-s3-demo-") {
		name = "k8s-" + name
	}
	if len(name) > longest {
		if end := strings.LastIndex(name[:longest+1], "-"); end >= longest/2 {
			return name[:end]
		}
		name = name[:longest]
	}
	return strings.TrimSuffix(name, "-")
}
