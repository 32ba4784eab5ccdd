package resources

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/session"
)

const detachFirst = "Take it out of there first. Terraform destroys a removed object before it updates " +
	"those that refer to it, so either take two applies, or first apply `lifecycle { create_before_destroy = true }` " +
	"on this resource, which reverses that order."

func isBlocked(err error) bool { return envaiclient.IsValidation(err) || envaiclient.IsConflict(err) }

// explainBlock adds to a refused delete who blocks it, and the way out. If
// findBlockers cannot read them, the refusal speaks for itself.
func explainBlock(err error, wayOut string, findBlockers func() []string) error {
	if !isBlocked(err) {
		return err
	}
	blockers := findBlockers()
	if len(blockers) == 0 {
		return err
	}
	const most = 20
	if len(blockers) > most {
		blockers = append(blockers[:most], fmt.Sprintf("%d more", len(blockers)-most))
	}
	return fmt.Errorf("%w\n\nIt is still used by:\n  %s\n\n%s", err, strings.Join(blockers, "\n  "), wayOut)
}

func describe(noun, name, id string) string { return fmt.Sprintf("%s %q (%s)", noun, name, id) }

// explainBusy adds the way out to a refused delete of a workspace or a chat.
func explainBusy(err error) error {
	if !envaiclient.IsConflict(err) {
		return err
	}
	return fmt.Errorf("%w\n\nA running turn or an active cron holds it. Wait for the turn or cancel it, "+
		"or have the cron deleted, and destroy again", err)
}

// isOperations65 reports whether the server is known to be of the older generation.
func isOperations65(ctx context.Context, s *session.Session) bool {
	generation, _ := s.Client.Generation(ctx) // if it cannot be told, the write itself will say
	return generation == envaiclient.Operations65
}
