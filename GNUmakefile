VERSION ?= 0.1.0

SHELL := bash
export PATH := $(CURDIR)/.tools/bin:$(PATH)
export CHECKPOINT_DISABLE := 1
# The linter caches its findings by content but with paths, so another checkout's would be wrong here.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache

NEED := scripts/install-tools.sh
PLUGIN_DIR = $(HOME)/.terraform.d/plugins/terraform.local/envai/envai/$(VERSION)/$(shell go env GOOS)_$(shell go env GOARCH)
BIN_DIR ?= $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin)
ACCEPTANCE := TF_ACC=1 ENVAI_TEST_PROVIDER="$(CURDIR)/bin/terraform-provider-envai" ENVAI_TEST_ENVAI_TF="$(CURDIR)/bin/envai-tf" go test -count=1
TFPLUGINDOCS := go tool -modfile=tools/go.mod tfplugindocs
# The packages that share memory between goroutines and run no CLI.
CONCURRENT := ./internal/atp ./internal/chatturn ./internal/envaiclient ./internal/inventory ./internal/sandbox/... ./internal/suite ./internal/tooling
SEEDS ?= 200

.PHONY: help build demo install test race soak testacc-live bench lint docs snapshot

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  %-13s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

build: ## Build the provider, envai-tf and the sandbox into bin/
	go build -ldflags '-s -w -X main.version=$(VERSION)' -o bin/ . ./cmd/envai-tf ./cmd/envai-sandbox

demo: build ## Watch Terraform manage a team of agents in a local sandbox
	@$(NEED) terraform
	@scripts/demo.sh

install: build ## Put the provider where `terraform init` and `tofu init` find it, and envai-tf in BIN_DIR
	mkdir -p "$(PLUGIN_DIR)" "$(BIN_DIR)"
	install bin/terraform-provider-envai "$(PLUGIN_DIR)/terraform-provider-envai_v$(VERSION)"
	install bin/envai-tf "$(BIN_DIR)/envai-tf"

test: build ## Run the unit and acceptance tests (TESTFLAGS='-run Drift' narrows them)
	@$(NEED) terraform tofu initdb
	$(ACCEPTANCE) -timeout 30m ./... $(TESTFLAGS)

race: ## Run the concurrent packages' tests under the race detector
	go test -race $(CONCURRENT)

soak: build ## Run random edits and faults through the real CLI (SEEDS=200)
	@$(NEED) terraform tofu
	ENVAI_TEST_SOAK_SEEDS=$(SEEDS) $(ACCEPTANCE) -timeout 0 -run TestAccSoak ./internal/acctest/soak $(TESTFLAGS)

testacc-live: build ## Run acceptance tests against ENVAI_BASE_URL, then sweep (BILLED=1 adds turns)
	@test -n "$$ENVAI_BASE_URL" -a -n "$$ENVAI_API_KEY" || { echo "Set ENVAI_BASE_URL and ENVAI_API_KEY." >&2; exit 1; }
	@$(NEED) terraform tofu
	export ENVAI_TEST_LIVE=1 ENVAI_TEST_BILLED=$(filter 1,$(BILLED)); \
	$(ACCEPTANCE) -timeout 60m -run TestAcc ./... $(TESTFLAGS); status=$$?; \
	$(ACCEPTANCE) -v -run TestSweepLive ./internal/acctest && exit $$status

bench: build ## Time plans and applies against the sandbox (BENCHFLAGS=-h lists the options)
	@$(NEED) terraform initdb
	@go run ./cmd/envai-bench $(BENCHFLAGS)

lint: ## Check the code, scripts, workflows and examples, and that docs/ is current
	@$(NEED) terraform golangci-lint actionlint shellcheck
	go vet ./...
	golangci-lint run
	git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck --shell=bash
	git ls-files -z '.github/workflows/*.yml' 'examples/*.yml' | xargs -0 actionlint
	terraform fmt -check -diff -recursive examples modules
	$(TFPLUGINDOCS) generate --provider-name envai --rendered-provider-name Envai --rendered-website-dir .tools/docs >/dev/null
	@diff -ru docs .tools/docs || { echo "docs/ is stale: run make docs." >&2; exit 1; }

docs: ## Generate docs/ from the schemas, templates/ and examples/
	@$(NEED) terraform
	$(TFPLUGINDOCS) generate --provider-name envai --rendered-provider-name Envai
	set -o pipefail; $(TFPLUGINDOCS) validate --provider-name envai 2>&1 | sed "/\[DEBUG\]/d"

snapshot: ## Build unsigned release archives for every platform into dist/
	@$(NEED) goreleaser
	VERSION=$(VERSION) goreleaser release --snapshot --clean --skip=sign $(SNAPSHOTFLAGS)
	shopt -s nullglob; scripts/checksum.sh dist/envai-*.{tar.gz,zip}
