package datasources

import (
	"cmp"
	"context"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/session"
)

type wikiSourcesModel struct {
	WorkspaceID string             `tfsdk:"workspace_id"`
	Sources     []listedWikiSource `tfsdk:"sources"`
}

type listedWikiSource struct {
	ID        string `tfsdk:"id"`
	Name      string `tfsdk:"name"`
	Size      int64  `tfsdk:"size"`
	MIMEType  string `tfsdk:"mime_type"`
	Lifecycle string `tfsdk:"lifecycle"`
}

func wikiSources(h *session.Handle) datasource.DataSource {
	return source[wikiSourcesModel]{
		handle: h,
		name:   "wiki_sources",
		description: "Lists the sources of a workspace's wiki, except those that were withdrawn. " +
			"To import one as an `envai_wiki_source`, join the workspace's id and the source's id with a colon.\n\n" +
			"Some servers, and all with the older API, show a source only after a sync has indexed it.",
		attributes: attributes{
			"workspace_id": workspaceID(),
			"sources": computedObjects("The sources, sorted by name and then by id.", attributes{
				"id":        computedString(descriptions.WikiSourceID),
				"name":      computedString("The name of the file that was uploaded."),
				"size":      computedInt("The size of that file in bytes."),
				"mime_type": computedString("The file's media type, as the server reports it."),
				"lifecycle": computedString("`uploaded` until the source is converted, `inbox` until a sync indexes it, and then `raw`."),
			}),
		},
		subject: func(config wikiSourcesModel) string { return "the wiki sources of workspace " + config.WorkspaceID },
		read:    readWikiSources,
	}
}

func readWikiSources(ctx context.Context, s *session.Session, model *wikiSourcesModel) error {
	found, err := s.Client.ListWikiSources(ctx, model.WorkspaceID)
	model.Sources = mapSlice(found, func(source envaiclient.WikiSource) listedWikiSource {
		return listedWikiSource{
			ID: source.FileID, Name: source.OriginalName, Size: source.ByteSize, MIMEType: source.MIMEType, Lifecycle: source.Lifecycle,
		}
	})
	slices.SortFunc(model.Sources, func(a, b listedWikiSource) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.ID, b.ID))
	})
	return err
}
