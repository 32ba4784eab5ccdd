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
			"catalog_revision": integer("A number that changes whenever the wiki's catalog does."),
			"categories": objects("The categories, in the server's order.", attributes{
				"id":          text("The category's id."),
				"name":        text("The category's name."),
				"description": text("What belongs in the category."),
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
	model.Categories = each(catalog.Categories, func(c envaiclient.WikiCategory) wikiCategory { return wikiCategory(c) })
	return err
}
