package sandbox

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestInvalidBodiesAreRefusedByField(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	lead, helper := c.agent("lead", primary), c.agent("helper", subagent)
	c.create("/tools", `{"name":"search","parameters":{"type":"object"}}`)
	team := "PUT /teams/" + c.create("/teams", `{"name":"t","orchestrator_id":%q,"members":[{"agent_definition_id":%q}]}`, lead, helper)
	agent := "PUT /agents/" + helper
	member := `{"agent_definition_id":"` + helper + `"}`

	for _, test := range []struct{ field, line, body string }{
		{"name", "POST /workspaces", `{}`},
		{"name", "POST /workspaces", `{"name":"` + strings.Repeat("é", 256) + `"}`},
		{"metadata", "POST /workspaces", `{"name":"w","metadata":null}`},
		{"project_id", "POST /workspaces", `{"name":"w","project_id":"prj_1"}`},
		{"name", "POST /tools", `{"name":"Search","parameters":{"type":"object"}}`},
		{"name", "POST /tools", `{"name":"cron","parameters":{"type":"object"}}`},
		{"name", "POST /tools", `{"name":"search","parameters":{"type":"object"}}`},
		{"name", "PUT /tools/search", `{"name":"search"}`},
		{"kind", "PUT /tools/search", `{"kind":"client"}`},
		{"parameters", "PUT /tools/search", `{"parameters":{"type":"array"}}`},
		{"timeout_seconds", "PUT /tools/search", `{"timeout_seconds":601}`},
		{"timeout_seconds", "PUT /tools/search", `{"timeout_seconds":null}`},
		{"body", agent, `{}`},
		{"name", agent, `{"name":"lead"}`},
		{"mode", agent, `{"mode":"boss"}`},
		{"system_prompt", agent, `{"system_prompt":" \n"}`},
		{"model", agent, `{"model":"acme/none"}`},
		{"tools_enabled.0", agent, `{"tools_enabled":["read"]}`},
		{"external_tools_enabled", agent, `{"external_tools_enabled":null}`},
		{"config", agent, `{"config":{"a":[{"max_tokens":1}]}}`},
		{"can_write_skills", agent, `{"description":"changed","can_write_skills":"yes"}`},
		{"orchestrator_id", team, `{"orchestrator_id":"` + helper + `"}`},
		{"members.1.agent_definition_id", team, `{"members":[` + member + `,` + member + `]}`},
		{"members.0.agent_definition_id", team, `{"members":[{"agent_definition_id":"` + lead + `"}]}`},
		{"members.0.position", team, `{"members":[{"agent_definition_id":"` + helper + `","position":0}]}`},
	} {
		c.refuses(test.field, test.line, "%s", test.body)
	}
	c.want(200, "GET /agents/"+helper).has("data.description", "null")
	c.want(201, "POST /workspaces", `{"name":%q}`, strings.Repeat("é", 255))

	c.want(400, agent, `{"name":`)
	c.want(400, agent, `{"config":{"a":%s}}`, strings.Repeat("[", maxDepth)+strings.Repeat("]", maxDepth))
	c.with("Content-Type").want(400, agent, `{"name":"x"}`)
}

func TestUpdatesArePartial(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	path := "/agents/" + c.create("/agents", `{"name":"a","mode":"primary","system_prompt":"x","description":"d","model":%q}`, OtherModel)
	c.RetireModel(OtherModel)
	c.want(200, "PUT "+path, `{"name":"b","description":null}`).
		has("data.name", "b", "data.description", "null", "data.model", OtherModel, "data.project_id", c.Credentials.ProjectID)
	c.refuses("model", "PUT "+path, `{"model":%q}`, OtherModel)
	c.agent("a", primary) // The old name is free again.
	c.want(204, "DELETE "+path)
	c.want(404, "GET "+path).has("error.type", "not_found")
	c.agent("b", primary)
}

func TestNormalisation(t *testing.T) {
	t.Parallel()
	const config = `{"long":[1.0,0.50,100,1.0e10,9007199254740993],"b":{"s":" x ","e":""},"a":{},"n":{"0":"p","1":"q"}}`
	const body = `{"name":" a ","mode":"primary","system_prompt":"\u00a0x\r\ny\n","description":"","config":` + config + `}`

	start(t, Options{}).want(201, "POST /agents", body).has(
		"data.name", " a ", "data.system_prompt", "\u00a0x\r\ny", "data.description", "", "data.permissions", "{}", "data.config", config)

	r := start(t, Options{Quirks: AllQuirks()}).want(201, "POST /agents", body).has(
		"data.name", "a", "data.system_prompt", "x\ny", "data.description", "null", "data.permissions", "[]",
		"data.config", `{"a":[],"b":{"e":null,"s":"x"},"n":["p","q"],"long":[1,0.5,100,1.0e10,9007199254740993]}`)
	equal(t, "id", r.get("data.id"), strings.ToLower(r.get("data.id")))
}

