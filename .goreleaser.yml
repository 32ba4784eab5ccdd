# File names, the checksum file and its signature follow the Terraform Registry's conventions.
version: 2
project_name: terraform-provider-envai

builds:
  - &build
    id: provider
    binary: "{{ .ProjectName }}_v{{ .Version }}"
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
  - <<: *build
    id: sandbox
    main: ./cmd/envai-sandbox
    binary: envai-sandbox
  - <<: *build
    id: envai-tf
    main: ./cmd/envai-tf
    binary: envai-tf

archives:
  - id: provider
    ids: [provider]
    formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]
  - &command_archive
    id: sandbox
    ids: [sandbox]
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    name_template: "envai-sandbox_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]
  - <<: *command_archive
    id: envai-tf
    ids: [envai-tf]
    name_template: "envai-tf_{{ .Version }}_{{ .Os }}_{{ .Arch }}"

# The registry reads this file, so it lists only the provider's archives.
checksum:
  ids: [provider]
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files: &manifest
    - glob: terraform-registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  # GoReleaser writes only one checksum file. This step gives each of the other archives its own.
  - id: command-checksums
    artifacts: archive
    ids: [sandbox, envai-tf]
    cmd: scripts/checksum.sh
    args: ["${artifact}"]
    signature: "${artifact}.sha256"
  - id: provider
    artifacts: checksum
    stdin: "{{ .Env.GPG_PASSPHRASE }}"
    args: [--batch, --pinentry-mode=loopback, --passphrase-fd=0, --output, "${signature}", --detach-sign, "${artifact}"]

release:
  draft: true
  extra_files: *manifest

# Without a version constraint, init passes over the pre-release version that a snapshot would get.
snapshot:
  version_template: "{{ .Env.VERSION }}"

changelog:
  disable: true
