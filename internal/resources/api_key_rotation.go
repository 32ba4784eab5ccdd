package resources

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/resources/lifecycle"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/values"
)

// parseRotateBefore parses rotate_before, which is a number of days such as "7d", or a Go duration.
func parseRotateBefore(text string) (margin time.Duration, ok bool) {
	if days, inDays := strings.CutSuffix(text, "d"); inDays {
		count, err := strconv.ParseUint(days, 10, 16)
		return time.Duration(count) * 24 * time.Hour, err == nil
	}
	margin, err := time.ParseDuration(cmp.Or(text, "0"))
	return margin, err == nil && margin >= 0
}

func validateRotation(key *apiKeyModel, diags *diag.Diagnostics) {
	margin, ok := parseRotateBefore(key.RotateBefore.ValueString())
	if !ok {
		diags.AddAttributeError(path.Root("rotate_before"), "Invalid rotate_before", `Give a duration, such as "7d" or "12h".`)
		return
	}
	if key.ExpiresIn.IsUnknown() {
		return
	}

	window := cmp.Or(key.ExpiresIn.ValueString(), rules.DefaultKeyWindow)
	if lifetime, ends := rules.KeyLifetimes[window]; ends && margin >= lifetime {
		diags.AddAttributeError(path.Root("rotate_before"), "rotate_before is not shorter than the key's life",
			fmt.Sprintf("Every plan would replace the key. Make it shorter than %q.", window))
	}
	if window != rules.KeyNeverExpires {
		return
	}
	if margin > 0 {
		diags.AddAttributeError(path.Root("rotate_before"), "A key that never expires is never rotated",
			"Remove rotate_before, or set expires_in to a limited time.")
	}
	if values.IsKnown(key.RevokeOnDestroy) && !key.RevokeOnDestroy.ValueBool() {
		diags.AddAttributeError(path.Root("revoke_on_destroy"), "The key would work for ever",
			`With expires_in = "never", a replaced key would never stop working. Remove revoke_on_destroy, or set expires_in to a limited time.`)
	}
}

// rotateWhenDue replaces a key that has expired, or has less than rotate_before left.
func rotateWhenDue(change *lifecycle.Change[apiKeyModel]) {
	if change.Prior == nil || change.Prior.ExpiresAt.IsNull() {
		return
	}
	expiry, diags := change.Prior.ExpiresAt.ValueRFC3339Time()
	change.Diagnostics.Append(diags...)
	rotateBefore := change.Planned.RotateBefore
	if rotateBefore.IsUnknown() {
		rotateBefore = change.Prior.RotateBefore
	}
	margin, _ := parseRotateBefore(rotateBefore.ValueString())
	// Terraform destroys the old key with the settings in its state, not those in the
	// configuration.
	wouldRevoke := change.Prior.RevokeOnDestroy.ValueBool() && !expiresWithin(&expiry, 0) &&
		change.Planned.RevokeOnDestroy.Equal(types.BoolValue(false))

	switch at := path.Root("revoke_on_destroy"); {
	case wouldRevoke && change.Replaces():
		change.Diagnostics.AddAttributeError(at, "Replacing the key now would revoke it",
			"Terraform destroys a key with the settings that it last applied. "+
				"Apply revoke_on_destroy = false first, and then the change that replaces the key.")
	case !expiresWithin(&expiry, margin), change.MayBeReplanDuringApply():
	case wouldRevoke:
		change.Diagnostics.AddAttributeWarning(at, "The key is due, and the next plan replaces it",
			"This plan only saves revoke_on_destroy = false, so that the old key is not revoked.")
	default:
		change.Planned.ExpiresAt = timetypes.NewRFC3339Unknown()
		change.Replace("expires_at")
	}
}

func hasExpired(key *apiKeyModel) bool {
	expiry, problems := key.ExpiresAt.ValueRFC3339Time()
	return !problems.HasError() && expiresWithin(&expiry, 0)
}

func expiresWithin(expiry *time.Time, margin time.Duration) bool {
	return expiry != nil && time.Until(*expiry) <= margin
}
