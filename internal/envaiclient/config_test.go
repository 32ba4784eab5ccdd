package envaiclient

import (
	"encoding/pem"
	"errors"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestBaseURLForms(t *testing.T) {
	for base, want := range map[string]string{
		"https://envai.example.com":              "https://envai.example.com",
		"https://envai.example.com/":             "https://envai.example.com",
		"https://envai.example.com/api/v1":       "https://envai.example.com",
		"HTTPS://envai.example.com:8443/api/v1/": "https://envai.example.com:8443",
		"http://localhost:8111":                  "http://localhost:8111",
		"http://127.0.0.1:8111":                  "http://127.0.0.1:8111",
		"http://[::1]:8111":                      "http://[::1]:8111",
	} {
		c := mustNew(t, Config{BaseURL: base, APIKey: projectKey})
		if got := c.call("listAgents", "GET /agents").address(); got != want+"/api/v1/agents" {
			t.Errorf("%s gives %s", base, got)
		}
	}
	mustNew(t, Config{BaseURL: "http://envai.example.com", APIKey: projectKey, AllowHTTP: true})
}

func TestConfigErrors(t *testing.T) {
	for _, test := range []struct {
		field  string
		change func(*Config)
	}{
		{"base_url", func(c *Config) { c.BaseURL = "" }},
		{"base_url", func(c *Config) { c.BaseURL = "envai.example.com" }},
		{"base_url", func(c *Config) { c.BaseURL = "http://envai.example.com" }},
		{"base_url", func(c *Config) { c.BaseURL = "http://localhost.example.com" }},
		{"base_url", func(c *Config) { c.BaseURL = "https://me:hunter2@envai.example.com" }},
		{"base_url", func(c *Config) { c.BaseURL = "https://envai.example.com/api" }},
		{"base_url", func(c *Config) { c.BaseURL = "https://envai.example.com/?key=hunter2" }},
		{"jwks_url", func(c *Config) { c.JWKSURL = "http://keys.example.com/jwks.json" }},
		{"api_key", func(c *Config) { c.APIKey = "" }},
		{"api_key", func(c *Config) { c.APIKey = "hunter2\nhunter2" }},
		{"login", func(c *Config) { c.Password = "hunter2" }},
		{"project_id", func(c *Config) { c.ProjectID = "prj_other" }},
		{"project_id", func(c *Config) { c.APIKey, c.ProjectID = "opaque", "hunter2" }},
		{"project_id", func(c *Config) { c.APIKey, c.ProjectID = userKey, testProject }},
		{"headers", func(c *Config) { c.Headers = map[string]string{"authorization": "hunter2"} }},
		{"headers", func(c *Config) { c.Headers = map[string]string{"X-CSRF-TOKEN": "hunter2"} }},
		{"headers", func(c *Config) { c.Headers = map[string]string{"X-Envai-Project-ID": "hunter2"} }},
		{"headers", func(c *Config) { c.Headers = map[string]string{"X-Token: hunter2": ""} }},
		{"headers", func(c *Config) { c.Headers = map[string]string{"X-Token": "hunter2\r\nX-Other: 1"} }},
		{"ca_cert_pem", func(c *Config) { c.CACertPEM = "ca.pem" }},
		{"request_timeout", func(c *Config) { c.Timeout = -1 }},
		{"max_retries", func(c *Config) { c.MaxRetries = -1 }},
	} {
		config := Config{BaseURL: "https://envai.example.com", APIKey: projectKey}
		test.change(&config)
		_, err := New(config)
		if got, ok := errors.AsType[*ConfigError](err); !ok || got.Field != test.field || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v, want an error on %s that quotes no secret", config, err, test.field)
		}
	}
}

func TestKeyAndCertificateAsSavedInAFile(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if got := r.Header.Get("Authorization"); got != "Bearer "+projectKey {
			t.Errorf("Authorization is %q", got)
		}
		anObject(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()

	config := Config{BaseURL: server.URL, APIKey: "\ufeff" + projectKey + "\r\n"}
	_, err := mustNew(t, config).CreateAgent(t.Context(), AgentFields{})
	wantError(t, err, "certificate")
	if IsOutcomeUnknown(err) || IsTransient(err) {
		t.Error("nothing was sent, and trying again cannot help")
	}

	certificate := string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}))
	config.CACertPEM = "\ufeff" + strings.ReplaceAll(certificate, "\n", "\r\n")
	if _, err := mustNew(t, config).CreateAgent(t.Context(), AgentFields{}); err != nil {
		t.Error(err)
	}
}

func TestHeadersGoOnlyToTheOrigin(t *testing.T) {
	for jwksURL, want := range map[string]string{"": "letmein", "http://localhost:81/keys": ""} {
		f := serve(t, Config{JWKSURL: jwksURL, Headers: map[string]string{"x-gateway": "letmein"}}, reply(200, `{"keys":[]}`))
		if _, err := f.client.JWKS(t.Context()); err != nil {
			t.Fatal(err)
		}
		if header := f.requests[0].Header; header.Get("X-Gateway") != want || header.Get("Authorization") != "" {
			t.Errorf("jwks_url %q got %v", jwksURL, header)
		}
	}
}

func TestIDsStayInTheirPathSegment(t *testing.T) {
	f := serve(t, Config{}, anObject)
	for _, id := range []string{"", ".", "..", " ", "../teams", "a/b", `a\b`} {
		wantError(t, f.client.DeleteAgent(t.Context(), id), "not a valid id")
	}
	if _, err := f.client.GetTool(t.Context(), "a b?c#d%2Fé"); err != nil {
		t.Fatal(err)
	}
	if got := f.requests[0].RequestURI; len(f.requests) != 1 || got != "/api/v1/tools/a%20b%3Fc%23d%252F%C3%A9" {
		t.Errorf("sent %q, the first to %s", f.seen(), got)
	}
}
