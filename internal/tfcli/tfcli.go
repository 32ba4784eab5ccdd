// Package tfcli runs Terraform or OpenTofu in a scratch directory, cut off
// from the network and from the user's own settings. The acceptance tests and
// the benchmark share it.
package tfcli

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"strings"
)

// Source is the provider's address in required_providers.
const Source = "terraform.local/envai/envai"

// mirroredVersion is the version under which a scratch mirror offers every provider.
const mirroredVersion = "0.1.0"

// Workdir is a root module, and the CLI and environment to run it with.
type Workdir struct {
	// Program is the path of the terraform or tofu executable.
	Program string
	// Dir is the root module's directory.
	Dir string
	// Env is the whole environment of each command.
	Env map[string]string
}

// New lays out a root module under the directory scratch. The only providers
// that it can install are the given executables, keyed by source address, and
// it requires each of them, so its files need no terraform block.
func New(program, scratch string, providers map[string]string) (*Workdir, error) {
	mirror, cliConfig := filepath.Join(scratch, "mirror"), filepath.Join(scratch, "cli.tfrc")
	w := &Workdir{Program: program, Dir: filepath.Join(scratch, "root"), Env: cleanEnv(cliConfig)}

	var required strings.Builder
	for source, executable := range providers {
		if err := addToMirror(mirror, source, executable); err != nil {
			return nil, err
		}
		fmt.Fprintf(&required, "    %s = { source = %q }\n", path.Base(source), source)
	}
	// An override file, because a module may have only one required_providers block of its own.
	if err := w.Write("providers_override.tf", "terraform {\n  required_providers {\n"+required.String()+"  }\n}\n"); err != nil {
		return nil, err
	}
	installation := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", mirror)
	return w, os.WriteFile(cliConfig, []byte(installation), 0o600)
}

// Write saves a file in the root module, creating its directory.
func (w *Workdir) Write(name, text string) error {
	file := filepath.Join(w.Dir, name)
	if err := os.MkdirAll(filepath.Dir(file), 0o750); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(text), 0o600)
}

// Command prepares any program to run in the root module with its environment.
func (w *Workdir) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = w.Dir
	for name, value := range w.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return cmd
}

// IsSetting reports whether an environment variable configures Terraform, OpenTofu or the provider.
func IsSetting(name string) bool {
	prefix, _, _ := strings.Cut(name, "_")
	return prefix == "ENVAI" || prefix == "TF" || prefix == "TOFU" || name == "TERRAFORM_CONFIG"
}

func cleanEnv(cliConfig string) map[string]string {
	env := map[string]string{
		"CHECKPOINT_DISABLE": "1",
		"TF_CLI_ARGS":        "-no-color",
		"TF_CLI_CONFIG_FILE": cliConfig,
		"TF_INPUT":           "0",
		"TF_IN_AUTOMATION":   "1",
	}
	for _, pair := range os.Environ() {
		if name, value, _ := strings.Cut(pair, "="); !IsSetting(name) && env[name] == "" {
			env[name] = value
		}
	}
	return env
}

func addToMirror(mirror, source, executable string) error {
	executable, err := filepath.Abs(executable)
	if err != nil {
		return err
	}
	dir := filepath.Join(mirror, source, mirroredVersion, runtime.GOOS+"_"+runtime.GOARCH)
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	return os.Symlink(executable, filepath.Join(dir, "terraform-provider-"+path.Base(source)))
}
