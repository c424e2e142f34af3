package catalog

import (
	"errors"
	"strconv"
	"strings"
	"sync"
)

// Minor is a Kubernetes version as EKS names it: 32 stands for 1.32.
type Minor int

// DefaultKubernetes is the version that a new project starts on.
const DefaultKubernetes Minor = 36

// ParseMinor reads a version such as "1.32".
func ParseMinor(text string) (Minor, error) {
	digits, ok := strings.CutPrefix(text, "1.")
	n, err := strconv.ParseUint(digits, 10, 16)
	if !ok || err != nil || digits[0] == '0' {
		return 0, errors.New("EKS takes a major and a minor version, such as " + DefaultKubernetes.String() + ", and chooses the patch itself")
	}
	return Minor(n), nil
}

func (m Minor) String() string { return "1." + strconv.Itoa(int(m)) }

// MarshalText implements encoding.TextMarshaler.
func (m Minor) MarshalText() ([]byte, error) { return []byte(m.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (m *Minor) UnmarshalText(text []byte) (err error) {
	*m, err = ParseMinor(string(text))
	return err
}

// Advise says what to write in place of a refused version.
func (Minor) Advise(refused string) string {
	if meant, err := MinorOf(refused); err == nil {
		return "Write " + meant.String() + "."
	}
	return "Write a version from " + Kubernetes().Oldest().String() + " to " + Kubernetes().Newest().String() + "."
}

// Release is a Kubernetes version on EKS. Dates are UTC days, as 2006-01-02.
type Release struct {
	Version       Minor    `json:"version"`
	StandardUntil string   `json:"standard_until"`
	ExtendedUntil string   `json:"extended_until"`
	Changes       []Change `json:"changes"`
}

// Change is something to know before upgrading to a release.
type Change struct {
	Kind string `json:"kind"` // breaking, deprecation or info
	Text string `json:"text"`
}

// Calendar lists the known releases, oldest first.
type Calendar struct {
	AsOf     string    `json:"as_of"` // the date of the catalog's newest evidence
	Releases []Release `json:"releases"`
}

// Kubernetes returns the release calendar.
var Kubernetes = sync.OnceValue(func() Calendar { return readJSON[Calendar]("kubernetes.json") })

// Release looks a version up.
func (c Calendar) Release(version Minor) (Release, bool) {
	for _, release := range c.Releases {
		if release.Version == version {
			return release, true
		}
	}
	return Release{}, false
}

// Oldest is the first known version.
func (c Calendar) Oldest() Minor { return c.Releases[0].Version }

// Newest is the last known version.
func (c Calendar) Newest() Minor { return c.Releases[len(c.Releases)-1].Version }
