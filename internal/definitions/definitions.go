// Package definitions reads the files that Envai's SDKs sync from: Markdown agents and
// manifest.json. It validates them offline, and computes the same hash as the SDKs.
//
// Where the PHP, Python and TypeScript SDKs differ, it accepts what any of them accepts, and hashes
// as most of them do. It refuses unknown keys.
package definitions

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"github.com/gowebpki/jcs"

	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/rules"
)

// Set is a checked set of definitions, each kind by its local key.
type Set struct {
	Tools  map[string]Tool
	Agents map[string]Agent
	Teams  map[string]Team
	Hash   string
}

// Tool is a client tool. Parameters is JSON, with its numbers as written.
type Tool struct {
	Name           string
	Description    string
	Parameters     string
	TimeoutSeconds int64
}

// Agent is an agent. Permissions and Config are JSON objects, with their
// numbers as written. The tool lists are sorted and never nil.
type Agent struct {
	Name              string
	Mode              string
	SystemPrompt      string
	Description       string
	Model             string
	ServerTools       []string
	ClientTools       []string
	Permissions       string
	Config            string
	CanWriteKnowledge bool
	CanWriteSkills    bool
}

// Team is a team, which names its agents by local key.
type Team struct {
	Name            string
	Description     string
	OrchestratorKey string
	Members         []Member
}

// Member is an agent's place in a team.
type Member struct {
	AgentKey string
	Role     string
}

// ParseAgent reads one Markdown agent. Name is empty if the file has none. The
// error is a document.FaultsError.
func ParseAgent(markdown string) (Agent, error) {
	var r reader
	agent, _ := r.markdownAgent("", markdown)
	return agent, r.faults.Err()
}

// Compile checks a manifest, which may be nil, together with Markdown agents by
// local key. The error is a document.FaultsError with everything that is wrong.
func Compile(manifest *string, markdown map[string]string) (Set, error) {
	r := reader{
		set:   Set{Tools: map[string]Tool{}, Agents: map[string]Agent{}, Teams: map[string]Team{}},
		names: map[nameKey]string{},
	}
	tools, agents, teams := r.manifest(manifest)

	// Each kind refers only to the one before it.
	for key, entry := range tools.Members() {
		r.set.Tools[key] = r.tool(key, entry)
	}
	for key, entry := range agents.Members() {
		r.set.Agents[key] = r.manifestAgent(entry)
	}
	for _, key := range slices.Sorted(maps.Keys(markdown)) {
		r.addMarkdownAgent(key, markdown[key], agents)
	}
	for key, entry := range teams.Members() {
		r.set.Teams[key] = r.team(entry)
	}
	if err := r.faults.Err(); err != nil {
		return Set{}, err
	}

	var err error
	r.set.Hash, err = hash(map[string]any{
		"format_version": formatVersion, "tools": tools.Value, "agents": agents.Value, "teams": teams.Value,
	})
	return r.set, err
}

// reader gathers a set and its faults. As it reads an entry it rewrites it in
// place to the form that the SDKs hash.
type reader struct {
	set    Set
	faults document.FaultsError
	names  map[nameKey]string // where each name was first used
	// toolsKnown is false if tool references cannot be checked: when a single agent is parsed, or
	// when the manifest's tools could not be read.
	toolsKnown  bool
	agentsKnown bool
}

type nameKey struct{ kind, name string }

// checkNameUnique records a name, and reports a fault if another definition of this kind has it.
func (r *reader) checkNameUnique(kind, name string, at document.Field) {
	key := nameKey{kind, rules.CleanText(name)}
	if key.name == "" {
		return
	}
	if first, taken := r.names[key]; taken {
		at.Faultf("%s is already the name of the %s in %s", document.Quote(name), kind, first)
		return
	}
	r.names[key] = at.Parent.Location()
}

func hash(document map[string]any) (string, error) {
	encoded, err := rules.EncodeJSON(document)
	if err != nil {
		return "", err
	}
	canonical, err := jcs.Transform(encoded)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("sha256:%x", sha256.Sum256(canonical)), nil
}
