package values

import (
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

	"terraform-provider-envai/internal/rules"
)

// Email is an email address. Its letter case means nothing.
type Email = String[emailAddress]

// EmailType is the schema type of Email.
type EmailType = StringType[emailAddress]

// NewEmail returns a known Email.
func NewEmail(email string) Email { return Email{basetypes.NewStringValue(email)} }

type emailAddress struct{}

func (emailAddress) holds(written, stored string) bool {
	return sameString(rules.NormalizeEmail(written), rules.NormalizeEmail(stored))
}
