package sandbox

import (
	"math/big"
	"net/http"
	"time"
)

const (
	// StartingCredit is what each company's wallet starts with, in euros.
	StartingCredit = "1000"
	// TurnPrice is what each turn costs while billing is on, in euros.
	TurnPrice = "0.01"
)

// charge is money that a key has spent.
type charge struct {
	at     time.Time
	keyID  string
	amount string
}

// euros parses an amount that matches amountPattern. The empty string is zero.
func euros(amount string) *big.Rat {
	if parsed, ok := new(big.Rat).SetString(amount); ok {
		return parsed
	}
	return new(big.Rat)
}

func formatEuros(amount *big.Rat) string { return amount.FloatString(12) }

// spentSince adds up the charges of one key, or of all keys if keyID is empty.
func (p *project) spentSince(start time.Time, keyID string) *big.Rat {
	total := new(big.Rat)
	for _, c := range p.charges {
		if !c.at.Before(start) && (keyID == "" || c.keyID == keyID) {
			total.Add(total, euros(c.amount))
		}
	}
	return total
}

func (s *Server) charge(k *apiKey, amount string) {
	k.project.charges = append(k.project.charges, charge{s.now(), k.id, amount})
	co := s.companies[k.project.companyID]
	co.spent = formatEuros(new(big.Rat).Add(euros(co.spent), euros(amount)))
}

// payForTurn charges a key for one turn, unless its cap or its project's cap has too little left.
func (s *Server) payForTurn(k *apiKey) error {
	if s.quirks.BillingDisabled || s.generation == Older {
		return nil
	}
	for _, target := range []capped{{k.project, "", &k.project.limit}, {k.project, k.id, &k.limit}} {
		if target.limit.amount == "" {
			continue
		}
		if _, _, spent := s.currentPeriod(target); target.limit.remaining(spent).Cmp(euros(TurnPrice)) < 0 {
			return failure(http.StatusPaymentRequired, "The spend limit has been reached.")
		}
	}
	s.charge(k, TurnPrice)
	return nil
}

func (s *Server) getWallet(_ *call, co *company) (*reply, error) {
	view := fields{
		"company_id": co.id, "currency": "EUR", "balance": nil, "reserved": nil, "available": nil, "revision": 0,
		"enabled": !s.quirks.BillingDisabled, "payments_configured": false, "payment_method_configured": false,
		"auto_recharge": fields{"enabled": false, "amount": "10.00", "threshold": "5.00", "consent_version": nil, "state": "disabled"},
	}
	if !s.quirks.BillingDisabled {
		balance := formatEuros(new(big.Rat).Sub(euros(StartingCredit), euros(co.spent)))
		view["balance"], view["reserved"], view["available"] = balance, formatEuros(new(big.Rat)), balance
		view["financial_state"] = "normal"
	}
	return data(http.StatusOK, view), nil
}
