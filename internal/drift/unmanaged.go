package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"terraform-provider-envai/internal/envaiclient"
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

// FindUnmanaged lists the project's tools, agents, teams and skills that are
// neither in the state nor about to be imported.
func FindUnmanaged(ctx context.Context, client *envaiclient.Client, plan *tfplan.Plan) ([]Difference, error) {
	if err := tfplan.CheckProject(ctx, client, plan.Resources); err != nil {
		return nil, err
	}
	objects, err := listObjects(ctx, client)
	if err != nil {
		return nil, err
	}
	managed := map[any]bool{}
	for _, resource := range plan.Resources {
		if resource.Server != nil && slices.Contains([]string{"envai_tool", "envai_agent", "envai_team", "envai_skill"}, resource.Type) {
			managed[resource.Server["id"]] = true
		}
	}

	var differences []Difference
	for _, object := range objects {
		if !managed[object.ID] {
			differences = append(differences, Difference{Category: Unmanaged, Object: &object})
		}
	}
	// The older API (without projects) has no project id to compare.
	if len(managed) > 0 && len(differences) == len(objects) {
		return nil, errors.New("the ENVAI_* variables are for another project than the state's: they give access to none of its objects")
	}
	return differences, nil
}

func listObjects(ctx context.Context, client *envaiclient.Client) ([]Object, error) {
	var tools, agents, teams, skills []Object
	group, ctx := errgroup.WithContext(ctx)
	group.Go(list(ctx, &tools, client.ListTools, func(t envaiclient.Tool) Object { return Object{"envai_tool", t.Name, t.ID} }))
	group.Go(list(ctx, &agents, client.ListAgents, func(a envaiclient.Agent) Object { return Object{"envai_agent", a.Name, a.ID} }))
	group.Go(list(ctx, &teams, client.ListTeams, func(t envaiclient.Team) Object { return Object{"envai_team", t.Name, t.ID} }))
	group.Go(func() error {
		err := list(ctx, &skills, client.ListSkills, func(s envaiclient.Skill) Object { return Object{"envai_skill", s.Name, s.ID} })()
		if envaiclient.IsUnsupported(err) {
			return nil
		}
		return err
	})
	err := group.Wait()
	return slices.Concat(tools, agents, teams, skills), err
}

func list[T any](ctx context.Context, into *[]Object, fetch func(context.Context) ([]T, error), describe func(T) Object) func() error {
	return func() error {
		all, err := fetch(ctx)
		for _, item := range all {
			*into = append(*into, describe(item))
		}
		slices.SortFunc(*into, func(a, b Object) int { return cmp.Compare(a.Name, b.Name) })
		return err
	}
}
