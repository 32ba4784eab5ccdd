package validators

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"terraform-provider-envai/internal/rules"
)

// ResetUnit accepts the unit of a spend limit's reset, or "" for none.
func ResetUnit(unit string) error {
	if unit != "" && !slices.Contains(rules.ResetUnits, unit) {
		return fmt.Errorf("%.40q is not one of %s; leave it out for a cap that never resets", unit, strings.Join(rules.ResetUnits, ", "))
	}
	return nil
}

// Timezone accepts the IANA name of a time zone.
func Timezone(name string) error {
	_, err := rules.LoadTimezone(name)
	return err
}

// ResetAnchor accepts a local time or an RFC 3339 time.
func ResetAnchor(text string) error {
	_, err := rules.ParseAnchor(text, time.UTC)
	return err
}
