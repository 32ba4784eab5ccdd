package values

import (
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"terraform-provider-envai/internal/rules"
)

// Amount is an exact decimal number. "50" and "50.00" are the same amount.
type Amount = String[decimal]

// AmountType is the schema type of Amount.
type AmountType = StringType[decimal]

// NewAmount returns a known Amount, without needless zeros.
func NewAmount(amount string) Amount {
	return Amount{basetypes.NewStringValue(rules.CanonicalAmount(amount))}
}

type decimal struct{}

func (decimal) canonical(text string) string { return rules.CanonicalAmount(text) }
