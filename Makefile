# Where `make tools` installs. The end-to-end tests read the same variable.
export EKSGEN_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/eksgen/tools
PROGRAMS := $(EKSGEN_TOOLS)/programs/bin

# Scenarios spend minutes in the AWS provider's fixed delays, so they all start at once.
PARALLEL ?= 48
RUN ?= .

.PHONY: catalog dist bench test lint e2e tools

# Needs only Go.
test:
	go test ./...

lint: tools
	go vet -tags e2e,charts ./...
	"$(PROGRAMS)/golangci-lint" run ./...
	"$(PROGRAMS)/shellcheck" .ci/dist .ci/run .ci/install-tools

# Runs the output with the real engines and providers. `make e2e RUN=TestStatic` picks tests.
e2e: tools
	go test -tags e2e -count=1 -timeout 45m -parallel $(PARALLEL) -run '$(RUN)' ./golden/e2e/...

# Renders the built-ins through their upstream charts. CHARTS holds a folder for each, at the pinned version.
test-charts: tools
	CHARTS="$(abspath $(CHARTS))" go test -tags charts -count=1 -timeout 30m -run '^TestCharts$$/$(RUN)' ./golden/e2e

# Times every offline command. TERRAMATE=/path/to/terramate adds that comparison.
bench:
	CGO_ENABLED=0 go build -o bin/eksgen ./cmd/eksgen
	go run ./golden/bench -eksgen "$(CURDIR)/bin/eksgen" -terramate "$(TERRAMATE)" -tofu "$$(PATH="$(PROGRAMS):$$PATH" command -v tofu)"

# Static binaries for Linux, macOS and Windows in dist/. VERSION=1.2.3 and TARGETS=linux/amd64 are optional.
dist:
	@.ci/dist

# Refreshes the embedded facts from AWS, with read-only calls. It needs credentials for any account.
catalog:
	go run ./generator/refresh -data schema/catalog/data $(if $(REGIONS),-regions '$(REGIONS)')

tools:
	@.ci/install-tools >/dev/null
