package acctest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/hashicorp/go-version"

	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/tfcli"
)

// Variables that steer the tests themselves start with this, and are never scrubbed.
const testVariable = "ENVAI_TEST_"

// A CLI must have every feature that the tests use, unless a variable chose it.
var (
	findTerraform = sync.OnceValues(func() (string, error) { return findCLI("terraform", "1.14.1") })
	findOpenTofu  = sync.OnceValues(func() (string, error) { return findCLI("tofu", "1.11.0") })
)

// Path turns a slash-separated path from the repository's root into an absolute one.
func Path(fromRoot string) string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..", fromRoot)
}

// Program finds an executable by the variable ENVAI_TEST_<NAME>, else in
// .tools/bin, else on PATH. Without it the test is skipped, or fails in CI.
func Program(t testing.TB, name string) string {
	t.Helper()
	return need(t, func() (string, error) { return findProgram(name) })
}

func need(t testing.TB, find func() (string, error)) string {
	t.Helper()
	program, err := find()
	if err != nil {
		giveUp := t.Skipf
		if os.Getenv("CI") != "" {
			giveUp = t.Fatalf
		}
		giveUp("%v; `make test` installs what the tests need", err)
	}
	return program
}

func chosenProgram(name string) string { return os.Getenv(testVariable + strings.ToUpper(name)) }

func findProgram(name string) (string, error) {
	if chosen := chosenProgram(name); chosen != "" {
		return exec.LookPath(chosen)
	}
	if installed, err := exec.LookPath(Path(".tools/bin/" + name)); err == nil {
		return installed, nil
	}
	return exec.LookPath(name)
}

func findCLI(name, oldest string) (string, error) {
	program, err := findProgram(name)
	if err != nil || chosenProgram(name) != "" {
		return program, err
	}
	cmd := exec.CommandContext(context.Background(), program, "version")
	cmd.Env = append(os.Environ(), "CHECKPOINT_DISABLE=1")
	banner, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s version: %w", program, err)
	}
	found, err := version.NewVersion(regexp.MustCompile(`\d+\.\d+\.\d+`).FindString(string(banner)))
	if err != nil {
		return "", fmt.Errorf("%s version: %w", program, err)
	}
	if found.LessThan(version.Must(version.NewVersion(oldest))) {
		return "", fmt.Errorf("%s is version %s, and the tests need %s", program, found, oldest)
	}
	return program, nil
}

var providerExecutable = sync.OnceValues(func() (string, error) {
	return builtExecutable("PROVIDER", ".", "terraform-provider-envai")
})

// builtExecutable returns the program that `make test` built and named in the variable
// ENVAI_TEST_<variable>. Without the variable, it builds the package now.
func builtExecutable(variable, pkg, name string) (string, error) {
	if built := os.Getenv(testVariable + variable); built != "" {
		return built, nil
	}
	// A path per test binary keeps packages that run at once apart, and a lasting one lets go skip the link.
	executable := Path(".tools/acctest/" + filepath.Base(os.Args[0]) + "/" + name)
	build := exec.CommandContext(context.Background(), "go", "build", "-ldflags=-s -w", "-o", executable, pkg)
	build.Dir = Path(".")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", name, err, output)
	}
	return executable, nil
}

// isolateProcess rewrites the process's environment, once and for all tests,
// because terraform-plugin-testing and the provider it serves read nothing else.
var isolateProcess = sync.OnceValue(func() error {
	var errs []error
	for _, pair := range os.Environ() {
		if name, _, _ := strings.Cut(pair, "="); tfcli.IsSetting(name) && !staysInProcess(name) {
			errs = append(errs, os.Unsetenv(name))
		}
	}
	errs = append(errs,
		os.Setenv("CHECKPOINT_DISABLE", "1"),
		os.Setenv("TF_CLI_CONFIG_FILE", Path("internal/acctest/testdata/offline.tfrc")),
		os.Setenv("TF_ACC_PROVIDER_HOST", "terraform.local"),
		os.Setenv("TF_ACC_PROVIDER_NAMESPACE", "envai"))
	// A missing Terraform is reported by each test that needs it.
	if terraform, err := findTerraform(); err == nil {
		errs = append(errs, os.Setenv("TF_ACC_TERRAFORM_PATH", terraform))
	}
	return errors.Join(errs...)
})

func staysInProcess(name string) bool {
	return strings.HasPrefix(name, testVariable) || strings.HasPrefix(name, "TF_ACC") ||
		isLive() && strings.HasPrefix(name, "ENVAI_")
}

// begin skips the test unless acceptance tests were asked for.
func begin(t testing.TB) {
	t.Helper()
	if os.Getenv("TF_ACC") == "" {
		t.Skip("acceptance tests need TF_ACC=1")
	}
	require.NoError(t, isolateProcess())
}
