package values

import (
	"github.com/hashicorp/terraform-plugin-framework/types/basetypes"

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
	return rules.CanonicalJSON(decoded), nil
}
