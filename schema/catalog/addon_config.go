package catalog

import (
	"strings"
	"sync"
)

// ConfigKey is what the schemas of an add-on's builds, taken together, say of one key.
type ConfigKey struct {
	Types   []string // JSON Schema's names; none means any
	Closed  bool     // it takes no keys but those in Keys
	Keys    map[string]*ConfigKey
	Minimum *int
	Enum    []string
	First   string // the oldest version that has it, unless all do
}

// ConfigSchema is the top two levels of an add-on's configuration.
type ConfigSchema struct {
	ConfigKey
	Newest string // the newest version whose schema was read
}

// AddonConfigs returns the schemas by add-on name.
var AddonConfigs = sync.OnceValue(func() map[string]*ConfigSchema {
	schemas := map[string]*ConfigSchema{}
	for _, row := range readCSV("addon-config.csv") { // each key follows its parent
		key := ConfigKey{Types: strings.Fields(row[2]), Closed: row[3] == "true", Enum: strings.Fields(row[5]), First: row[6]}
		if row[4] != "" {
			key.Minimum = new(number(row[4]))
		}
		if row[1] == "" {
			schemas[row[0]] = &ConfigSchema{key, row[7]}
			continue
		}
		parent, name := &schemas[row[0]].ConfigKey, row[1]
		if outer, inner, nested := strings.Cut(name, "."); nested {
			parent, name = parent.Keys[outer], inner
		}
		if parent.Keys == nil {
			parent.Keys = map[string]*ConfigKey{}
		}
		parent.Keys[name] = &key
	}
	return schemas
})
