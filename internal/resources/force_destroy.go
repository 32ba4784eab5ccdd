package resources

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"terraform-provider-envai/internal/rules"
)

// forceDestroyVariable lists the workspaces whose content one run may discard.
// Unlike the force_destroy argument, it still works after a block is removed.
const forceDestroyVariable = "ENVAI_FORCE_DESTROY"

func forceDestroyEntries() []string {
	return strings.Fields(strings.ReplaceAll(os.Getenv(forceDestroyVariable), ",", " "))
}

// isForced reports whether ENVAI_FORCE_DESTROY names the workspace. The server accepts an id in either case.
func isForced(workspaceID string) bool {
	return slices.ContainsFunc(forceDestroyEntries(), func(entry string) bool { return strings.EqualFold(entry, workspaceID) })
}

// forceInstruction says how to force the delete of this workspace. The result completes a
// sentence such as "To discard it, ...", and has no full stop.
func forceInstruction(workspaceID string) string {
	instruction := fmt.Sprintf("set the environment variable %s=%s for one run, both the plan and the apply", forceDestroyVariable, workspaceID)
	for _, entry := range forceDestroyEntries() {
		if !rules.WorkspaceID.MatchString(entry) {
			return fmt.Sprintf("%s (it takes workspace ids, separated by commas, and %q is not one)", instruction, entry)
		}
	}
	return instruction
}
