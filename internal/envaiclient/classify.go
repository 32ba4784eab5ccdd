package envaiclient

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/http"
	"slices"
)

// MaxQuestionBytes is the longest question that ClassifyChoice takes.
const MaxQuestionBytes = 8192

// Classification asks the server's own decision model to pick one of Choices.
type Classification struct {
	Question string `json:"question"`
	// Context is what the question is about. It is any JSON value but null.
	Context any      `json:"context"`
	Choices []Choice `json:"choices"`
}

// Choice is one possible answer to a Classification.
type Choice struct {
	Label       string `json:"label"`
	Description string `json:"description"`
}

type classified struct {
	Choice    string `json:"choice"`
	RequestID string `json:"request_id"`
}

func (c classified) hasRequiredFields() bool { return c.Choice != "" }

// ClassifyChoice returns the label that the model picked. The call is billed, and a lost reply
// cannot be recovered. Check first for the feature "finite_choice_classification".
func (c *Client) ClassifyChoice(ctx context.Context, chatID string, classification Classification) (label string, err error) {
	requestID := rand.Text()
	body := struct {
		RequestID string `json:"request_id"`
		Classification
	}{requestID, classification}
	reply, err := callForUnwrapped[classified](ctx, c, c.chatCall("classifyChoice", "classify-choice", chatID).withNativeTasks().json(body))
	switch {
	case err != nil:
		return "", err
	case reply.RequestID != requestID:
		return "", fmt.Errorf("the server answered request %q, not %q", c.Printable(reply.RequestID), requestID)
	case !slices.ContainsFunc(classification.Choices, func(choice Choice) bool { return choice.Label == reply.Choice }):
		return "", fmt.Errorf("the server picked %q, which is not one of the choices", c.Printable(reply.Choice))
	}
	return reply.Choice, nil
}

// withNativeTasks asks for the extension that the vendor's clients send with a classification.
// Do not send it with a message, where it would let background agents outlive their turn.
func (r *request) withNativeTasks() *request {
	r.header = http.Header{"X-Envai-Extensions": {"native-tasks-v1"}}
	return r
}

// RequireFeature fails unless the gateway lists flag among its features. The error satisfies
// [IsUnsupported] and names the feature by its description.
func (c *Client) RequireFeature(ctx context.Context, flag, description string) error {
	err := c.requireFeature(ctx, flag, description)
	if !IsUnsupported(err) {
		return err
	}
	// A server may list some features only to a client that asks for the extension.
	extended, extendedErr := callForUnwrapped[Capabilities](ctx, c, c.call("getCapabilities", "GET /atp/v3/capabilities").withContractVersion().withNativeTasks())
	if extendedErr == nil && slices.Contains(extended.Features, flag) {
		return nil
	}
	return err
}
