package envaiclient

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
)

func completionsPage(number int, first, second string) http.HandlerFunc {
	return reply(200, fmt.Sprintf(`{"data":[{"id":%q,"usage":[],"cost_usd":null},{"id":%q}],
		"links":{"next":"http://localhost/elsewhere"},"meta":{"current_page":%d,"last_page":3}}`, first, second, number))
}

func TestPagesAreReadByNumber(t *testing.T) {
	for limit, want := range map[int][]string{0: {"e", "d", "c", "b", "a"}, 2: {"e", "d"}} {
		// A turn that began after the first page pushes "d" on to the second.
		f := serve(t, Config{}, inTurn(completionsPage(1, "e", "d"), completionsPage(2, "d", "c"), completionsPage(3, "b", "a")))
		completions, err := f.client.ListCompletions(t.Context(), "wsp_01", "cht_01", CompletionFilter{Limit: limit})
		var got []string
		for _, completion := range completions {
			got = append(got, completion.ID)
		}
		if err != nil || !slices.Equal(got, want) || completions[0].CostUSD != nil {
			t.Errorf("limit %d: %q, %v", limit, got, err)
		}
		for i, r := range f.requests {
			if want := fmt.Sprintf("/api/v1/workspaces/wsp_01/chats/cht_01/completions?page=%d&per_page=100", i+1); r.RequestURI != want {
				t.Errorf("asked for %s, want %s", r.RequestURI, want)
			}
		}
	}
}

func TestServerThatIgnoresThePageNumberIsAnError(t *testing.T) {
	f := serve(t, Config{}, completionsPage(1, "e", "d"))
	wantError(t, errorOf(f.client.ListCompletions(t.Context(), "wsp_01", "cht_01", CompletionFilter{})), "asked for page 2")
}
