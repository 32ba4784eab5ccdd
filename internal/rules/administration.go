package rules

import (
	"fmt"
	"net/mail"
	"strings"
)

// MaxProjectDescriptionLength counts characters.
const MaxProjectDescriptionLength = 5000

// The roles of a company's members.
const (
	RoleUser  = "user"
	RoleAdmin = "admin"
)

// Patterns of the ids of companies and projects.
var (
	CompanyID = idPattern("cmp")
	ProjectID = idPattern("prj")
)

// NormalizeEmail returns an address as the server stores it.
func NormalizeEmail(email string) string { return strings.ToLower(CleanText(email)) }

// CheckEmail accepts a bare email address.
func CheckEmail(email string) error {
	email = NormalizeEmail(email)
	if address, err := mail.ParseAddress(email); err != nil || address.Address != email {
		return fmt.Errorf(`%.80q is not an email address; write only the address, such as "ada@example.com"`, email)
	}
	return nil
}
