package chatturn

import (
	"context"
	"errors"
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
)

// ErrCannotDeleteChats means that a scratch chat could never be deleted. The caller adds advice on
// how to accept that.
var ErrCannotDeleteChats = errors.New("this server has the older API (without projects), which cannot delete a chat, " +
	"and a team with chats cannot be deleted either")

// Needs lists the optional server features that a caller will use.
type Needs struct {
	DeleteChat     bool
	Model          bool
	StrictModel    bool
	IdempotencyKey bool
	Attachments    bool
	Judge          bool
}

// UnsupportedError means that the server lacks a feature in [Needs].
type UnsupportedError struct {
	// Argument is the argument of envai_chat_turn that needs the feature.
	Argument string
	Err      error
}

func (e *UnsupportedError) Error() string { return e.Err.Error() }
func (e *UnsupportedError) Unwrap() error { return e.Err }

// CheckServer returns an *UnsupportedError for the first need that the server cannot meet. Call
// it before anything is paid for: a server may silently ignore what it does not know.
func CheckServer(ctx context.Context, client *envaiclient.Client, needs Needs) error {
	if err := checkUnlisted(ctx, client, needs); err != nil {
		return err
	}
	for _, feature := range []struct {
		needed                      bool
		argument, flag, description string
	}{
		{needs.StrictModel, "strict_model", "strict_model", "strict_model"},
		// The Idempotency-Key header came with attachments.
		{needs.IdempotencyKey, "idempotency_key", "chat_attachments", "idempotency_key, so a rerun would pay for a second turn"},
		{needs.Attachments, "attachments", "chat_attachments", "attachments"},
		{needs.Attachments, "attachments", "chat_attachment_originals", "attachments"},
		{needs.Judge, "", "finite_choice_classification", "judging an answer by a rubric"},
	} {
		if !feature.needed {
			continue
		}
		if err := client.RequireFeature(ctx, feature.flag, feature.description); envaiclient.IsUnsupported(err) {
			return &UnsupportedError{feature.argument, err}
		} else if err != nil {
			return err
		}
	}
	return nil
}

// checkUnlisted checks the features that have no flag in the server's capabilities.
func checkUnlisted(ctx context.Context, client *envaiclient.Client, needs Needs) error {
	if needs.Model {
		if err := client.CheckTurnModel(ctx); envaiclient.IsUnsupported(err) {
			return &UnsupportedError{"model", fmt.Errorf("%w. Set the orchestrator's model instead", err)}
		} else if err != nil {
			return err
		}
	}
	if !needs.DeleteChat {
		return nil
	}
	if generation, err := client.Generation(ctx); generation != envaiclient.Older {
		return err
	}
	return &UnsupportedError{"team_id", ErrCannotDeleteChats}
}
