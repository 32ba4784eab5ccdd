package resilience

import (
	"context"
	_ "embed"
	"encoding/json"
	"net/http"
	"strings"
	"sync"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

var (
	//go:embed testdata/base.tf
	baseConfig string
	//go:embed testdata/wave.tf
	waveConfig string
)

// createPaths has the path that creates each of the wave's objects.
var createPaths = []string{
	"/workspaces", "/tools", "/agents", "/teams", "/api-keys", "/projects/*/skills",
	"/workspaces/*/files", "/workspaces/*/files/sources", "/workspaces/*/chats",
}

func writeWave(cli *acctest.CLI) {
	cli.Write("base.tf", baseConfig)
	cli.Write("wave.tf", waveConfig)
	cli.Write("wave.md", "A document.")
}

// startWave applies the base and starts on the wave. It returns once the server
// has made all nine objects, and holds back the replies until release.
func startWave(t *testing.T, env *acctest.Env, cli *acctest.CLI) (apply *acctest.Process, release func()) {
	t.Helper()
	cli.Write("base.tf", baseConfig)
	cli.Apply()
	writeWave(cli)

	held, release := context.WithCancel(t.Context())
	var made sync.WaitGroup
	for _, path := range createPaths {
		made.Add(1)
		env.Sandbox.Inject(sandbox.Fault{Method: http.MethodPost, Path: path, Times: 1, AfterWrite: true, Hook: func(sandbox.Request) {
			made.Done()
			<-held.Done()
		}})
	}

	apply = cli.Start("apply", "-auto-approve")
	allMade, ended := make(chan struct{}), make(chan acctest.Result, 1)
	go func() { made.Wait(); close(allMade) }()
	go func() { ended <- apply.Wait() }()
	select {
	case <-allMade:
	case result := <-ended:
		t.Fatalf("the apply ended before it had sent every create:\n%s", result.Output)
	}
	return apply, release
}

// waveOnServer gives the ids of the wave's live objects, by address.
func waveOnServer(t *testing.T, env *acctest.Env) map[string][]string {
	t.Helper()
	ctx, found := t.Context(), map[string][]string{}
	add := func(resourceType, id string, inWave bool) {
		if inWave {
			found[resourceType+".wave"] = append(found[resourceType+".wave"], id)
		}
	}
	var base string
	for _, w := range require.OK(env.API.ListWorkspaces(ctx))(t) {
		if add("envai_workspace", w.ID, w.Name == "wave"); w.Name == "base" {
			base = w.ID
		}
	}
	for _, tool := range require.OK(env.API.ListTools(ctx))(t) {
		add("envai_tool", tool.ID, true)
	}
	for _, agent := range require.OK(env.API.ListAgents(ctx))(t) {
		add("envai_agent", agent.ID, agent.Name != "base")
	}
	for _, team := range require.OK(env.API.ListTeams(ctx))(t) {
		add("envai_team", team.ID, team.Name != "base")
	}
	for _, key := range require.OK(env.API.ListAPIKeys(ctx))(t) {
		add("envai_api_key", key.ID, key.Name == "wave" && key.RevokedAt == nil)
	}
	for _, skill := range require.OK(env.API.ListSkills(ctx))(t) {
		add("envai_skill", skill.ID, true)
	}
	for _, chat := range require.OK(env.API.ListChats(ctx, base))(t) {
		add("envai_chat", chat.ID, true)
	}
	for _, source := range env.Sandbox.WikiSources(base) {
		add("envai_wiki_source", source.ID, source.Live())
	}
	if directory, err := env.API.GetFile(ctx, base, "/wave"); !envaiclient.IsNotFound(err) {
		for _, file := range require.OK(directory, err)(t).Entries {
			add("envai_workspace_file", base+":"+string(file.Path), true)
		}
	}
	return found
}

// waveInState is what waveOnServer should give.
func waveInState(t *testing.T, cli *acctest.CLI) map[string][]string {
	t.Helper()
	found := map[string][]string{}
	for address, in := range instances(t, cli.Must("state", "pull").Stdout) {
		if strings.HasSuffix(address, ".wave") {
			found[address] = []string{in.Attributes["id"].(string)}
		}
	}
	return found
}

// instance is an entry of a state file, as far as the server decides it.
type instance struct {
	Attributes map[string]any
	Private    []byte
}

// instances reads a state file whose resources have neither count nor for_each.
func instances(t *testing.T, stateFile string) map[string]instance {
	t.Helper()
	var state struct {
		Resources []struct {
			Type, Name string
			Instances  []instance
		}
	}
	require.NoError(t, json.Unmarshal([]byte(stateFile), &state))
	byAddress := map[string]instance{}
	for _, resource := range state.Resources {
		for _, in := range resource.Instances {
			byAddress[resource.Type+"."+resource.Name] = in
		}
	}
	return byAddress
}
