package main

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/eksgen/eksgen/generator/scaffold"
	"github.com/eksgen/eksgen/schema/catalog"
)

func ask(input string) (scaffold.Options, string, error) {
	var out strings.Builder
	c := &cli{stdin: strings.NewReader(input), stdout: &out, now: catalogDay}
	options := scaffold.Options{Template: "minimal", Project: "shop", Engine: "tofu", Region: "eu-west-1", Kubernetes: catalog.DefaultKubernetes}
	err := c.askForMissing(&options, func(flag string) bool { return flag == "region" })
	return options, out.String(), err
}

func TestPromptsAskForWhatIsMissingUntilItIsRight(t *testing.T) {
	got, dialogue, err := ask("\n12\n 123456789012 \n\n81.2.69.160, 81.2.70.0/24\n")
	want := scaffold.Options{
		Template: "minimal", Project: "shop", Engine: "tofu", Region: "eu-west-1", Kubernetes: catalog.DefaultKubernetes,
		Account: "123456789012", AllowCIDRs: []string{"81.2.69.160", "81.2.70.0/24"},
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if strings.Count(dialogue, "AWS account id [") != 2 || !strings.Contains(dialogue, "twelve digits") || strings.Contains(dialogue, "Region") {
		t.Errorf("the dialogue was\n%s", dialogue)
	}
}

func TestPromptsStopWhenTheInputEnds(t *testing.T) {
	if _, _, err := ask("shop\n"); err == nil {
		t.Error("got no error")
	}
}
