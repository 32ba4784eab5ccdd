package models

import (
	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/values"
)

// SpendLimitBlock is embedded in the model of a key that takes a spend_limit block.
type SpendLimitBlock struct {
	SpendLimit types.Object `tfsdk:"spend_limit"`
}

// NewSpendLimitBlock returns the block for a limit. It is null if the limit has no amount.
func NewSpendLimitBlock(limit SpendLimit) SpendLimitBlock {
	if limit.AmountEUR.IsNull() {
		return SpendLimitBlock{types.ObjectNull(SpendLimitTypes)}
	}
	attributes := map[string]attr.Value{}
	for _, name := range values.Names[SpendLimit]() {
		attributes[name] = values.Get(&limit, name)
	}
	return SpendLimitBlock{types.ObjectValueMust(SpendLimitTypes, attributes)}
}

// HasLimit reports whether there is a block, even if it is not known yet.
func (b SpendLimitBlock) HasLimit() bool { return !b.SpendLimit.IsNull() }

// Limit returns the block's arguments, which are all null if there is no known block.
func (b SpendLimitBlock) Limit() (limit SpendLimit) {
	for name, value := range b.SpendLimit.Attributes() {
		values.Set(&limit, name, value)
	}
	return limit
}

// LimitField is what to send with a new key: nil if there is no block.
func (b SpendLimitBlock) LimitField() *envaiclient.SpendLimit {
	if !b.HasLimit() {
		return nil
	}
	return new(b.Limit().Fields())
}

// ValidateLimit checks a configured block. The schema cannot require amount_eur, because the
// block itself would then be required. See
// https://github.com/hashicorp/terraform-plugin-framework/issues/740.
func (b SpendLimitBlock) ValidateLimit(diags *diag.Diagnostics) {
	if !values.IsKnown(b.SpendLimit) {
		return
	}
	at, limit := path.Root("spend_limit"), b.Limit()
	if limit.AmountEUR.IsNull() {
		diags.AddAttributeError(at, "spend_limit has no amount_eur", "Set amount_eur, or remove the block to have no limit.")
	}
	limit.Validate(at, diags)
}
