package tooling

import (
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/envaiclient"
)

func readVectors(t *testing.T, name string, into any) {
	t.Helper()
	raw, err := os.ReadFile(filepath.Join("../../../shared/envai-api/vectors", name))
	if errors.Is(err, os.ErrNotExist) {
		t.Skip("the vendor's vectors are not beside the repository")
	}
	if err := errors.Join(err, json.Unmarshal(raw, into)); err != nil {
		t.Fatal(err)
	}
}

func TestVendorSignatures(t *testing.T) {
	var file struct {
		JWKS    envaiclient.JWKS
		Vectors []struct {
			Name, Canonical string
			Args            string `json:"args_json"`
			CallID          string `json:"call_id"`
			ToolName        string `json:"tool_name"`
			Signature       atp.Signature
		}
	}
	readVectors(t, "signatures.json", &file)
	v := verifier{fetchKeys: func(context.Context) (envaiclient.JWKS, error) { return file.JWKS, nil }}
	for _, c := range file.Vectors {
		got, err := v.verify(t.Context(), &atp.ToolRequest{CallID: c.CallID, ToolName: c.ToolName, Args: []byte(c.Args), Signature: c.Signature})
		if err != nil || string(got) != c.Canonical {
			t.Errorf("%s: got %s, %v", c.Name, got, err)
		}
	}
}

func TestVendorToolSchemas(t *testing.T) {
	var cases []struct {
		Name              string
		Schema, Good, Bad json.RawMessage
	}
	readVectors(t, "tool-schema-matrix.json", &cases)
	for _, c := range cases {
		schema, err := compileRegistered(c.Schema)
		if err != nil {
			t.Errorf("%s: %v", c.Name, err)
			continue
		}
		if good, bad := checkArguments(t.Context(), schema, c.Good), checkArguments(t.Context(), schema, c.Bad); good != nil || bad == nil {
			t.Errorf("%s: good gave %v, bad gave %v", c.Name, good, bad)
		}
	}
}

// signer stands for a server's key, made from its id.
type signer string

func (s signer) key() ed25519.PrivateKey {
	return ed25519.NewKeyFromSeed([]byte(strings.Repeat(string(s), ed25519.SeedSize)[:ed25519.SeedSize]))
}

func (s signer) published() envaiclient.JWK {
	x := base64.RawURLEncoding.EncodeToString(s.key().Public().(ed25519.PublicKey))
	return envaiclient.JWK{KeyID: string(s), KeyType: "OKP", Curve: "Ed25519", Algorithm: "EdDSA", Use: "sig", X: x}
}

func (s signer) request(callID, tool, canonical string) *atp.ToolRequest {
	signature := ed25519.Sign(s.key(), []byte(callID+"\n"+tool+"\n"+canonical))
	return &atp.ToolRequest{CallID: callID, ToolName: tool, Args: []byte(canonical), Signature: atp.Signature{
		Alg: "EdDSA", KeyID: string(s), Sig: base64.RawURLEncoding.EncodeToString(signature),
	}}
}

func TestVerifyRefusesEveryChange(t *testing.T) {
	const canonical = `{"a":"<é>","n":9007199254740992}`
	v := verifier{fetchKeys: func(context.Context) (envaiclient.JWKS, error) {
		return envaiclient.JWKS{Keys: []envaiclient.JWK{signer("one").published(), signer("two").published()}}, nil
	}}
	respelled := signer("one").request("tc_1", "tool", canonical)
	respelled.Args = []byte(`{ "n": 9007199254740993, "a": "\u003c\u00e9>" }`)
	if got, err := v.verify(t.Context(), respelled); err != nil || string(got) != canonical {
		t.Fatalf("got %s, %v", got, err)
	}
	for name, change := range map[string]func(*atp.ToolRequest){
		"call id":       func(r *atp.ToolRequest) { r.CallID = "tc_2" },
		"tool":          func(r *atp.ToolRequest) { r.ToolName = "other" },
		"arguments":     func(r *atp.ToolRequest) { r.Args = []byte(`{"a":"<é>","n":1}`) },
		"repeated key":  func(r *atp.ToolRequest) { r.Args = []byte(`{"n":1,` + canonical[1:]) },
		"algorithm":     func(r *atp.ToolRequest) { r.Signature.Alg = "none" },
		"another key":   func(r *atp.ToolRequest) { r.Signature.KeyID = "two" },
		"unknown key":   func(r *atp.ToolRequest) { r.Signature.KeyID = "three" },
		"padded":        func(r *atp.ToolRequest) { r.Signature.Sig += "==" },
		"nothing to it": func(r *atp.ToolRequest) { r.Signature.Sig = "" },
	} {
		request := signer("one").request("tc_1", "tool", canonical)
		change(request)
		if got, err := v.verify(t.Context(), request); err == nil || got != nil {
			t.Errorf("%s: accepted as %s", name, got)
		}
	}
}

func TestKeysAreCachedAndRefreshedOnce(t *testing.T) {
	current, fetches := signer("old"), 0
	v := verifier{fetchKeys: func(context.Context) (envaiclient.JWKS, error) {
		fetches++
		return envaiclient.JWKS{Keys: []envaiclient.JWK{current.published()}}, nil
	}}
	step := func(by signer, wantOK bool, wantFetches int) {
		t.Helper()
		if _, err := v.verify(t.Context(), by.request("tc_1", "tool", "{}")); (err == nil) != wantOK || fetches != wantFetches {
			t.Fatalf("signed by %s: error %v after %d fetches", by, err, fetches)
		}
	}
	step("old", true, 1)
	step("old", true, 1)
	current = "new"
	step("new", true, 2)
	step("stranger", false, 3)
	current, v.fetched = "newer", time.Now().Add(-keyCacheLifetime)
	step("new", false, 4)
}
