package resources

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/models"
	"terraform-provider-envai/internal/plaintext"
	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

var spendLimitPath = path.Root("spend_limit")

func spendLimitBlock() schema.SingleNestedBlock {
	return schema.SingleNestedBlock{
		MarkdownDescription: "A limit on what the key may spend, which needs `amount_eur`. It is created with the key, is updated in place and " +
			"is set again on each rotated key. Removing the block removes the limit. Without the block, a limit that was set by hand is left alone. " +
			"Setting it needs a company admin, and a server with billing switched on.",
		Attributes: spendLimitAttributes(false),
	}
}

// ReadExtra reads the key's limit, but only if Terraform manages it.
func (apiKeyKind) ReadExtra(ctx context.Context, s *session.Session, key envaiclient.APIKey, prior *apiKeyModel) (envaiclient.APIKey, error) {
	if key.SpendLimit = nil; !prior.HasLimit() {
		return key, nil
	}
	limit, err := s.Inventory.KeySpendLimit(ctx, key.ID)
	if envaiclient.IsBillingDisabled(err) {
		// The limit may return when billing is switched on, so it is not treated as removed.
		limit, err = prior.Limit().Fields(), nil
	}
	key.SpendLimit = &limit
	return key, err
}

func (apiKeyKind) AfterRefresh(_ context.Context, s *session.Session, _, key *apiKeyModel, diags *diag.Diagnostics) {
	if key.HasLimit() && errors.Is(s.Inventory.KeySpendLimitRefusal(), inventory.ErrBillingDisabled) {
		diags.AddAttributeWarning(spendLimitPath, "Cannot check a key's spend limit",
			"Billing is switched off on this server, so no limit is enforced or can be read. It stays as the state has it.")
	}
}

// Update sets or removes the spend limit, which is the only part of a key that can change.
func (apiKeyKind) Update(ctx context.Context, s *session.Session, write lifecycle.Write[apiKeyModel, envaiclient.APIKey]) (envaiclient.APIKey, error) {
	key, wanted := write.Current, write.Planned.Limit()
	stored, err := s.Inventory.SetKeySpendLimit(ctx, key.ID, wanted.Fields(), wanted.Matches)
	key.SpendLimit = &stored
	return key, err
}

// keepAnchorSpelling plans no change for the same anchor, written in another way.
func keepAnchorSpelling(change *lifecycle.Change[apiKeyModel]) {
	if change.Prior != nil && change.Prior.HasLimit() && values.IsWhollyKnown(change.Planned.SpendLimit) {
		limit := change.Planned.Limit()
		limit.KeepAnchorSpelling(change.Prior.Limit())
		change.Planned.SpendLimitBlock = models.NewSpendLimitBlock(limit)
	}
}

// checkSpendLimit stops a plan whose limit the server is known to refuse, so
// that a rotation does not revoke a key that it cannot replace.
func checkSpendLimit(ctx context.Context, s *session.Session, change *lifecycle.Change[apiKeyModel]) {
	planned, diags := change.Planned, change.Diagnostics
	inPlace := change.Prior != nil && !change.Replaces()
	switch {
	case !inPlace && !planned.HasLimit(), inPlace && values.Same(planned.SpendLimit, change.Prior.SpendLimit):
		return
	case isOlderAPI(ctx, s):
		diags.AddAttributeError(spendLimitPath, "This server has no spend limits", "The older API (without projects) has none. Remove the block.")
		return
	case inPlace && !planned.HasLimit():
		diags.AddAttributeWarning(spendLimitPath, fmt.Sprintf("This plan lifts the spend limit of API key %q", planned.Name.Clean()),
			"Only the project's limit and the company's credit will then restrict what the key spends.")
	case inPlace && !change.Prior.HasLimit():
		if checkTakeover(ctx, s, change) {
			return
		}
	}
	if refusal := s.Inventory.KeySpendLimitRefusal(); refusal != nil && !s.ReportOnly {
		diags.AddAttributeError(spendLimitPath, fmt.Sprintf("Cannot set the spend limit of API key %q", planned.Name.Clean()),
			"The apply would fail: "+refusal.Error()+". To do without a limit, remove the block and replace the key.")
	}
}

// ReportsOwnDrift leaves an imported key's block to checkTakeover, because an import does not read the limit.
func (apiKeyKind) ReportsOwnDrift(_ *session.Session, change *lifecycle.Change[apiKeyModel]) bool {
	return change.Imported && !change.Replaces()
}

