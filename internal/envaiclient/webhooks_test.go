package envaiclient

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"testing"
	"time"
)

type delivery struct {
	keys   JWKS
	header http.Header
	body   string
	now    time.Time
}

func signedDelivery(body string) delivery {
	private := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	digest := sha256.Sum256([]byte(body))
	signature := ed25519.Sign(private, []byte("envai-webhook-v1\nk1\nevt_01\n1800000000\n"+hex.EncodeToString(digest[:])))
	public := base64.RawURLEncoding.EncodeToString(private[ed25519.SeedSize:])
	return delivery{
		keys: JWKS{[]JWK{{"k1", "OKP", "Ed25519", "EdDSA", "sig", public}}},
		header: http.Header{
			"Envai-Webhook-Id": {"evt_01"}, "Envai-Webhook-Timestamp": {"1800000000"}, "Envai-Webhook-Key-Id": {"k1"},
			"Envai-Webhook-Signature": {base64.RawURLEncoding.EncodeToString(signature)},
		},
		body: body,
		now:  time.Unix(1800000300, 0),
	}
}

func TestVerifyWikiWebhook(t *testing.T) {
	for _, test := range []struct {
		want   string
		change func(*delivery)
	}{
		{"", func(*delivery) {}},
		{"does not verify", func(d *delivery) { d.body += " " }},
		{"does not verify", func(d *delivery) { d.header.Set("Envai-Webhook-Timestamp", "1800000001") }},
		{"does not verify", func(d *delivery) { d.header["Envai-Webhook-Signature"][0] += "==" }},
		{"not within 5m", func(d *delivery) { d.now = time.Unix(1800000301, 0) }},
		{"not within 5m", func(d *delivery) { d.now = time.Unix(1799999699, 0) }},
		{"exactly one Envai-Webhook-Id", func(d *delivery) { d.header.Add("Envai-Webhook-Id", "evt_01") }},
		{"exactly one Envai-Webhook-Signature", func(d *delivery) { d.header.Del("Envai-Webhook-Signature") }},
		{"unknown signing key", func(d *delivery) { d.keys.Keys[0].KeyID = "k2" }},
		{"2 signing keys", func(d *delivery) { d.keys.Keys = append(d.keys.Keys, d.keys.Keys...) }},
		{"not an Ed25519", func(d *delivery) { d.keys.Keys[0].Algorithm = "none" }},
		{"not an Ed25519", func(d *delivery) { d.keys.Keys[0].X = "AAAA" }},
		{"event_id differs", func(d *delivery) { *d = signedDelivery(`{"event_id":"evt_02"}`) }},
	} {
		d := signedDelivery(`{"event_id":"evt_01","status":"completed","phases":[]}`)
		test.change(&d)
		event, err := VerifyWikiWebhook(d.keys, d.header, []byte(d.body), d.now)
		if test.want != "" {
			wantError(t, err, test.want)
		} else if err != nil || event.Status != "completed" {
			t.Errorf("%+v, %v", event, err)
		}
	}
}
