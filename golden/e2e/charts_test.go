//go:build charts

package e2e

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/eksgen/eksgen/blueprints/platform"
	"github.com/eksgen/eksgen/golden/e2e/rig"
	"github.com/eksgen/eksgen/schema/builtin"
	"github.com/eksgen/eksgen/schema/model"
	"github.com/eksgen/eksgen/schema/value"
)

// TestCharts renders each built-in through its upstream chart, found in $CHARTS/<chart>,
// and has a real API server judge the result by the charts' own CRDs and by Pod Security.
func TestCharts(t *testing.T) {
	sources := os.Getenv("CHARTS")
	if sources == "" {
		t.Fatal("run `make test-charts CHARTS=DIR`, where DIR holds a folder for each chart")
	}
	cluster := &chartCluster{shell: rig.StartKubernetes(t).Shell, sources: sources, installed: map[string]bool{}}
	tested, seen := map[string]bool{}, map[string]bool{}
	for _, project := range resolvedProjects(t) {
		for _, file := range platform.Charts(project) {
			cluster.shell.Write(file.Path, string(file.Body))
			if path.Base(file.Path) == "Chart.yaml" {
				cluster.localChart = path.Dir(file.Path)
			}
		}
		for _, env := range project.Environments {
			for _, c := range env.Components {
				// A golden's later environments differ from its first in little but names.
				key := project.Spec.Project + " " + c.Name + " " + string(c.Identity.Mode) + " " + strings.Join(objectKinds(c), " ")
				if c.Builtin == nil || seen[key] && project.Spec.Project != "all" {
					continue
				}
				tested[c.Builtin.Name], seen[key] = true, true
				t.Run(project.Spec.Project+"/"+env.Name+"/"+c.Name, func(t *testing.T) { cluster.test(t, env, c) })
			}
		}
	}
	for name := range builtin.Library().Builtins {
		if !tested[name] {
			t.Errorf("no spec has the built-in %s", name)
		}
	}
}

type chartCluster struct {
	shell               *rig.Shell
	sources, localChart string
	installed           map[string]bool // releases whose CRDs are in the cluster
}

func (k *chartCluster) test(t *testing.T, env *model.Environment, c *model.Component) {
	shell := k.shell.For(t)
	namespace := `{"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "` + c.Namespace + `", "labels": {"pod-security.kubernetes.io/warn": "` + c.PodSecurity + `"}}}`
	shell.Input(namespace).Must("kubectl", "apply", "--server-side", "-f-")
	var all, fromChart []manifest
	for _, release := range c.Releases {
		chart := k.localChart
		if release.Chart != "" {
			chart = filepath.Join(k.sources, release.Chart)
			checkChartVersion(t, chart, release.Version)
		}
		values, err := json.Marshal(value.Plain(release.Values, standIn))
		if err != nil {
			t.Fatal(err)
		}
		rendered := shell.Input(string(values)).Must("helm", "template", release.Name, chart, "--values=-",
			"--namespace="+c.Namespace, "--kube-version="+env.Kubernetes.String(), "--api-versions=policy/v1/PodDisruptionBudget", "--include-crds", "--skip-tests")
		objects := parseManifests(t, rendered)
		if release == c.Chart {
			fromChart = objects
			checkKeysAreRead(t, chart, release.Values, objects)
		}
		k.admit(t, c, release, objects)
		all = append(all, objects...)
	}
	checkIdentity(t, c, all)
	checkPlacement(t, c, all)
	checkReplicas(t, c, fromChart)
	checkBudgets(t, all)
	checkGates(t, c, all)
	if env.Network.Isolated {
		checkMirrored(t, all)
	}
}

// standIn has the form of what AWS would give.
func standIn(late value.Late) string {
	switch late.Output {
	case model.ClusterSecurityGroup.Output:
		return "sg-0123456789abcdef0"
	case model.PrivateSubnetIDs.Output:
		return "subnet-0123456789abcdef0"
	}
	return strings.ReplaceAll(late.Output, "_", "-")
}

// admit installs a release's CRDs, and dry-runs the rest.
func (k *chartCluster) admit(t *testing.T, c *model.Component, release *model.Release, objects []manifest) {
	shell := k.shell.For(t)
	var definitions, others string
	for _, object := range objects {
		if object.Kind == "CustomResourceDefinition" {
			definitions += object.text + "\n---\n"
		} else {
			others += object.text + "\n---\n"
		}
	}
	if definitions != "" && !k.installed[release.Name] {
		k.installed[release.Name] = true
		shell.Input(definitions).Must("kubectl", "apply", "--server-side", "--force-conflicts", "-f-")
		shell.Must("kubectl", "wait", "--for=condition=Established", "--timeout=5m", "--all", "customresourcedefinitions")
	}
	if others == "" {
		return
	}
	// Unlike --namespace, the context's lets an object name another.
	shell.Must("kubectl", "config", "set-context", "--current", "--namespace="+c.Namespace)
	result := shell.Input(others).Run("kubectl", "apply", "--server-side", "--force-conflicts", "--dry-run=server", "--validate=strict", "-f-")
	if result.Code != 0 || strings.Contains(result.Output, "PodSecurity") {
		t.Errorf("the API server objects to %s:\n%s", release.Name, result.Output)
	}
}

