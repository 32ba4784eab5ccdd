package tfplan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
)

// Projects returns the sorted ids of the projects that the resources are in.
func Projects(resources []*Resource) []string {
	var projects []string
	for _, resource := range resources {
		if id, _ := resource.Server["project_id"].(string); resource.IsEnvai() && id != "" {
			projects = append(projects, id)
		}
	}
	slices.Sort(projects)
	return slices.Compact(projects)
}

// ClientFor returns a client for one of the plan's projects. A key reaches
// only its own project, and a login reaches all of them.
func (p *Plan) ClientFor(ctx context.Context, client *envaiclient.Client, project string) (*envaiclient.Client, error) {
	reachable := []string{project}
	if client.HasLogin() {
		reachable = Projects(slices.Concat(p.Resources, p.DataSources))
	}
	if project != "" && client.HasAPIKey() {
		if err := CheckProject(ctx, client, reachable); err != nil {
			return nil, err
		}
	}
	return client.ForProject(ctx, project)
}

// CheckProject returns an error unless the client works in one of the projects.
// The provider block can have other credentials than the ENVAI_* variables
// that configure the client.
func CheckProject(ctx context.Context, client *envaiclient.Client, projects []string) error {
	if len(projects) == 0 {
		return nil
	}
	project, err := client.ProjectID(ctx)
	if err != nil || slices.Contains(projects, project) {
		return err
	}
	return fmt.Errorf("the ENVAI_* variables are for project %s, but the state's objects are in %s; set them to the credentials that the provider uses",
		project, strings.Join(projects, " and "))
}