func TestShuffling(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	path := "/agents/" + c.agent("a", primary)
	c.agent("b", primary)
	c.want(200, "PUT "+path, `{"tools_enabled":[{"name":"read"},{"name":"list"}]}`)
	distinctReplies := func(line string) int {
		seen := map[string]bool{}
		for range 20 {
			seen[c.want(200, line).body] = true
		}
		return len(seen)
	}
	equal(t, "orders without quirks", distinctReplies("GET /agents"), 1)
	c.SetQuirks(Quirks{ShuffleLists: true})
	equal(t, "orders of agents", distinctReplies("GET /agents"), 2)
	c.SetQuirks(Quirks{ShuffleToolLists: true})
	equal(t, "orders of tools", distinctReplies("GET "+path), 2)
}

// stack is a team with a tool, a member and a chat.
type stack struct{ lead, helper, team, workspace, chat string }

func (c client) stack() stack {
	c.t.Helper()
	c.create("/tools", `{"name":"search","parameters":{"type":"object"}}`)
	s := stack{lead: c.agent("lead", primary), helper: c.agent("helper", subagent), workspace: c.create("/workspaces", `{"name":"w"}`)}
	c.want(200, "PUT /agents/"+s.lead, `{"external_tools_enabled":[{"name":"search"}],"tools_enabled":[{"name":"calculator"}]}`)
	s.team = c.create("/teams", `{"name":"t","orchestrator_id":%q,"members":[{"agent_definition_id":%q}]}`, s.lead, s.helper)
	s.chat = c.create("/workspaces/"+s.workspace+"/chats", `{"team_id":%q}`, s.team)
	return s
}

func (s stack) chatPath() string { return "/workspaces/" + s.workspace + "/chats/" + s.chat }

func TestQuirksThatRefuse(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		quirk, line, body string
		otherwise         int
	}{
		{"case-insensitive-names", "PUT /agents/HELPER", `{"name":"Lead"}`, 200},
		{"member-delete-blocked", "DELETE /agents/HELPER", "", 204},
		{"tool-delete-blocked", "DELETE /tools/search", "", 204},
		{"unknown-tools-refused", "PUT /agents/HELPER", `{"external_tools_enabled":[{"name":"none"}]}`, 200},
		{"mode-change-blocked", "PUT /agents/HELPER", `{"mode":"primary"}`, 200},
	} {
		t.Run(test.quirk, func(t *testing.T) {
			quirks := AllQuirks()
			if err := quirks.Enable(test.quirk); err != nil {
				t.Fatal(err)
			}
			c := start(t, Options{Quirks: quirks})
			line := strings.Replace(test.line, "HELPER", c.stack().helper, 1)
			c.want(422, line, test.body)
			c.SetQuirks(AllQuirks())
			c.want(test.otherwise, line, test.body)
		})
	}
}

func TestDeleteOrder(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	s := c.stack()
	c.want(422, "DELETE /agents/"+s.lead)
	c.want(422, "DELETE /teams/"+s.team)
	c.want(204, "DELETE /agents/"+s.helper)
	c.want(200, "GET /teams/"+s.team).has("data.members", "[]")

	c.SetQuirks(Quirks{ChatCleanupBlocksTeam: true})
	c.want(200, "DELETE /workspaces/"+s.workspace).has("data.resource_id", s.workspace)
	c.want(404, "GET "+s.chatPath())
	c.Advance(-time.Hour) // However slow this test is, the cleanup has not finished.
	c.want(422, "DELETE /teams/"+s.team)
	c.Advance(2 * time.Hour)
	c.want(204, "DELETE /teams/"+s.team)
	c.want(204, "DELETE /agents/"+s.lead)
}

