package envaiclient

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"testing"
)

// anyObject has every field that some kind of reply must have.
const anyObject = `{"id":"i","token":"t","resource_id":"r","turn_id":"t","status":"s","type":"file","date":"d","model":"m",
	"file_id":"f","lifecycle":"raw","operation_id":"o","attachment_id":"a","destination_chat_id":"d","protocol_version":3,
	"features":["chat_attachments","chat_attachment_originals","wiki_original_sources"],
	"keys":[],"categories":[],"entries":[],"attachments":[]}`

var (
	asBare   = reply(200, anyObject)
	asObject = reply(200, `{"data":`+anyObject+`}`)
	asList   = reply(200, `{"data":[`+anyObject+`],"meta":{"current_page":1,"last_page":1}}`)
	asEmpty  = reply(204, "")
	asBytes  = reply(200, "bytes", "Content-Type", "application/octet-stream")
	asStream = reply(200, "data: {}\n\n", "Content-Type", "text/event-stream")
)

// operation is a call, its reply, and what must be on the wire: method, URI,
// then markers for headers, then the body.
type operation struct {
	call  func() error
	reply http.HandlerFunc
	wire  string
}

// operations takes a client of each generation.
func operations(ctx context.Context, c, older *Client) map[string]operation {
	schema := json.RawMessage(`{"const": 9007199254740993, "minimum": 1.0}`)
	file, read := textUpload("hello"), func(body io.ReadCloser, err error) error { return errorOf(readAll(body, err)) }
	const hook = "https://example.com/hook"
	return map[string]operation{
		"healthCheck":           {func() error { return errorOf(c.Health(ctx)) }, asObject, "GET /up public"},
		"getJwks":               {func() error { return errorOf(c.JWKS(ctx)) }, asBare, "GET /.well-known/jwks.json public"},
		"getWikiWebhookJwks":    {func() error { return errorOf(c.WikiWebhookJWKS(ctx)) }, asBare, "GET /.well-known/wiki-webhook-jwks.json public"},
		"getCapabilities":       {func() error { return errorOf(c.Capabilities(ctx)) }, asBare, "GET /atp/v3/capabilities v3"},
		"getCapabilitiesLegacy": {func() error { return errorOf(c.LegacyCapabilities(ctx)) }, asBare, "GET /capabilities v2"},
		"listModels":            {func() error { return errorOf(c.ListModels(ctx)) }, asList, "GET /models"},

		"listWorkspaces":  {func() error { return errorOf(c.ListWorkspaces(ctx)) }, asList, "GET /workspaces"},
		"getWorkspace":    {func() error { return errorOf(c.GetWorkspace(ctx, "W")) }, asObject, "GET /workspaces/W"},
		"createWorkspace": {func() error { return errorOf(c.CreateWorkspace(ctx, WorkspaceFields{Name: new("n")})) }, asObject, `POST /workspaces {"name":"n"}`},
		"updateWorkspace": {func() error { return errorOf(c.UpdateWorkspace(ctx, "W", WorkspaceFields{Metadata: []byte("{}")})) }, asObject, `PUT /workspaces/W {"metadata":{}}`},
		"deleteWorkspace": {func() error { return c.DeleteWorkspace(ctx, "W") }, asObject, "DELETE /workspaces/W"},

		"listProjectTools": {func() error { return errorOf(c.ListTools(ctx)) }, asList, "GET /tools"},
		"getProjectTool":   {func() error { return errorOf(c.GetTool(ctx, "t")) }, asObject, "GET /tools/t"},
		"createProjectTool": {func() error { return errorOf(c.CreateTool(ctx, ToolFields{Name: new("t"), Parameters: schema})) }, asObject,
			`POST /tools {"name":"t","parameters":{"const":9007199254740993,"minimum":1.0}}`},
		"updateProjectTool": {func() error { return errorOf(c.UpdateTool(ctx, "t", ToolFields{Name: new("t"), Description: new("")})) }, asObject, `PUT /tools/t {"description":null}`},
		"deleteProjectTool": {func() error { return c.DeleteTool(ctx, "t") }, asEmpty, "DELETE /tools/t"},

		"listAgents": {func() error { return errorOf(c.ListAgents(ctx)) }, asList, "GET /agents"},
		"getAgent":   {func() error { return errorOf(c.GetAgent(ctx, "A")) }, asObject, "GET /agents/A"},
		"createAgent": {func() error {
			return errorOf(c.CreateAgent(ctx, AgentFields{Model: new("m"), ToolsEnabled: &[]string{"read"}}))
		}, asObject,
			`POST /agents {"model":"m","tools_enabled":[{"name":"read"}]}`},
		"updateAgent": {func() error {
			return errorOf(c.UpdateAgent(ctx, "A", AgentFields{Model: new(""), ExternalToolsEnabled: new([]string), CanWriteSkills: new(false)}))
		}, asObject, `PUT /agents/A {"can_write_skills":false,"model":null,"external_tools_enabled":[]}`},
		"deleteAgent": {func() error { return c.DeleteAgent(ctx, "A") }, asEmpty, "DELETE /agents/A"},

		"listTeams": {func() error { return errorOf(c.ListTeams(ctx)) }, asList, "GET /teams"},
		"getTeam":   {func() error { return errorOf(c.GetTeam(ctx, "T")) }, asObject, "GET /teams/T"},
		"createTeam": {func() error {
			return errorOf(c.CreateTeam(ctx, TeamFields{Members: &[]TeamMember{{"A", ""}, {"B", "r"}}}))
		}, asObject,
			`POST /teams {"members":[{"agent_definition_id":"A","role":null},{"agent_definition_id":"B","role":"r"}]}`},
		"updateTeam": {func() error { return errorOf(c.UpdateTeam(ctx, "T", TeamFields{Members: new([]TeamMember)})) }, asObject, `PUT /teams/T {"members":[]}`},
		"deleteTeam": {func() error { return c.DeleteTeam(ctx, "T") }, asEmpty, "DELETE /teams/T"},

		"listApiKeys":  {func() error { return errorOf(older.ListAPIKeys(ctx)) }, asList, "GET /api-keys"},
		"createApiKey": {func() error { return errorOf(older.CreateAPIKey(ctx, APIKeyFields{ExpiresIn: new("1y")})) }, asObject, `POST /api-keys {"expires_at":"1y"}`},
		"deleteApiKey": {func() error { return older.RevokeAPIKey(ctx, "K") }, asEmpty, "DELETE /api-keys/K"},

		"listProjectSkills":  {func() error { return errorOf(c.ListSkills(ctx)) }, asList, "GET /projects/prj_01/skills"},
		"getProjectSkill":    {func() error { return errorOf(c.GetSkill(ctx, "S")) }, asObject, "GET /projects/prj_01/skills/S"},
		"createProjectSkill": {func() error { return errorOf(c.CreateSkill(ctx, SkillFields{Content: new(" x\n")})) }, asObject, `POST /projects/prj_01/skills {"content":" x\n"}`},
		"updateProjectSkill": {func() error { return errorOf(c.UpdateSkill(ctx, "S", SkillFields{Description: new("")})) }, asObject, `PUT /projects/prj_01/skills/S {"description":null}`},
		"deleteProjectSkill": {func() error { return c.DeleteSkill(ctx, "S") }, asEmpty, "DELETE /projects/prj_01/skills/S"},
		"getProjectUsage": {func() error { return errorOf(c.Usage(ctx, UsageFilter{"2027-01-01", "2027-01-02", "K"})) }, asList,
			"GET /projects/prj_01/usage?api_key_id=K&from=2027-01-01&page=1&per_page=100&to=2027-01-02"},

		"listChats":     {func() error { return errorOf(c.ListChats(ctx, "W")) }, asList, "GET /workspaces/W/chats"},
		"getChat":       {func() error { return errorOf(c.GetChat(ctx, "W", "C")) }, asObject, "GET /workspaces/W/chats/C"},
		"createChat":    {func() error { return errorOf(c.CreateChat(ctx, "W", "T")) }, asObject, `POST /workspaces/W/chats {"team_id":"T"}`},
		"deleteChat":    {func() error { return c.DeleteChat(ctx, "W", "C") }, asObject, "DELETE /workspaces/W/chats/C"},
		"getCompletion": {func() error { return errorOf(c.GetCompletion(ctx, "W", "C", "X")) }, asObject, "GET /workspaces/W/chats/C/completions/X v3"},
		"listCompletions": {func() error {
			return errorOf(c.ListCompletions(ctx, "W", "C", CompletionFilter{Status: "failed", StartedTo: "T"}))
		}, asList,
			"GET /workspaces/W/chats/C/completions?page=1&per_page=100&started_at%5Bto%5D=T&status=failed v3"},

		"sendChatMessage": {func() error {
			return errorOf(c.SendMessage(ctx, "C", Message{Text: "Hi", Model: "m", IdempotencyKey: "k"}))
		}, asBare,
			`POST /atp/v3/chats/C/messages v3 key=k {"message":"Hi","model":"m"}`},
		"streamChatEvents":       {func() error { return read(c.OpenEvents(ctx, "C", 0)) }, asStream, "GET /atp/v3/chats/C/events?after=0 v3"},
		"streamChatEventsLegacy": {func() error { return read(c.OpenLegacyEvents(ctx, "C", 7)) }, asStream, "GET /chats/C/events?after=7 v2"},
		"cancelChatTurn":         {func() error { return errorOf(c.CancelTurn(ctx, "C")) }, asBare, "POST /atp/v3/chats/C/cancel v3"},
		"steerChatTurn":          {func() error { return errorOf(c.SteerTurn(ctx, "C", Steering{Text: "Go"})) }, asBare, `POST /atp/v3/chats/C/steer v3 {"text":"Go"}`},
		"forkChat":               {func() error { return c.ForkChat(ctx, "C", "D") }, asBare, `POST /atp/v3/chats/C/fork v3 {"destination_chat_id":"D"}`},
		"resolveChatTool": {func() error { return c.SubmitToolOutput(ctx, "C", ToolOutput{"X", "out", true}) }, asEmpty,
			`POST /atp/v3/chats/C/tool-output v3 {"call_id":"X","output":"out","is_error":true}`},
		"resolveChatApproval": {func() error { return c.ResolveApproval(ctx, "C", Approval{ApprovalID: "X"}) }, asEmpty,
			`POST /atp/v3/chats/C/approval v3 {"approval_id":"X","approve":false}`},
		"restoreChat": {func() error { return c.RestoreChat(ctx, "C", []ContextEntry{{Kind: "compacted", Content: "x"}}) }, asBare,
			`POST /atp/v3/chats/C/restore v3 {"orchestrator_context":[{"kind":"compacted","content":"x"}]}`},

		"indexWorkspaceFiles":       {func() error { return errorOf(c.GetFile(ctx, "W", "/a b+é%#?")) }, asObject, "GET /workspaces/W/files?path=%2Fa+b%2B%C3%A9%25%23%3F"},
		"createWorkspaceFile":       {func() error { return errorOf(c.CreateFile(ctx, "W", "/a", "x")) }, asObject, `POST /workspaces/W/files {"path":"/a","content":"x"}`},
		"updateWorkspaceFile":       {func() error { return errorOf(c.UpdateFile(ctx, "W", "/a", "x")) }, asObject, `PUT /workspaces/W/files {"path":"/a","content":"x"}`},
		"deleteWorkspaceFile":       {func() error { return c.DeleteFile(ctx, "W", "/a", true) }, asEmpty, "DELETE /workspaces/W/files?path=%2Fa&recursive=true"},
		"downloadWorkspaceFile":     {func() error { return read(c.DownloadFile(ctx, "W", "/a")) }, asBytes, "GET /workspaces/W/files/download?path=%2Fa"},
		"convertWorkspaceFileToPdf": {func() error { return read(c.ConvertFileToPDF(ctx, "W", "/a")) }, asBytes, `POST /workspaces/W/files/convert-to-pdf {"path":"/a"}`},

		"uploadWikiSource": {func() error { return errorOf(c.UploadWikiSource(ctx, "W", file, "original", "k")) }, asObject,
			"POST /workspaces/W/files/sources v3 key=k processing=original file=hello"},
		"getWikiSource":      {func() error { return errorOf(c.GetWikiSource(ctx, "W", "F")) }, asObject, "GET /workspaces/W/files/sources/F v3"},
		"downloadWikiSource": {func() error { return read(c.DownloadWikiSource(ctx, "W", "F")) }, asBytes, "GET /workspaces/W/files/sources/F/download v3"},
		"withdrawWikiSource": {func() error { return errorOf(c.WithdrawWikiSource(ctx, "W", "F")) }, asObject, `POST /workspaces/W/wiki/outbox/files v3 {"file_id":"F"}`},
		"createWikiInboxRun": {func() error { return errorOf(c.StartWikiRun(ctx, "W", WikiInbox, hook, "k")) }, asObject,
			`POST /workspaces/W/wiki/inbox/runs v3 key=k {"webhook_url":"` + hook + `"}`},
		"createWikiOutboxRun": {func() error { return errorOf(c.StartWikiRun(ctx, "W", WikiOutbox, hook, "k")) }, asObject,
			`POST /workspaces/W/wiki/outbox/runs v3 key=k {"webhook_url":"` + hook + `"}`},
		"createWikiSyncRun": {func() error { return errorOf(c.StartWikiRun(ctx, "W", WikiSync, hook, "k")) }, asObject,
			`POST /workspaces/W/wiki/syncs v3 key=k {"webhook_url":"` + hook + `"}`},
		"getWikiOperation":   {func() error { return errorOf(c.GetWikiOperation(ctx, "W", "O")) }, asObject, "GET /workspaces/W/wiki/operations/O v3"},
		"listWikiCategories": {func() error { return errorOf(c.ListWikiCategories(ctx, "W")) }, asObject, "GET /workspaces/W/wiki/categories v3"},
		"getWikiCategoryIndex": {func() error {
			return errorOf(c.GetWikiCategoryIndex(ctx, "W", "G", WikiIndexQuery{1, 25, "raw", new(int64(0))}))
		}, asObject,
			"GET /workspaces/W/wiki/categories/G/index?catalog_revision=0&from=1&to=25&type=raw v3"},

		"uploadChatAttachment": {func() error { return errorOf(c.UploadAttachment(ctx, "W", "C", file, "k")) }, asObject, "POST /workspaces/W/chats/C/attachments v3 key=k file=hello"},
		"listChatAttachments":  {func() error { return errorOf(c.ListAttachments(ctx, "W", "C")) }, asObject, "GET /workspaces/W/chats/C/attachments v3"},
		"getChatAttachment":    {func() error { return errorOf(c.GetAttachment(ctx, "W", "C", "A")) }, asObject, "GET /workspaces/W/chats/C/attachments/A v3"},
		"deleteChatAttachment": {func() error { return errorOf(c.DeleteAttachment(ctx, "W", "C", "A")) }, asObject, "DELETE /workspaces/W/chats/C/attachments/A v3"},
		"retryChatAttachment":  {func() error { return errorOf(c.RetryAttachment(ctx, "W", "C", "A", "k")) }, asObject, "POST /workspaces/W/chats/C/attachments/A/retry v3 key=k"},
		"downloadChatAttachment": {func() error { return read(c.DownloadAttachment(ctx, "W", "C", "A", "original")) }, asBytes,
			"GET /workspaces/W/chats/C/attachments/A/download?kind=original v3"},

		"createImageGeneration": {func() error {
			return errorOf(c.CreateImageGeneration(ctx, ImageRequest{Model: "m", Prompt: "p", WebhookURL: hook}))
		}, asObject,
			`POST /images/generations {"model":"m","prompt":"p","webhook_url":"` + hook + `"}`},
		"getImageGeneration": {func() error { return errorOf(c.GetImageGeneration(ctx, "G")) }, asObject, "GET /images/generations/G"},
		"uploadImage":        {func() error { return errorOf(c.UploadImage(ctx, file)) }, asObject, "POST /images/uploads file=hello"},
		"listImageModels":    {func() error { return errorOf(c.ListImageModels(ctx)) }, asList, "GET /images/models"},
		"testGenerateImage": {func() error { return errorOf(c.TestImageGeneration(ctx, "p", "m", file, textUpload("again"))) }, asObject,
			"POST /tests/images/generate public model_code=m prompt=p files[]=hello files[]=again"},
		"downloadArtifact": {func() error { return read(c.DownloadArtifact(ctx, "/api/v1/artifacts/download?z=%7e+&a=1")) }, asBytes, "GET /artifacts/download?z=%7e+&a=1 public"},
		"handleProviderWebhook": {func() error {
			return c.DeliverProviderCallback(ctx, ProviderCallback{"fal", "T", nil, []byte(`{ "a": 1 }`)})
		}, asBare,
			`POST /webhooks/providers/fal?callback_token=T public { "a": 1 }`},
	}
}