func readChartFile[T any](t *testing.T, chart, name string) (content T) {
	text, err := os.ReadFile(filepath.Join(chart, name))
	if err == nil {
		err = yaml.Unmarshal(text, &content)
	}
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func checkChartVersion(t *testing.T, chart, pinned string) {
	if found := readChartFile[struct{ Version string }](t, chart, "Chart.yaml").Version; found != pinned {
		t.Fatalf("%s is at %s, and the spec pins %s", chart, found, pinned)
	}
}

// checkKeysAreRead finds keys that Helm would ignore: each must have a default, be named by a template, or pass into the output.
func checkKeysAreRead(t *testing.T, chart string, values value.Map, objects []manifest) {
	var templates, output strings.Builder
	root := os.DirFS(chart)
	err := fs.WalkDir(root, "templates", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var text []byte
			text, err = fs.ReadFile(root, path)
			templates.Write(text)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, object := range objects {
		if object.Kind != "CustomResourceDefinition" {
			output.WriteString(object.text)
		}
		output.WriteString(strings.Join(value.Keys(object.Metadata.Annotations), " "))
	}
	var walk func(prefix string, values value.Map, defaults map[string]any, passedWhole bool)
	walk = func(prefix string, values value.Map, defaults map[string]any, passedWhole bool) {
		for key, set := range values {
			fallback, hasDefault := defaults[key]
			named := strings.Contains(templates.String(), ".Values."+prefix+key)
			arrived := passedWhole && (strings.Contains(output.String(), key) || strings.Contains(templates.String(), "."+key))
			if !hasDefault && !named && !arrived {
				t.Errorf("the chart does not read %s%s", prefix, key)
			}
			if inner, ok := set.(value.Map); ok {
				innerDefaults, _ := fallback.(map[string]any)
				walk(prefix+key+".", inner, innerDefaults, true)
			}
		}
	}
	walk("", values, readChartFile[map[string]any](t, chart, "values.yaml"), false)
}

func objectKinds(c *model.Component) (kinds []string) {
	for _, object := range c.Manifests {
		kind, _ := object["kind"].(value.Text)
		kinds = append(kinds, string(kind))
	}
	return slices.Compact(kinds)
}

// manifest is a rendered object, with what the checks read of it.
type manifest struct {
	Kind     string
	Metadata objectMeta
	Spec     struct {
		Replicas       *int
		MinAvailable   string `yaml:"minAvailable"`
		MaxUnavailable string `yaml:"maxUnavailable"`
	}
	// pods holds its own template, or those that it hands to an operator.
	pods []podTemplate
	text string
}

type objectMeta struct {
	Name        string
	Annotations map[string]string
}

type podTemplate struct {
	Metadata objectMeta
	Spec     struct {
		ServiceAccountName string            `yaml:"serviceAccountName"`
		NodeSelector       map[string]string `yaml:"nodeSelector"`
		Tolerations        []struct{ Key, Operator string }
		Containers         []struct{ Image string }
		InitContainers     []struct{ Image string } `yaml:"initContainers"`
	}
}

func parseManifests(t *testing.T, rendered string) (objects []manifest) {
	for decoder := yaml.NewDecoder(strings.NewReader(rendered)); ; {
		var node yaml.Node
		var object manifest
		err := decoder.Decode(&node)
		if errors.Is(err, io.EOF) {
			return objects
		}
		if err != nil {
			t.Fatal(err)
		}
		text, err := yaml.Marshal(&node)
		if err := errors.Join(err, node.Decode(&object)); err != nil {
			t.Fatal(err)
		}
		if object.text = string(text); object.Kind == "" {
			continue
		}
		if object.Kind != "CustomResourceDefinition" {
			object.pods = podTemplatesIn(t, &node)
		}
		objects = append(objects, object)
	}
}

// podTemplatesIn finds every map whose spec has containers.
func podTemplatesIn(t *testing.T, node *yaml.Node) (pods []podTemplate) {
	var probe struct {
		Spec struct{ Containers []yaml.Node }
	}
	if node.Kind == yaml.MappingNode && node.Decode(&probe) == nil && len(probe.Spec.Containers) > 0 {
		var pod podTemplate
		if err := node.Decode(&pod); err != nil {
			t.Fatal(err)
		}
		return []podTemplate{pod}
	}
	for _, child := range node.Content {
		pods = append(pods, podTemplatesIn(t, child)...)
	}
	return pods
}
