package resources

import (
	"fmt"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework-validators/int64validator"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/int64default"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

// spendLimitAttributes returns the arguments of models.SpendLimit. In a block
// the amount cannot be required, or the block itself would be.
func spendLimitAttributes(amountRequired bool) map[string]schema.Attribute {
	return map[string]schema.Attribute{
		"amount_eur": schema.StringAttribute{
			MarkdownDescription: fmt.Sprintf("The most that may be spent in a period, in euros: an exact decimal with up to %d places, "+
				"such as `50` or `\"12.50\"`. `0` allows no spending.", rules.MaxAmountDecimals),
			Required:   amountRequired,
			Optional:   !amountRequired,
			CustomType: values.AmountType{},
			Validators: validators.Of(rules.CheckAmount),
		},
		"reset": schema.StringAttribute{
			MarkdownDescription: "The unit of a period: `" + strings.Join(rules.ResetUnits, "`, `") + "`. By default the cap never resets.",
			Optional:            true,
			Computed:            true,
			Default:             stringdefault.StaticString(""),
			Validators:          validators.Of(validators.ResetUnit),
		},
		"reset_every": schema.Int64Attribute{
			MarkdownDescription: fmt.Sprintf("How many units a period lasts. The default is `%d`.", rules.DefaultResetEvery),
			Optional:            true,
			Computed:            true,
			Default:             int64default.StaticInt64(rules.DefaultResetEvery),
			Validators:          []validator.Int64{int64validator.AtLeast(1)},
		},
		"reset_timezone": schema.StringAttribute{
			MarkdownDescription: "The IANA time zone that periods follow, such as `Europe/Rome`. The default is `" + rules.DefaultResetTimezone + "`.",
			Optional:            true,
			Computed:            true,
			Default:             stringdefault.StaticString(rules.DefaultResetTimezone),
			Validators:          validators.Of(validators.Timezone),
		},
		"reset_anchor": schema.StringAttribute{
			MarkdownDescription: "The start of any one period: a local time in `reset_timezone`, or an RFC 3339 time. " +
				"The default is `" + rules.DefaultResetAnchor + "`, so weeks start on Monday and months on the first.",
			Optional:   true,
			Computed:   true,
			CustomType: values.AnchorType{},
			Default:    stringdefault.StaticString(rules.DefaultResetAnchor),
			Validators: validators.Of(validators.ResetAnchor),
		},
	}
}
