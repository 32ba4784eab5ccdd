package envaiclient

import (
	"context"
	"strings"
)

// adminCall starts a request that only a signed-in person can make, and that needs no project header.
func (c *Client) adminCall(operation, route string, ids ...string) *request {
	return c.call(operation, route, ids...).as(loginCookie).currentOnly("companies, projects, members and spend limits")
}

// User is a person who can sign in.
type User struct {
	ID            string `json:"id"`
	Name          string `json:"name"`
	Email         string `json:"email"`
	EmailVerified bool   `json:"email_verified"`
	IsSuperAdmin  bool   `json:"is_super_admin"`
}

func (u User) hasRequiredFields() bool { return u.ID != "" }

// CurrentUser returns the signed-in person.
func (c *Client) CurrentUser(ctx context.Context) (User, error) {
	return callForObject[User](ctx, c, c.adminCall("getAuthenticatedUser", "GET /auth/me"))
}

// SignsInAs reports whether the login has this email address, in any letter case.
func (c *Client) SignsInAs(email string) bool {
	return c.HasLogin() && strings.EqualFold(strings.TrimSpace(c.config.Email), email)
}

// Company owns projects and pays for them.
type Company struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Role is the signed-in person's. The server may leave it out even for a member.
	Role *string `json:"role"`
}

func (c Company) hasRequiredFields() bool { return c.ID != "" }
func (c Company) key() string             { return c.ID }

// ListCompanies returns every company that the signed-in person can see.
func (c *Client) ListCompanies(ctx context.Context) ([]Company, error) {
	return wholeList[Company](ctx, c, c.adminCall("listCompanies", "GET /companies"))
}

// GetCompany returns one company.
func (c *Client) GetCompany(ctx context.Context, id string) (Company, error) {
	return callForObject[Company](ctx, c, c.adminCall("getCompany", "GET /companies/{}", id))
}

// Wallet is a company's prepaid credit. Its amounts are decimal numbers of euros, and nil while billing is off.
type Wallet struct {
	CompanyID               string  `json:"company_id"`
	Enabled                 bool    `json:"enabled"`
	Balance                 *string `json:"balance"`
	Reserved                *string `json:"reserved"`
	Available               *string `json:"available"`
	FinancialState          *string `json:"financial_state"`
	PaymentMethodConfigured bool    `json:"payment_method_configured"`
	AutoRecharge            struct {
		Enabled bool `json:"enabled"`
	} `json:"auto_recharge"`
}

func (w Wallet) hasRequiredFields() bool { return w.CompanyID != "" }

// GetWallet returns a company's wallet. Only its admins may read it.
func (c *Client) GetWallet(ctx context.Context, companyID string) (Wallet, error) {
	return callForObject[Wallet](ctx, c, c.adminCall("getCompanyBillingWallet", "GET /companies/{}/billing/wallet", companyID))
}
