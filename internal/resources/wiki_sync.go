package resources

import (
	"context"
	"errors"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-timeouts/resource/timeouts"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/wiki"
)

var _ resource.ResourceWithModifyPlan = wikiSyncResource{}

// wikiSyncResource records the last run that succeeded. It has no object on the server, so it
// has nothing to import or delete.
type wikiSyncResource struct{ engine *lifecycle.Engine }

type wikiSyncModel struct {
	// ID is empty after a run that failed, and while withdrawn sources wait for a run.
	ID          types.String   `tfsdk:"id"`
	WorkspaceID types.String   `tfsdk:"workspace_id"`
	WebhookURL  types.String   `tfsdk:"webhook_url"`
	Triggers    types.Map      `tfsdk:"triggers"`
	Timeouts    timeouts.Value `tfsdk:"timeouts"`
}

func (wikiSyncResource) Metadata(_ context.Context, req resource.MetadataRequest, resp *resource.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_wiki_sync"
}

func (wikiSyncResource) Schema(ctx context.Context, _ resource.SchemaRequest, resp *resource.SchemaResponse) {
	defaultTimeout := fmt.Sprintf("The default is `%.0fm`.", wiki.DefaultTimeout.Minutes())
	limits := timeouts.Attributes(ctx, timeouts.Opts{
		Create: true, CreateDescription: "How long to wait for the first run. " + defaultTimeout,
		Update: true, UpdateDescription: "How long to wait for each later run. The default is the value of `create`.",
	}).(schema.SingleNestedAttribute)
	limits.MarkdownDescription = "Time limits, as durations such as `90s` or `1h`. A run cannot be cancelled, so it goes on after the limit."

	resp.Schema = schema.Schema{
		MarkdownDescription: "Keeps a workspace's wiki up to date with its sources. It runs a sync when it is created and whenever `triggers` change, " +
			"and waits for the result. A sync indexes new sources and deletes withdrawn ones. " +
			"It covers the whole workspace, and costs money unless it has nothing to do.\n\n" +
			"If a source fails, the apply fails and names it, and every later apply runs the sync again until one succeeds.\n\n" +
			"It also runs when a refresh finds withdrawn sources that no sync has deleted yet. That happens under `create_before_destroy`, " +
			"also when a source inherits it from a resource that depends on it: Terraform then withdraws the source after the sync, " +
			"and the apply warns. The older API (without projects) does not list those sources, so there apply with `-replace` for this resource.\n\n" +
			"Destroying this resource changes nothing on the server, and there is nothing to import.",
		Attributes: map[string]schema.Attribute{
			"id":           idAttribute("The id of the run that succeeded. It is empty while another run is needed."),
			"workspace_id": workspaceIDAttribute(),
			"webhook_url": schema.StringAttribute{
				MarkdownDescription: descriptions.WikiWebhookURL + " It is stored in state. Changing it starts no run.",
				Required:            true,
				Sensitive:           true,
				Validators:          validators.Of(wiki.CheckWebhookURL),
			},
			"triggers": schema.MapAttribute{
				MarkdownDescription: "Values that start a run when they change. Use the ids of the workspace's `envai_wiki_source` resources: " +
					"the run then also waits for their uploads, and for their withdrawals unless they have `create_before_destroy`.",
				Optional:    true,
				ElementType: types.StringType,
			},
			"timeouts": limits,
		},
	}
}

// ModifyPlan plans a run by making the id unknown.
func (r wikiSyncResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.State.Raw.IsNull() || req.Plan.Raw.IsNull() {
		return
	}
	var prior, planned wikiSyncModel
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	resp.Diagnostics.Append(req.Plan.Get(ctx, &planned)...)
	staysInWorkspace := planned.WorkspaceID.IsUnknown() && r.engine.Plan().KeepsParent("workspace_id")
	if !staysInWorkspace && !planned.WorkspaceID.Equal(prior.WorkspaceID) {
		resp.RequiresReplace.Append(path.Root("workspace_id"))
	}
	id := prior.ID
	if id.ValueString() == "" || !planned.Triggers.Equal(prior.Triggers) {
		id = types.StringUnknown()
	}
	resp.Diagnostics.Append(resp.Plan.SetAttribute(ctx, path.Root("id"), id)...)
}

