package soak

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"terraform-provider-envai/internal/require"
)

// Everything that somebody else writes carries a signature that is used once.
// That makes it possible to find the text again, on the server and in a plan.
var signature = regexp.MustCompile(`outside-\d{4}`)

func (tr *trial) signedText() string {
	return fmt.Sprintf("Written by somebody else (outside-%04d).", tr.signatures.Add(1))
}

// signatures maps each signature on the server to the object that holds it.
func (v view) signatures() map[string]object {
	holders := map[string]object{}
	for _, o := range v.server {
		for _, found := range signature.FindAllString(toJSON(o.Fields), -1) {
			holders[found] = o
		}
	}
	return holders
}

// checkNothingLostUnseen: what somebody else wrote disappears only if the
// applied plan showed it. What agents remember, and what they wrote to a file
// with initial_content, disappears only if the operator forced that.
func (tr *trial) checkNothingLostUnseen(before, after view) {
	remaining := after.signatures()
	var shown []string
	for lost, holder := range before.signatures() {
		if _, remains := remaining[lost]; remains || tr.isForcedAway(holder, after) {
			continue
		}
		if holder.Name == memoryPath && !slices.Contains(tr.forced, holder.WorkspaceID) {
			tr.t.Fatalf("MEMORY LOST: %s held %s", holder, lost)
		}
		if before.state.hasInitialContent(holder.ID) {
			tr.t.Fatalf("AGENT'S TEXT LOST: %s has initial_content, and held %s", holder, lost)
		}
		if shown == nil {
			shown = tr.signaturesInPlan()
		}
		if !slices.Contains(shown, lost) {
			tr.t.Fatalf("LOST UNSEEN: %s held %s, which the applied plan did not show", holder, lost)
		}
	}
}

// isForcedAway reports whether an object went with a workspace that the operator forced out.
func (tr *trial) isForcedAway(o object, now view) bool {
	_, workspaceRemains := now.server[o.WorkspaceID]
	return !workspaceRemains && slices.Contains(tr.forced, o.WorkspaceID)
}

// signaturesInPlan lists the signatures in the values that the saved plan changes or deletes.
func (tr *trial) signaturesInPlan() (shown []string) {
	var plan struct {
		ResourceChanges []struct {
			Change struct {
				Actions       []string
				Before, After json.RawMessage
			}
		} `json:"resource_changes"`
	}
	require.NoError(tr.t, json.Unmarshal([]byte(tr.cli.Must("show", "-json", planFile).Stdout), &plan))
	for _, resource := range plan.ResourceChanges {
		for _, found := range signature.FindAllString(string(resource.Change.Before), -1) {
			if slices.Contains(resource.Change.Actions, "delete") || !strings.Contains(string(resource.Change.After), found) {
				shown = append(shown, found)
			}
		}
	}
	return shown
}
