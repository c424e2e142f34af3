// Package catalog holds dated facts about EKS, embedded in the binary. Each
// table is parsed on first use. What the catalog lacks is unknown, not invalid.
// SOURCES.md credits the sources.
package catalog

import (
	"embed"
	"encoding/csv"
	"encoding/json"
	"strconv"
	"strings"
)

//go:embed data
var data embed.FS

// Providers gives the version of each provider that generated roots pin by default.
var Providers = map[string]string{"aws": "6.46.0", "kubernetes": "3.1.0", "helm": "3.1.2"}

// must is for the embedded tables, which the tests parse: a fault there is a broken build.
func must[T any](v T, err error) T {
	if err != nil {
		panic("catalog: " + err.Error())
	}
	return v
}

func readJSON[T any](name string) T {
	var table T
	err := json.Unmarshal(must(data.ReadFile("data/"+name)), &table)
	return must(table, err)
}

// readCSV returns a table's rows without the header.
func readCSV(name string) [][]string {
	return must(csv.NewReader(must(data.Open("data/" + name))).ReadAll())[1:]
}

func number(cell string) int { return must(strconv.Atoi(cell)) }

func minors(cell string) []Minor {
	var list []Minor
	for text := range strings.FieldsSeq(cell) {
		list = append(list, must(ParseMinor(text)))
	}
	return list
}
