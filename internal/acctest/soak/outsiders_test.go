package soak

import (
	"crypto/rand"
	"io"
	"maps"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
)

// plantBystanders gives the project an unmanaged object of every type. Blocks
// may refer to its workspace, agents and team.
func (tr *trial) plantBystanders() {
	standIn := func(b *block) *block {
		b.label, b.name = "unmanaged", tr.config.newName()
		b.unmanagedID = tr.plant(b)
		return b
	}
	home, leader := standIn(&block{kind: workspace}), standIn(&block{kind: agent, mode: primary})
	crew := standIn(&block{kind: team, owner: leader})
	tr.config.blocks = []*block{home, leader, crew, standIn(&block{kind: agent, mode: subagent})}
	for _, k := range tr.config.kinds() {
		if k != workspace && k != agent && k != team {
			standIn(&block{kind: k, workspace: home, owner: crew})
		}
	}
	tr.unmanaged = tr.readServer()
	maps.DeleteFunc(tr.unmanaged, func(_ string, o object) bool { return o.isBlankMemory() })
}

// plant makes, behind Terraform's back, an object with a block's name, and returns its id.
func (tr *trial) plant(b *block) string {
	ctx, api, name, text := tr.t.Context(), tr.env.API, new(b.serverName()), new(tr.signedText())
	made := func(id string, err error) string {
		require.NoError(tr.t, err)
		return id
	}
	switch b.kind {
	case workspace:
		w, err := api.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: name})
		return made(w.ID, err)
	case tool:
		t, err := api.CreateTool(ctx, envaiclient.ToolFields{Name: name, Parameters: []byte(`{"type":"object"}`)})
		return made(t.ID, err)
	case agent:
		a, err := api.CreateAgent(ctx, envaiclient.AgentFields{Name: name, Mode: &b.mode, SystemPrompt: text})
		return made(a.ID, err)
	case team:
		t, err := api.CreateTeam(ctx, envaiclient.TeamFields{Name: name, OrchestratorID: &b.owner.unmanagedID})
		return made(t.ID, err)
	case apiKey:
		k, err := api.CreateAPIKey(ctx, envaiclient.APIKeyFields{Name: name})
		return made(k.ID, err)
	case skill:
		s, err := api.CreateSkill(ctx, envaiclient.SkillFields{Name: name, Content: text})
		return made(s.ID, err)
	case file:
		_, err := api.CreateFile(ctx, b.workspace.unmanagedID, *name, *text)
		return made(b.workspace.unmanagedID+":"+*name, err)
	case wiki:
		upload := envaiclient.Upload{Name: *name, Size: int64(len(*text)), Open: func() (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader(*text)), nil
		}}
		s, err := api.UploadWikiSource(ctx, b.workspace.unmanagedID, upload, "", rand.Text())
		return made(s.FileID, err)
	default:
		c, err := api.CreateChat(ctx, b.workspace.unmanagedID, b.owner.unmanagedID)
		return made(c.ID, err)
	}
}

// How rare outside edits are: one managed object in so many is changed. Those
// after a plan are common, because only the objects that it writes can meet them.
const (
	betweenRuns = 10
	afterPlan   = 3
)

// meddle is what other people do: they change and delete managed objects, take
// names that the configuration is about to use, and let agents write files.
func (tr *trial) meddle(d dice, rarity int) {
	for _, b := range tr.config.managed() {
		changes, deletes, takesName := d.oneIn(rarity), d.oneIn(16), d.oneIn(12)
		// Sharing these names is allowed, and is how a lost reply could lead to an adoption.
		takesName = d.oneIn(3) && (b.kind == workspace || b.kind == apiKey) || takesName
		// The API addresses a tool by name, so a new one can be mistaken for the old.
		replaces := (d.oneIn(16) || d.oneIn(3) && b.kind == tool) && tr.neighborCanCopy(b)
		if !changes && !deletes && !takesName && !replaces {
			continue
		}

		now := tr.observe()
		target, exists := now.server[now.state.refer(b, "id")]
		switch {
		case exists && (deletes || replaces):
			tr.t.Logf("  outside: delete %s", target)
			if err := tr.delete(target); !isRefusal(err) {
				require.NoError(tr.t, err)
			}
			if replaces && canBeCopied(b, tr.observe()) {
				tr.copyInNeighbor(b)
			}
		case exists && changes:
			tr.t.Logf("  outside: change %s", target)
			require.NoError(tr.t, tr.change(target))
		case !takesName || now.state.at(b.address()) != nil || !canBeCopied(b, now):
		case tr.neighborCanCopy(b):
			tr.copyInNeighbor(b)
		default:
			tr.t.Logf("  outside: take the name of %s", b.address())
			id := tr.plant(b)
			tr.unmanaged[id] = tr.readServer()[id]
		}
	}
	tr.changeRemoved(d, rarity)
	if tr.meets(agentWrites) {
		tr.letAgentsWrite(d)
	}
}

