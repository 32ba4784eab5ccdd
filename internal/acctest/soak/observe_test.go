package soak

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
)

// object is something that lives on the server. Revoked keys and withdrawn sources do not.
type object struct {
	Kind        kind
	ID, Name    string
	WorkspaceID string
	Fields      fields
	UpdatedAt   time.Time
}

func (o object) importID() string {
	switch o.Kind {
	case tool:
		return o.Name
	case chat, wiki:
		return o.WorkspaceID + ":" + o.ID
	default:
		return o.ID
	}
}

func (o object) String() string { return string(o.Kind) + " " + o.Name + " (" + o.ID + ")" }

// instance is an entry of the state file.
type instance struct {
	address    string
	Status     string // "tainted", or empty
	Deposed    string
	Attributes struct {
		ID, Name, Token string
		InitialContent  string `json:"initial_content"`
	}
}

type state []instance

func (s state) at(address string) *instance {
	if i := slices.IndexFunc(s, func(in instance) bool { return in.address == address && in.Deposed == "" }); i >= 0 {
		return &s[i]
	}
	return nil
}

func (s state) tracks(id string) bool {
	return slices.ContainsFunc(s, func(in instance) bool { return in.Attributes.ID == id })
}

func (s state) hasInitialContent(id string) bool {
	return slices.ContainsFunc(s, func(in instance) bool { return in.Attributes.ID == id && in.Attributes.InitialContent != "" })
}

// refer resolves a reference as of this state, to "" if the block has no object yet.
func (s state) refer(to *block, attribute string) string {
	switch in := s.at(to.address()); {
	case attribute == "name":
		return to.name
	case in != nil:
		return in.Attributes.ID
	default:
		return to.unmanagedID
	}
}

// view is the server and the state at one moment.
type view struct {
	server map[string]object // by id
	state  state
}

func (tr *trial) observe() view { return view{tr.readServer(), tr.readState(tr.cli)} }

func (tr *trial) readState(cli *acctest.CLI) (all state) {
	text, err := os.ReadFile(filepath.Join(cli.Dir, "terraform.tfstate"))
	if errors.Is(err, fs.ErrNotExist) || err == nil && len(text) == 0 {
		return nil
	}
	var saved struct {
		Resources []struct {
			Type, Name string
			Instances  []instance
		}
	}
	require.NoError(tr.t, errors.Join(err, json.Unmarshal(text, &saved)))
	for _, resource := range saved.Resources {
		for _, in := range resource.Instances {
			in.address = resource.Type + "." + resource.Name
			all = append(all, in)
		}
	}
	return all
}

func (tr *trial) readServer() map[string]object {
	api, all := tr.env.API, map[string]object{}
	add := func(k kind, id, name string, updatedAt time.Time, content fields) {
		workspaceID, _ := content["workspace_id"].(string)
		all[id] = object{k, id, name, workspaceID, content, updatedAt}
	}

	for _, t := range listed(tr, api.ListTools) {
		add(tool, t.ID, t.Name, t.UpdatedAt, fields{"name": t.Name, "description": t.Description, "parameters": tr.canonical(t.Parameters)})
	}
	for _, a := range listed(tr, api.ListAgents) {
		add(agent, a.ID, a.Name, a.UpdatedAt, fields{
			"name": a.Name, "mode": a.Mode, "system_prompt": a.SystemPrompt, "description": a.Description, "config": tr.canonical(a.Config),
			"external_tools_enabled": slices.Sorted(slices.Values(a.ExternalToolsEnabled)),
		})
	}
	for _, t := range listed(tr, api.ListTeams) {
		members := []fields{}
		for _, member := range t.Members {
			members = append(members, fields{"agent_id": member.AgentID, "role": member.Role})
		}
		add(team, t.ID, t.Name, t.UpdatedAt, fields{"name": t.Name, "description": t.Description, "orchestrator_id": t.OrchestratorID, "members": members})
	}
	for _, k := range listed(tr, api.ListAPIKeys) {
		if k.RevokedAt == nil {
			add(apiKey, k.ID, k.Name, k.CreatedAt, fields{"name": k.Name})
		}
	}
	if tr.env.Current() {
		for _, s := range listed(tr, api.ListSkills) {
			add(skill, s.ID, s.Name, s.UpdatedAt, fields{"name": s.Name, "description": s.Description, "content": s.Content})
		}
	}
	for _, w := range listed(tr, api.ListWorkspaces) {
		add(workspace, w.ID, w.Name, w.UpdatedAt, fields{"name": w.Name, "metadata": tr.canonical(w.Metadata)})
		chats, err := api.ListChats(tr.t.Context(), w.ID)
		require.NoError(tr.t, err)
		for _, c := range chats {
			add(chat, c.ID, c.TeamID, c.UpdatedAt, fields{"workspace_id": w.ID, "team_id": c.TeamID})
		}
		for _, s := range tr.env.Sandbox.WikiSources(w.ID) {
			if s.Live() {
				add(wiki, s.ID, s.Name, time.Time{}, fields{"workspace_id": w.ID, "source_sha256": s.SHA256})
			}
		}
		for _, f := range tr.readFiles(w.ID) {
			path := string(f.Path)
			add(file, w.ID+":"+path, path, *f.ModifiedAt, fields{"workspace_id": w.ID, "path": path, "content": f.Content})
		}
	}
	return all
}

// readFiles reads the memory, and the directory that holds every other file of a trial.
func (tr *trial) readFiles(workspaceID string) (files []envaiclient.File) {
	if memory, err := tr.env.API.GetFile(tr.t.Context(), workspaceID, memoryPath); !envaiclient.IsNotFound(err) {
		require.NoError(tr.t, err)
		files = append(files, memory)
	}
	directory, err := tr.env.API.GetFile(tr.t.Context(), workspaceID, "/notes")
	if !envaiclient.IsNotFound(err) {
		require.NoError(tr.t, err)
	}
	for _, entry := range directory.Entries {
		f, err := tr.env.API.GetFile(tr.t.Context(), workspaceID, string(entry.Path))
		require.NoError(tr.t, err)
		files = append(files, f)
	}
	return files
}

func listed[T any](tr *trial, list func(context.Context) ([]T, error)) []T {
	objects, err := list(tr.t.Context())
	require.NoError(tr.t, err)
	return objects
}

// canonical sorts the keys of a JSON object, which may come as [] when it is empty.
// It leaves out the nulls that a server may add.
func (tr *trial) canonical(raw json.RawMessage) string {
	content := fields{}
	if text := string(raw); text != "[]" && text != "null" {
		require.NoError(tr.t, json.Unmarshal(raw, &content))
	}
	maps.DeleteFunc(content, func(_ string, value any) bool { return value == nil })
	return toJSON(content)
}
