package values

import (
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/rules"
)

// Email is an email address. Comparisons ignore letter case.
type Email = String[emailAddress]

// EmailType is the schema type of Email.
type EmailType = StringType[emailAddress]

// NewEmail returns a known Email.
func NewEmail(email string) Email { return Email{basetypes.NewStringValue(email)} }

type emailAddress struct{}

func (emailAddress) canonical(text string) string { return norm.NFC.String(rules.NormalizeEmail(text)) }