// changeRemoved changes some of the objects that are in the state and no longer in the configuration.
func (tr *trial) changeRemoved(d dice, rarity int) {
	now := tr.observe()
	for _, in := range now.state {
		if target, exists := now.server[in.Attributes.ID]; exists && tr.config.at(in.address) == nil && d.oneIn(rarity) {
			tr.t.Logf("  outside: change %s", target)
			require.NoError(tr.t, tr.change(target))
		}
	}
}

// canBeCopied keeps unmanaged objects from depending on managed ones, which they would block.
func canBeCopied(b *block, now view) bool {
	for _, other := range now.server {
		if other.Kind == b.kind && other.Name == b.serverName() {
			return false
		}
	}
	return (b.workspace == nil || b.workspace.unmanagedID != "") && (b.owner == nil || b.owner.unmanagedID != "")
}

func isRefusal(err error) bool {
	return envaiclient.IsValidation(err) || envaiclient.IsConflict(err) || envaiclient.IsUnsupported(err)
}

// change does nothing to the types that the API cannot change.
func (tr *trial) change(o object) (err error) {
	ctx, api, name, text := tr.t.Context(), tr.env.API, new("renamed_"+o.Name), new(tr.signedText())
	switch o.Kind {
	case workspace:
		_, err = api.UpdateWorkspace(ctx, o.ID, envaiclient.WorkspaceFields{Name: name, Metadata: []byte(toJSON(fields{"outside": text}))})
	case tool:
		_, err = api.UpdateTool(ctx, o.Name, envaiclient.ToolFields{Description: text})
	case agent:
		_, err = api.UpdateAgent(ctx, o.ID, envaiclient.AgentFields{SystemPrompt: text, Description: text, ExternalToolsEnabled: &[]string{}})
	case team:
		_, err = api.UpdateTeam(ctx, o.ID, envaiclient.TeamFields{Name: name, Description: text, Members: &[]envaiclient.TeamMember{}})
	case skill:
		_, err = api.UpdateSkill(ctx, o.ID, envaiclient.SkillFields{Content: text})
	case file:
		_, err = api.UpdateFile(ctx, o.WorkspaceID, o.Name, *text)
	}
	return err
}

func (tr *trial) delete(o object) error {
	ctx, api := tr.t.Context(), tr.env.API
	switch o.Kind {
	case workspace:
		err := api.DeleteWorkspace(ctx, o.ID)
		if err == nil {
			maps.DeleteFunc(tr.unmanaged, func(_ string, held object) bool { return held.WorkspaceID == o.ID })
		}
		return err
	case tool:
		return api.DeleteTool(ctx, o.Name)
	case agent:
		return api.DeleteAgent(ctx, o.ID)
	case team:
		return api.DeleteTeam(ctx, o.ID)
	case apiKey:
		return api.RevokeAPIKey(ctx, o.ID)
	case skill:
		return api.DeleteSkill(ctx, o.ID)
	case file:
		return api.DeleteFile(ctx, o.WorkspaceID, o.Name, false)
	case wiki:
		_, err := api.WithdrawWikiSource(ctx, o.WorkspaceID, o.ID)
		return err
	default:
		return api.DeleteChat(ctx, o.WorkspaceID, o.ID)
	}
}
