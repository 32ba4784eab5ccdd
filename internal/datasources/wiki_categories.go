package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/session"
)

type wikiCategoriesModel struct {
	WorkspaceID     string         `tfsdk:"workspace_id"`
	CatalogRevision types.Int64    `tfsdk:"catalog_revision"`
	Categories      []wikiCategory `tfsdk:"categories"`
}

type wikiCategory struct {
	ID          string `tfsdk:"id"`
	Name        string `tfsdk:"name"`
	Description string `tfsdk:"description"`
}

func wikiCategories(h *session.Handle) datasource.DataSource {
	return source[wikiCategoriesModel]{
		handle:      h,
		name:        "wiki_categories",
		description: "The categories into which indexing has sorted a workspace's wiki.",
		attributes: attributes{
			"workspace_id":     workspaceID(),
			"catalog_revision": computedInt("A number that changes whenever the wiki's catalog does."),
			"categories": computedObjects("The categories, in the server's order.", attributes{
				"id":          computedString("The category's id."),
				"name":        computedString("The category's name."),
				"description": computedString("What belongs in the category."),
			}),
		},
		subject: func(config wikiCategoriesModel) string {
			return "the wiki categories of workspace " + config.WorkspaceID
		},
		read: readWikiCategories,
	}
}

func readWikiCategories(ctx context.Context, s *session.Session, model *wikiCategoriesModel) error {
	catalog, err := s.Client.ListWikiCategories(ctx, model.WorkspaceID)
	model.CatalogRevision = types.Int64Value(catalog.Revision)
	model.Categories = mapSlice(catalog.Categories, func(c envaiclient.WikiCategory) wikiCategory { return wikiCategory(c) })
	return err
}
