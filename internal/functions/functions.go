// Package functions holds the provider's functions, which turn the definition
// files of Envai's SDKs into arguments for resources.
package functions

import "github.com/hashicorp/terraform-plugin-framework/function"

// All lists the functions.
func All() []func() function.Function {
	return []func() function.Function{
		func() function.Function { return agentMarkdown{} },
		func() function.Function { return definitionSet{} },
	}
}
