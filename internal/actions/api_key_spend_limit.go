package actions

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

var _ ephemeral.EphemeralResourceWithValidateConfig = ephemeralAPIKey{}

func spendLimitBlock() schema.SingleNestedBlock {
	return schema.SingleNestedBlock{
		MarkdownDescription: "A limit on what the key may spend, with the arguments and defaults of `envai_spend_limit`. " +
			"It needs a company admin, and a server with billing switched on. If the limit cannot be set, no key is returned.",
		Attributes: map[string]schema.Attribute{
			"amount_eur": schema.StringAttribute{
				MarkdownDescription: descriptions.SpendLimitAmount + " It is required in the block.",
				Optional:            true,
				CustomType:          values.AmountType{},
				Validators:          validators.Of(rules.CheckAmount),
			},
			"reset": schema.StringAttribute{
				MarkdownDescription: descriptions.SpendLimitReset,
				Optional:            true,
				Validators:          validators.Of(validators.ResetUnit),
			},
			"reset_every": schema.Int64Attribute{
				MarkdownDescription: descriptions.SpendLimitEvery,
				Optional:            true,
				Validators:          []validator.Int64{int64validator.AtLeast(1)},
			},
			"reset_timezone": schema.StringAttribute{
				MarkdownDescription: descriptions.SpendLimitTimezone,
				Optional:            true,
				Validators:          validators.Of(validators.Timezone),
			},
			"reset_anchor": schema.StringAttribute{
				MarkdownDescription: descriptions.SpendLimitAnchor + " An RFC 3339 time is also accepted.",
				Optional:            true,
				CustomType:          values.AnchorType{},
				Validators:          validators.Of(validators.ResetAnchor),
			},
		},
	}
}

func (ephemeralAPIKey) ValidateConfig(ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	var model ephemeralAPIKeyModel
	resp.Diagnostics.Append(req.Config.Get(ctx, &model)...)
	model.ValidateLimit(&resp.Diagnostics)
}
