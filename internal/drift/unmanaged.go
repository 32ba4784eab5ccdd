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
	// ProjectID is set only if the state has several projects.
	ProjectID string `json:"project_id,omitempty"`
}

func (o Object) String() string {
	text := fmt.Sprintf("%s %q (%s)", o.Type, o.Name, o.ID)
	if o.ProjectID != "" {
		text += " in " + o.ProjectID
	}
	return text
}

// FindUnmanaged lists the unmanaged objects in each of the state's projects. It
// also returns the projects that the client cannot reach.
func FindUnmanaged(ctx context.Context, client *envaiclient.Client, plan *tfplan.Plan) (differences []Difference, unchecked []string, err error) {
	projects := tfplan.Projects(plan.Resources)
	clients := []*envaiclient.Client{client}
	if client.HasLogin() && len(projects) > 0 {
		clients = make([]*envaiclient.Client, len(projects))
		for i, id := range projects {
			if clients[i], err = plan.ClientFor(ctx, client, id); err != nil {
				return nil, nil, err
			}
		}
	}

	unchecked = slices.Clone(projects)
	for _, client := range clients {
		project, err := ReadUnmanaged(ctx, client, plan)
		if err != nil {
			return nil, nil, err
		}
		unchecked = slices.DeleteFunc(unchecked, client.IsInProject)
		for _, object := range KeepObjects(project, func(Object) bool { return true }) {
			if len(projects) > 1 {
				object.ProjectID = projects[slices.IndexFunc(projects, client.IsInProject)]
			}
			differences = append(differences, Difference{Category: Unmanaged, Object: &object})
		}
	}
	return differences, unchecked, nil
}

// ReadUnmanaged returns the project's tools, agents, teams and skills that are
// neither in the state nor about to be imported.
func ReadUnmanaged(ctx context.Context, client *envaiclient.Client, plan *tfplan.Plan) (*export.Project, error) {
	if err := tfplan.CheckProject(ctx, client, tfplan.Projects(plan.Resources)); err != nil {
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
	if len(managed) > 0 && !seesManaged && len(tfplan.Projects(plan.Resources)) == 0 {
		return nil, errors.New("the ENVAI_* variables are for another project than the state's: they give access to none of its objects")
	}
	return project, nil
}

// KeepObjects removes from a project the objects for which keep is false. It returns the others, sorted by kind and name.
func KeepObjects(project *export.Project, keep func(Object) bool) []Object {
	return slices.Concat(
		filter(&project.Tools, keep, func(t envaiclient.Tool) Object { return Object{Type: "envai_tool", Name: t.Name, ID: t.ID} }),
		filter(&project.Agents, keep, func(a envaiclient.Agent) Object { return Object{Type: "envai_agent", Name: a.Name, ID: a.ID} }),
		filter(&project.Teams, keep, func(t envaiclient.Team) Object { return Object{Type: "envai_team", Name: t.Name, ID: t.ID} }),
		filter(&project.Skills, keep, func(s envaiclient.Skill) Object { return Object{Type: "envai_skill", Name: s.Name, ID: s.ID} }),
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
