package rules

import (
	"encoding/json"
	"math/big"
	"reflect"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// SameJSON reports whether two decoded values differ at most in how numbers and accents are written.
func SameJSON(a, b any) bool { return reflect.DeepEqual(CanonicalJSON(a), CanonicalJSON(b)) }

// CanonicalJSON returns a copy of a decoded value in which equal values are deeply equal. Accents
// are composed, as Terraform composes them.
func CanonicalJSON(value any) any {
	switch value := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			// Keep two keys separate if they differ only in Unicode normalization.
			composed := norm.NFC.String(key)
			if _, taken := value[composed]; !taken {
				key = composed
			}
			object[key] = CanonicalJSON(member)
		}
		return object
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = CanonicalJSON(item)
		}
		return list
	case string:
		return norm.NFC.String(value)
	case json.Number:
		return CanonicalNumber(value)
	default:
		return value
	}
}

// CanonicalNumber spells a number as its significant digits and an exponent.
// It works on the text, so no digit is lost and a huge exponent costs nothing.
func CanonicalNumber(number json.Number) json.Number {
	mantissa, exponentText, _ := strings.Cut(strings.ToLower(number.String()), "e")
	mantissa, negative := strings.CutPrefix(mantissa, "-")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	digits := strings.TrimRight(whole+fraction, "0")

	exponent := new(big.Int)
	if exponentText != "" {
		exponent.SetString(exponentText, 10)
	}
	exponent.Add(exponent, big.NewInt(int64(len(whole)-len(digits))))

	if digits = strings.TrimLeft(digits, "0"); digits == "" {
		return "0"
	}
	if negative {
		digits = "-" + digits
	}
	return json.Number(digits + "e" + exponent.String())
}
