package resources

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// wikiSourceResource keeps a source whose replacement cannot be uploaded.
//
// Terraform deletes the old object before it looks again at the new one, so a
// file that changed after the plan would be noticed too late. But the private
// state that it gives to that delete is the one planned for the new object.
type wikiSourceResource struct{ lifecycle.Resource }

const successorKey = "successor"

// successor is the file that a plan will upload.
type successor struct {
	Path   string `json:"path"`
	SHA256 string `json:"sha256"`
}

func (r wikiSourceResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	r.Resource.ModifyPlan(ctx, req, resp)
	if !req.State.Raw.IsNull() || resp.Diagnostics.HasError() {
		return // a replacement is planned again as a create
	}
	var planned wikiSourceModel
	resp.Diagnostics.Append(resp.Plan.Get(ctx, &planned)...)
	if values.IsKnown(planned.SourceSHA256) {
		raw, _ := json.Marshal(successor{planned.Source.ValueString(), planned.SourceSHA256.ValueString()}) // strings cannot fail
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, successorKey, raw)...)
	}
}

func (r wikiSourceResource) Delete(ctx context.Context, req resource.DeleteRequest, resp *resource.DeleteResponse) {
	raw, problems := req.Private.GetKey(ctx, successorKey)
	resp.Diagnostics.Append(problems...)
	if len(raw) > 0 {
		// A failed delete saves its private state, and the next plan may have no successor.
		resp.Diagnostics.Append(resp.Private.SetKey(ctx, successorKey, nil)...)
		if err := checkSuccessor(raw); err != nil {
			session.Report(&resp.Diagnostics, "Cannot replace the wiki source",
				fmt.Errorf("%w.\n\nNothing was uploaded, and the old source stays in the wiki. Make a new plan", err))
			return
		}
	}
	r.Resource.Delete(ctx, req, resp)
}

func checkSuccessor(raw []byte) error {
	var planned successor
	if err := json.Unmarshal(raw, &planned); err != nil {
		return err
	}
	digest, err := hashLocalFile(planned.Path)
	if err == nil && digest != planned.SHA256 {
		err = fmt.Errorf("%q: %w", planned.Path, errFileChanged)
	}
	return err
}
