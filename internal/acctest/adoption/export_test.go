package adoption_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// exportHere exports into a new directory, and makes that the CLI's root module.
func exportHere(t *testing.T, cli *acctest.CLI, flags ...string) acctest.Result {
	t.Helper()
	dir := filepath.Join(cli.Dir, "exported")
	result := cli.EnvaiTF(append([]string{"export", dir}, flags...)...).Expect(t, 0)
	cli.Dir = dir
	return result
}

func readTree(t *testing.T, dir string) map[string]string {
	t.Helper()
	files, tree := map[string]string{}, os.DirFS(dir)
	require.OK(0, fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files[name] = string(require.OK(fs.ReadFile(tree, name))(t))
		}
		return err
	}))(t)
	return files
}

var objectID = regexp.MustCompile(`(?i)\b(agt|team|twl|skl|wsp)_[0-9a-z]{26}\b`)

func TestAccExportImportsAProjectAndRebuildsIt(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		seedProject(t, env, len(awkwardTexts))
		for _, name := range []string{"../x", "CON", "count", "🙂", "1st", "Twin", "twin", "Поддержка"} {
			require.OK(env.API.CreateAgent(t.Context(), envaiclient.AgentFields{Name: &name, Mode: new("subagent"), SystemPrompt: new("Work.")}))(t)
		}
		terraform, openTofu := env.Terraform(t), env.OpenTofu(t)
		exportHere(t, terraform).Expect(t, 0, "10 tools, 18 agents, 10 teams", "API keys", "Workspaces, which may hold")
		exportHere(t, openTofu)
		require.Equal(t, 0, len(env.Sandbox.RequestsTo("GET", "/workspaces")))

		exported := readTree(t, terraform.Dir)
		require.Equal(t, exported, readTree(t, openTofu.Dir))
		for name, text := range exported {
			if name != "imports.tf" && objectID.MatchString(text) {
				t.Errorf("%s holds an id:\n%s", name, text)
			}
		}
		for _, cli := range []*acctest.CLI{terraform, openTofu} {
			cli.Env["ENVAI_ON_DRIFT"] = "fail"
			cli.Must("fmt", "-check")
			cli.Must("validate")
			cli.Apply().Expect(t, 0, "imported, 0 added, 0 changed, 0 destroyed")
		}
		terraform.Remove("imports.tf")
		terraform.Apply().Expect(t, 0, "0 added, 0 changed, 0 destroyed")
		terraform.Settled()
		expectNoWrite(t, env)

		// In an empty project, the same files make the same objects.
		terraform.Env["ENVAI_API_KEY"] = env.Sandbox.NewProject().APIKey
		terraform.Remove("terraform.tfstate")
		terraform.Apply()
		exportHere(t, terraform)
		rebuilt := readTree(t, terraform.Dir)
		rebuilt["imports.tf"] = exported["imports.tf"]
		for name, text := range exported { // Terraform spells numbers and accents in its own way
			exported[name] = norm.NFC.String(strings.ReplaceAll(text, "0.1e-7", "0.00000001"))
		}
		require.Equal(t, exported, rebuilt)
	})
}

func TestAccExportOfATeamAndAWorkspace(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, strictest(), func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		ctx := t.Context()
		syncExample(t, env)
		seedRound(t, env, 0)
		workspace := require.OK(env.API.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("Handbook")}))(t)
		for path, text := range map[string]string{"/tone.md": "Be kind.\r\n${x}\n", "/policies/caffè.md": "Free.", "/.env": "SECRET=1", "/Tone.md": "Other."} {
			require.OK(env.API.CreateFile(ctx, workspace.ID, path, text))(t)
		}
		require.OK(env.API.UpdateFile(ctx, workspace.ID, "/MEMORY.md", "A customer's address."))(t)

		exportHere(t, cli, "--team", "Customer support", "--workspace", "Handbook").
			Expect(t, 0, "1 tool, 2 agents, 1 team, 1 workspace, 2 files", `"/.env" in the workspace`, "only in letter case", "/MEMORY.md")
		for name, text := range readTree(t, cli.Dir) {
			if strings.Contains(text, "address") || strings.Contains(text, "SECRET") {
				t.Errorf("%s was exported:\n%s", name, text)
			}
		}
		cli.Env["ENVAI_ON_DRIFT"] = "fail"
		cli.Must("fmt", "-check")
		cli.Apply().Expect(t, 0, "6 imported, 0 added", "0 destroyed")
		cli.Remove("imports.tf")
		cli.Apply()
		cli.Settled()
		expectNoWrite(t, env)
	})
}

func TestAccAFailedExportLeavesNothing(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	seedRound(t, env, 0)
	seedRound(t, env, 1)
	cli := env.Terraform(t)
	cli.Write("full/notes.txt", "mine")
	cli.EnvaiTF("export", "full").Expect(t, 1, "full is not empty")
	require.Equal(t, map[string]string{"notes.txt": "mine"}, readTree(t, filepath.Join(cli.Dir, "full")))

	cli.EnvaiTF("export", "new", "--team", "nobody").Expect(t, 1, `no team with the name or id "nobody"`)
	cli.EnvaiTF("export", "new", "--workspace", "same name").Expect(t, 1, "use one of their ids")
	env.Sandbox.Inject(sandbox.Fault{Path: "/projects/*/skills", Status: 500})
	cli.EnvaiTF("export", "new").Expect(t, 1, "HTTP 500")
	if _, err := os.Stat(filepath.Join(cli.Dir, "new")); !os.IsNotExist(err) {
		t.Errorf("the directory was made: %v", err)
	}
}
