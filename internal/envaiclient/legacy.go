package envaiclient

import (
	"context"
	"io"
)

func (r *request) legacy() *request {
	r.version = "2"
	return r
}

// LegacyCapabilities returns what version 2 of the protocol supported.
func (c *Client) LegacyCapabilities(ctx context.Context) (Capabilities, error) {
	return callForUnwrapped[Capabilities](ctx, c, c.call("getCapabilitiesLegacy", "GET /capabilities").legacy())
}

// OpenLegacyEvents replays a chat's version 2 events. The stream ends with the
// last of them. A chat that has version 3 events gives 426.
func (c *Client) OpenLegacyEvents(ctx context.Context, chatID string, after int64) (io.ReadCloser, error) {
	return c.openStream(ctx, c.call("streamChatEventsLegacy", "GET /chats/{}/events", chatID).legacy(), after)
}
