package pull

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tfplan"
)

// maxChecks limits the plans that are made to find out which edits went wrong.
const maxChecks = 30

var (
	errNoEffect     = errors.New("the edit did not give it the intended value, so it was undone")
	errChangedAgain = errors.New("it changed on the server again while pull was running; pull again")
	errNotChecked   = errors.New("too many other edits went wrong to check this one; pull it by its address")
)

// checker makes edits, and keeps those that a new plan shows to be right. One
// plan is enough when all are. If something else goes wrong, the plan does not
// say which edit caused it, so each half of the edits is tried by itself.
type checker struct {
	*puller
	files *workingCopy

	kept      []*edit
	keptFiles map[string]string
	// knockOn has the addresses of other resources that the kept edits make the next apply change.
	knockOn []string

	checks          int
	plansWhenUndone bool
}

func (c *checker) keepWhatWorks(ctx context.Context, edits []*edit) error {
	if err := c.try(ctx, edits); err != nil || c.DryRun {
		return err
	}
	return c.files.write(c.keptFiles)
}

func (c *checker) try(ctx context.Context, edits []*edit) error {
	if len(edits) == 0 {
		return nil
	}
	all := slices.Concat(c.kept, edits)
	files, problem := c.files.render(all)
	if problem == nil && !c.DryRun {
		if c.checks++; c.checks > maxChecks {
			for _, e := range edits {
				e.leave(errNotChecked)
			}
			return nil
		}
		if err := c.files.write(files); err != nil {
			return err
		}
		plan, err := c.CLI.Plan(ctx)
		if err != nil {
			if err := c.confirmPlanWorks(ctx); err != nil {
				return err
			}
			_, message, _ := strings.Cut(err.Error(), "Error: ")
			problem = fmt.Errorf("the plan failed with the edit, so it was undone: %s", plaintext.Line(message, 400))
		} else if address := findLostAddress(plan, edits); address != "" {
			problem = fmt.Errorf("the edit would change the address of %s, so it was undone", address)
		} else if effective := c.leaveIneffective(plan, edits); len(effective) < len(edits) {
			return c.try(ctx, effective)
		} else if problem = c.findSideEffect(plan, all); problem == nil {
			c.knockOn = c.findKnockOn(plan)
		}
	}

	switch {
	case problem == nil:
		c.kept, c.keptFiles = all, files
	case len(edits) == 1:
		edits[0].leave(problem)
	default:
		if err := c.try(ctx, edits[:len(edits)/2]); err != nil {
			return err
		}
		return c.try(ctx, edits[len(edits)/2:])
	}
	return nil
}

// confirmPlanWorks tells an outage from a bad edit, by planning once without the edits.
func (c *checker) confirmPlanWorks(ctx context.Context) error {
	if c.plansWhenUndone || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := c.files.write(nil); err != nil {
		return err
	}
	_, err := c.CLI.PlanChanges(ctx)
	c.plansWhenUndone = err == nil
	return err
}

// byAddress leaves out deposed objects, which no edit can affect.
func byAddress(plan *tfplan.Plan) map[string]*tfplan.Resource {
	resources := map[string]*tfplan.Resource{}
	for _, resource := range plan.Resources {
		if resource.DeposedKey == "" {
			resources[resource.Address] = resource
		}
	}
	return resources
}

// findLostAddress returns an edited resource that is no longer configured, as when a
// pulled name is also its for_each key. The resource's other edits may still be right.
func findLostAddress(plan *tfplan.Plan, edits []*edit) string {
	resources := byAddress(plan)
	for _, e := range edits {
		for _, target := range e.changes {
			if later := resources[target.address]; target.added == nil && (later == nil || later.Planned == nil) {
				return target.address
			}
		}
	}
	return ""
}

// leaveIneffective leaves the edits whose values the plan does not have, and returns the others.
func (c *checker) leaveIneffective(plan *tfplan.Plan, edits []*edit) []*edit {
	resources := byAddress(plan)
	return slices.DeleteFunc(slices.Clone(edits), func(e *edit) bool {
		for _, target := range e.changes {
			if problem := target.checkIn(resources[target.address]); problem != nil {
				e.leave(problem)
				return true
			}
		}
		return false
	})
}

// checkIn compares the change's resource in a later plan with what was intended.
func (c *change) checkIn(later *tfplan.Resource) error {
	switch {
	case c.added != nil && (later == nil || !later.Importing || !later.Actions.NoOp()):
		return errNotOnlyImport
	case c.added != nil:
		return nil
	case !rules.SameJSON(c.in(later.Server), c.in(c.resource.Server)):
		return errChangedAgain
	case c.merged() && rules.SameJSON(c.kind.Normalize(c.in(later.Planned)), c.want),
		!c.merged() && !slices.Contains(writtenSlots(later), c.slot):
		return nil
	}
	return errNoEffect
}

// holdsContent is true of the resources whose values must not change as a side effect.
func holdsContent(resource *tfplan.Resource) bool {
	return len(resource.Stored()) > 0 || resource.Type == "envai_wiki_source"
}

// findSideEffect looks for a write to an Envai object that the first plan did not have, and that no edit intended.
func (c *checker) findSideEffect(plan *tfplan.Plan, edits []*edit) error {
	intended := map[slot]bool{}
	for _, e := range edits {
		for _, target := range e.changes {
			intended[target.slot] = true
		}
	}
	first := byAddress(c.plan)
	for _, resource := range plan.Resources {
		before := first[resource.Address]
		if !holdsContent(resource) || resource.Actions.NoOp() || resource.DeposedKey != "" {
			continue
		}
		if before == nil || (before.Planned == nil) != (resource.Planned == nil) {
			return fmt.Errorf("the edit would also %s %s, so it was undone", resource.Actions[0], resource.Address)
		}
		for _, at := range writtenSlots(resource) {
			changedOutside := !rules.SameJSON(at.in(before.Server), at.in(resource.Server))
			asBefore := before.Writes(at.attribute) && resource.Kind(at.attribute).Same(at.in(before.Planned), at.in(resource.Planned))
			if !intended[at] && !changedOutside && !asBefore && !resource.IsUnknown(at.attribute) {
				return fmt.Errorf("the edit would also change %s, so it was undone", at)
			}
		}
	}
	return nil
}

// findKnockOn lists what depends on a pulled value without storing it on the
// server, such as an evaluation that runs again when a prompt changes,
// and the objects that are not created yet and read an edited file.
func (c *checker) findKnockOn(plan *tfplan.Plan) (addresses []string) {
	first := byAddress(c.plan)
	for _, resource := range plan.Resources {
		before := first[resource.Address]
		follows := !holdsContent(resource) && !resource.Actions.NoOp() && (before == nil || before.Actions.NoOp())
		if follows || before != nil && resource.Actions.Create() && !rules.SameJSON(before.Planned, resource.Planned) {
			addresses = append(addresses, resource.Address)
		}
	}
	return addresses
}
