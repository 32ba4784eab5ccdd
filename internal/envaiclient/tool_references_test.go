package envaiclient

import (
	"io"
	"net/http"
	"testing"
)

func TestUpdateKeepsTheKeysOfToolReferences(t *testing.T) {
	stored := reply(200, `{"data":{"id":"agt_01","external_tools_enabled":[{"name":"sql","rows":5}],
		"tools_enabled":[{"name":"exa_search","max_results":12345678901234567890},{"name":"calculator","digits":2}]}}`)
	var sent []byte
	f := serve(t, Config{}, inTurn(stored, func(w http.ResponseWriter, r *http.Request) {
		sent, _ = io.ReadAll(r.Body)
		anObject(w, r)
	}))

	references, err := f.client.GetToolReferences(t.Context(), "agt_01")
	if err == nil {
		_, err = f.client.UpdateAgent(t.Context(), "agt_01", AgentFields{ToolsEnabled: &[]string{"cron", "exa_search"}, StoredTools: references})
	}
	const want = `{"tools_enabled":[{"name":"cron"},{"name":"exa_search","max_results":12345678901234567890}]}`
	if err != nil || string(sent) != want {
		t.Errorf("sent %s (error %v), want %s", sent, err, want)
	}
}
