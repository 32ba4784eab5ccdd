package resources

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/values"
)

const lateDeletionAdvice = "Terraform deletes a skill only after the evaluation if anything that depends on the evaluation has " +
	"create_before_destroy. The pass then does not cover the deletion, and the next plan runs the suite again. " +
	"While the suite fails, the skill is not deleted. " +
	"To test a deletion before it goes live, first apply with -target set to the evaluated project's skill, and then apply the rest."

// evaluationScope recognizes the objects that an evaluation tests.
type evaluationScope struct {
	projectID  types.String
	deployment inventory.Deployment
	suiteFile  string
	warned     sync.Map // by label, because an apply reports each change twice
}

func newEvaluationScope(model *evaluationModel, deployment inventory.Deployment) *evaluationScope {
	return &evaluationScope{projectID: model.ProjectID, deployment: deployment, suiteFile: model.SuiteFile.ValueString()}
}

// scopeChange is a change to an object that an evaluation tests.
type scopeChange struct {
	label        string // such as: skill "refunds"
	deletesSkill bool
}

// scopeKind is the part of a scope for one kind of object.
type scopeKind interface {
	planned(*lifecycle.Plan) []scopeChange
	watch(*lifecycle.Plan, func(scopeChange, *diag.Diagnostics))
}

func (s *evaluationScope) kinds() []scopeKind {
	// An unknown id belongs to a project that this plan creates.
	inProject := func(id types.String) bool { return id.IsNull() || s.projectID.IsNull() || id.Equal(s.projectID) }
	return []scopeKind{
		testedKind[models.Team]{"team", func(team *models.Team) bool {
			return values.IsKnown(team.ID) && strings.EqualFold(team.ID.ValueString(), s.deployment.Team.ID)
		}},
		testedKind[models.Agent]{"agent", func(agent *models.Agent) bool { return s.deployment.HasAgent(agent.ID.ValueString()) }},
		testedKind[models.Tool]{"tool", func(tool *models.Tool) bool {
			return inProject(tool.ProjectID) && slices.Contains(s.deployment.ToolNames, tool.Name.ValueString())
		}},
		testedKind[models.Skill]{"skill", func(skill *models.Skill) bool { return inProject(skill.ProjectID) }},
	}
}

// plannedChanges returns the changes that this process has planned so far.
func (s *evaluationScope) plannedChanges(plan *lifecycle.Plan) (changes []scopeChange) {
	for _, kind := range s.kinds() {
		changes = append(changes, kind.planned(plan)...)
	}
	return changes
}

// warnOfLaterChanges puts a warning on each object that is planned or written from now on.
// Terraform has finished with whatever the evaluation depends on, so it does not depend on those.
func (s *evaluationScope) warnOfLaterChanges(plan *lifecycle.Plan) {
	for _, kind := range s.kinds() {
		kind.watch(plan, s.warn)
	}
}

func (s *evaluationScope) warn(change scopeChange, diags *diag.Diagnostics) {
	if _, repeated := s.warned.LoadOrStore(change.label, true); repeated {
		return
	}
	advice := "The pass may not cover this change, and if so the next plan runs the suite again. " +
		"To test it in the same apply, add it to the evaluation's depends_on."
	if change.deletesSkill {
		advice = lateDeletionAdvice
	}
	diags.AddWarning("An evaluation does not wait for this change",
		plaintext.Diagnostic(fmt.Sprintf("The evaluation with the suite %q does not wait for the change to %s. %s", s.suiteFile, change.label, advice)))
}

type testedKind[M any] struct {
	noun     string
	includes func(*M) bool
}

func (k testedKind[M]) describe(operation lifecycle.PlannedOperation[M]) (change scopeChange, tested bool) {
	tested = operation.Prior != nil && k.includes(operation.Prior) || operation.Planned != nil && k.includes(operation.Planned)
	if !tested {
		return change, false
	}
	name := values.GetString(cmp.Or(operation.Prior, operation.Planned), "name")
	return scopeChange{
		label:        plaintext.Diagnostic(fmt.Sprintf("%s %q", k.noun, name)),
		deletesSkill: k.noun == "skill" && operation.Operation == lifecycle.Delete,
	}, true
}

func (k testedKind[M]) planned(plan *lifecycle.Plan) (changes []scopeChange) {
	for _, operation := range lifecycle.Changes[M](plan) {
		if change, tested := k.describe(operation); tested {
			changes = append(changes, change)
		}
	}
	return changes
}

func (k testedKind[M]) watch(plan *lifecycle.Plan, report func(scopeChange, *diag.Diagnostics)) {
	lifecycle.Watch(plan, func(operation lifecycle.PlannedOperation[M], diags *diag.Diagnostics) {
		if change, tested := k.describe(operation); tested {
			report(change, diags)
		}
	})
}
