package envaiclient

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"unicode"

	"github.com/google/go-cmp/cmp"
)

func TestOnlyEnvaiProvesAbsence(t *testing.T) {
	for body, want := range map[string]bool{
		`{"error":{"type":"not_found","message":"Gone.","details":null}}`: true,
		`{"error":{"type":"not_found","code":null,"details":[]}}`:         true,
		`{"error":{"type":"file_not_found","message":"Gone."}}`:           true,
		`{"error":{"type":"not_found","mess`:                              false,
		`{"error":{"type":"no_route","message":"not_found"}}`:             false,
		`{"error":"not_found"}`:                                           false,
		`{"message":"Not Found"}`:                                         false,
		`<html>not_found</html>`:                                          false,
		``:                                                                false,
	} {
		for _, status := range []int{403, 404} {
			_, err := serve(t, Config{}, reply(status, body)).client.GetAgent(t.Context(), "agt_01")
			wantError(t, err, fmt.Sprint("HTTP ", status))
			if IsNotFound(err) != (want && status == 404) {
				t.Errorf("%d %s: IsNotFound is %t", status, body, IsNotFound(err))
			}
		}
	}
}

func TestForeignSuccessIsAnError(t *testing.T) {
	for _, body := range []string{
		``, `<html>Sign in</html>`, `null`, `{}`, `[]`, `{"data":null}`, `{"data":{}}`, `{"data":[{}]}`, `{"data":[null]}`,
		`{"data":{"id":7}}`, `{"data":{"type":"directory","entries":[{}]}}`, `{"data":[]} trailing`, strings.Repeat("[", 100_000),
	} {
		synctest.Test(t, func(t *testing.T) {
			c, ctx := serve(t, Config{}, reply(200, body)).client, t.Context()
			for call, err := range map[string]error{
				"get":          errorOf(c.GetAgent(ctx, "agt_01")),
				"list":         errorOf(c.ListAgents(ctx)),
				"delete":       c.DeleteAgent(ctx, "agt_01"),
				"cleanup":      c.DeleteWorkspace(ctx, "wsp_01"),
				"directory":    errorOf(c.GetFile(ctx, "wsp_01", "/")),
				"models":       errorOf(c.ListModels(ctx)),
				"capabilities": errorOf(c.Capabilities(ctx)),
				"page":         errorOf(c.Usage(ctx, UsageFilter{})),
				"stream":       errorOf(c.OpenEvents(ctx, "cht_01", 0)),
			} {
				if err == nil || IsNotFound(err) {
					t.Errorf("%s of %.40q: %v", call, body, err)
				}
			}
		})
	}
	wantError(t, errorOf(serve(t, Config{}, loginPage).client.DownloadFile(t.Context(), "wsp_01", "/a.md")), "text/html")
}

func TestMissingVersionEcho(t *testing.T) {
	f := serve(t, Config{}, reply(202, `{"turn_id":"cmpl_01"}`, versionHeader, "2"))
	_, err := f.client.SendMessage(t.Context(), "cht_01", Message{Text: "Hi"})
	wantError(t, err, "does not confirm X-Envai-Contract-Version: 3")
	if !IsOutcomeUnknown(err) {
		t.Error("the turn may have started")
	}
}

func TestEndlessReplyIsRefused(t *testing.T) {
	f := serve(t, Config{}, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.Copy(w, spaces{})
	})
	wantError(t, errorOf(f.client.GetAgent(t.Context(), "agt_01")), "limit of 16 MiB")
	if len(f.seen()) != 1 {
		t.Errorf("sent %q", f.seen())
	}
}

type spaces struct{}

var manySpaces = strings.Repeat(" ", 32<<10)

func (spaces) Read(p []byte) (int, error) { return copy(p, manySpaces), nil }

func TestErrorText(t *testing.T) {
	f := serve(t, Config{}, inTurn(
		reply(422, `{"error":{"type":"validation_error","message":"Invalid.","details":{"name":["Taken.","Too long."],"limit":3}}}`, "X-Request-ID", "req_7"),
		reply(500, "<html>Oops</html>", "Content-Type", "text/html"),
	))
	_, err := f.client.CreateAgent(t.Context(), AgentFields{})
	want := "createAgent (POST http://localhost/api/v1/agents): HTTP 422 validation_error: Invalid. [name: Taken. Too long.] (request id req_7)"
	if err.Error() != want || !IsValidation(err) {
		t.Errorf("got  %s\nwant %s", err, want)
	}
	apiErr, _ := errors.AsType[*APIError](err)
	if diff := cmp.Diff(map[string][]string{"name": {"Taken.", "Too long."}}, apiErr.Details); diff != "" {
		t.Error(diff)
	}
	wantError(t, errorOf(f.client.ListAgents(t.Context())), "HTTP 500", "text/html", "http://localhost/api/v1/agents")
}

func TestEchoedSecretsStayOutOfErrorsAndLogs(t *testing.T) {
	const password, gatewayToken = "correct horse\tbattery", "gateway-token-1"
	signature := projectKey[strings.LastIndex(projectKey, ".")+1:]
	echo := fmt.Sprintf("%s|%s|%s|%s|envai_sk_OTHER.a.b|gateway-\rtoken-1|\x1b[2J%s", projectKey, signature, password, gatewayToken, strings.Repeat("x", 5000))
	body, _ := json.Marshal(map[string]any{"error": map[string]any{"type": echo, "message": echo, "details": map[string][]string{echo: {echo}}}})

	var logged []string
	f := serve(t, Config{
		APIKey: projectKey, Email: "a@example.com", Password: password, Headers: map[string]string{"X-Gateway": "Token " + gatewayToken},
		Log: func(_ context.Context, msg string, fields map[string]any) {
			logged = append(logged, fmt.Sprint(msg, fields))
		},
	}, reply(400, string(body), "X-Request-ID", projectKey))
	_, err := f.client.CreateAgent(t.Context(), AgentFields{SystemPrompt: new("private prompt")})
	wantError(t, err, redacted)

	if len(logged) != 1 || !strings.Contains(logged[0], "status:400") {
		t.Fatalf("logged %q", logged)
	}
	for _, text := range []string{err.Error(), logged[0]} {
		for _, secret := range []string{"envai_sk_", signature, "horse", gatewayToken, "private prompt"} {
			if strings.Contains(text, secret) {
				t.Errorf("%q is in %q", secret, text)
			}
		}
		if len(text) > 3000 || strings.ContainsFunc(text, unicode.IsControl) {
			t.Errorf("not a short plain line: %q", text)
		}
	}
}

func FuzzErrorBody(f *testing.F) {
	f.Add(`{"error":{"type":"not_found","message":"a\u001b[2J hunter2-secret","details":{"name":["x"]}}}`)
	f.Add("<html>")
	c := mustNew(f, Config{BaseURL: "http://localhost", APIKey: "hunter2-secret"})
	f.Fuzz(func(t *testing.T, body string) {
		text := c.refusal(c.call("listAgents", "GET /agents"), &http.Response{StatusCode: http.StatusNotFound, Body: io.NopCloser(strings.NewReader(body))}).Error()
		if !strings.Contains(text, "HTTP 404") || strings.Contains(text, "hunter2-secret") || strings.ContainsFunc(text, unicode.IsControl) {
			t.Errorf("%q", text)
		}
	})
}
