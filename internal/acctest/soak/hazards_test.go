package soak

import "slices"

// A hazard is a kind of trouble that a seed meets, besides configuration edits,
// outside edits between runs and network faults. Each seed draws about half of
// them, so that one hazard does not keep a run from reaching another.
type hazard string

const (
	// lateEdits are outside edits between a saved plan and its apply.
	lateEdits hazard = "late edits"
	// agentWrites are notes that agents add to their memory and to other files.
	agentWrites hazard = "agents write files"
	// initialContent gives some files initial_content in place of content.
	initialContent hazard = "initial_content"
	// secondState is another root module that works in the same project.
	secondState hazard = "second state"
	// wrongPrefix is a proxy that makes every route answer with Envai's own 404.
	wrongPrefix hazard = "404 on every route"
	// rivalCreates lose a create while somebody else makes an object of that name.
	rivalCreates hazard = "rival creates"
)

var hazards = []hazard{lateEdits, agentWrites, initialContent, secondState, wrongPrefix, rivalCreates}

func (tr *trial) drawHazards() []hazard {
	return slices.DeleteFunc(slices.Clone(hazards), func(h hazard) bool { return tr.dice(0, string(h)).oneIn(2) })
}

func (tr *trial) meets(h hazard) bool { return slices.Contains(tr.hazards, h) }
