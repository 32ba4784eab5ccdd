package resources

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/suite"
	"terraform-provider-envai/internal/values"
)

// ModifyPlan checks the suite, and plans a run as an update in place.
func (r evaluationResource) ModifyPlan(ctx context.Context, req resource.ModifyPlanRequest, resp *resource.ModifyPlanResponse) {
	if req.Plan.Raw.IsNull() {
		return
	}
	diags := &resp.Diagnostics
	var config, planned evaluationModel
	var prior *evaluationModel
	diags.Append(req.Config.Get(ctx, &config)...)
	diags.Append(req.Plan.Get(ctx, &planned)...)
	diags.Append(req.State.Get(ctx, &prior)...)
	if diags.HasError() {
		return
	}
	cases := planSuite(&planned, prior, diags)
	s := r.planProject(ctx, config.ProjectID, &planned, prior, diags)
	if diags.HasError() {
		return
	}
	if prior != nil && !config.ProjectID.IsNull() && !prior.ProjectID.IsNull() && !config.ProjectID.Equal(prior.ProjectID) {
		resp.RequiresReplace.Append(path.Root("project_id"))
	}

	reason := r.planRun(ctx, s, &planned, prior, diags)
	if reason != "" && s != nil && cases != nil {
		checkServerFeatures(ctx, s, cases, &planned, diags)
	}
	if diags.HasError() {
		return
	}
	if reason != "" && (prior != nil || cases == nil) { // the plan of a create shows max_turns
		announceRun(cases, reason, diags)
	}

	if prior != nil {
		keepMovedPaths(&planned, prior)
		planned.evaluationResult = prior.evaluationResult
		diags.Append(resp.Plan.Set(ctx, &planned)...)
		if reason == "" && resp.Plan.Raw.Equal(req.State.Raw) {
			return
		}
	}
	planned.evaluationResult = evaluationResult{types.BoolUnknown(), types.Int64Unknown(), types.Float64Unknown(), types.StringUnknown()}
	diags.Append(resp.Plan.Set(ctx, &planned)...)
}

// planSuite reads the suite. It returns nil if its path is not known yet, or if it has faults.
func planSuite(planned, prior *evaluationModel, diags *diag.Diagnostics) *suite.Suite {
	if planned.SuiteFile.IsUnknown() {
		planned.SuiteHash, planned.MaxTurns = types.StringUnknown(), types.Int64Unknown()
		return nil
	}
	cases, err := suite.Load(planned.SuiteFile.ValueString())
	if err != nil {
		detail := err.Error()
		if prior != nil {
			detail += "\n\n" + lifecycle.DestroyAdvice
		}
		diags.AddAttributeError(path.Root("suite_file"), "The suite cannot be run", plaintext.Diagnostic(detail))
		return nil
	}
	planned.SuiteHash, planned.MaxTurns = types.StringValue(cases.Digest), types.Int64Value(int64(cases.MaxTurns()))
	return cases
}

// planProject sets project_id. It returns that project's session, or nil if it is not known yet.
func (r evaluationResource) planProject(ctx context.Context, configured types.String, planned, prior *evaluationModel, diags *diag.Diagnostics) *session.Session {
	switch {
	case !configured.IsNull():
		planned.ProjectID = configured
	case prior != nil && prior.WorkspaceID.Equal(planned.WorkspaceID):
		planned.ProjectID = prior.ProjectID
	default:
		planned.ProjectID = types.StringUnknown()
	}
	provider := r.engine.Handle.Current()
	if provider == nil || configured.IsUnknown() {
		return nil
	}
	// Without a login there is only one project, whatever the workspace turns out to be.
	if planned.ProjectID.IsUnknown() && planned.WorkspaceID.IsUnknown() && provider.Client.HasLogin() {
		return nil
	}
	s, err := evaluationSession(ctx, provider, planned)
	if err != nil {
		session.Report(diags, "Cannot plan the evaluation", err)
		return nil
	}
	if project, _ := s.ProjectID(ctx); planned.ProjectID.IsUnknown() && !project.IsNull() {
		planned.ProjectID = project
	}
	return s
}

func evaluationSession(ctx context.Context, provider *session.Session, model *evaluationModel) (*session.Session, error) {
	if model.ProjectID.IsUnknown() {
		return provider.ForWorkspace(ctx, model.WorkspaceID.ValueString())
	}
	return provider.ForProject(ctx, model.ProjectID.ValueString())
}

