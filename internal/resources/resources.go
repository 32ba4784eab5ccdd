// Package resources has a file for each managed resource: its schema, its
// calls, and what is particular to it. The rest is in package lifecycle.
package resources

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

func build(handle *session.Handle) []lifecycle.Resource {
	return []lifecycle.Resource{
		lifecycle.New(handle, workspaceKind()),
		lifecycle.New(handle, toolKind()),
		lifecycle.New(handle, agentKind()),
		lifecycle.New(handle, teamKind()),
		lifecycle.New(handle, apiKeyKind()),
		lifecycle.New(handle, workspaceFileKind()),
		lifecycle.New(handle, skillKind()),
		wikiSourceResource{lifecycle.New(handle, wikiSourceKind())},
		lifecycle.New(handle, chatKind()),
	}
}

// All returns the managed resources. Each factory gives the same instance every
// time, which is how a refresh passes what it found to the plan.
func All(handle *session.Handle) []func() resource.Resource {
	all := []resource.Resource{wikiSyncResource{handle}}
	for _, built := range build(handle) {
		all = append(all, built)
	}
	var factories []func() resource.Resource
	for _, built := range all {
		factories = append(factories, func() resource.Resource { return built })
	}
	return factories
}

// Lists returns the resources that terraform query can list.
func Lists(handle *session.Handle) []func() list.ListResource {
	var factories []func() list.ListResource
	for _, built := range build(handle) {
		if built.Listable() {
			factories = append(factories, func() list.ListResource { return built })
		}
	}
	return factories
}
