package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/eks"

	"github.com/eksgen/eksgen/generator/offers"
	"github.com/eksgen/eksgen/schema/catalog"
)

// kubernetes updates the calendar, and then the add-on builds for the versions in it.
func (r *refresh) kubernetes(ctx context.Context) error {
	const name = "kubernetes.json"
	var calendar catalog.Calendar
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	if err == nil {
		err = json.Unmarshal(text, &calendar)
	}
	if err != nil {
		return err
	}
	client := eks.NewFromConfig(r.cfg)
	releases, err := offers.Releases(ctx, client)
	if err != nil {
		return err
	}
	for _, release := range releases {
		if i := slices.IndexFunc(calendar.Releases, func(known catalog.Release) bool { return known.Version == release.Version }); i >= 0 {
			known := &calendar.Releases[i]
			known.StandardUntil, known.ExtendedUntil = cmp.Or(release.StandardUntil, known.StandardUntil), cmp.Or(release.ExtendedUntil, known.ExtendedUntil)
		} else if release.Version > calendar.Newest() {
			if release.StandardUntil == "" || release.ExtendedUntil == "" {
				return fmt.Errorf("EKS gives no support dates for Kubernetes %s", release.Version)
			}
			release.Changes = []catalog.Change{}
			calendar.Releases = append(calendar.Releases, release)
			r.say("Kubernetes %s is new. No API gives its changes or what charts need on it: add them to %s and charts.json.", release.Version, name)
		}
	}
	calendar.AsOf = r.today.UTC().Format(time.DateOnly)
	var updated bytes.Buffer
	encoder := json.NewEncoder(&updated)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(calendar); err != nil {
		return err
	}
	r.tables[name] = updated.Bytes()
	return r.rewrite("addon-builds.csv", func(rows [][]string) ([][]string, error) { return addonBuilds(ctx, client, calendar, rows) })
}

func addonBuilds(ctx context.Context, client *eks.Client, calendar catalog.Calendar, rows [][]string) ([][]string, error) {
	var names []string
	for _, row := range rows {
		names = append(names, row[0])
	}
	known := catalog.ParseBuilds(rows)
	var updated [][]string
	for _, addon := range slices.Compact(names) {
		listed, err := offers.Builds(ctx, client, addon, 0)
		if err != nil {
			return nil, err
		}
		if len(listed) == 0 {
			return nil, fmt.Errorf("EKS lists no build of %s; ask in a region that has it", addon)
		}
		for _, build := range merge(known[addon], avoidKnownBad(addon, listed), calendar) {
			updated = append(updated, []string{addon, build.Version, cell(build.Offered), cell(build.Reported), cell(build.Recommended)})
		}
	}
	return updated, nil
}

// avoidKnownBad passes the recommendation of a faulty build to the next newer sound one.
func avoidKnownBad(addon string, builds catalog.Builds) catalog.Builds {
	faults := cmp.Or(catalog.Addons()[addon], &catalog.Addon{}).KnownBad
	for i, bad := range builds {
		if faults[bad.Version] == "" {
			continue
		}
		builds[i].Recommended = slices.DeleteFunc(bad.Recommended, func(version catalog.Minor) bool {
			for j, newer := range slices.Backward(builds[:i]) {
				if newer.RunsOn(version) && faults[newer.Version] == "" {
					builds[j].Recommended = append(builds[j].Recommended, version)
					return true
				}
			}
			return false
		})
	}
	return builds
}

// merge believes AWS about each Kubernetes version that it still lists, and keeps what was known of the others.
func merge(known, listed catalog.Builds, calendar catalog.Calendar) catalog.Builds {
	answered := func(version catalog.Minor) bool {
		return slices.ContainsFunc(listed, func(build catalog.Build) bool { return build.RunsOn(version) })
	}
	outside := func(version catalog.Minor) bool { return version < calendar.Oldest() || version > calendar.Newest() }
	without := func(drop func(catalog.Minor) bool, versions []catalog.Minor) []catalog.Minor {
		return slices.DeleteFunc(slices.Clone(versions), drop)
	}
	var merged catalog.Builds
	for _, build := range slices.Concat(known, listed) {
		if _, done := merged.Find(build.Version); done {
			continue
		}
		old, _ := known.Find(build.Version)
		now, _ := listed.Find(build.Version)
		build.Offered = append(without(answered, old.Offered), without(outside, now.Offered)...)
		build.Recommended = append(without(answered, old.Recommended), without(outside, now.Recommended)...)
		if build.Reported = without(answered, old.Reported); len(build.Offered)+len(build.Reported) > 0 {
			merged = append(merged, build)
		}
	}
	slices.SortStableFunc(merged, func(a, b catalog.Build) int { return catalog.CompareVersions(b.Version, a.Version) })
	return merged
}

func cell(versions []catalog.Minor) string {
	var texts []string
	for _, version := range slices.Sorted(slices.Values(versions)) {
		texts = append(texts, version.String())
	}
	return strings.Join(texts, " ")
}