// checkTakeover compares a new block with the limit that the key already has, and warns if the
// plan overwrites it. It reports whether the two are the same.
func checkTakeover(ctx context.Context, s *session.Session, change *lifecycle.Change[apiKeyModel]) (same bool) {
	held, err := s.Inventory.KeySpendLimit(ctx, change.Prior.ID.ValueString())
	if err != nil || held.Amount == nil {
		return false // The apply reads it again.
	}
	if !values.IsWhollyKnown(change.Planned.SpendLimit) || change.Planned.Limit().Matches(held) {
		return true
	}
	report := change.Diagnostics.AddAttributeWarning
	if change.Imported && s.FailOnDrift {
		report = change.Diagnostics.AddAttributeError // An import that also writes is drift.
	}
	report(spendLimitPath, fmt.Sprintf("This plan overwrites a spend limit that was set by hand on API key %q", change.Prior.Name.Clean()),
		"To keep that limit, make the block match it:\n\n"+spendLimitHCL(held))
	return false
}

// protectUnmanagedLimit stops a replacement that would drop a limit that Terraform does not manage.
func protectUnmanagedLimit(ctx context.Context, s *session.Session, old *apiKeyModel, change *lifecycle.Change[apiKeyModel]) {
	if old.HasLimit() {
		return
	}
	held, err := s.Inventory.KeySpendLimit(ctx, old.ID.ValueString())
	label, diags := fmt.Sprintf("API key %q", old.Name.Clean()), change.Diagnostics
	stop := diags.AddError
	if s.ReportOnly {
		stop = diags.AddWarning
	}
	switch {
	case change.Planned.HasLimit(), hasNoLimits(err), err == nil && held.Amount == nil:
	case errors.Is(err, envaiclient.ErrNoLogin), envaiclient.IsNotFound(err):
		diags.AddWarning("Replacing "+label+" may drop a spend limit",
			"This plan cannot read whether somebody set a limit on the key by hand. The new key will have none.")
	case err != nil:
		stop("Cannot tell whether replacing "+label+" drops a spend limit", plaintext.Diagnostic(envaiclient.Explain(err)))
	default:
		stop("Replacing "+label+" would drop its spend limit",
			"Somebody set the limit by hand, and the new key would have none. To keep it, add this block to the resource:\n\n"+
				spendLimitHCL(held)+"\n\nTo do without it, lift it in Envai first. If you only renamed the block, add a `moved` block to keep the key.\n\n"+
				lifecycle.DestroyAdvice)
	}
}

// AfterRevoked warns that the key that replaces a revoked key will not have a limit that was set
// by hand.
func (apiKeyKind) AfterRevoked(ctx context.Context, s *session.Session, key *apiKeyModel, diags *diag.Diagnostics) {
	if key.HasLimit() {
		return
	}
	held, err := s.Inventory.KeySpendLimit(ctx, key.ID.ValueString())
	if hasNoLimits(err) || isOlderAPI(ctx, s) {
		return
	}
	// A server may forget the limit of a revoked key, so finding none proves nothing.
	detail := "The key was revoked outside Terraform. If somebody had set a limit on it by hand, a new key gets it only from a spend_limit block."
	if held.Amount != nil {
		detail += " It had this one:\n\n" + spendLimitHCL(held)
	}
	diags.AddWarning(fmt.Sprintf("A spend limit of API key %q may be lost", key.Name.Clean()), detail)
}

func hasNoLimits(err error) bool {
	return envaiclient.IsBillingDisabled(err) || envaiclient.IsUnsupported(err)
}

// spendLimitHCL is the block for a limit, without the arguments that have their default.
func spendLimitHCL(held envaiclient.SpendLimit) string {
	limit, defaults := models.FromSpendLimit(held), models.FromSpendLimit(envaiclient.SpendLimit{})
	lines := []string{"  spend_limit {"}
	for _, name := range values.Names[models.SpendLimit]() {
		if value := values.Get(&limit, name); !value.Equal(values.Get(&defaults, name)) {
			lines = append(lines, fmt.Sprintf("    %s = %s", name, value))
		}
	}
	return plaintext.Diagnostic(strings.Join(append(lines, "  }"), "\n"))
}
