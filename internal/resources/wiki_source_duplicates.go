package resources

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/path"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// nameAndSize identifies an uploaded file, because the server returns no hash.
type nameAndSize struct {
	name string
	size int64
}

// uploadedSources returns the ids of a workspace's sources. It lists them once in a run.
func (k *wikiSourceKind) uploadedSources(ctx context.Context, s *session.Session, workspaceID string) map[nameAndSize]string {
	list, _ := k.listings.LoadOrStore(workspaceID, sync.OnceValue(func() map[nameAndSize]string {
		sources, _ := s.Client.ListWikiSources(ctx, workspaceID) // If this fails, the warning is skipped.
		ids := map[nameAndSize]string{}
		for _, source := range sources {
			ids[nameAndSize{norm.NFC.String(source.OriginalName), source.ByteSize}] = source.FileID
		}
		return ids
	}))
	return list.(func() map[nameAndSize]string)()
}

// warnOfSecondUpload warns if the workspace seems to hold the file already. It
// does not stop the plan, because an edited file can have the same size.
func (k *wikiSourceKind) warnOfSecondUpload(ctx context.Context, s *session.Session, change *lifecycle.Change[wikiSourceModel]) {
	workspaceID, source := change.Planned.WorkspaceID.ValueString(), change.Planned.Source.ValueString()
	size, err := localFileSize(source)
	if err != nil || !values.IsKnown(change.Planned.WorkspaceID) {
		return
	}
	name := filepath.Base(source)
	id, found := k.uploadedSources(ctx, s, workspaceID)[nameAndSize{norm.NFC.String(name), size}]
	if !found {
		return
	}
	holder, exists := errors.AsType[*inventory.NameTakenError](s.Inventory.WikiSources(workspaceID).CheckName(ctx, id))
	if !exists {
		return
	}

	advice := "If it is the same file and is not in this state yet, import it instead:\n\n" +
		lifecycle.ImportBlock(wikiSourceType, name, workspaceID+":"+id)
	if holder.Managed {
		// Terraform plans every object in the state but a tainted one, which this create then replaces.
		if _, planned := lifecycle.AwaitOperationOn[wikiSourceModel](ctx, change.Plan, id); !planned {
			return
		}
		advice = "This state has it at another address. If you renamed a block, add a `moved` block from the old address to the new."
	}
	change.Diagnostics.AddAttributeWarning(path.Root("source"), fmt.Sprintf("%q may already be in the wiki", name), plaintext.Diagnostic(fmt.Sprintf(
		"The source %s has the same name and size. This plan uploads the file again, and its conversion may be billed again. %s", id, advice)))
}
