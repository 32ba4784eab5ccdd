package soak

import (
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
)

const (
	memoryPath = "/MEMORY.md"
	// blankMemory is what some servers put in a new workspace.
	blankMemory = "# Memory\n"
)

func (o object) isBlankMemory() bool {
	return o.Kind == file && o.Name == memoryPath && o.Fields["content"] == blankMemory
}

// letAgentsWrite adds notes to managed files, and to files that no block describes.
func (tr *trial) letAgentsWrite(d dice) {
	for _, b := range tr.config.managed() {
		writes, remembers := d.oneIn(3) || b.memory, d.oneIn(2)
		if !writes || b.kind != file && b.kind != workspace {
			continue
		}
		now := tr.observe()
		switch target, exists := now.server[now.state.refer(b, "id")]; {
		case !exists:
		case b.kind == file:
			tr.addNote(target.WorkspaceID, target.Name, now)
		case remembers:
			tr.addNote(target.ID, memoryPath, now)
		default:
			tr.addNote(target.ID, fmt.Sprintf("/notes/by_agent_%d.md", d.Uint32()), now)
		}
	}
}

func (tr *trial) addNote(workspaceID, path string, now view) {
	id := workspaceID + ":" + path
	tr.t.Logf("  agent: write to %s", id)
	write, text := (*envaiclient.Client).CreateFile, tr.signedText()
	if existing, exists := now.server[id]; exists {
		write, text = (*envaiclient.Client).UpdateFile, fmt.Sprint(existing.Fields["content"], "\n", text)
	}
	_, err := write(tr.env.API, tr.t.Context(), workspaceID, path, text)
	require.NoError(tr.t, err)
	if !now.state.tracks(id) {
		tr.unmanaged[id] = tr.readServer()[id]
	}
}

// noteRewrittenFiles gives to the agents each file that they made again after
// the plan had found it deleted, unless the apply has taken it over.
func (tr *trial) noteRewrittenFiles(atPlan, atApply, after view) {
	for id, written := range atApply.server {
		if _, existed := atPlan.server[id]; !existed && written.Kind == file && atApply.state.tracks(id) && !after.state.tracks(id) {
			tr.unmanaged[id] = written
		}
	}
}
