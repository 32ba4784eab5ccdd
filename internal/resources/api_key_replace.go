package resources

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
)

const successorHasNoLimit = "no limit"

// DescribeSuccessor tells BeforeDelete whether the new key will have a limit.
func (apiKeyKind) DescribeSuccessor(key *apiKeyModel) string {
	if key.HasLimit() {
		return ""
	}
	return successorHasNoLimit
}

// BeforeDelete stops a replacement that would drop a limit which the plan did not see.
// Somebody may have set it since, or the plan may have had no login to read it with.
func (apiKeyKind) BeforeDelete(ctx context.Context, s *session.Session, deletion lifecycle.Deletion[apiKeyModel, envaiclient.APIKey]) error {
	old := deletion.Prior
	// Under create_before_destroy, the successor is a new key of the same name, or else any new key.
	namesakes := slices.DeleteFunc(slices.Clone(deletion.CreatedFirst), func(key *apiKeyModel) bool {
		return key.Name.Clean() != old.Name.Clean() || !key.ProjectID.Equal(old.ProjectID)
	})
	candidates := namesakes
	if len(namesakes) == 0 {
		candidates = deletion.CreatedFirst
	}
	madeWithoutLimit := slices.ContainsFunc(candidates, func(key *apiKeyModel) bool { return !key.HasLimit() })
	if old.HasLimit() || deletion.Successor != successorHasNoLimit && !madeWithoutLimit {
		return nil
	}

	held, err := s.Inventory.KeySpendLimit(ctx, old.ID.ValueString())
	outcome := "It was not revoked."
	switch {
	case hasNoLimits(err), envaiclient.IsNotFound(err), err == nil && held.Amount == nil:
		return nil
	case err != nil:
		return fmt.Errorf("cannot tell whether replacing it drops a spend limit: %w", err)
	case len(namesakes) == 1:
		outcome = passLimitOn(ctx, s, held, namesakes[0].ID.ValueString())
	case madeWithoutLimit:
		outcome = "The key that replaces it is already made, and may have no limit."
	}
	return errors.New("it has a spend limit that was set by hand, which the plan did not see. " + outcome +
		" Add this block to the resource, and apply again:\n\n" + spendLimitHCL(held))
}

// passLimitOn gives the limit to a new key that is already made, and returns the outcome.
// Stopping is not enough then, because the next apply would only remove the old key.
func passLimitOn(ctx context.Context, s *session.Session, limit envaiclient.SpendLimit, id string) string {
	if _, err := s.Inventory.SetKeySpendLimit(ctx, id, limit, models.FromSpendLimit(limit).Matches); err != nil {
		return fmt.Sprintf("The new key %s has no limit, because setting it failed: %s.", id, envaiclient.Explain(err))
	}
	return fmt.Sprintf("The new key %s was already made, so it now has the same limit.", id)
}
