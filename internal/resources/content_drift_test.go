package resources_test

import (
	"fmt"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// configureAll has a file, a wiki source, a chat and, where there are any, a
// skill. The file and the skill hold text.
func (s *contentSite) configureAll(teamID, text string) {
	s.t.Helper()
	s.configureFiles(map[string]string{"/a.md": text})
	s.Write("a.md", "one")
	config := wikiSourceBlock("a", "a.md") + chatBlock("a", teamID)
	if s.Current() {
		config += skillBlock("a", "a", text)
	}
	s.Write("main.tf", config)
}

func (s *contentSite) editOutside(text string) {
	s.t.Helper()
	s.putFile("/a.md", text)
	if s.Current() {
		_, err := s.API.UpdateSkill(s.t.Context(), s.skills()["a"].ID, envaiclient.SkillFields{Content: &text})
		require.NoError(s.t, err)
	}
}

func (s *contentSite) deleteOutside() {
	s.t.Helper()
	ctx, sources := s.t.Context(), s.Sandbox.WikiSources(s.workspace)
	require.NoError(s.t, s.API.DeleteFile(ctx, s.workspace, "/a.md", false))
	_, err := s.API.WithdrawWikiSource(ctx, s.workspace, sources[len(sources)-1].ID)
	require.NoError(s.t, err)
	if s.Current() {
		require.NoError(s.t, s.API.DeleteSkill(ctx, s.skills()["a"].ID))
		require.NoError(s.t, s.API.DeleteChat(ctx, s.workspace, s.chats()[0].ID))
	}
}

func (s *contentSite) wantText(text string) {
	s.t.Helper()
	s.wantFiles(map[string]string{"/a.md": text})
	if s.Current() {
		require.Equal(s.t, text, s.skills()["a"].Content)
	}
}

// aboutTexts words a message for the file and for the skill.
func (s *contentSite) aboutTexts(format string) []string {
	phrases := []string{fmt.Sprintf(format, `file "/a.md"`)}
	if s.Current() {
		phrases = append(phrases, fmt.Sprintf(format, `skill "a"`))
	}
	return phrases
}

func TestAccContentDrift(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		site := newContentSite(t, env, env.Terraform(t))
		team := site.newTeam("team")
		site.configureAll(team, "ours\n")
		site.Apply()

		site.editOutside("theirs")
		site.CLI.Env["ENVAI_ON_DRIFT"] = "fail"
		site.tryApply().Expect(t, 1, site.aboutTexts("Error: Drift in %s: content")...)
		site.wantText("theirs")
		site.CLI.Env["ENVAI_ON_DRIFT"] = "overwrite"
		site.Apply().Expect(t, 0, site.aboutTexts("Warning: Drift in %s: content")...)
		site.wantText("ours\n")

		site.configureAll(team, "planned\n")
		site.Must("plan", "-out=plan")
		site.editOutside("after the plan")
		site.Run("apply", "plan").Expect(t, 1, site.aboutTexts("Cannot update %s")...).
			Expect(t, 1, "content changed on the server after this plan was made")
		site.wantText("after the plan")

		site.deleteOutside()
		site.CLI.Env["ENVAI_ON_DRIFT"] = "fail"
		stopped := site.tryApply().Expect(t, 1, site.aboutTexts("Error: Drift in %s: deleted outside Terraform")...)
		stopped.Expect(t, 1, "Error: Drift in wiki source")
		require.Equal(t, env.Current(), stopped.Contains("Error: Drift in chat"))
		site.Apply("-refresh-only")
		site.Apply()
		site.wantText("planned\n")

		// A sync turns a withdrawn source into a tombstone, or into nothing.
		site.deleteOutside()
		site.syncWiki()
		site.CLI.Env["ENVAI_ON_DRIFT"] = "overwrite"
		site.Apply().Expect(t, 0, "Warning: Drift in wiki source")
		site.wantText("planned\n")
		site.wantSources("deleted: one", "deleted: one", "inbox: one")
		require.Equal(t, 1, len(site.chats()))

		site.deleteOutside()
		site.tryDestroy("-refresh=false").Expect(t, 0) // already gone is success
	})
}

func TestAccContentWithLostReplies(t *testing.T) {
	t.Parallel()
	acctest.EachSandbox(t, func(t *testing.T, env *acctest.Env) {
		site := newContentSite(t, env, env.Terraform(t))
		team := site.newTeam("team")
		theirs, err := env.API.CreateChat(t.Context(), site.workspace, team)
		require.NoError(t, err)
		site.Sandbox.Inject(
			sandbox.Fault{Path: wikiUploads, Times: 1, AfterWrite: true, Effect: sandbox.Drop},
			sandbox.Fault{Path: wikiUploads},
			sandbox.Fault{Method: "POST", Path: "/workspaces/*/chats"}, // a chat has no name, so it could not be proved
			sandbox.Fault{Method: "POST", AfterWrite: true, Effect: sandbox.Drop},
			sandbox.Fault{Method: "PUT", AfterWrite: true, Effect: sandbox.ProxyPage},
			sandbox.Fault{Method: "DELETE", AfterWrite: true, Effect: sandbox.CutOff},
		)
		site.configureAll(team, "first\n")
		site.Apply()
		site.wantText("first\n")
		key := site.wantSources("inbox: one")[0].IdempotencyKey
		var keys []string
		for _, upload := range site.Sandbox.RequestsTo("POST", wikiUploads) {
			keys = append(keys, upload.Header.Get("Idempotency-Key"))
		}
		require.Equal(t, []string{key, key}, keys)
		require.Equal(t, 2, len(site.chats()))

		site.configureAll(team, "second\n")
		site.Apply().Expect(t, 0, "0 added")
		site.wantText("second\n")

		site.tryDestroy().Expect(t, 0)
		site.wantText("")
		site.wantSources("outbox: one")
		if env.Current() {
			require.Equal(t, []envaiclient.Chat{theirs}, site.chats())
		}
		sent := map[string]int{}
		for _, request := range writes(env) {
			write := request.Method + " " + request.Path
			if sent[write]++; sent[write] > 1 && request.Header.Get("Idempotency-Key") == "" {
				t.Errorf("%s was sent twice", write)
			}
		}
	})
}

func TestAccContentStaysInStateWithoutProof(t *testing.T) {
	t.Parallel()
	env := acctest.New(t, sandbox.Options{})
	site := newContentSite(t, env, env.OpenTofu(t))
	site.configureAll(site.newTeam("team"), "ours\n")
	site.Apply()
	unread := []string{"Cannot read file", "Cannot read skill", "Cannot read wiki source", "Cannot read chat"}

	site.Sandbox.Inject(sandbox.Fault{Effect: sandbox.ProxyPage, Status: 404})
	site.Run("apply", "-refresh-only", "-auto-approve").Expect(t, 1, unread...)
	site.Sandbox.ClearFaults()

	useCredentials(site.CLI, site.Sandbox.NewProject())
	site.Run("apply", "-refresh-only", "-auto-approve").Expect(t, 1, unread...)
	site.tryDestroy("-refresh=false").Expect(t, 1, "does not prove that it was deleted")
	useCredentials(site.CLI, site.Sandbox.Credentials)
	site.Settled()

	require.NoError(t, site.API.DeleteWorkspace(t.Context(), site.workspace))
	site.Apply("-refresh-only")
	require.Equal(t, "envai_skill.a\n", site.Must("state", "list").Stdout)
}
