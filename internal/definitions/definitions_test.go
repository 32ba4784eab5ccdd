package definitions_test

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/definitions"
	"terraform-provider-envai/internal/document"
)

const salesManifest = `{
  "format_version": "1",
  "tools": {
    "lookup": {"name": "lookup", "timeout_seconds": 900, "parameters": {"type": "object", "properties": {"id": {"maximum": 9007199254740993}}}}
  },
  "agents": {
    "lead": {"name": "Lead", "mode": "primary", "system_prompt": " Lead.\n", "config": null,
      "tools_enabled": [{"name": "b"}, {"name": "a"}, {"name": "b"}], "external_tools_enabled": null}
  },
  "teams": {
    "sales": {"name": "Sales", "orchestrator_id": "lead", "members": [{"agent_definition_id": "writer", "role": "Writes"}, {"agent_definition_id": "analyst"}]}
  }
}`

var salesFiles = map[string]string{
	"analyst": "---\nformat: 1\nmode: subagent\ntools: {client: [lookup]}\npermissions: {}\nconfig: {t: 1.0}\n---\n Count.\n",
	"writer":  "---\nformat: 1\nname: Writer\nmode: subagent\ndescription:\ntools: {server: }\ncan_write_skills: yes\n---\nWrite.",
}

func TestCompileGivesTheSetAndItsHash(t *testing.T) {
	t.Parallel()
	// Written out from the SDKs' rules: defaults filled, tool lists sorted, and
	// absent, null, [] and {} kept apart. RFC 8785 rounds numbers to doubles.
	const canonical = `{"agents":{` +
		`"analyst":{"can_write_knowledge":false,"can_write_skills":false,"config":{"t":1},"external_tools_enabled":[{"name":"lookup"}],"mode":"subagent","name":"analyst","permissions":{},"system_prompt":"Count."},` +
		`"lead":{"can_write_knowledge":false,"can_write_skills":false,"config":null,"external_tools_enabled":null,"mode":"primary","name":"Lead","system_prompt":" Lead.\n","tools_enabled":[{"name":"a"},{"name":"b"}]},` +
		`"writer":{"can_write_knowledge":false,"can_write_skills":true,"description":null,"mode":"subagent","name":"Writer","system_prompt":"Write.","tools_enabled":[]}},` +
		`"format_version":"1",` +
		`"teams":{"sales":{"members":[{"agent_definition_id":"writer","role":"Writes"},{"agent_definition_id":"analyst"}],"name":"Sales","orchestrator_id":"lead"}},` +
		`"tools":{"lookup":{"kind":"client","name":"lookup","parameters":{"properties":{"id":{"maximum":9007199254740992}},"type":"object"},"timeout_seconds":600}}}`
	none := []string{}
	want := definitions.Set{
		Tools: map[string]definitions.Tool{
			"lookup": {Name: "lookup", TimeoutSeconds: 600, Parameters: `{"properties":{"id":{"maximum":9007199254740993}},"type":"object"}`},
		},
		Agents: map[string]definitions.Agent{
			"analyst": {Name: "analyst", Mode: "subagent", SystemPrompt: "Count.", ServerTools: none, ClientTools: []string{"lookup"}, Permissions: "{}", Config: `{"t":1.0}`},
			"lead":    {Name: "Lead", Mode: "primary", SystemPrompt: " Lead.\n", ServerTools: []string{"a", "b"}, ClientTools: none, Permissions: "{}", Config: "{}"},
			"writer":  {Name: "Writer", Mode: "subagent", SystemPrompt: "Write.", ServerTools: none, ClientTools: none, Permissions: "{}", Config: "{}", CanWriteSkills: true},
		},
		Teams: map[string]definitions.Team{
			"sales": {Name: "Sales", OrchestratorKey: "lead", Members: []definitions.Member{{AgentKey: "writer", Role: "Writes"}, {AgentKey: "analyst"}}},
		},
		Hash: fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(canonical))),
	}
	for _, manifest := range []string{salesManifest, "\uFEFF" + strings.ReplaceAll(salesManifest, "\n", "\r\n")} {
		got, err := definitions.Compile(&manifest, salesFiles)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("error %v, diff:\n%s", err, diff)
		}
	}
}

func TestCompileMatchesTheVendorsHashVector(t *testing.T) {
	t.Parallel()
	raw, err := os.ReadFile("../../../shared/envai-api/vectors/definitions-hash.json")
	if errors.Is(err, fs.ErrNotExist) {
		t.Skip("the vendor's vectors are not in ../shared")
	}
	var vectors []struct {
		ID       string
		Document json.RawMessage
		SHA256   string
	}
	if err := errors.Join(err, json.Unmarshal(raw, &vectors)); err != nil || len(vectors) == 0 {
		t.Fatalf("no vectors read: %v", err)
	}
	for _, vector := range vectors {
		if set, err := definitions.Compile(new(string(vector.Document)), nil); err != nil || set.Hash != vector.SHA256 {
			t.Errorf("%s: hash %s, %v; want %s", vector.ID, set.Hash, err, vector.SHA256)
		}
	}
}

