package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
	"terraform-provider-envai/internal/tfcli"
)

// A root is a scratch root module with a sandbox of its own.
type root struct {
	*tfcli.Workdir

	server  *sandbox.Server
	scratch string
	// watch measures a command that has started. By default it measures the providers.
	watch func(*exec.Cmd) (stop func() usage)
	// exitCode is the one that each command must have.
	exitCode int
}

// newRoot returns an empty root module that uses this provider. The caller closes it.
func (b *bench) newRoot() (*root, error) { return b.newRootUsing(tfcli.Source, b.provider) }

func (b *bench) newRootUsing(source, executable string) (*root, error) {
	if _, err := os.Stat(executable); err != nil {
		return nil, err
	}
	server, err := sandbox.Start(sandbox.Options{Latency: b.latency, RateLimit: b.rateLimit})
	if err != nil {
		return nil, err
	}
	r := &root{server: server, watch: watchProviders}
	if r.scratch, err = os.MkdirTemp("", "envai-bench"); err == nil {
		r.Workdir, err = tfcli.New(b.terraform, r.scratch, map[string]string{source: executable})
	}
	if err != nil {
		r.close()
		return nil, err
	}
	r.Env["ENVAI_API_KEY"] = server.Credentials.APIKey
	return r, nil
}

// withEnvaiTF returns the same root module, in which commands go to the envai-tf beside the provider.
func (b *bench) withEnvaiTF(r *root) (*root, error) {
	command, workdir := *r, *r.Workdir
	command.Workdir, workdir.Env["TERRAFORM"] = &workdir, b.terraform
	var err error
	workdir.Program, err = filepath.Abs(filepath.Join(filepath.Dir(b.provider), "envai-tf"))
	return &command, err
}

func (r *root) close() {
	r.server.Close()
	os.RemoveAll(r.scratch)
}

// api reaches the sandbox without delay, and without being counted.
func (r *root) api() (*envaiclient.Client, error) {
	return envaiclient.New(envaiclient.Config{BaseURL: r.server.QuietURL, APIKey: r.server.Credentials.APIKey})
}

// prepare writes main.tf, then runs init and apply, untimed and without delay.
func (r *root) prepare(ctx context.Context, config string) error {
	if err := r.Write("main.tf", config); err != nil {
		return err
	}
	if _, err := r.run(ctx, r.server.QuietURL, "init"); err != nil {
		return err
	}
	_, err := r.run(ctx, r.server.QuietURL, "apply", "-auto-approve")
	return err
}

// time runs a command, which must succeed, against the sandbox's delayed address.
func (r *root) time(ctx context.Context, args ...string) (sample, error) {
	return r.run(ctx, r.server.URL, args...)
}

func (r *root) run(ctx context.Context, baseURL string, args ...string) (sample, error) {
	r.Env["ENVAI_BASE_URL"], r.Env["TF_VAR_base_url"] = baseURL, baseURL
	r.server.ResetRequests()
	var output bytes.Buffer
	cmd := r.Command(ctx, r.Program, args...)
	cmd.Stdout, cmd.Stderr = &output, &output

	began := time.Now()
	if err := cmd.Start(); err != nil {
		return sample{}, err
	}
	used := r.watch(cmd)
	_ = cmd.Wait() // the exit code is checked below
	taken := sample{seconds: time.Since(began).Seconds(), requests: len(r.server.Requests()), usage: used()}
	if cmd.ProcessState.ExitCode() != r.exitCode {
		const shown = 4000
		return sample{}, fmt.Errorf("%s: %s, want %d\n%s", strings.Join(args, " "), cmd.ProcessState, r.exitCode, output.Bytes()[max(0, output.Len()-shown):])
	}
	return taken, nil
}
