version: "2"

run:
  allow-serial-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errname
    - errorlint
    - exptostd
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - mirror
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - predeclared
    - reassign
    - revive
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign
  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    # Imports point down the layout in CONTRIBUTING.md. Each rule names a layer
    # and the only packages of this module that it may import.
    depguard:
      rules:
        round-trip:
          list-mode: lax
          files: ["**/internal/{pull,drift,export,tfconfig,rewrite,tfplan,hclgen,linediff}/**", "!$test"]
          deny: &ours
            - pkg: terraform-provider-envai/
              desc: imports point down the layout in CONTRIBUTING.md
          allow:
            - terraform-provider-envai/internal/drift
            - terraform-provider-envai/internal/export
            - terraform-provider-envai/internal/tfconfig
            - terraform-provider-envai/internal/rewrite
            - terraform-provider-envai/internal/tfplan
            - terraform-provider-envai/internal/hclgen
            - terraform-provider-envai/internal/linediff
            - terraform-provider-envai/internal/functions
            - terraform-provider-envai/internal/inventory
            - terraform-provider-envai/internal/definitions
            - terraform-provider-envai/internal/filetree
            - terraform-provider-envai/internal/envaiclient
            - terraform-provider-envai/internal/rules
            - terraform-provider-envai/internal/plaintext
        features:
          list-mode: lax
          files: ["**/internal/{resources,datasources,actions,functions}/**", "!$test"]
          deny: *ours
          allow:
            - terraform-provider-envai/internal/resources/lifecycle
            - terraform-provider-envai/internal/session
            - terraform-provider-envai/internal/validators
            - terraform-provider-envai/internal/descriptions
            - terraform-provider-envai/internal/models
            - terraform-provider-envai/internal/values
            - terraform-provider-envai/internal/inventory
            - terraform-provider-envai/internal/filetree
            - terraform-provider-envai/internal/filesync
            - terraform-provider-envai/internal/wiki
            - terraform-provider-envai/internal/definitions
            - terraform-provider-envai/internal/suite
            - terraform-provider-envai/internal/assertion
            - terraform-provider-envai/internal/document
            - terraform-provider-envai/internal/chatturn
            - terraform-provider-envai/internal/tooling
            - terraform-provider-envai/internal/atp
            - terraform-provider-envai/internal/envaiclient
            - terraform-provider-envai/internal/rules
            - terraform-provider-envai/internal/plaintext
        terraform-support:
          list-mode: lax
          files: ["**/internal/{session,validators,models,descriptions,values}/**", "!$test"]
          deny: *ours
          allow:
            - terraform-provider-envai/internal/values
            - terraform-provider-envai/internal/inventory
            - terraform-provider-envai/internal/filetree
            - terraform-provider-envai/internal/wiki
            - terraform-provider-envai/internal/envaiclient
            - terraform-provider-envai/internal/rules
            - terraform-provider-envai/internal/plaintext
        domain:
          list-mode: lax
          files: ["**/internal/{inventory,filetree,filesync,wiki,definitions,suite,assertion,document,chatturn,tooling}/**", "!$test"]
          deny: *ours
          allow:
            - terraform-provider-envai/internal/filetree
            - terraform-provider-envai/internal/inventory
            - terraform-provider-envai/internal/assertion
            - terraform-provider-envai/internal/document
            - terraform-provider-envai/internal/chatturn
            - terraform-provider-envai/internal/tooling
            - terraform-provider-envai/internal/atp
            - terraform-provider-envai/internal/envaiclient
            - terraform-provider-envai/internal/rules
            - terraform-provider-envai/internal/plaintext
        wire:
          list-mode: lax
          files: ["**/internal/{atp,envaiclient,rules,plaintext}/**", "!$test"]
          deny: *ours
          allow:
            - terraform-provider-envai/internal/envaiclient
            - terraform-provider-envai/internal/rules
            - terraform-provider-envai/internal/plaintext
        sandbox-stands-alone:
          list-mode: lax
          files: ["**/internal/sandbox/**", "**/cmd/envai-sandbox/**"]
          deny:
            - pkg: terraform-provider-envai/
              desc: the sandbox shares no code with the client, so that one mistake cannot hide in both
          allow:
            - terraform-provider-envai/internal/sandbox
        no-terraform-from-inventory-down:
          files: ["**/internal/{inventory,filetree,filesync,wiki,definitions,suite,assertion,document,chatturn,tooling,atp,envaiclient,rules,plaintext,sandbox}/**", "!$test"]
          deny:
            - pkg: github.com/hashicorp/terraform-plugin
              desc: from inventory down, nothing knows of Terraform
        no-test-code-in-the-provider:
          files: ["!$test", "!**/cmd/**", "!**/internal/{acctest,postgres,require,sandbox,tfcli}/**"]
          deny:
            - pkg: terraform-provider-envai/internal/sandbox
              desc: the sandbox is never linked into the provider
            - pkg: terraform-provider-envai/internal/acctest
              desc: test support is never linked into the provider
            - pkg: terraform-provider-envai/internal/postgres
              desc: test support is never linked into the provider
            - pkg: terraform-provider-envai/internal/tfcli
              desc: test support is never linked into the provider
  exclusions:
    presets:
      - std-error-handling

formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - terraform-provider-envai

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
