package tfplan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
)

// CheckProject returns an error unless the client works in a project of the
// given resources. The provider block can have other credentials than the
// ENVAI_* variables that configure the client.
func CheckProject(ctx context.Context, client *envaiclient.Client, resources []*Resource) error {
	var projects []string
	for _, resource := range resources {
		if id, _ := resource.Server["project_id"].(string); resource.IsEnvai() && id != "" && !slices.Contains(projects, id) {
			projects = append(projects, id)
		}
	}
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
