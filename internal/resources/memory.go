package resources

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/session"
)

// textFingerprint hashes a text, ignoring line endings and leading or trailing white space,
// which a server may change.
func textFingerprint(text string) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(rules.CleanText(text))))
}

// blankMemory matches only the title, because any other heading may be an agent's note.
var blankMemory = regexp.MustCompile(`(?i)\A(#+ *(workspace )?memory(\.md)?)?\z`)

// isBlankMemory reports whether a /MEMORY.md has nothing but its title, as a server may create it.
func isBlankMemory(text string) bool { return blankMemory.MatchString(rules.CleanText(text)) }

// memoryChange is a write to a workspace's /MEMORY.md, or its deletion. Agents
// keep what they learn there, so it is never discarded by default, whatever on_drift says.
type memoryChange struct {
	workspaceID string
	// current is the text on the server.
	current string
	// written is the textFingerprint of what Terraform last wrote, or "" if there is no record of that.
	written string
	// next is the text to be written, or "" for a delete.
	next string
	// keepAdvice is a sentence that says how to keep the memory.
	keepAdvice string
}

// discardsNotes reports whether the change would lose what agents wrote. New text may keep all of
// that. The text that was written before cannot, because it puts back what they removed.
func (m memoryChange) discardsNotes() bool {
	keepsNotes := strings.Contains(rules.CleanText(m.next), rules.CleanText(m.current)) && textFingerprint(m.next) != m.written
	return textFingerprint(m.current) != m.written && !isBlankMemory(m.current) && !keepsNotes
}

// refusal returns an error if the change discards notes and the user has not forced that.
func (m memoryChange) refusal() error {
	if !m.discardsNotes() || isForced(m.workspaceID) {
		return nil
	}
	reason := "it holds text that Terraform did not write, which is probably what agents have remembered."
	if m.written == "" {
		reason = "Terraform has no record of having written its text, as after an import or a provider upgrade. " +
			"Text that Terraform did not write is probably what agents have remembered."
	}
	return errors.New(reason + "\n\n" + m.keepAdvice + "\n\nTo discard it, " + forceInstruction(m.workspaceID))
}

// checkPlan stops a plan that discards notes. Under ENVAI_FORCE_DESTROY or ENVAI_REPORT_ONLY
// it only warns.
func (m memoryChange) checkPlan(s *session.Session, diags *diag.Diagnostics) {
	if !m.discardsNotes() {
		return
	}
	summary := fmt.Sprintf("This plan would discard the memory of workspace %s", m.workspaceID)
	err := m.refusal()
	if err == nil {
		diags.AddWarning(summary, fmt.Sprintf("%s holds text that Terraform did not write. %s names the workspace, so the apply discards it.",
			rules.MemoryPath, forceDestroyVariable))
		return
	}
	add := diags.AddError
	if s.ReportOnly {
		add = diags.AddWarning
	}
	add(summary, fmt.Sprintf("%s cannot be overwritten or deleted: %v.", rules.MemoryPath, err))
}
