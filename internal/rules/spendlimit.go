package rules

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	_ "time/tzdata" // A CI image often has no time zone database.
)

// What a spend limit accepts, and the defaults of its reset.
const (
	MaxAmountDigits   = 18 // before the point
	MaxAmountDecimals = 12

	DefaultResetEvery    = 1
	DefaultResetTimezone = "UTC"
	// DefaultResetAnchor is a Monday and the first of a month. It is fixed, so
	// that writing a cap again never moves its periods.
	DefaultResetAnchor = "2024-01-01T00:00"
)

// ResetUnits are the units of time after which a spend limit can reset.
var ResetUnits = []string{"hour", "day", "week", "month"}

var decimalPattern = regexp.MustCompile(`^(-?)0*(\d+)(?:\.(\d*?)0*)?$`)

// CanonicalAmount writes a decimal number without needless zeros, so that
// equal amounts are equal strings. It returns other text unchanged.
func CanonicalAmount(amount string) string {
	parts := decimalPattern.FindStringSubmatch(amount)
	if parts == nil {
		return amount
	}
	return strings.TrimSuffix(parts[1]+parts[2]+"."+parts[3], ".")
}

// CheckAmount checks the amount of a spend limit.
func CheckAmount(amount string) error {
	parts := decimalPattern.FindStringSubmatch(amount)
	switch {
	case parts == nil:
		return fmt.Errorf(`%.40q is not an amount of euros; write digits with an optional point, such as 50 or "12.50"`, amount)
	case parts[1] != "":
		return errors.New("it is negative; use 0 to allow no spending")
	case len(parts[2]) > MaxAmountDigits:
		return fmt.Errorf("it has more than %d digits before the point", MaxAmountDigits)
	case len(parts[3]) > MaxAmountDecimals:
		return fmt.Errorf(`it has more than %d digits after the point; round it, as in format("%%.2f", 100 / 3)`, MaxAmountDecimals)
	}
	return nil
}

// LoadTimezone returns the time zone with an IANA name.
func LoadTimezone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" { // Go gives these two a meaning of its own.
		return nil, fmt.Errorf(`%.80q is not a time zone; use an IANA name, such as "Europe/Rome" or "UTC"`, name)
	}
	return zone, nil
}

const (
	localMinutes = "2006-01-02T15:04"
	localSeconds = "2006-01-02T15:04:05"
)

// ParseAnchor reads a local time in zone, or an RFC 3339 time, to the second.
func ParseAnchor(text string, zone *time.Location) (time.Time, error) {
	for _, layout := range []string{localMinutes, localSeconds, time.RFC3339} {
		if anchor, err := time.ParseInLocation(layout, text, zone); err == nil {
			return anchor.Truncate(time.Second), nil
		}
	}
	return time.Time{}, fmt.Errorf("%.80q is not a time; write a local time such as %q, or an RFC 3339 time", text, DefaultResetAnchor)
}

// FormatAnchor writes a time in the shortest form that ParseAnchor reads back in the time's own zone.
func FormatAnchor(anchor time.Time) string {
	anchor = anchor.Truncate(time.Second)
	for _, layout := range []string{localMinutes, localSeconds} {
		if parsed, _ := ParseAnchor(anchor.Format(layout), anchor.Location()); parsed.Equal(anchor) {
			return anchor.Format(layout)
		}
	}
	return anchor.Format(time.RFC3339) // When the clocks go back, a local time happens twice.
}
