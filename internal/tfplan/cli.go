// Package tfplan runs Terraform or OpenTofu to make a plan that is never
// applied, and reads from it what differs between the state, the server and
// the configuration.
package tfplan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"terraform-provider-envai/internal/plaintext"
)

// shutdownTime is how long an interrupted CLI gets to release its state lock.
const shutdownTime = 30 * time.Second

// CLI runs Terraform or OpenTofu in an initialised root module.
type CLI struct {
	// Program is the executable's name or path.
	Program string
	// Dir is the root module's directory.
	Dir string
	// PlanArgs are the user's own arguments for plan.
	PlanArgs []string
}

// fixedArgs select a normal plan with a refresh. Any other mode would hide
// differences. They are spelled out so that they also override TF_CLI_ARGS.
var fixedArgs = []string{"-refresh=true", "-refresh-only=false", "-destroy=false"}

// Plan makes a plan and reads it.
func (c CLI) Plan(ctx context.Context) (*Plan, error) { return c.plan(ctx, true) }

// PlanChanges is like Plan, but saves the time of reading a plan that has no
// changes. It then returns a Plan with no resources.
func (c CLI) PlanChanges(ctx context.Context) (*Plan, error) { return c.plan(ctx, false) }

func (c CLI) plan(ctx context.Context, readIfEmpty bool) (*Plan, error) {
	if err := checkPlanArgs(c.PlanArgs); err != nil {
		return nil, err
	}
	// A saved plan holds prompts and secrets, so it is private and short-lived.
	scratch, err := os.MkdirTemp("", "envai-tf-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	saved := filepath.Join(scratch, "plan")

	// Without -compact-warnings, laying out many drift warnings takes longer than the plan.
	output, err := c.run(ctx, slices.Concat(
		[]string{"plan", "-input=false", "-no-color", "-compact-warnings", "-lock-timeout=10m"}, c.PlanArgs,
		fixedArgs, []string{"-detailed-exitcode", "-out=" + saved})...)
	exit, _ := errors.AsType[*exec.ExitError](err)
	switch {
	// Exit code 0 alone is no proof: a wrapper, such as that of setup-terraform, gives it for changes too.
	case err == nil && !readIfEmpty && len(c.targets()) == 0 && bytes.Contains(output, []byte("\nNo changes. ")):
		return &Plan{}, nil
	case err != nil && (exit == nil || exit.ExitCode() != 2):
		return nil, fmt.Errorf("the plan failed: %w", err)
	}

	document, err := c.run(ctx, "show", "-json", saved)
	if err != nil {
		return nil, fmt.Errorf("the plan cannot be read: %w", err)
	}
	plan, err := Parse(document)
	if err != nil {
		return nil, err
	}
	return plan, plan.checkTargets(c.targets())
}

// flagName returns the name in -name, --name or -name=value, and "" for any other argument.
func flagName(arg string) string {
	if !strings.HasPrefix(arg, "-") {
		return ""
	}
	name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return name
}

func checkPlanArgs(args []string) error {
	for _, arg := range args {
		if slices.Contains([]string{"refresh", "refresh-only", "destroy", "out", "generate-config-out"}, flagName(arg)) {
			return fmt.Errorf("%s cannot be passed to plan: this command needs a normal plan with a refresh, and saves nothing", arg)
		}
	}
	return nil
}

// IsOpenTofu reports whether the CLI is OpenTofu, which also reads .tofu files.
func (c CLI) IsOpenTofu(ctx context.Context) (bool, error) {
	banner, err := c.run(ctx, "version")
	return bytes.HasPrefix(banner, []byte("OpenTofu")), err
}

// run returns a command's standard output. Its error has the CLI's own messages.
func (c CLI) run(ctx context.Context, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, c.Program, args...)
	cmd.Dir = c.Dir
	// A large plan spends much of its time collecting garbage. The user's own GOGC comes later, and wins.
	cmd.Env = slices.Concat([]string{"GOGC=300"}, cmd.Environ(), []string{"ENVAI_REPORT_ONLY=1", "CHECKPOINT_DISABLE=1"})
	cmd.WaitDelay = shutdownTime
	interruptOnCancel(cmd)
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr

	err := cmd.Run()
	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%w; choose the CLI with --terraform or TERRAFORM", err)
	case err != nil && stderr.Len() > 0:
		return nil, fmt.Errorf("%w\n\n%s", err, strings.TrimSpace(plaintext.Clean(stderr.String())))
	}
	return stdout.Bytes(), err
}
