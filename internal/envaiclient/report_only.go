package envaiclient

import (
	"context"
	"errors"
)

var errReportOnly = errors.New("nothing was sent, because ENVAI_REPORT_ONLY is set and this call writes: unset it to apply changes")

type ephemeralWriteKey struct{}

// ForEphemeralWrite marks a write that the same run undoes, such as making an
// ephemeral key. A plan needs those, so [Config.ReportOnly] allows them.
func ForEphemeralWrite(ctx context.Context) context.Context {
	return context.WithValue(ctx, ephemeralWriteKey{}, true)
}

func (c *Client) checkWriteAllowed(ctx context.Context, r *request) error {
	signsInOrOut := r.credential == noCredential && r.session != nil
	if c.config.ReportOnly && r.isWrite() && !signsInOrOut && ctx.Value(ephemeralWriteKey{}) == nil {
		return c.failure(r, errReportOnly)
	}
	return nil
}
