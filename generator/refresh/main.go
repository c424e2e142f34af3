// Command refresh updates the catalog's tables from EKS and EC2. It is for maintainers: see make catalog.
package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"github.com/eksgen/eksgen/generator/account"
	"github.com/eksgen/eksgen/schema/value"
)

func main() {
	log.SetFlags(0)
	dir := flag.String("data", "schema/catalog/data", "the folder of the tables")
	list := flag.String("regions", "us-east-1,us-west-2", "where to ask for instance types; the first also answers the rest")
	flag.Parse()
	ctx, regions := context.Background(), strings.Split(*list, ",")
	cfg, err := account.Load(ctx, regions[0])
	if err == nil {
		err = (&refresh{dir: *dir, cfg: cfg, regions: regions, today: time.Now(), out: os.Stdout}).run(ctx)
	}
	if err != nil {
		log.Fatal("refresh: ", err)
	}
}

type refresh struct {
	dir     string
	cfg     aws.Config
	regions []string
	today   time.Time
	out     io.Writer

	tables map[string][]byte // the new text of each
}

// run asks for everything before it writes anything, so that a failure leaves the tables in step with each other.
func (r *refresh) run(ctx context.Context) error {
	r.tables = map[string][]byte{}
	for _, step := range []func(context.Context) error{r.kubernetes, r.instanceTypes, r.zones} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	for _, name := range value.Keys(r.tables) {
		if err := os.WriteFile(filepath.Join(r.dir, name), r.tables[name], 0o644); err != nil {
			return err
		}
	}
	r.say("Read the diff, note the source in SOURCES.md, and run make test.")
	return nil
}

func (r *refresh) say(format string, args ...any) { fmt.Fprintf(r.out, format+"\n", args...) }

// rewrite passes a table's rows, without the header, through update.
func (r *refresh) rewrite(name string, update func([][]string) ([][]string, error)) error {
	text, err := os.ReadFile(filepath.Join(r.dir, name))
	if err != nil {
		return err
	}
	table, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	rows, err := update(table[1:])
	if err != nil {
		return err
	}
	var updated bytes.Buffer
	err = csv.NewWriter(&updated).WriteAll(append(table[:1:1], rows...))
	r.tables[name] = updated.Bytes()
	r.say("%s: %d rows, were %d", name, len(rows), len(table)-1)
	return err
}

// byName indexes rows by their first cell.
func byName(rows [][]string) map[string][]string {
	index := map[string][]string{}
	for _, row := range rows {
		index[row[0]] = row
	}
	return index
}

func inOrder(index map[string][]string) [][]string {
	var rows [][]string
	for _, name := range value.Keys(index) {
		rows = append(rows, index[name])
	}
	return rows
}
