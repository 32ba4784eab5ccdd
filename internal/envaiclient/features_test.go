package envaiclient

import (
	"slices"
	"testing"
)

func TestTurnModelFollowsTheListedFeatureOnTheOlderAPI(t *testing.T) {
	for features, wantSent := range map[string]bool{`"replay"`: false, `"strict_model"`: true} {
		bubble(t, features, func(t *testing.T) {
			f := serve(t, Config{APIKey: userKey}, reply(200, `{"protocol_version":3,"turn_id":"cmpl_01","features":[`+features+`]}`))
			_, err := f.client.SendMessage(t.Context(), "cht_01", Message{Text: "Hi", Model: "openai/gpt-4o"})
			if sent := slices.Contains(f.seen(), "POST /atp/v3/chats/cht_01/messages"); sent != wantSent || IsUnsupported(err) == wantSent {
				t.Errorf("sent %q and got %v", f.seen(), err)
			}
		})
	}
}

func TestDirectoryWithNullEntriesIsEmpty(t *testing.T) {
	f := serve(t, Config{}, reply(200, `{"data":{"type":"directory","entries":null}}`))
	if listing, err := f.client.GetFile(t.Context(), "wsp_01", "/docs"); err != nil || !listing.IsDir() || len(listing.Entries) != 0 {
		t.Errorf("got %+v, %v", listing, err)
	}
}
