package envaiclient

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"time"
)

const webhookTolerance = 5 * time.Minute

// WikiEvent is the body of a wiki webhook. A file's event fills FileID and
// SourceRevision; a run's event fills Status and Phases.
type WikiEvent struct {
	ID             string     `json:"event_id"`
	Type           string     `json:"event_type"`
	OperationID    string     `json:"operation_id"`
	WorkspaceID    string     `json:"workspace_id"`
	OccurredAt     time.Time  `json:"occurred_at"`
	FileID         string     `json:"file_id"`
	SourceRevision int64      `json:"source_revision"`
	Status         string     `json:"status"`
	Phases         WikiPhases `json:"phases"`
}

// VerifyWikiWebhook checks a delivery's signature and age, and returns its
// event. On [ErrUnknownKey], fetch the keys again and retry once. Deliveries
// can repeat, with the same event id.
func VerifyWikiWebhook(keys JWKS, header http.Header, body []byte, now time.Time) (WikiEvent, error) {
	var id, timestamp, keyID, signature string
	for name, value := range map[string]*string{
		"Envai-Webhook-Id": &id, "Envai-Webhook-Timestamp": &timestamp,
		"Envai-Webhook-Key-Id": &keyID, "Envai-Webhook-Signature": &signature,
	} {
		if len(header.Values(name)) != 1 {
			return WikiEvent{}, fmt.Errorf("the webhook must have exactly one %s header", name)
		}
		*value = header.Get(name)
	}

	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || now.Sub(time.Unix(seconds, 0)).Abs() > webhookTolerance {
		return WikiEvent{}, fmt.Errorf("the webhook's timestamp is not within %s of now", webhookTolerance)
	}
	key, err := keys.PublicKey(keyID)
	if err != nil {
		return WikiEvent{}, err
	}
	signed := fmt.Appendf(nil, "envai-webhook-v1\n%s\n%s\n%s\n%x", keyID, id, timestamp, sha256.Sum256(body))
	decoded, err := base64.RawURLEncoding.Strict().DecodeString(signature)
	if err != nil || !ed25519.Verify(key, signed, decoded) {
		return WikiEvent{}, errors.New("the webhook's signature does not verify")
	}

	var event WikiEvent
	if err := json.Unmarshal(body, &event); err != nil {
		return WikiEvent{}, fmt.Errorf("reading the webhook's body: %w", err)
	}
	if event.ID != id {
		return WikiEvent{}, errors.New("the webhook's event_id differs from its Envai-Webhook-Id header")
	}
	return event, nil
}

// ProviderCallback is an image vendor's notice that a generation has changed.
type ProviderCallback struct {
	Provider      string
	CallbackToken string
	// Header carries the vendor's signature, and Body the exact bytes it signed.
	Header http.Header
	Body   []byte
}

// DeliverProviderCallback passes an image vendor's callback on to the server.
func (c *Client) DeliverProviderCallback(ctx context.Context, callback ProviderCallback) error {
	r := c.call("handleProviderWebhook", "POST /webhooks/providers/{}", callback.Provider).as(noCredential)
	r.header, r.body = callback.Header, callback.Body
	_, err := callForUnwrapped[acknowledgement](ctx, c, r.param("callback_token", callback.CallbackToken))
	return err
}
