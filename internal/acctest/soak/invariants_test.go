package soak

import (
	"maps"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"terraform-provider-envai/internal/envaiclient"
)

// asServersTidy ignores outer white space and line endings, also inside JSON text.
var asServersTidy = cmp.Options{cmpopts.EquateEmpty(), cmp.Comparer(func(a, b string) bool {
	unix := strings.NewReplacer("\r\n", "\n", `\r\n`, `\n`)
	return unix.Replace(strings.TrimSpace(a)) == unix.Replace(strings.TrimSpace(b))
})}

// checkUnmanagedUntouched: what Terraform was not given is neither changed, deleted nor adopted.
func (tr *trial) checkUnmanagedUntouched(now view) {
	for id, was := range tr.unmanaged {
		// A file with initial_content is meant to take over one that exists.
		if tr.isForcedAway(was, now) || now.state.hasInitialContent(id) && cmp.Equal(was, now.server[id]) {
			delete(tr.unmanaged, id)
			continue
		}
		if now.state.tracks(id) {
			tr.t.Fatalf("ADOPTED: %s is in the state, and nobody imported it", was)
		}
		if members, isTeam := was.Fields["members"].([]fields); isTeam {
			// A team that was left behind may still list managed agents. The server drops those that are deleted.
			was.Fields["members"] = slices.DeleteFunc(members, func(member fields) bool { return now.server[member["agent_id"].(string)].ID == "" })
		}
		if diff := cmp.Diff(was, now.server[id]); diff != "" {
			tr.t.Fatalf("UNMANAGED OBJECT CHANGED: %s (-was +is):\n%s", was, diff)
		}
	}
}

// checkNothingDestroyed: an object outlives every apply that does not have to remove or replace it.
func (tr *trial) checkNothingDestroyed(before, after view) {
	for _, b := range tr.config.managed() {
		in := before.state.at(b.address())
		if in == nil || in.Status == "tainted" {
			continue
		}
		was, lived := before.server[in.Attributes.ID]
		_, lives := after.server[in.Attributes.ID]
		wanted := b.wanted(before.state.refer)
		if lived && !lives && !slices.ContainsFunc(replacing[b.kind], func(name string) bool { return wanted[name] != was.Fields[name] }) {
			tr.t.Fatalf("DESTROYED: %s, which %s still describes", was, b.address())
		}
	}
}

// checkNothingDropped: state lets go of a live object only with a warning that gives its id.
func (tr *trial) checkNothingDropped(before, after view) {
	for _, stray := range tr.untracked(after) {
		if _, lived := before.server[stray.ID]; lived && before.state.tracks(stray.ID) {
			tr.t.Fatalf("DROPPED WITHOUT PROOF: %s left the state and is still on the server", stray)
		}
	}
}

// checkNothingUntracked runs after the operator, who deals with one object for
// each error that names one. So a duplicate, too, ends up here.
func (tr *trial) checkNothingUntracked(now view) {
	for _, stray := range tr.untracked(now) {
		for id, other := range now.server {
			if _, foreign := tr.unmanaged[id]; !foreign && id != stray.ID && other.Kind == stray.Kind && cmp.Equal(other.Fields, stray.Fields) {
				tr.t.Fatalf("DUPLICATED: %s is a copy of %s", stray, other)
			}
		}
		tr.t.Fatalf("UNTRACKED: %s is on the server, and no error named it", stray)
	}
}

// untracked lists, oldest first, the objects that nobody accounts for.
func (tr *trial) untracked(now view) (strays []object) {
	importing := slices.Collect(maps.Values(tr.imports))
	for _, id := range slices.Sorted(maps.Keys(now.server)) {
		_, foreign := tr.unmanaged[id]
		if !foreign && !now.server[id].isBlankMemory() && !now.state.tracks(id) && !slices.ContainsFunc(importing, func(o object) bool { return o.ID == id }) {
			strays = append(strays, now.server[id])
		}
	}
	return strays
}

// checkServerMatches: each block has an object of its own that holds what the block says, and state has no other.
func (tr *trial) checkServerMatches() {
	now, blocks := tr.observe(), tr.config.managed()
	if len(now.state) != len(blocks) {
		tr.t.Errorf("MISMATCH: the state has %d objects for %d blocks", len(now.state), len(blocks))
	}
	for _, b := range blocks {
		id := now.state.refer(b, "id")
		wanted := b.wanted(now.state.refer)
		if found, exists := now.server[id]; exists && b.initial && !found.isBlankMemory() {
			wanted["content"] = found.Fields["content"] // initial_content asks only that the file is there
		}
		if diff := cmp.Diff(wanted, now.server[id].Fields, asServersTidy); diff != "" {
			tr.t.Fatalf("MISMATCH: %s (-configured +on the server):\n%s", b.address(), diff)
		}
		delete(now.server, id) // so that two blocks cannot share it
		if b.kind == apiKey {
			tr.checkTokenWorks(now.state.at(b.address()))
		}
	}
}

func (tr *trial) checkTokenWorks(key *instance) {
	client, err := envaiclient.New(envaiclient.Config{BaseURL: tr.env.Sandbox.QuietURL, APIKey: key.Attributes.Token})
	if err == nil {
		defer client.Close(tr.t.Context())
		_, err = client.ListTools(tr.t.Context())
	}
	if err != nil {
		tr.t.Errorf("MISMATCH: the token of %s does not work: %v", key.address, err)
	}
}