func TestCompileReportsEveryFaultOnce(t *testing.T) {
	t.Parallel()
	manifest := strings.NewReplacer(`"timeout_seconds": 900`, `"timeout": 900`, `"analyst"`, `"annalist"`).Replace(salesManifest)
	_, err := definitions.Compile(&manifest, map[string]string{
		"analyst": withKeys("name: Lead\ntools: {client: [lookup, search]}"),
		"writer":  "Write.", // its team is not at fault
	})
	const want = `5 faults:
  agents/analyst.md:4: name "Lead" is already the name of the agent in manifest.json (agents.lead)
  agents/analyst.md:5: tools.client.1 is "search", which is not among the tools of manifest.json
  agents/writer.md:1: the file must start with a line of ---, not "Write."
  manifest.json: tools.lookup.timeout is not a known key (known: name, kind, description, parameters, timeout_seconds)
  manifest.json: teams.sales.members.1.agent_definition_id is "annalist", which is not the key of an agent`
	if err == nil || err.Error() != want {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestCompileChecksTheManifest(t *testing.T) {
	t.Parallel()
	const tool = `"tools": {`
	withTool := func(name string) string {
		return fmt.Sprintf(`%s %q: {"name": %[2]q, "parameters": {"type": "object"}},`, tool, name)
	}
	for _, test := range []struct{ old, replacement, want string }{
		{salesManifest, ``, "manifest.json: the file is empty"},
		{salesManifest, `[]`, "manifest.json: must be a mapping, not a list"},
		{salesManifest, `{"format_version": "1", "tools": 1}`, "tools must be a mapping by key"},
		{`"1",`, `"1",,`, "manifest.json: line 2:"},
		{`"1",`, `1,`, `format_version must be the text "1", not the number 1`},
		{`"1",`, `"1", "skills": {},`, "skills is not a known key"},
		{tool, tool + `"x": 1,`, "tools.x must be a mapping"},
		{tool, withTool("Bad"), "tools.Bad.name is not valid"},
		{tool, withTool("read"), `"read" is reserved`},
		{`"name": "lookup"`, `"name": "other"`, `name must be the tool's key, "lookup"`},
		{`"name": "lookup"`, `"name": "lookup", "kind": "server"`, "kind must be client"},
		{`900`, `1.5`, "timeout_seconds must be a whole number"},
		{`900`, `"30"`, "timeout_seconds must be a whole number"},
		{`"object"`, `"array"`, "parameters is not valid: the root of the schema"},
		{`" Lead.\n"`, `"\n"`, "agents.lead.system_prompt is blank"},
		{`"name": "Lead", `, ``, "agents.lead.name is missing"},
		{`"name": "Lead"`, `"name": "analyst "`, `agents/analyst.md:2: name "analyst" is already`},
		{`{"name": "a"}`, `"a"`, "tools_enabled.1 must be a mapping"},
		{`{"name": "a"}`, `{"name": "a", "on": true}`, "tools_enabled.1.on is not a known key"},
		{`"external_tools_enabled": null`, `"external_tools_enabled": [{"name": "x"}]`, `is "x", which is not among the tools`},
		{`"agents": {`, `"agents": {"writer": {"name": "W", "mode": "subagent", "system_prompt": "."},`, "agents/writer.md: manifest.json has an agent with the same key"},
		{`"primary"`, `"subagent"`, "whose mode must be primary, not subagent"},
		{`"analyst"`, `"lead"`, "the orchestrator, which cannot be a member too"},
		{`"analyst"`, `"writer"`, "which is already a member"},
		{`"Writes"`, `1`, "role must be text"},
		{`"teams": {`, `"teams": {"b": {"name": "B", "orchestrator_id": "lead"},`, "teams.b.members is missing"},
		{`"teams": {`, `"teams": {"": {"name": "B", "orchestrator_id": "lead", "members": []},`, "has a blank key"},
		{`"teams": {`, `"teams": {"b": {"name": "Sales", "orchestrator_id": "lead", "members": []},`, "already the name of the team"},
	} {
		_, err := definitions.Compile(new(strings.Replace(salesManifest, test.old, test.replacement, 1)), salesFiles)
		faults, _ := errors.AsType[document.FaultsError](err)
		if len(faults) != 1 || !strings.Contains(err.Error(), test.want) {
			t.Errorf("with %s: %v; want one fault with %q", test.replacement, err, test.want)
		}
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(salesManifest, salesFiles["analyst"])
	f.Fuzz(func(t *testing.T, manifest, analyst string) {
		set, err := definitions.Compile(&manifest, map[string]string{"analyst": analyst, "writer": salesFiles["writer"]})
		if _, isFaults := errors.AsType[document.FaultsError](err); err != nil && !isFaults {
			t.Fatalf("an error with no file: %v", err)
		}
		for _, team := range set.Teams {
			if set.Agents[team.OrchestratorKey].Mode != "primary" {
				t.Fatalf("accepted the orchestrator %q", team.OrchestratorKey)
			}
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	for _, count := range []int{100, 1000} {
		files := map[string]string{}
		for i := range count {
			files[fmt.Sprint("agent", i)] = withKeys("config: {temperature: 0.2}") + strings.Repeat("Answer briefly.\n", 100)
		}
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := definitions.Compile(nil, files); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
