package envaiclient

import (
	"errors"
	"net/http"
	"testing"

	"terraform-provider-envai/internal/sandbox"
)

func TestEachProjectGetsItsOwnCredential(t *testing.T) {
	server, _ := loginOnly(t, func(*Config) {})
	home, ctx := server.Credentials, t.Context()
	other := server.AddProject(home.CompanyID, "Other")
	c := mustNew(t, Config{BaseURL: server.URL, APIKey: home.APIKey, Email: home.Email, Password: home.Password})

	for _, project := range []string{home.ProjectID, other.ProjectID} {
		client, err := c.ForProject(ctx, project)
		if err != nil {
			t.Fatal(err)
		}
		made, err := client.CreateWorkspace(ctx, WorkspaceFields{Name: new("w")})
		if found, _ := c.ProjectOfWorkspace(ctx, made.ID); err != nil || made.ProjectID != project || found != project {
			t.Errorf("made in %q and found in %q, want %q: %v", made.ProjectID, found, project, err)
		}
	}
	creates := server.RequestsTo(http.MethodPost, "/workspaces")
	if creates[0].Header.Get("Cookie") != "" || creates[1].Header.Get("Authorization") != "" {
		t.Error("the key is for its own project, and the login for the other")
	}

	keyAlone := mustNew(t, Config{BaseURL: server.URL, APIKey: home.APIKey})
	wantError(t, errorOf(keyAlone.ForProject(ctx, other.ProjectID)), home.ProjectID, other.ProjectID, "set login")
}

func TestALoginWithoutAProject(t *testing.T) {
	_, c := loginOnly(t, func(config *Config) { config.ProjectID = "" })
	if _, err := c.ListModels(t.Context()); err != nil {
		t.Error(err)
	}
	for _, err := range []error{errorOf(c.ListAgents(t.Context())), errorOf(c.ListSkills(t.Context())), errorOf(c.ListAPIKeys(t.Context()))} {
		if !errors.Is(err, ErrNoProject) {
			t.Errorf("got %v", err)
		}
	}
}

func TestOnlyEnvaisOwn401RefusesAKey(t *testing.T) {
	server, c := loginOnly(t, func(*Config) {})
	token := server.Credentials.APIKey
	if accepted, err := c.AcceptsKey(t.Context(), token); !accepted {
		t.Errorf("a live key is not accepted: %v", err)
	}
	server.Inject(sandbox.Fault{Path: "/models", Times: 1, Effect: sandbox.ProxyPage, Status: http.StatusUnauthorized})
	wantError(t, errorOf(c.AcceptsKey(t.Context(), token)), "HTTP 401")

	if err := c.RevokeAPIKey(t.Context(), server.Credentials.KeyID); err != nil {
		t.Fatal(err)
	}
	if accepted, err := c.AcceptsKey(t.Context(), token); accepted || err != nil {
		t.Errorf("a revoked key gives %v, %v", accepted, err)
	}
}

func TestReportOnlyRefusesLastingWrites(t *testing.T) {
	server, c := loginOnly(t, func(config *Config) { config.ReportOnly = true })
	wantError(t, errorOf(c.CreateWorkspace(t.Context(), WorkspaceFields{Name: new("w")})), "ENVAI_REPORT_ONLY")
	if workspaces, err := c.ListWorkspaces(t.Context()); err != nil || len(workspaces) != 0 {
		t.Errorf("got %d workspaces: %v", len(workspaces), err)
	}
	if _, err := c.CreateAPIKey(ForEphemeralWrite(t.Context()), APIKeyFields{Name: new("run")}); err != nil {
		t.Error(err)
	}
	if err := c.Close(t.Context()); err != nil || len(server.RequestsTo(http.MethodDelete, "/auth/session")) != 1 {
		t.Errorf("did not sign out: %v", err)
	}
}

func TestProjectVariableYieldsToABlocksOwnKey(t *testing.T) {
	t.Setenv("ENVAI_API_KEY", keyFor("prj_env"))
	t.Setenv("ENVAI_PROJECT_ID", "prj_env")
	for name, test := range map[string]struct {
		overrides Overrides
		want      string
	}{
		"no override":         {Overrides{}, "prj_env"},
		"key names a project": {Overrides{APIKey: new(projectKey + "\r\n")}, ""},
		"key names a user":    {Overrides{APIKey: &userKey}, ""},
		"key names nothing":   {Overrides{APIKey: new("opaque")}, "prj_env"},
		"no key":              {Overrides{APIKey: new("")}, "prj_env"},
		"project given":       {Overrides{APIKey: &projectKey, ProjectID: new("prj_given")}, "prj_given"},
	} {
		if config, err := ConfigFromEnv(test.overrides); err != nil || config.ProjectID != test.want {
			t.Errorf("%s: project %q, want %q: %v", name, config.ProjectID, test.want, err)
		}
	}
}

func TestAnObjectOfAnotherProjectIsRefused(t *testing.T) {
	server, c := loginOnly(t, func(*Config) {})
	server.Inject(sandbox.Fault{Path: "/agents/*", Effect: sandbox.RawReply, Body: `{"data":{"id":"agt_01","project_id":"prj_other"}}`})
	_, err := c.GetAgent(t.Context(), "agt_01")
	if wantError(t, err, "it is in the project prj_other"); IsNotFound(err) {
		t.Error("that does not prove that the agent is gone")
	}
}
