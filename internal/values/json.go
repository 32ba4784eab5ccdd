package values

import (
	"encoding/json"
	"math/big"
	"slices"

	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"
	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/rules"
)

// EmptyJSON is the one form in state of a JSON argument that holds nothing.
const EmptyJSON = "{}"

// NewJSON returns the server's JSON spelled as jsonencode would spell it.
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

func (freeJSON) holds(written, stored string) bool {
	writtenValue, writtenOK := decodeOrBlank(written)
	storedValue, storedOK := decodeOrBlank(stored)
	return writtenOK && storedOK &&
		(isEmpty(writtenValue) && isEmpty(storedValue) || jsonHolds(writtenValue, storedValue))
}

func decodeOrBlank(text string) (decoded any, ok bool) {
	if rules.CleanText(text) == "" {
		return nil, true
	}
	decoded, err := rules.DecodeJSON([]byte(text))
	return decoded, err == nil
}

// jsonHolds allows for a Laravel server, which trims strings, turns "" into
// null, and cannot tell some objects from arrays.
func jsonHolds(written, stored any) bool {
	switch written := written.(type) {
	case map[string]any:
		object, ok := rules.AsObject(stored)
		return ok && objectHolds(written, object)
	case []any:
		list, ok := stored.([]any)
		return ok && slices.EqualFunc(written, list, jsonHolds)
	case string:
		text, ok := stored.(string)
		return (ok || stored == nil) && mayTrimTo(written, text)
	case json.Number:
		number, ok := stored.(json.Number)
		return ok && numberHolds(written, number)
	default:
		return written == stored
	}
}

func objectHolds(written, stored map[string]any) bool {
	if len(written) != len(stored) {
		return false
	}
	var byNFCKey map[string]any // made on first need, which is rare
	for key, member := range written {
		other, ok := stored[key]
		if !ok {
			if byNFCKey == nil {
				byNFCKey = normalizeKeys(stored)
			}
			other, ok = byNFCKey[norm.NFC.String(key)]
		}
		if !ok || !jsonHolds(member, other) {
			return false
		}
	}
	return true
}

func normalizeKeys(object map[string]any) map[string]any {
	normalized := make(map[string]any, len(object))
	for key, member := range object {
		normalized[norm.NFC.String(key)] = member
	}
	return normalized
}

// numberHolds is exact for a 64-bit integer. PHP keeps any other as a double.
func numberHolds(written, stored json.Number) bool {
	if integer, err := written.Int64(); err == nil {
		other, _, err := big.ParseFloat(stored.String(), 10, 128, big.ToNearestEven)
		return err == nil && other.Cmp(new(big.Float).SetInt64(integer)) == 0
	}
	writtenDouble, _ := written.Float64() // DecodeJSON has checked the range
	storedDouble, _ := stored.Float64()
	return writtenDouble == storedDouble
}
