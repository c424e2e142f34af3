package main

import "testing"

func TestColourFollowsTheEnvironment(t *testing.T) {
	for _, test := range []struct {
		system, variable, value string
		want                    bool
	}{
		{"linux", "TERM", "xterm", true},
		{"linux", "TERM", "dumb", false},
		{"linux", "NO_COLOR", "1", false},
		{"linux", "NO_COLOR", "", true},
		{"windows", "", "", false},
		{"windows", "WT_SESSION", "1", true},
	} {
		getenv := func(name string) string { return map[string]string{test.variable: test.value}[name] }
		if wantsColour(getenv, test.system) != test.want {
			t.Errorf("%+v does not hold", test)
		}
	}
}
