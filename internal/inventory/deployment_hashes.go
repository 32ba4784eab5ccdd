package inventory

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"terraform-provider-envai/internal/rules"
)

// deployedObject is one object of a deployment, with all that a model can see of it.
type deployedObject struct {
	noun, key, name string
	content         [][]any
}

func (d Deployment) objects() []deployedObject {
	sorted := func(names []string) []string { return slices.Sorted(slices.Values(names)) }
	team := deployedObject{"team", d.Team.ID, d.Team.Name, [][]any{{"team", d.Team.Name, d.Team.Description}}}
	for _, member := range d.Team.Members {
		team.content = append(team.content, []any{"member", member.Role})
	}
	objects := []deployedObject{team}
	add := func(noun, key, name string, fields ...any) {
		objects = append(objects, deployedObject{noun, key, name, [][]any{append([]any{noun}, fields...)}})
	}
	for _, a := range d.Agents {
		add("agent", a.ID, a.Name, a.Name, a.Mode, a.SystemPrompt, a.Description, a.Model, sorted(a.ToolsEnabled), sorted(a.ExternalToolsEnabled),
			withSortedKeys(a.Permissions), withSortedKeys(a.Config), a.CanWriteKnowledge, a.CanWriteSkills)
	}
	for i, tool := range d.Tools {
		add("tool", d.ToolNames[i], d.ToolNames[i], tool.Name, tool.Description, withSortedKeys(tool.Parameters), tool.TimeoutSeconds)
	}
	for _, skill := range d.Skills {
		add("skill", skill.ID, skill.Name, skill.Name, skill.Description, skill.Content)
	}
	return objects
}

func (o deployedObject) writeTo(hash io.Writer) {
	for _, fields := range o.content {
		_ = json.NewEncoder(hash).Encode(fields) // these types always encode
	}
}

// withSortedKeys returns a value that encodes the same for any order of the keys.
func withSortedKeys(raw json.RawMessage) any {
	if value, err := rules.DecodeJSON(raw); err == nil {
		return value
	}
	return string(raw)
}

// Fingerprint is a hash of all that a model can see of the deployment. It leaves out ids, times,
// and orders that the server does not keep. It is stored in state, so a change to what it covers
// makes every evaluation run again.
func (d Deployment) Fingerprint() string {
	hash := sha256.New()
	for _, object := range d.objects() {
		object.writeTo(hash)
	}
	return fmt.Sprintf("sha256:%x", hash.Sum(nil))
}

// Snapshot has a hash for each object of a deployment, by its id or a tool's name. It is stored in
// private state.
type Snapshot map[string]ObjectHash

// ObjectHash is one object of a Snapshot.
type ObjectHash struct {
	Noun string `json:"noun"`
	Name string `json:"name"`
	Hash string `json:"hash"`
	// AgentIDs is set for the team. It has the orchestrator and the members, separated by spaces.
	AgentIDs string `json:"agent_ids,omitempty"`
}

// Snapshot returns what OutsideChanges compares.
func (d Deployment) Snapshot() Snapshot {
	snapshot := Snapshot{}
	for _, object := range d.objects() {
		hash := sha256.New()
		object.writeTo(hash)
		snapshot[object.key] = ObjectHash{Noun: object.noun, Name: object.name, Hash: fmt.Sprintf("%.16x", hash.Sum(nil))}
	}
	agentIDs := make([]string, len(d.Agents))
	for i, agent := range d.Agents {
		agentIDs[i] = agent.ID
	}
	team := snapshot[d.Team.ID]
	team.AgentIDs = strings.Join(agentIDs, " ")
	snapshot[d.Team.ID] = team
	return snapshot
}

// OutsideChanges returns the objects that differ between two snapshots of one team, except those
// that this run has written after since.
func (i *Inventory) OutsideChanges(before, after Snapshot, since time.Time) (changed []ObjectHash) {
	writes := map[string]*stateKeys{"team": &i.Teams.stateKeys, "agent": &i.Agents.stateKeys, "tool": &i.Tools.stateKeys, "skill": &i.Skills.stateKeys}
	either := Snapshot{}
	maps.Copy(either, before)
	maps.Copy(either, after)
	for _, key := range slices.Sorted(maps.Keys(either)) {
		object, isInBoth := either[key], before[key] != ObjectHash{} && after[key] != ObjectHash{}
		switch written := writes[object.Noun]; {
		case before[key] == after[key], written == nil:
		case !isInBoth && object.Noun != "skill": // It joined or left because the team or an agent changed.
		case !written.writtenSince(since, key) && !written.writtenSince(since, object.Name):
			changed = append(changed, object)
		}
	}
	return changed
}
