package acctest

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
	"terraform-provider-envai/internal/tfcli"
)

// CLI drives a real Terraform or OpenTofu, with the built provider, in a
// scratch root module. The module needs no terraform or provider block: the
// provider is already required, and Env holds the server's address and
// credentials. The first command is preceded by init.
type CLI struct {
	*tfcli.Workdir

	t           testing.TB
	initialized bool
}

// Terraform returns a new scratch root module run by Terraform.
func (e *Env) Terraform(t testing.TB) *CLI {
	t.Helper()
	return e.newCLI(t, need(t, findTerraform))
}

// OpenTofu returns a new scratch root module run by OpenTofu.
func (e *Env) OpenTofu(t testing.TB) *CLI {
	t.Helper()
	return e.newCLI(t, need(t, findOpenTofu))
}

// EachCLI runs test on Terraform and on OpenTofu, in parallel, each with its own sandbox.
func EachCLI(t *testing.T, options sandbox.Options, test func(*testing.T, *Env, *CLI)) {
	t.Helper()
	for name, open := range map[string]func(*Env, testing.TB) *CLI{"terraform": (*Env).Terraform, "opentofu": (*Env).OpenTofu} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			env := New(t, options)
			test(t, env, open(env, t))
		})
	}
}

func (e *Env) newCLI(t testing.TB, program string) *CLI {
	t.Helper()
	executable, err := providerExecutable()
	require.NoError(t, err)
	// Relative paths out of the directory only hold from its real location.
	scratch, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	workdir, err := tfcli.New(program, scratch, map[string]string{tfcli.Source: executable})
	require.NoError(t, err)
	maps.Copy(workdir.Env, e.variables)
	workdir.Env["PATH"] = filepath.Dir(program) + string(os.PathListSeparator) + workdir.Env["PATH"]
	workdir.Env["TF_DISABLE_PLUGIN_TLS"] = "1" // saves two key generations each time the provider starts
	return &CLI{Workdir: workdir, t: t}
}

// Write saves a file in the root module, creating its directory.
func (c *CLI) Write(name, text string) {
	c.t.Helper()
	require.NoError(c.t, c.Workdir.Write(name, text))
}

// Read returns the text of a file in the root module.
func (c *CLI) Read(name string) string {
	c.t.Helper()
	text, err := os.ReadFile(filepath.Join(c.Dir, name))
	require.NoError(c.t, err)
	return string(text)
}

// Remove deletes a file or directory from the root module.
func (c *CLI) Remove(name string) {
	c.t.Helper()
	require.NoError(c.t, os.RemoveAll(filepath.Join(c.Dir, name)))
}

var (
	// leftovers are what running an example in the checkout leaves there.
	leftovers    = regexp.MustCompile(`^(\.terraform|terraform\.tfstate)`)
	parentSource = regexp.MustCompile(`(?m)^\s*source\s*=\s*"(\.\./[^"]*)"`)
)

// CopyExample copies a directory, named from the repository's root, into the
// root module. A module source that starts with "../" still leads where it did.
func (c *CLI) CopyExample(dir string) {
	c.t.Helper()
	example := os.DirFS(Path(dir))
	require.NoError(c.t, fs.WalkDir(example, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || leftovers.MatchString(name) {
			return err
		}
		content, err := fs.ReadFile(example, name)
		if err != nil {
			return err
		}
		text := string(content)
		if filepath.Ext(name) == ".tf" && filepath.Dir(name) == "." {
			text = c.relocateSources(text, Path(dir))
		}
		c.Write(name, text)
		info, err := entry.Info()
		if err != nil {
			return err
		}
		return os.Chmod(filepath.Join(c.Dir, name), info.Mode())
	}))
}

func (c *CLI) relocateSources(config, origin string) string {
	return parentSource.ReplaceAllStringFunc(config, func(line string) string {
		source, err := filepath.Rel(c.Dir, filepath.Join(origin, parentSource.FindStringSubmatch(line)[1]))
		require.NoError(c.t, err)
		return "  source = " + strconv.Quote(filepath.ToSlash(source))
	})
}

// Start begins a command and does not wait for it.
func (c *CLI) Start(args ...string) *Process {
	c.t.Helper()
	if !c.initialized {
		c.initialized = true
		if args[0] != "init" {
			c.Must("init")
		}
	}
	return start(c.t, c.Command(c.t.Context(), c.Program, args...))
}

// Run runs a command to its end, whatever its exit code.
func (c *CLI) Run(args ...string) Result {
	c.t.Helper()
	return c.Start(args...).Wait()
}

// Must runs a command and stops the test unless it succeeds.
func (c *CLI) Must(args ...string) Result {
	c.t.Helper()
	return c.Run(args...).Expect(c.t, 0)
}

// Apply runs apply -auto-approve, which must succeed.
func (c *CLI) Apply(args ...string) Result {
	c.t.Helper()
	return c.Must(append([]string{"apply", "-auto-approve"}, args...)...)
}

// Settled stops the test unless plan and plan -refresh-only are both empty.
func (c *CLI) Settled(args ...string) {
	c.t.Helper()
	c.Must(append([]string{"plan", "-detailed-exitcode"}, args...)...)
	c.Must(append([]string{"plan", "-detailed-exitcode", "-refresh-only"}, args...)...)
}

// Output returns a root module output that is a string, number or bool.
func (c *CLI) Output(name string) string {
	c.t.Helper()
	return c.Must("output", "-raw", name).Stdout
}

// Script runs another program in the root module, with this CLI first on its PATH.
func (c *CLI) Script(program string, args ...string) Result {
	c.t.Helper()
	return start(c.t, c.Command(c.t.Context(), program, args...)).Wait()
}
