package resources

import (
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

// spendLimitAttributes returns the arguments of models.SpendLimit. In a block the amount
// cannot be Required, because the block itself would then be required. See
// https://github.com/hashicorp/terraform-plugin-framework/issues/740.
func spendLimitAttributes(amountRequired bool) map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"amount_eur": schema.StringAttribute{
			MarkdownDescription: descriptions.SpendLimitAmount + fmt.Sprintf(" It can have up to %d decimal places, "+
				"such as `50` or `\"12.50\"`. `0` allows no spending.", rules.MaxAmountDecimals),
			Required:   amountRequired,
			Optional:   !amountRequired,
			CustomType: values.AmountType{},
			Validators: validators.Of(rules.CheckAmount),
		},
		"reset": schema.StringAttribute{
			MarkdownDescription: descriptions.SpendLimitReset + " The units are " + descriptions.CodeList(rules.ResetUnits) + ".",
			Optional:            true,
			Computed:            true,
			Default:             stringdefault.StaticString(""),
			Validators:          validators.Of(validators.ResetUnit),
		},
		"reset_every": schema.Int64Attribute{
			MarkdownDescription: descriptions.SpendLimitEvery + fmt.Sprintf(" The default is `%d`.", rules.DefaultResetEvery),
			Optional:            true,
			Computed:            true,
			Default:             int64default.StaticInt64(rules.DefaultResetEvery),
			Validators:          []validator.Int64{int64validator.AtLeast(1)},
		},
		"reset_timezone": schema.StringAttribute{
			MarkdownDescription: descriptions.SpendLimitTimezone + " The default is `" + rules.DefaultResetTimezone + "`.",
			Optional:            true,
			Computed:            true,
			Default:             stringdefault.StaticString(rules.DefaultResetTimezone),
			Validators:          validators.Of(validators.Timezone),
		},
		"reset_anchor": schema.StringAttribute{
			MarkdownDescription: descriptions.SpendLimitAnchor + " An RFC 3339 time is also accepted. " +
				"The default is `" + rules.DefaultResetAnchor + "`, so weeks start on Monday and months on the first.",
			Optional:   true,
			Computed:   true,
			CustomType: values.AnchorType{},
			Default:    stringdefault.StaticString(rules.DefaultResetAnchor),
			Validators: validators.Of(validators.ResetAnchor),
		},
	}
}
