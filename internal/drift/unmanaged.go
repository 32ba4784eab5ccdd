package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/export"
	"terraform-provider-envai/internal/tfplan"
)

// Object is an object on the server.
type Object struct {
	// Type is the resource type that would manage it.
	Type string `json:"type"`
	Name string `json:"name"`
	ID   string `json:"id"`
}

func (o Object) String() string { return fmt.Sprintf("%s %q (%s)", o.Type, o.Name, o.ID) }

// FindUnmanaged lists what ReadUnmanaged returns.
func FindUnmanaged(ctx context.Context, client *envaiclient.Client, plan *tfplan.Plan) ([]Difference, error) {
	project, err := ReadUnmanaged(ctx, client, plan)
	if err != nil {
		return nil, err
	}
	var differences []Difference
	for _, object := range KeepObjects(project, func(Object) bool { return true }) {
		differences = append(differences, Difference{Category: Unmanaged, Object: &object})
	}
	return differences, nil
}

// ReadUnmanaged returns the project's tools, agents, teams and skills that are
// neither in the state nor about to be imported.
func ReadUnmanaged(ctx context.Context, client *envaiclient.Client, plan *tfplan.Plan) (*export.Project, error) {
	if err := tfplan.CheckProject(ctx, client, plan.Resources); err != nil {
		return nil, err
	}
	project, err := export.Read(ctx, client)
	if err != nil {
		return nil, err
	}
	managed := map[any]bool{}
	for _, resource := range plan.Resources {
		if resource.Server != nil && slices.Contains([]string{"envai_tool", "envai_agent", "envai_team", "envai_skill"}, resource.Type) {
			managed[resource.Server["id"]] = true
		}
	}

	seesManaged := false
	KeepObjects(project, func(object Object) bool {
		seesManaged = seesManaged || managed[object.ID]
		return !managed[object.ID]
	})
	// The older API (without projects) has no project id to compare.
	if len(managed) > 0 && !seesManaged {
		return nil, errors.New("the ENVAI_* variables are for another project than the state's: they give access to none of its objects")
	}
	return project, nil
}

// KeepObjects removes from a project the objects for which keep is false. It returns the others, sorted by kind and name.
func KeepObjects(project *export.Project, keep func(Object) bool) []Object {
	return slices.Concat(
		filter(&project.Tools, keep, func(t envaiclient.Tool) Object { return Object{"envai_tool", t.Name, t.ID} }),
		filter(&project.Agents, keep, func(a envaiclient.Agent) Object { return Object{"envai_agent", a.Name, a.ID} }),
		filter(&project.Teams, keep, func(t envaiclient.Team) Object { return Object{"envai_team", t.Name, t.ID} }),
		filter(&project.Skills, keep, func(s envaiclient.Skill) Object { return Object{"envai_skill", s.Name, s.ID} }),
	)
}

func filter[T any](items *[]T, keep func(Object) bool, describe func(T) Object) (kept []Object) {
	slices.SortFunc(*items, func(a, b T) int { return cmp.Compare(describe(a).Name, describe(b).Name) })
	*items = slices.DeleteFunc(*items, func(item T) bool { return !keep(describe(item)) })
	for _, item := range *items {
		kept = append(kept, describe(item))
	}
	return kept
}
