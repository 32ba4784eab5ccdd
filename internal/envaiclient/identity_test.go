package envaiclient

import (
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
)

func TestKeyTellsItsOwnerWithoutARequest(t *testing.T) {
	for key, want := range map[string]Generation{
		projectKey:                              Current,
		strings.Replace(projectKey, ".", "", 1): Current,
		userKey:                                 Older,
	} {
		f := serve(t, Config{APIKey: key}, drop)
		got, err := f.client.Generation(t.Context())
		if owner, _ := f.client.Owner(t.Context()); got != want || err != nil || generationOf(owner) != want || !f.client.UsesKey("key_01", "") {
			t.Errorf("%s: %s, owner %q, key %q, %v", key, got, owner, f.client.identity.tokenClaims.KeyID, err)
		}
	}
}

func TestOpaqueKeyIsDiscoveredOnce(t *testing.T) {
	empty := reply(200, `{"data":[]}`)
	for name, test := range map[string]struct {
		replies    []http.HandlerFunc
		generation Generation
		owner      string
	}{
		"project's team":   {[]http.HandlerFunc{empty, reply(200, `{"data":[{"project_id":"prj_07"}]}`)}, Current, "prj_07"},
		"user's workspace": {[]http.HandlerFunc{reply(200, `{"data":[{"user_id":"usr_07"}]}`)}, Older, "usr_07"},
		"empty, current":   {[]http.HandlerFunc{empty, empty, empty, refuse(401, "unauthenticated")}, Current, ""},
		"empty, older":     {[]http.HandlerFunc{empty, empty, empty, empty}, Older, ""},
	} {
		f := serve(t, Config{APIKey: "opaque"}, inTurn(test.replies...))
		owner, err := f.client.Owner(t.Context())
		generation, _ := f.client.Generation(t.Context())
		if owner != test.owner || generation != test.generation || err != nil || len(f.seen()) != len(test.replies) {
			t.Errorf("%s: %q, %s, %v after %q", name, owner, generation, err, f.seen())
		}
	}
}

func TestFailedDiscoveryProvesNothingAboutTheObject(t *testing.T) {
	c := serve(t, Config{APIKey: "opaque"}, refuse(404, "not_found")).client
	for _, err := range []error{errorOf(c.GetSkill(t.Context(), "psk_01")), c.DeleteWorkspace(t.Context(), "wsp_01")} {
		if err == nil || IsNotFound(err) {
			t.Errorf("got %v", err)
		}
	}
}

func TestOlderGenerationSaysWhatItLacks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{APIKey: userKey}, refuse(404, "not_found"))
		c, ctx := f.client, t.Context()
		for feature, err := range map[string]error{
			"deleting a workspace": c.DeleteWorkspace(ctx, "wsp_01"),
			"deleting a chat":      c.DeleteChat(ctx, "wsp_01", "cht_01"),
			"skills":               errorOf(c.GetSkill(ctx, "psk_01")),
			"usage":                errorOf(c.Usage(ctx, UsageFilter{})),
			`"1h"`:                 errorOf(c.CreateAPIKey(ctx, APIKeyFields{ExpiresIn: new("1h")})),
		} {
			wantError(t, err, feature, "older API")
			if !IsUnsupported(err) || IsNotFound(err) {
				t.Errorf("%s: %#v", feature, err)
			}
		}
		if len(f.seen()) != 0 {
			t.Errorf("sent %q", f.seen())
		}
	})
}

func TestUnadvertisedFeatureIsUnsupported(t *testing.T) {
	f := serve(t, Config{}, reply(200, `{"protocol_version":3,"features":["ping"]}`))
	for _, err := range []error{f.client.CheckWikiOriginals(t.Context()), errorOf(f.client.ListAttachments(t.Context(), "wsp_01", "cht_01"))} {
		if !IsUnsupported(err) || len(f.seen()) != 1 {
			t.Errorf("sent %q and got %v", f.seen(), err)
		}
	}
}

func FuzzReadClaims(f *testing.F) {
	f.Add(projectKey)
	f.Add("..")
	f.Fuzz(func(t *testing.T, key string) {
		if owner := readTokenClaims(key).Owner; owner != "" && generationOf(owner) == UnknownGeneration {
			t.Errorf("owner %q", owner)
		}
	})
}

func TestAKeyWithoutClaimsIsStillKnownAsTheOneInUse(t *testing.T) {
	t.Parallel()
	const id, other = "key_01J5ABCDEFGHJKMNPQRSTVWXYZ", "key_01J5ABCDEFGHJKMNPQRSTVWXY2"
	for key, token := range map[string]string{"opaque": "opaque", "envai_sk_01j5abcdefghjkmnpqrstvwxyzOpaque": ""} {
		client, err := New(Config{BaseURL: "http://127.0.0.1", APIKey: key})
		if err != nil || !client.UsesKey(id, token) || client.UsesKey(other, "") || client.UsesKey(other, "another") {
			t.Errorf("%s is not told from another key: %v", key, err)
		}
	}
}
