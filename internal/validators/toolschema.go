package validators

import (
	"fmt"

	"terraform-provider-envai/internal/rules"
)

// ToolSchema refuses only what the server refuses, so that every tool can be
// imported. A schema that does not compile gets a warning.
func ToolSchema(text string) error {
	_, err := rules.CompileToolSchema([]byte(text))
	if err == nil {
		return nil
	}
	if err := rules.ToolSchema(text); err != nil {
		return err
	}
	return warningError{"The tool's schema does not compile", fmt.Sprintf("%v\n\nThe server accepts it, but a model provider may not, "+
		"and this provider cannot answer the tool's calls in a chat turn.", err)}
}
