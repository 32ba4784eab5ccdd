package inventory

import (
	"fmt"

	"terraform-provider-envai/internal/envaiclient"
)

// ExplainAdminRefusal adds the likely cause to the error of an administration
// call, where the status alone does not tell a user what to do.
func ExplainAdminRefusal(err error) error {
	switch {
	case envaiclient.IsForbidden(err):
		return fmt.Errorf("%w\n\nOnly an admin of the company can do this. Set login to an admin, or ask one for that role", err)
	case envaiclient.IsBillingDisabled(err):
		return fmt.Errorf("%w\n\nBilling is switched off on this server, so a spend limit can be neither set nor read. "+
			"Ask its operator to switch billing on. The envai_wallet data source tells whether it is", err)
	case envaiclient.IsNotFound(err):
		return fmt.Errorf("%w\n\nCheck the id. Envai gives the same answer for a company or project that is deleted "+
			"and for one that the signed-in person cannot see", err)
	}
	return err
}
