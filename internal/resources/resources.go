// Package resources defines the managed resources. Each has a file with its schema, its API
// calls and its special cases. What they share is in package lifecycle.
package resources

import (
	"github.com/hashicorp/terraform-plugin-framework/list"
	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

func build(engine *lifecycle.Engine) []lifecycle.Resource {
	directories := newDirectoryResource(engine)
	return []lifecycle.Resource{
		lifecycle.New(engine, workspaceKind{}),
		lifecycle.New(engine, toolKind{}),
		lifecycle.New(engine, agentKind{}),
		lifecycle.New(engine, teamKind{}),
		lifecycle.New(engine, apiKeyKind{}),
		lifecycle.New(engine, &workspaceFileKind{directories: directories}),
		directories,
		lifecycle.New(engine, skillKind{}),
		lifecycle.New(engine, &wikiSourceKind{}),
		lifecycle.New(engine, chatKind{}),
		lifecycle.New(engine, projectKind{}),
		lifecycle.New(engine, companyMemberKind{}),
		lifecycle.New(engine, projectMemberKind{}),
		lifecycle.New(engine, spendLimitKind{}),
	}
}

// All returns the managed resources. They share one engine, and so know of each other's plans.
func All(engine *lifecycle.Engine) []func() resource.Resource {
	all := []resource.Resource{evaluationResource{engine}, wikiSyncResource{engine}}
	for _, built := range build(engine) {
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
	for _, built := range build(&lifecycle.Engine{Handle: handle}) {
		if built.Listable() {
			factories = append(factories, func() list.ListResource { return built })
		}
	}
	return factories
}
