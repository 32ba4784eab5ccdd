package soak

import "terraform-provider-envai/internal/acctest"

// neighbor is a second root module, with a state of its own, in the same project.
// All that it manages is unmanaged from the first one's point of view.
type neighbor struct {
	cli    *acctest.CLI
	config configuration
}

// neighborCanCopy leaves out the types that have no name of their own in a project.
func (tr *trial) neighborCanCopy(b *block) bool { return tr.meets(secondState) && b.workspace == nil }

// copyInNeighbor has the second state create an object with a block's name.
func (tr *trial) copyInNeighbor(b *block) {
	if tr.neighbor == nil {
		tr.neighbor = &neighbor{cli: tr.openCLI(tr.t)}
		tr.neighbor.cli.Env["ENVAI_BASE_URL"] = tr.env.Sandbox.QuietURL // the faults are meant for the first state
	}
	n := tr.neighbor
	tr.t.Logf("  second state: take the name of %s", b.address())
	copied := &block{kind: b.kind, label: n.config.newName(), name: b.name, mode: b.mode, owner: b.owner, text: tr.signedText()}
	n.config.blocks = append(n.config.blocks, copied)
	n.config.write(n.cli, fields{}, nil)
	n.cli.Apply()

	id := tr.readState(n.cli).refer(copied, "id")
	tr.unmanaged[id] = tr.readServer()[id]
}

func (tr *trial) neighborManages(id string) bool {
	return tr.neighbor != nil && tr.readState(tr.neighbor.cli).tracks(id)
}
