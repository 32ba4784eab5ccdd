package resources_test

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"io"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// contentSite is a workspace that was made outside Terraform, and a CLI whose
// configuration has its id as local.workspace.
type contentSite struct {
	*acctest.Env
	*acctest.CLI

	t         *testing.T
	workspace string
}

func newContentSite(t *testing.T, env *acctest.Env, cli *acctest.CLI) *contentSite {
	t.Helper()
	workspace, err := env.API.CreateWorkspace(t.Context(), envaiclient.WorkspaceFields{Name: new(env.Name("content"))})
	require.NoError(t, err)
	cli.Write("workspace.tf", fmt.Sprintf("locals {\n  workspace = %q\n}\n", workspace.ID))
	return &contentSite{Env: env, CLI: cli, t: t, workspace: workspace.ID}
}

func contentSiteOn(t *testing.T, options sandbox.Options) *contentSite {
	t.Helper()
	env := acctest.New(t, options)
	return newContentSite(t, env, env.Terraform(t))
}

// newTeam makes a team outside Terraform and returns its id.
func (s *contentSite) newTeam(name string) string {
	s.t.Helper()
	name = s.Name(name)
	agent, err := s.API.CreateAgent(s.t.Context(), envaiclient.AgentFields{Name: &name, Mode: new("primary"), SystemPrompt: new("Lead.")})
	require.NoError(s.t, err)
	team, err := s.API.CreateTeam(s.t.Context(), envaiclient.TeamFields{Name: &name, OrchestratorID: &agent.ID})
	require.NoError(s.t, err)
	return team.ID
}

func (s *contentSite) putFile(path, text string) {
	s.t.Helper()
	_, err := s.API.UpdateFile(s.t.Context(), s.workspace, path, text)
	if envaiclient.IsNotFound(err) {
		_, err = s.API.CreateFile(s.t.Context(), s.workspace, path, text)
	}
	require.NoError(s.t, err)
}

// wantFiles allows for a server that trims. An empty text means no file.
func (s *contentSite) wantFiles(want map[string]string) {
	s.t.Helper()
	for path, text := range want {
		file, err := s.API.GetFile(s.t.Context(), s.workspace, path)
		if !envaiclient.IsNotFound(err) {
			require.NoError(s.t, err)
		}
		if file.Content != text && file.Content != strings.TrimSpace(text) {
			s.t.Fatalf("%s holds %q, want %q", path, file.Content, text)
		}
	}
}

// skills gives the project's skills by name.
func (s *contentSite) skills() map[string]envaiclient.Skill {
	s.t.Helper()
	skills, err := s.API.ListSkills(s.t.Context())
	require.NoError(s.t, err)
	byName := map[string]envaiclient.Skill{}
	for _, skill := range skills {
		byName[skill.Name] = skill
	}
	return byName
}

func (s *contentSite) chats() []envaiclient.Chat {
	s.t.Helper()
	chats, err := s.API.ListChats(s.t.Context(), s.workspace)
	require.NoError(s.t, err)
	return chats
}

// wantSources takes all that was ever uploaded, oldest first, each as its
// lifecycle and its bytes: "inbox: text".
func (s *contentSite) wantSources(want ...string) []sandbox.WikiSource {
	s.t.Helper()
	var hashed, got []string
	for _, source := range want {
		lifecycle, text, _ := strings.Cut(source, ": ")
		hashed = append(hashed, fmt.Sprintf("%s %x", lifecycle, sha256.Sum256([]byte(text))))
	}
	sources := s.Sandbox.WikiSources(s.workspace)
	for _, source := range sources {
		got = append(got, source.Lifecycle+" "+source.SHA256)
	}
	require.Equal(s.t, hashed, got)
	return sources
}

func (s *contentSite) upload(name, text string) string {
	s.t.Helper()
	source, err := s.API.UploadWikiSource(s.t.Context(), s.workspace, envaiclient.Upload{
		Name: name, Size: int64(len(text)),
		Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil },
	}, "", rand.Text())
	for err == nil && !source.Converted() { // a sync would pass over it
		source, err = s.API.GetWikiSource(s.t.Context(), s.workspace, source.FileID)
	}
	require.NoError(s.t, err)
	return source.FileID
}

// reimport starts from an empty state and applies the import blocks.
func (s *contentSite) reimport(blocks string) acctest.Result {
	s.t.Helper()
	s.Remove("terraform.tfstate")
	s.Write("imports.tf", blocks)
	defer s.Remove("imports.tf")
	return s.Apply()
}

func (s *contentSite) tryApply() acctest.Result { return s.Run("apply", "-auto-approve") }

func (s *contentSite) tryDestroy(args ...string) acctest.Result {
	return s.Run(append([]string{"destroy", "-auto-approve"}, args...)...)
}

// syncWiki runs a sync to its end.
func (s *contentSite) syncWiki() {
	s.t.Helper()
	run, err := s.API.StartWikiRun(s.t.Context(), s.workspace, envaiclient.WikiSync, "https://hooks.example.com/envai", rand.Text())
	for err == nil && !run.Finished() {
		run, err = s.API.GetWikiOperation(s.t.Context(), s.workspace, run.ID)
	}
	require.NoError(s.t, err)
}
