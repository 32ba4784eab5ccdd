package sandbox

import (
	"net/http"
	"slices"
	"strconv"
)

// categoryID names the one category of a workspace's wiki.
func (w *workspace) categoryID() string { return "wcat" + w.id[len("wsp"):] }

// listCategories has one category, once a source has been indexed.
func (s *Server) listCategories(_ *call, w *workspace) (*reply, error) {
	categories := []fields{}
	if w.wiki.catalogRevision > 0 {
		categories = append(categories, fields{"category_id": w.categoryID(), "name": "General", "description": "Every indexed source."})
	}
	return data(http.StatusOK, fields{"categories": categories, "catalog_revision": w.wiki.catalogRevision}), nil
}

// getCategoryIndex lists the indexed sources. The sandbox writes no artifacts.
func (s *Server) getCategoryIndex(c *call, w *workspace) (*reply, error) {
	query := c.URL.Query()
	all := query.Get("all") == "true"
	from, _ := strconv.Atoi(query.Get("from"))
	to, _ := strconv.Atoi(query.Get("to"))
	switch {
	case w.wiki.catalogRevision == 0 || c.PathValue("category") != w.categoryID():
		return nil, notFound("Category")
	case all && (query.Has("from") || query.Has("to")), !all && (from < 1 || to < from):
		return nil, invalid("all", "Send either all=true, or both from and to.")
	case !slices.Contains([]string{"", "raw", "artifact"}, query.Get("type")):
		return nil, invalid("type", "The type field must be raw or artifact.")
	case query.Has("catalog_revision") && query.Get("catalog_revision") != strconv.Itoa(w.wiki.catalogRevision):
		return nil, problem{Code: "catalog_revision_changed", Message: "The catalog has changed."}.reply(http.StatusConflict)
	}

	indexed := slices.DeleteFunc(slices.Clone(w.wiki.sources), func(src *source) bool {
		return src.Lifecycle != raw || query.Get("type") == "artifact"
	})
	view := fields{"total_count": len(indexed), "catalog_revision": w.wiki.catalogRevision, "requested_range": nil, "actual_range": nil}
	if all {
		from, to = 1, len(indexed)
	} else {
		view["requested_range"] = fields{"from": from, "to": to}
	}
	shown := indexed[min(from-1, len(indexed)):min(to, len(indexed))]
	if len(shown) > 0 {
		view["actual_range"] = fields{"from": from, "to": from + len(shown) - 1}
	}
	view["returned_count"], view["is_complete"] = len(shown), len(shown) == len(indexed)
	view["entries"] = views(shown, func(src *source) fields {
		return fields{
			"entry_id": "went" + src.ID[len("wsrc"):], "type": "raw", "target_id": src.ID,
			"canonical_path": src.rawPath(), "description": src.Name, "inserted_at": s.timestamp(src.createdAt),
		}
	})
	return data(http.StatusOK, view), nil
}
