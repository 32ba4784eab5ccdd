package resources

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/suite"
)

// Create saves the state after a failure too. Otherwise, when a -replace fails under
// create_before_destroy, Terraform would put the old pass back.
func (r evaluationResource) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var config, planned evaluationModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &planned)...); !resp.Diagnostics.HasError() {
		r.evaluate(ctx, &config, &planned, nil, resp.Private, &resp.Diagnostics)
		resp.Diagnostics.Append(resp.State.Set(ctx, &planned)...)
	}
}

// Update saves the state after a failure too, so that undoing a change does not bring back the old pass.
func (r evaluationResource) Update(ctx context.Context, req resource.UpdateRequest, resp *resource.UpdateResponse) {
	var config, planned, prior evaluationModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	resp.Diagnostics.Append(req.State.Get(ctx, &prior)...)
	if resp.Diagnostics.Append(req.Plan.Get(ctx, &planned)...); !resp.Diagnostics.HasError() {
		r.evaluate(ctx, &config, &planned, &prior, resp.Private, &resp.Diagnostics)
		resp.Diagnostics.Append(resp.State.Set(ctx, &planned)...)
	}
}

// evaluate runs the suite, unless only settings have changed, and fills in every unknown of planned.
func (r evaluationResource) evaluate(ctx context.Context, config, planned, prior *evaluationModel, private lifecycle.PrivateState, diags *diag.Diagnostics) {
	planned.evaluationResult = evaluationResult{Passed: types.BoolValue(false)}
	options := planned.options()
	options.JUnitFile, options.MarkdownFile = config.JUnitFile.ValueString(), config.MarkdownFile.ValueString() // see keepMovedPaths
	cases, err := suite.Load(config.SuiteFile.ValueString())
	if err == nil && cases.Digest != planned.SuiteHash.ValueString() {
		err = errors.New("the suite has changed since this plan was made. Make a new plan")
	}
	s, sessionErr := r.sessionForRun(ctx, planned)
	var deployment inventory.Deployment
	start := time.Now()
	if err = errors.Join(err, sessionErr); err == nil {
		// A pass is valid only for the deployment as it was before the first turn.
		deployment, err = s.Inventory.FetchDeployment(ctx, planned.TeamID.ValueString())
	}
	if err == nil && prior != nil {
		err = checkUnchangedSincePlan(s, lifecycle.LoadPrivate[inventory.Snapshot](ctx, private, snapshotKey, diags), deployment)
	}
	if err != nil {
		session.Report(diags, "Cannot run the suite", cases.ReportRefusal(options, err))
		return
	}
	lifecycle.SavePrivate(ctx, private, snapshotKey, deployment.Snapshot(), diags)

	changes := newEvaluationScope(planned, deployment).plannedChanges(r.engine.Plan())
	if reasonToRun(planned, prior, deployment, changes) == "" {
		planned.evaluationResult = prior.evaluationResult
		return
	}
	report := runSuite(ctx, s, cases, options, diags)
	planned.Cases, planned.CostUSD = types.Int64Value(int64(len(cases.Cases))), types.Float64PointerValue(report.CostUSD)
	if diags.HasError() {
		return
	}

	after, err := s.Inventory.FetchDeployment(ctx, planned.TeamID.ValueString())
	if err != nil {
		err = fmt.Errorf("cannot confirm that the team stayed the same while the suite ran: %w", err)
	} else if changed := changedDuringRun(s, deployment, after, start); len(changed) > 0 {
		err = fmt.Errorf("%s changed while the suite ran, and this apply did not do that. Apply again", listObjects(changed))
	}
	if err != nil {
		session.Report(diags, "The pass does not count", cases.ReportRefusal(options, err))
		return
	}
	planned.Passed = types.BoolValue(true)
	if tested := deployment.Fingerprint(); after.Fingerprint() == tested {
		planned.DeploymentHash = types.StringValue(tested)
		return
	}
	diags.AddWarning("The deployment changed while the suite ran",
		"The team, its agents, their tools or the project's skills changed during the run, so the next plan runs the suite again. "+
			"If this apply made the change, add that resource to the evaluation's depends_on.")
}

// sessionForRun returns the session of the evaluation's project, and makes project_id known.
func (r evaluationResource) sessionForRun(ctx context.Context, planned *evaluationModel) (*session.Session, error) {
	var s *session.Session
	err := errors.New("the provider is not configured")
	if provider := r.engine.Handle.Current(); provider != nil {
		s, err = provider.ForWorkspace(ctx, planned.WorkspaceID.ValueString())
	}
	project := types.StringNull()
	if err == nil {
		project, err = s.ProjectID(ctx)
	}
	if planned.ProjectID.IsUnknown() {
		planned.ProjectID = project
	} else if err == nil && !planned.ProjectID.IsNull() && !project.IsNull() && !strings.EqualFold(project.ValueString(), planned.ProjectID.ValueString()) {
		err = fmt.Errorf("project_id is %s, but the workspace is in the project %s", planned.ProjectID, project)
	}
	return s, err
}

// runSuite adds an error to diags unless the suite passes.
func runSuite(ctx context.Context, s *session.Session, cases *suite.Suite, options suite.Options, diags *diag.Diagnostics) *suite.Report {
	ctx, releaseKey := s.WithTemporaryKey(ctx, diags)
	defer releaseKey()
	options.OnProgress = func(progress suite.Progress) {
		tflog.Info(ctx, "Evaluation progress", map[string]any{"done": progress.Done, "not_passed": progress.NotPassed, "total": progress.Total})
	}
	report, err := cases.Run(ctx, s.Client, options)

	printable := func(lines ...string) string { return plaintext.Diagnostic(s.Client.Redact(strings.Join(lines, "\n"))) }
	if len(report.Notices) > 0 {
		diags.AddWarning("Tool commands did not inherit some environment variables", printable(report.Notices...))
	}
	if len(report.LeftBehind) > 0 {
		diags.AddWarning("Cannot delete some scratch chats", printable(append([]string{"The team cannot be deleted until they are."}, report.LeftBehind...)...))
	}
	if err != nil {
		session.Report(diags, "Cannot run the suite", withKeepChatsAdvice(err))
	} else if !report.Passed() {
		diags.AddError(printable("The suite "+cases.Path+" did not pass"), printable(report.Summary(), "", report.Failures()))
	}
	return report
}