func TestPromotingAMember(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	s := c.stack()
	c.want(200, "PUT /agents/"+s.helper, `{"mode":"primary"}`)
	c.refuses("orchestrator_id", "PUT /teams/"+s.team, `{"orchestrator_id":%q}`, s.helper)
	const swap = `{"orchestrator_id":%q,"members":[{"agent_definition_id":%q,"role":"r"}]}`
	c.SetQuirks(Quirks{SubagentMembersOnly: true})
	c.refuses("members.0.agent_definition_id", "PUT /teams/"+s.team, swap, s.helper, s.lead)
	c.SetQuirks(Quirks{})
	c.want(200, "PUT /teams/"+s.team, swap, s.helper, s.lead).has("data.members.0.name", "lead", "data.members.0.role", "r")
	c.want(422, "DELETE /agents/"+s.helper)
	c.want(204, "DELETE /agents/"+s.lead)
}

func TestProjectsAreApart(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	s := c.stack()
	other := c.as(c.NewProject().APIKey)
	other.want(200, "GET /agents").has("data", "[]")
	other.want(404, "GET /tools/search")
	other.want(404, "GET /agents/"+s.lead)
	other.want(404, "POST /atp/v3/chats/"+s.chat+"/cancel")
	other.refuses("orchestrator_id", "POST /teams", `{"name":"t","orchestrator_id":%q}`, s.lead)
	other.with("X-Envai-Project-Id", c.Credentials.ProjectID).want(403, "GET /agents")
	other.stack() // Its names are its own.

	c.SetQuirks(Quirks{ForeignForbidden: true})
	other.want(403, "GET /agents/"+s.lead)
	other.want(404, "GET /workspaces/"+s.workspace)
}

func TestOlderAPIAndItsUpgrade(t *testing.T) {
	t.Parallel()
	c := start(t, Options{Generation: Older})
	s := c.stack()
	c.want(200, "GET /agents/"+s.lead).has("data.user_id", c.Credentials.OwnerID, "data.project_id", absent)
	c.want(200, "GET /models").has("data.0.selectable", absent, "data.5.team_id", s.team)
	c.create("/tools", `{"name":"cron","parameters":{"type":"object"}}`)
	c.want(405, "DELETE /workspaces/"+s.workspace)
	c.want(405, "DELETE "+s.chatPath())
	c.want(404, "GET /auth/csrf")
	c.want(404, "GET /projects/prj_1/skills")
	c.refuses("model", "POST /atp/v3/chats/"+s.chat+"/messages", `{"message":"m","model":%q}`, OtherModel)
	c.SetQuirks(Quirks{MissingMethodNotFound: true})
	c.want(404, "DELETE "+s.chatPath()).has("error.type", "not_found")

	upgraded := c.Upgrade()
	c.want(401, "GET /agents")
	c.as(upgraded.APIKey).want(200, "GET /agents/"+s.lead).has("data.user_id", absent, "data.project_id", upgraded.ProjectID)
}

func TestVersionNegotiation(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	const capabilities = "GET /atp/v3/capabilities"
	equal(t, "echo", c.want(200, capabilities).has("contract_version", "3").header.Get(versionHeader), "3")
	equal(t, "echo on a plain route", c.want(200, "GET /agents").header.Get(versionHeader), "")
	equal(t, "required version", c.with(versionHeader).want(426, capabilities).header.Get("X-Envai-Required-Contract-Version"), "3")
	c.with(versionHeader, "4").want(400, capabilities).has("error.code", "unsupported_contract_version")
	c.with(versionHeader, "3", "3").want(400, capabilities)
	c.with(versionHeader).want(200, "GET /capabilities").has("protocol_version", "2")
	c.with("Authorization").want(200, "GET /up").has("data.status", "up")
}

func TestOnlyLoopbackIsServed(t *testing.T) {
	t.Parallel()
	for addr, allowed := range map[string]bool{
		"127.0.0.1:0": true, "[::1]:80": true, "localhost:8111": true,
		":8111": false, "0.0.0.0:8111": false, "example.com:80": false, "8111": false,
	} {
		equal(t, "allowing "+addr, checkLoopback(addr) == nil, allowed)
	}
}

func BenchmarkProjectOf5000Agents(b *testing.B) {
	c := start(b, Options{NoRequestLog: true})
	var last string
	for i := range 5000 {
		last = c.agent(fmt.Sprint("agent", i), subagent)
	}
	b.Run("rename", func(b *testing.B) {
		for b.Loop() {
			c.want(200, "PUT /agents/"+last, `{"name":"renamed"}`)
		}
	})
	b.Run("list", func(b *testing.B) {
		for b.Loop() {
			c.want(200, "GET /agents")
		}
	})
}
