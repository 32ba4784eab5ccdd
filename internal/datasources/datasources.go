// Package datasources holds the provider's data sources, a file for each.
package datasources

import (
	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-envai/internal/session"
)

// All lists the data sources.
func All(h *session.Handle) []func() datasource.DataSource {
	var all []func() datasource.DataSource
	for _, dataSource := range []datasource.DataSource{
		workspaces.one(h), workspaces.all(h),
		tools.one(h), tools.all(h),
		agents.one(h), agents.all(h),
		teams.one(h), teams.all(h),
		apiKeys.one(h), apiKeys.all(h),
		skills.one(h), skills.all(h),
		capabilities(h), modelCatalog(h), workspaceFile(h), completions(h), usage(h), wikiCategories(h),
		workspaceFiles(h), wikiSources(h), chats(h), crons(h),
		currentUser(h), company(h), companies(h), companyMembers(h), oneProject(h), allProjects(h), spendLimit(h), wallet(h),
	} {
		all = append(all, func() datasource.DataSource { return dataSource })
	}
	return all
}