// describe writes a request as an operation's wire field does.
func describe(r *http.Request) string {
	words := []string{r.Method, strings.TrimPrefix(r.RequestURI, apiPrefix)}
	if r.Header.Get("Authorization") == "" {
		words = append(words, "public")
	}
	if version := r.Header.Get(versionHeader); version != "" {
		words = append(words, "v"+version)
	}
	if key := r.Header.Get("Idempotency-Key"); key != "" {
		words = append(words, "key="+key)
	}
	if parts, err := r.MultipartReader(); err == nil {
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			content, _ := io.ReadAll(part)
			words = append(words, fmt.Sprintf("%s=%s", part.FormName(), content))
		}
	} else if body, _ := io.ReadAll(r.Body); r.Header.Get("Content-Type") == "application/json" {
		words = append(words, string(body))
	}
	return strings.Join(words, " ")
}

func TestOperations(t *testing.T) {
	var (
		answer       = asBare
		wire, logged string
	)
	handler := func(w http.ResponseWriter, r *http.Request) {
		wire = describe(r)
		if strings.HasPrefix(r.URL.Path, apiPrefix) == strings.Contains(r.URL.Path, ".well-known") {
			t.Errorf("%s: only key sets are outside %s", r.URL.Path, apiPrefix)
		}
		answer(w, r)
	}
	log := func(_ context.Context, _ string, fields map[string]any) { logged = fmt.Sprint(fields["operation"]) }
	current, older := serve(t, Config{Log: log}, handler).client, serve(t, Config{Log: log, APIKey: userKey}, handler).client
	if err := current.CheckWikiOriginals(t.Context()); err != nil { // reads the features, so that each call below is one request
		t.Fatal(err)
	}

	all := operations(t.Context(), current, older)
	for name, operation := range all {
		answer, wire = operation.reply, ""
		if err := operation.call(); err != nil || wire != operation.wire || logged != name {
			t.Errorf("%s, logged as %s: %v\n got %s\nwant %s", name, logged, err, wire, operation.wire)
		}
	}

	t.Run("against the contract", func(t *testing.T) {
		parameter := regexp.MustCompile(`\\\{\w+\\\}`)
		for _, row := range strings.Split(strings.TrimSpace(string(vendorFile(t, "operations.tsv"))), "\n")[1:] {
			cells := strings.Split(strings.TrimSpace(row), "\t")
			name, route, in65, negotiated := cells[0], cells[1]+" "+cells[2], cells[3] == "yes", cells[5] == "yes"
			operation, ok := all[name]
			if !ok {
				if in65 || strings.Contains(route, "/attachments") {
					t.Errorf("%s has no method", name)
				}
				continue
			}
			delete(all, name)
			pattern := regexp.MustCompile("^" + parameter.ReplaceAllString(regexp.QuoteMeta(route), `\w+`) + `($|[? ])`)
			if !pattern.MatchString(operation.wire) || strings.Contains(operation.wire, " v3") != negotiated {
				t.Errorf("%s sends %s, but the contract has %q", name, operation.wire, row)
			}
		}
		for name := range all {
			t.Errorf("%s is not in the contract", name)
		}
	})
}

func TestArtifactLinksLeadNowhereElse(t *testing.T) {
	f := serve(t, Config{}, asBytes)
	for _, link := range []string{
		"", "https://cdn.example.com/api/v1/artifacts/download?a=1", "//localhost:81/api/v1/artifacts/download?a=1",
		"/api/v1/agents?a=1", "/api/v1/artifacts/download/../../agents", "/api/v1/artifacts/download?a=1 HTTP/1.1",
	} {
		wantError(t, errorOf(f.client.DownloadArtifact(t.Context(), link)), "not an artifact download")
	}
	if len(f.seen()) != 0 {
		t.Errorf("sent %q", f.seen())
	}
}
