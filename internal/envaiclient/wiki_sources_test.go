package envaiclient

import (
	"slices"
	"testing"
)

func TestWikiOriginalsNeedOnlyTheirFeature(t *testing.T) {
	f := serve(t, Config{APIKey: userKey}, reply(200, `{"protocol_version":3,"features":["wiki_original_sources"]}`))
	if err := f.client.CheckWikiOriginals(t.Context()); err != nil {
		t.Errorf("a server without projects that advertises the feature: %v", err)
	}
}

func TestListWikiSources(t *testing.T) {
	const live, withdrawn = `{"file_id":"wsrc_1","lifecycle":"raw","original_name":"a.pdf"}`, `{"file_id":"wsrc_2","lifecycle":"outbox"}`
	const entries = `"type":"directory","entries":[{"type":"file","name":"wsrc_1.md"},{"type":"file","name":"other.md"}]`
	servers := map[string]*fake{
		"listed": serve(t, Config{}, reply(200, `{"data":{`+entries+`,"wiki_sources":[`+live+`,`+withdrawn+`]}}`)),
		"only in the catalog": serve(t, Config{APIKey: userKey}, inTurn(
			reply(200, `{"data":{`+entries+`}}`),
			reply(200, `{"data":{"categories":[{"category_id":"one"}]}}`),
			reply(200, `{"data":{"entries":[{"target_id":"wsrc_1"},{"target_id":"wsrc_1"}]}}`),
			reply(200, `{"data":`+live+`}`))),
	}
	for name, f := range servers {
		sources, err := f.client.ListWikiSources(t.Context(), "wsp_01")
		var found []string
		for _, source := range sources {
			found = append(found, source.WorkspaceID+" "+source.OriginalName)
		}
		if want := []string{"wsp_01 a.pdf"}; err != nil || !slices.Equal(found, want) {
			t.Errorf("%s: got %q and error %v, want %q", name, found, err, want)
		}
	}
}
