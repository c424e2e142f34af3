package upgrade

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/generator"
	"github.com/eksgen/eksgen/schema/catalog"
)

const header = "version: 1\nproject: shop\n"

// moves spells an outcome's moves, one a line.
func moves(outcome *Outcome) string {
	var lines []string
	for _, m := range outcome.Moves {
		lines = append(lines, fmt.Sprintf("%s %s %v", m.Subject, m.To, m.Environments))
	}
	return strings.Join(lines, "\n")
}

func expect(t *testing.T, want, got string) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func expectRefusal(t *testing.T, err error, want string) {
	t.Helper()
	if !errors.Is(err, generator.ErrRefused) || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want a refusal with %q", err, want)
	}
}

func bumped(t *testing.T, text string, request Bump) *Outcome {
	t.Helper()
	if request.Market == nil {
		request.Market = Offline()
	}
	outcome, err := request.Apply([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return outcome
}

func TestAddonPins(t *testing.T) {
	for _, c := range []struct {
		name, addon, current, proven string
		to                           catalog.Minor
		want, note, refusal          string
	}{
		{name: "recommended", addon: "coredns", current: "v1.11.4-eksbuild.53", to: 33, want: "v1.12.4-eksbuild.75"},
		{name: "build numbers are numbers", addon: "vpc-cni", current: "v1.22.4-eksbuild.3", to: 33, want: "v1.22.4-eksbuild.14"},
		{name: "newer than recommended", addon: "vpc-cni", current: "v1.23.1-eksbuild.1", to: 33, want: "v1.23.1-eksbuild.1"},
		{name: "newer than the catalog", addon: "coredns", current: "v1.99.0-eksbuild.1", to: 33, want: "v1.99.0-eksbuild.1", note: "does not know"},
		{name: "outside the catalog", addon: "adot", current: "v0.1.0-eksbuild.1", to: 33, want: "v0.1.0-eksbuild.1", note: "--online"},
		{name: "kube-proxy that would still run", addon: "kube-proxy", current: "v1.32.13-eksbuild.65", to: 33, want: "v1.33.10-eksbuild.62"},
		{name: "kube-proxy that a peer left behind", addon: "kube-proxy", current: "v1.32.13-eksbuild.65", proven: "v1.32.13-eksbuild.65", to: 33, want: "v1.33.10-eksbuild.62"},
		{name: "kube-proxy ahead", addon: "kube-proxy", current: "v1.34.6-eksbuild.62", to: 33, refusal: "never lowers"},
		{name: "proven", addon: "coredns", current: "v1.11.4-eksbuild.53", proven: "v1.11.4-eksbuild.97", to: 33, want: "v1.11.4-eksbuild.97"},
		{name: "proven but lower", addon: "vpc-cni", current: "v1.23.1-eksbuild.1", proven: "v1.22.4-eksbuild.14", to: 33, want: "v1.23.1-eksbuild.1"},
		{name: "one minor at a time", addon: "vpc-cni", current: "v1.19.2-eksbuild.1", proven: "v1.22.4-eksbuild.14", to: 33, want: "v1.20.", note: "one minor version at a time"},
		{name: "known bad", addon: "metrics-server", current: "v0.9.0-eksbuild.12", proven: "v0.9.0-eksbuild.12", to: 36, want: "v0.9.1-eksbuild.1"},
		{name: "another major", addon: "amazon-cloudwatch-observability", current: "v6.5.0-eksbuild.1", to: 37, want: "v8.0.1-eksbuild.1", note: "another major"},
	} {
		t.Run(c.name, func(t *testing.T) {
			builds, _ := Offline().shelf(nil, c.addon, c.to)
			got, err := builds.next(c.current, choice{pin: c.proven})
			if c.refusal != "" {
				expectRefusal(t, err, c.refusal)
			} else if err != nil || !strings.HasPrefix(got.pin, c.want) || !strings.Contains(got.note, c.note) || (got.note == "") != (c.note == "") {
				t.Errorf("got %+v and %v, want %s with the note %q", got, err, c.want, c.note)
			}
		})
	}
}

// Whatever build a spec has, the next is no lower, and runs on the version unless the user is told.
func TestEveryKnownBuildMovesSoundly(t *testing.T) {
	for addon, builds := range catalog.AddonBuilds() {
		for _, build := range builds {
			for _, from := range build.Offered {
				if from == catalog.Kubernetes().Newest() {
					continue
				}
				target := shelf{addon: addon, version: from + 1, builds: builds}
				got, err := target.next(build.Version, choice{})
				if err != nil {
					expectRefusal(t, err, "one minor version at a time")
					continue
				}
				next, _ := builds.Find(got.pin)
				if catalog.Older(got.pin, build.Version) || !next.RunsOn(from+1) && got.note == "" || !target.sound(got.pin) || target.facts().OneMinorAtATime && skips(build.Version, got.pin) {
					t.Errorf("%s %s goes to %+v on %s", addon, build.Version, got, from+1)
				}
			}
		}
	}
}

func TestChartPins(t *testing.T) {
	for _, c := range []struct {
		name, current string
		to            catalog.Minor
		want          string
	}{
		{"cert-manager", "v1.20.3", 35, "v1.20.3"},
		{"cert-manager", "v1.20.3", 36, "v1.21.1"},
		{"cert-manager", "v1.18.2", 34, "v1.19.6"},
		{"cert-manager", "v1.16.0", 34, "v1.19.6"},
		{"cert-manager", "v1.30.0", 37, "v1.30.0"},
		{"karpenter", "1.14.1", 37, "1.15.1"},
		{"karpenter", "1.8.0", 35, "1.14.1"},
		{"ingress-nginx", "4.15.1", 36, "4.15.1"},
		{"traefik", "30.0.0", 36, "30.0.0"},
	} {
		expect(t, c.want, chartOf(c.name, c.to).next(c.current, choice{}).pin)
	}
}

func TestStagesFoldBack(t *testing.T) {
	const spec = header + `defaults:
  kubernetes: 1.35 # unquoted
  addons:
    kube-proxy: { version: v1.35.3-eksbuild.62 }
    coredns:    { version: v1.13.2-eksbuild.68 }
  components:
    cert-manager: { version: v1.20.3 }
    elasticsearch: { version: 9.4.0 }
environments:
  dev:
  staging: { region: eu-west-1 }
  prod:
    addons:
      coredns: { pool: system }
`
	dev := string(bumped(t, spec, Bump{To: 36, Environments: []string{"dev"}}).Spec)
	expect(t, strings.Replace(spec, "  dev:\n", `  dev:
    kubernetes: "1.36"
    addons:
      coredns: { version: v1.14.7-eksbuild.28 }
      kube-proxy: { version: v1.36.0-eksbuild.58 }
    components:
      cert-manager: { version: v1.21.1 }
`, 1), dev)

	// What dev ends up running, not what the catalog says, is what the others get.
	tuned := strings.NewReplacer("v1.21.1", "v1.21.3", "v1.14.7-eksbuild.28", "v1.14.9-eksbuild.1").Replace(dev)
	staging := bumped(t, tuned, Bump{To: 36, Environments: []string{"staging"}})
	expect(t, "kubernetes 1.36 [staging]\ncoredns v1.14.9-eksbuild.1 [staging]\nkube-proxy v1.36.0-eksbuild.58 [staging]\ncert-manager v1.21.3 [staging]", moves(staging))
	folded := strings.NewReplacer("1.35 #", "1.36 #", "v1.35.3-eksbuild.62", "v1.36.0-eksbuild.58", "v1.13.2-eksbuild.68", "v1.14.9-eksbuild.1", "v1.20.3", "v1.21.3").Replace(spec)
	expect(t, folded, string(bumped(t, string(staging.Spec), Bump{To: 36, Environments: []string{"prod"}}).Spec))
	expect(t, folded, string(bumped(t, tuned, Bump{To: 36}).Spec))
}

func TestLayers(t *testing.T) {
	for _, c := range []struct{ name, spec, environment, want string }{
		{
			name: "at once, each version changes where it stands",
			spec: `defaults: { kubernetes: "1.32" }
environments: { dev: { kubernetes: "1.32" } }`,
			want: `defaults: { kubernetes: "1.33" }
environments: { dev: { kubernetes: "1.33" } }`,
		},
		{
			name: "without defaults", environment: "prod",
			spec: `environments: { dev: { kubernetes: "1.33" }, prod: { kubernetes: "1.32" } }`,
			want: `environments: { dev: { kubernetes: "1.33" }, prod: { kubernetes: "1.33" } }`,
		},
		{
			name: "one that is further ahead stays",
			spec: `defaults: { kubernetes: "1.32" }
environments: { dev: { kubernetes: "1.34" }, prod: {} }`,
			want: `defaults: { kubernetes: "1.32" }
environments: { dev: { kubernetes: "1.34" }, prod: { kubernetes: "1.33" } }`,
		},
		{
			name: "a higher pin of its own survives the fold", environment: "prod",
			spec: `defaults: { kubernetes: "1.32", addons: { vpc-cni: { version: v1.22.4-eksbuild.14 } } }
environments: { dev: { kubernetes: "1.33" }, prod: { addons: { vpc-cni: { version: v1.23.1-eksbuild.1 } } } }`,
			want: `defaults: { kubernetes: "1.33", addons: { vpc-cni: { version: v1.22.4-eksbuild.14 } } }
environments: { dev: {}, prod: { addons: { vpc-cni: { version: v1.23.1-eksbuild.1 } } } }`,
		},
		{
			name: "pins that are turned off move too",
			spec: `defaults: { kubernetes: "1.32", addons: { coredns: { version: v1.11.4-eksbuild.53, enabled: false } } }
environments: { dev: { addons: { kube-proxy: { version: v1.32.13-eksbuild.65, enabled: false } } } }`,
			want: `defaults: { kubernetes: "1.33", addons: { coredns: { version: v1.12.4-eksbuild.75, enabled: false } } }
environments: { dev: { addons: { kube-proxy: { version: v1.33.10-eksbuild.62, enabled: false } } } }`,
		},
		{
			name: "a version that was raised by hand gets its pins",
			spec: `environments: { dev: { kubernetes: "1.33", addons: { kube-proxy: { version: v1.32.13-eksbuild.65 } } } }`,
			want: `environments: { dev: { kubernetes: "1.33", addons: { kube-proxy: { version: v1.33.10-eksbuild.62 } } } }`,
		},
		{
			name: "an environment that merges the one that moves", environment: "dev",
			spec: `defaults: { kubernetes: "1.32", addons: { kube-proxy: { version: v1.32.13-eksbuild.65 } } }
environments:
  dev: &small
    region: eu-west-1
  test: { <<: *small }`,
			want: `defaults: { kubernetes: "1.32", addons: { kube-proxy: { version: v1.32.13-eksbuild.65 } } }
environments:
  dev: &small
    region: eu-west-1
    kubernetes: "1.33"
    addons:
      kube-proxy: { version: v1.33.10-eksbuild.62 }
  test: { <<: *small, kubernetes: "1.32", addons: {} }`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			expect(t, header+c.want, string(bumped(t, header+c.spec, Bump{To: 33, Environments: strings.Fields(c.environment)}).Spec))
		})
	}
}

func TestImagePins(t *testing.T) {
	const spec = header + `defaults:
  kubernetes: "1.32"
  region: eu-west-1
  node_pools:
    arm: { instance_types: [m7g.large], ami: 1.32.9-20260801 }
    rocket: { instance_types: [m6i.large], os: bottlerocket, ami: 1.50.0-0a1b2c3d }
environments: { dev: {}, prod: {} }
`
	_, err := Bump{To: 33, Market: Offline()}.Apply([]byte(spec))
	expectRefusal(t, err, "/aws/service/eks/optimized-ami/1.33/amazon-linux-2023/arm64/standard/recommended/release_version")
	_, err = Bump{To: 33, Market: Offline(), Images: map[string]string{"arm": "1.31.0-20260801"}}.Apply([]byte(spec))
	expectRefusal(t, err, "never lowers")
	images := map[string]string{"arm": "1.33.5-20260801", "typo": "1.33.5-20260801"}
	if _, err = (Bump{To: 33, Market: Offline(), Images: images}).Apply([]byte(spec)); err == nil || !strings.Contains(err.Error(), `"typo"`) {
		t.Errorf("got %v for a pool that does not exist", err)
	}
	delete(images, "typo")
	dev := bumped(t, spec, Bump{To: 33, Environments: []string{"dev"}, Images: images})
	expect(t, "The pool rocket keeps its image release 1.50.0-0a1b2c3d. Check that it was built for 1.33, or give another with --ami rocket=RELEASE.", strings.Join(dev.Notes, "\n"))
	want := strings.NewReplacer(`"1.32"`, `"1.33"`, "1.32.9", "1.33.5").Replace(spec)
	expect(t, want, string(bumped(t, string(dev.Spec), Bump{To: 33}).Spec))
}