// planRun returns why the suite must run, or "" if the last pass is still valid. A tested
// object that is planned after this call gets a warning, because the evaluation does not
// depend on it.
func (r evaluationResource) planRun(ctx context.Context, s *session.Session, planned, prior *evaluationModel, diags *diag.Diagnostics) (reason string) {
	if s == nil {
		return "its project is not known yet"
	}
	var deployment inventory.Deployment
	if values.IsKnown(planned.TeamID) {
		var err error
		// If the team is gone, the hash differs and the apply reports it.
		if deployment, err = s.Inventory.GetDeployment(ctx, planned.TeamID.ValueString()); err != nil && !errors.Is(err, inventory.ErrGone) {
			session.Report(diags, "Cannot read the team to evaluate", err)
			return ""
		}
	}
	scope := newEvaluationScope(planned, deployment)
	scope.warnOfLaterChanges(r.engine.Plan())
	changes := scope.plannedChanges(r.engine.Plan())
	for _, change := range changes {
		if change.deletesSkill {
			diags.AddWarning("The suite may run before a skill is deleted",
				"This plan deletes "+change.label+". "+lateDeletionAdvice)
			break
		}
	}
	return reasonToRun(planned, prior, deployment, changes)
}

func reasonToRun(planned, prior *evaluationModel, deployment inventory.Deployment, changes []scopeChange) string {
	switch {
	case prior == nil:
		return "it has not run yet"
	case !prior.Passed.ValueBool():
		return "its last run did not pass"
	case !planned.SuiteHash.Equal(prior.SuiteHash):
		return "the suite, or a file that it names, has changed"
	case !planned.TeamID.Equal(prior.TeamID), !planned.WorkspaceID.Equal(prior.WorkspaceID):
		return "team_id or workspace_id changes"
	case planned.Triggers.IsUnknown(), !maps.EqualFunc(planned.Triggers.Elements(), prior.Triggers.Elements(), attr.Value.Equal):
		return "triggers change"
	case len(changes) > 0:
		return "this plan changes " + changes[0].label
	case deployment.Fingerprint() != prior.DeploymentHash.ValueString():
		return "the team, its agents, their tools or the project's skills have changed since the suite passed"
	}
	return ""
}

// checkServerFeatures refuses what this server can never do. The apply checks the rest, such as
// the suite's tools, which the same apply may create.
func checkServerFeatures(ctx context.Context, s *session.Session, cases *suite.Suite, planned *evaluationModel, diags *diag.Diagnostics) {
	needs := cases.Needs(planned.options())
	needs.DeleteChat = needs.DeleteChat && !planned.KeepChats.IsUnknown()
	if unsupported, ok := errors.AsType[*chatturn.UnsupportedError](chatturn.CheckServer(ctx, s.Client, needs)); ok {
		session.Report(diags, "The suite cannot run on this server", withKeepChatsAdvice(unsupported))
	}
	for _, notice := range cases.Notices {
		diags.AddAttributeWarning(path.Root("suite_file"), "Part of the suite is ignored", plaintext.Diagnostic(notice))
	}
}

func withKeepChatsAdvice(err error) error {
	if errors.Is(err, chatturn.ErrCannotDeleteChats) {
		return fmt.Errorf("%w. Set keep_chats = true to accept that", err)
	}
	return err
}

// announceRun shows the cost of a rerun, because the plan of an update hides an unchanged max_turns.
func announceRun(cases *suite.Suite, reason string, diags *diag.Diagnostics) {
	if cases == nil {
		diags.AddWarning("A suite runs that this plan could not check", "suite_file is not known until the apply, so neither is the number of turns.")
		return
	}
	detail := "It runs because " + reason + "."
	if judgements := cases.MaxJudgements(); judgements > 0 {
		detail += fmt.Sprintf(" The judge is billed apart from turns, for at most %s.", countOf(judgements, "verdict"))
	}
	// Terraform shows only the first of the warnings that share a summary.
	summary := fmt.Sprintf("The apply runs %s and bills at most %s", cases.Path, countOf(cases.MaxTurns(), "turn"))
	diags.AddWarning(plaintext.Diagnostic(summary), plaintext.Diagnostic(detail))
}

func countOf(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}

// keepMovedPaths plans the paths that are in state if only the checkout has moved. Terraform
// accepts those in place of the configured ones, and the run takes its paths from the configuration.
func keepMovedPaths(planned, prior *evaluationModel) {
	if !planned.SuiteHash.Equal(prior.SuiteHash) {
		return
	}
	keep := func(file *types.String, before types.String) {
		now, errNow := filepath.Rel(filepath.Dir(planned.SuiteFile.ValueString()), file.ValueString())
		then, errThen := filepath.Rel(filepath.Dir(prior.SuiteFile.ValueString()), before.ValueString())
		if values.IsKnown(*file) && values.IsKnown(before) && errNow == nil && errThen == nil && now == then {
			*file = before
		}
	}
	keep(&planned.JUnitFile, prior.JUnitFile)
	keep(&planned.MarkdownFile, prior.MarkdownFile)
	planned.SuiteFile = prior.SuiteFile
}