func (r wikiSyncResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var planned wikiSyncModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &planned)...)
	planned.ID = r.run(ctx, planned, false, &resp.Diagnostics)
	if !resp.Diagnostics.HasError() {
		resp.Diagnostics.Append(resp.State.Set(ctx, planned)...)
	}
}

// Update saves the state after a failed run too. Its empty id plans another
// run, even if the triggers are changed back.
func (r wikiSyncResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var planned wikiSyncModel
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &planned)...); resp.Diagnostics.HasError() {
		return
	}
	if planned.ID.IsUnknown() {
		planned.ID = r.run(ctx, planned, true, &resp.Diagnostics)
	}
	resp.Diagnostics.Append(resp.State.Set(ctx, planned)...)
}

// Read empties the id if withdrawn sources are waiting, so that the plan has another run.
func (r wikiSyncResource) Read(ctx context.Context, req resource.ReadRequest, resp *resource.ReadResponse) {
	var state wikiSyncModel
	resp.Diagnostics.Append(req.State.Get(ctx, &state)...)
	s := r.engine.Handle.Current()
	if s == nil || state.ID.ValueString() == "" {
		return
	}
	var waiting bool
	s, err := s.ForWorkspace(ctx, state.WorkspaceID.ValueString())
	if err == nil {
		waiting, err = s.Client.HasWithdrawnWikiSources(ctx, state.WorkspaceID.ValueString())
	}
	switch {
	case errors.Is(err, inventory.ErrGone), envaiclient.IsNotFound(err): // The workspace's own resource reports that.
	case err != nil:
		resp.Diagnostics.AddWarning("Cannot tell whether withdrawn wiki sources are waiting for a sync", plaintext.Diagnostic(envaiclient.Explain(err)))
	case waiting:
		resp.Diagnostics.Append(resp.State.SetAttribute(ctx, path.Root("id"), "")...)
	}
}

func (wikiSyncResource) Delete(context.Context, resource.DeleteRequest, *resource.DeleteResponse) {}

// run returns the id of a run that succeeded, and an empty string otherwise.
func (r wikiSyncResource) run(ctx context.Context, planned wikiSyncModel, isUpdate bool, diags *diag.Diagnostics) types.String {
	failed := types.StringValue("")
	timeout, problems := planned.Timeouts.Create(ctx, wiki.DefaultTimeout)
	diags.Append(problems...)
	if isUpdate {
		timeout, problems = planned.Timeouts.Update(ctx, timeout)
		diags.Append(problems...)
	}
	s, _ := r.engine.Handle.Session(diags)
	if diags.HasError() {
		return failed
	}
	r.warnOfLaterWithdrawals(planned.WorkspaceID)
	runID := s.RunWiki(ctx, wiki.Request{
		WorkspaceID: planned.WorkspaceID.ValueString(),
		Kind:        envaiclient.WikiSync,
		WebhookURL:  planned.WebhookURL.ValueString(),
		Timeout:     timeout,
		Progress:    func(line string) { tflog.Info(ctx, line) },
	}, diags)
	return types.StringValue(runID)
}

// warnOfLaterWithdrawals warns of each source that this apply withdraws too late for the run.
func (r wikiSyncResource) warnOfLaterWithdrawals(workspaceID types.String) {
	lifecycle.Watch(r.engine.Plan(), func(change lifecycle.PlannedOperation[wikiSourceModel], diags *diag.Diagnostics) {
		if change.Operation == lifecycle.Delete && change.Prior.WorkspaceID.Equal(workspaceID) {
			diags.AddWarning("A wiki source was withdrawn after the sync had started",
				"It is hidden, but its pages stay until the next sync. Terraform uses this order under create_before_destroy.\n\n"+
					"Apply again, which runs another sync. On the older API (without projects), add -replace for the envai_wiki_sync resource.")
		}
	})
}
