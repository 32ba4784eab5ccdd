package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"

	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/session"
)

type walletModel struct {
	CompanyID               string  `tfsdk:"company_id"`
	Enabled                 *bool   `tfsdk:"enabled"`
	BalanceEUR              *string `tfsdk:"balance_eur"`
	ReservedEUR             *string `tfsdk:"reserved_eur"`
	AvailableEUR            *string `tfsdk:"available_eur"`
	FinancialState          *string `tfsdk:"financial_state"`
	PaymentMethodConfigured *bool   `tfsdk:"payment_method_configured"`
	AutoRechargeEnabled     *bool   `tfsdk:"auto_recharge_enabled"`
}

func wallet(h *session.Handle) datasource.DataSource {
	return source[walletModel]{
		handle:      h,
		name:        "wallet",
		description: "A company's prepaid credit. Amounts are exact decimals, in euros, and null while the server's billing is off." + needsAdmin,
		attributes: attributes{
			"company_id":                companyID(),
			"enabled":                   computedBool("Whether the server's billing is on. Spend limits work only if it is."),
			"balance_eur":               computedString("The credit. It can be negative."),
			"reserved_eur":              computedString("What is held for work that is still running."),
			"available_eur":             computedString("What can still be spent."),
			"financial_state":           computedString("`normal`, or `review_required`, which blocks new spending. Null if the server does not say."),
			"payment_method_configured": computedBool("Whether the company has saved a payment method."),
			"auto_recharge_enabled":     computedBool("Whether Envai tops the wallet up by itself."),
		},
		subject: func(config walletModel) string { return "the wallet of company " + config.CompanyID },
		read:    readWallet,
	}
}

func readWallet(ctx context.Context, s *session.Session, model *walletModel) error {
	found, err := s.Client.GetWallet(ctx, model.CompanyID)
	*model = walletModel{
		CompanyID:               model.CompanyID,
		Enabled:                 &found.Enabled,
		BalanceEUR:              canonicalAmount(found.Balance),
		ReservedEUR:             canonicalAmount(found.Reserved),
		AvailableEUR:            canonicalAmount(found.Available),
		FinancialState:          found.FinancialState,
		PaymentMethodConfigured: &found.PaymentMethodConfigured,
		AutoRechargeEnabled:     &found.AutoRecharge.Enabled,
	}
	return inventory.ExplainAdminRefusal(err)
}
