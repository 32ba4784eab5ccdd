package tfconfig

import (
	"context"
	"encoding/json"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	framework "github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"
	"github.com/zclconf/go-cty/cty/msgpack"

	"terraform-provider-envai/internal/functions"
)

const providerPrefix = "provider::envai::"

// addProviderFunctions adds the provider's own functions, so that they give what they give in Terraform.
func addProviderFunctions(to map[string]function.Function) {
	for _, newFunction := range functions.All() {
		var metadata framework.MetadataResponse
		newFunction().Metadata(context.Background(), framework.MetadataRequest{}, &metadata)
		to[providerPrefix+metadata.Name] = function.New(&function.Spec{
			VarParam: &function.Parameter{Type: cty.DynamicPseudoType, AllowNull: true, AllowDynamicType: true},
			Type:     function.StaticReturnType(cty.DynamicPseudoType),
			Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
				return callProviderFunction(context.Background(), newFunction(), args)
			},
		})
	}
}

// callProviderFunction calls a function whose arguments are strings and maps of strings.
func callProviderFunction(ctx context.Context, called framework.Function, args []cty.Value) (cty.Value, error) {
	arguments := make([]attr.Value, len(args))
	for i, arg := range args {
		switch {
		case !arg.IsWhollyKnown():
			return cty.DynamicVal, nil
		case arg.IsNull():
			arguments[i] = types.StringNull()
		case arg.Type() == cty.String:
			arguments[i] = types.StringValue(arg.AsString())
		default:
			elements := map[string]attr.Value{}
			for key, element := range arg.AsValueMap() {
				elements[key] = types.StringValue(element.AsString())
			}
			arguments[i] = types.MapValueMust(types.StringType, elements)
		}
	}
	var response framework.RunResponse
	called.Run(ctx, framework.RunRequest{Arguments: framework.NewArgumentsData(arguments)}, &response)
	if response.Error != nil {
		return cty.DynamicVal, response.Error
	}

	// The two value types share only their wire format.
	result, err := response.Result.Value().ToTerraformValue(ctx)
	if err != nil {
		return cty.DynamicVal, err
	}
	wire, err := tfprotov6.NewDynamicValue(result.Type(), result)
	if err != nil {
		return cty.DynamicVal, err
	}
	wireType, err := json.Marshal(result.Type())
	if err != nil {
		return cty.DynamicVal, err
	}
	resultType, err := ctyjson.UnmarshalType(wireType)
	if err != nil {
		return cty.DynamicVal, err
	}
	return msgpack.Unmarshal(wire.MsgPack, resultType)
}
