package envaiclient

import "testing"

func TestOnlyCredentialsAreMasked(t *testing.T) {
	const jwtHeader = "eyJhbGciOiJFZERTQSJ9"
	client, err := New(Config{BaseURL: "https://envai.example.com", APIKey: "envai_sk_test", Headers: map[string]string{
		"X-Environment": "production", "X-Author": "marketing", "X-Api-Key": "first-secret",
		"CF-Access-Client-Secret": "second-secret", "X-Gateway": "Bearer third-secret", "X-Token": jwtHeader + ".fourth-secret",
	}})
	if err != nil {
		t.Fatal(err)
	}
	got := client.Redact("production marketing " + jwtHeader + " first-secret second-secret third-secret fourth-secret")
	if want := "production marketing " + jwtHeader + " [redacted] [redacted] [redacted] [redacted]"; got != want {
		t.Errorf("got %q", got)
	}
}
