package values

import (
	"encoding/json"
	"math/big"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/rules"
)

// EmptyJSON is how state stores a JSON argument that is null or empty.
const EmptyJSON = "{}"

// NewJSON returns the server's JSON, formatted as jsonencode would format it.
func NewJSON(raw []byte) JSON {
	decoded, err := rules.DecodeJSON(raw)
	if len(raw) == 0 || err == nil && isEmpty(decoded) {
		raw = []byte(EmptyJSON)
	} else if tidy, encodeErr := rules.EncodeJSON(decoded); err == nil && encodeErr == nil {
		raw = tidy
	}
	return JSON{basetypes.NewStringValue(string(raw))}
}

func isEmpty(decoded any) bool {
	object, ok := rules.AsObject(decoded)
	return decoded == nil || ok && len(object) == 0
}

type freeJSON struct{}

func (freeJSON) canonical(text string) string {
	decoded, err := decodeCanonical(text)
	if err != nil {
		return text
	}
	encoded, err := rules.EncodeJSON(decoded)
	if err != nil {
		return text
	}
	return string(encoded)
}

// decodeCanonical decodes a JSON argument so that equal values are deeply equal. At the top level,
// blank text, null and [] all become an empty object.
func decodeCanonical(text string) (any, error) {
	if rules.CleanText(text) == "" {
		text = EmptyJSON
	}
	decoded, err := rules.DecodeJSON([]byte(text))
	if err != nil || isEmpty(decoded) {
		return map[string]any{}, err
	}
	return canonicalValue(decoded), nil
}

func canonicalValue(value any) any {
	switch value := value.(type) {
	case map[string]any:
		object := make(map[string]any, len(value))
		for key, member := range value {
			// Keep two keys separate if they differ only in Unicode normalization.
			composed := norm.NFC.String(key)
			if _, taken := value[composed]; !taken {
				key = composed
			}
			object[key] = canonicalValue(member)
		}
		return object
	case []any:
		for i, item := range value {
			value[i] = canonicalValue(item)
		}
		return value
	case string:
		return norm.NFC.String(value)
	case json.Number:
		return canonicalNumber(value)
	default:
		return value
	}
}

// canonicalNumber spells a number as its significant digits and an exponent.
// It works on the text, so no digit is lost and a huge exponent costs nothing.
func canonicalNumber(number json.Number) json.Number {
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
