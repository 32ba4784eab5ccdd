package values

import (
	"encoding/json"
	"math/big"

	"github.com/hashicorp/terraform-plugin-go/tftypes"
)

// Plain returns a known value as decoded JSON, in the form that `terraform show -json` gives it.
func Plain(value tftypes.Value) any {
	var (
		text       string
		flag       bool
		number     big.Float
		elements   []tftypes.Value
		attributes map[string]tftypes.Value
	)
	switch {
	case value.IsNull():
	case value.As(&text) == nil:
		return text
	case value.As(&flag) == nil:
		return flag
	case value.As(&number) == nil:
		return json.Number(number.Text('f', -1))
	case value.As(&elements) == nil:
		list := make([]any, len(elements))
		for i, element := range elements {
			list[i] = Plain(element)
		}
		return list
	case value.As(&attributes) == nil:
		object := make(map[string]any, len(attributes))
		for name, attribute := range attributes {
			object[name] = Plain(attribute)
		}
		return object
	}
	return nil
}
