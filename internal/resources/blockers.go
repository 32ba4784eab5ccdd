package resources

import (
	"context"
	"fmt"
	"strings"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/session"
)

const removeReferencesAdvice = "Remove those references first. Terraform destroys a removed object before it updates " +
	"those that refer to it, so either take two applies, or first apply `lifecycle { create_before_destroy = true }` " +
	"on this resource, which reverses that order. What Terraform does not manage must be changed by hand."

func isRefusal(err error) bool {
	return envaiclient.IsValidation(err) || envaiclient.IsConflict(err)
}

// forgetAdvice applies to every delete that the server refuses.
const forgetAdvice = "To leave it on the server and stop managing it, use `terraform state rm`"

// explainBlockedDelete extends the error of a refused delete with the objects that block it, and with
// advice.
func explainBlockedDelete(err error, advice string, findBlockers func() []string) error {
	if !isRefusal(err) {
		return err
	}
	blockers := findBlockers()
	if len(blockers) == 0 {
		return fmt.Errorf("%w\n\nThe provider could not find what blocks it. Try again later. %s", err, forgetAdvice)
	}
	return fmt.Errorf("%w\n\nIt is still used by:\n%s\n\n%s", err, listBlockers(blockers), advice)
}

const maxBlockersShown = 20

func listBlockers(blockers []string) string {
	list := "  " + strings.Join(blockers[:min(len(blockers), maxBlockersShown)], "\n  ")
	if more := len(blockers) - maxBlockersShown; more > 0 {
		list += fmt.Sprintf("\n  %d more", more)
	}
	return list
}

func describe(noun, name, id string) string { return fmt.Sprintf("%s %q (%s)", noun, name, id) }

// isOlderAPI reports whether the server is known to be of the older generation.
func isOlderAPI(ctx context.Context, s *session.Session) bool {
	generation, _ := s.Client.Generation(ctx) // if it cannot be told, the write itself will say
	return generation == envaiclient.Older
}
