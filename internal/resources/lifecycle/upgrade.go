package lifecycle

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/attr"
	"github.com/hashicorp/terraform-plugin-framework/resource"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/defaults"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/session"
	"terraform-provider-envai/internal/values"
)

// UpgradeState upgrades the state of every older schema version. Each null argument gets its
// default, and project_id gets the provider's project. Doing that in Read would look like
// drift.
func (r *managed[M, O]) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	upgraders := map[int64]resource.StateUpgrader{}
	for version := range r.description.Schema.Version {
		upgraders[version] = resource.StateUpgrader{
			StateUpgrader: func(ctx context.Context, req resource.UpgradeStateRequest, resp *resource.UpgradeStateResponse) {
				r.upgrade(ctx, req.RawState, resp)
			},
		}
	}
	return upgraders
}

func (r *managed[M, O]) unmarshalState(ctx context.Context, saved *tfprotov6.RawState) (tftypes.Value, error) {
	return saved.UnmarshalWithOpts(r.description.Schema.Type().TerraformType(ctx), tfprotov6.UnmarshalOpts{
		ValueFromJSONOpts: tftypes.ValueFromJSONOpts{IgnoreUndefinedAttributes: true},
	})
}

func (r *managed[M, O]) upgrade(ctx context.Context, saved *tfprotov6.RawState, resp *resource.UpgradeStateResponse) {
	raw, err := r.unmarshalState(ctx, saved)
	if err != nil {
		session.Report(&resp.Diagnostics, "Cannot upgrade the state of the "+r.description.Noun, err)
		return
	}
	model, ok := r.decode(ctx, raw, &resp.Diagnostics)
	if !ok {
		return
	}
	for name, attribute := range r.description.Schema.Attributes {
		if value := defaultOf(ctx, attribute); value != nil && values.Get(model, name).IsNull() {
			r.setConverted(ctx, model, name, value, &resp.Diagnostics)
		}
	}
	if s := r.engine.Handle.Current(); s != nil && r.projectOf(model).IsNull() {
		r.setProject(ctx, s, model)
	}
	resp.State.Raw = raw
	r.encode(ctx, &resp.State.Raw, model, &resp.Diagnostics)
}

// defaultOf returns an attribute's default, or nil if it has none. The framework has an interface for each type.
func defaultOf(ctx context.Context, attribute schema.Attribute) attr.Value {
	switch attribute := attribute.(type) {
	case interface{ StringDefaultValue() defaults.String }:
		return askDefault(ctx, attribute.StringDefaultValue(), defaults.String.DefaultString, func(r defaults.StringResponse) attr.Value { return r.PlanValue })
	case interface{ BoolDefaultValue() defaults.Bool }:
		return askDefault(ctx, attribute.BoolDefaultValue(), defaults.Bool.DefaultBool, func(r defaults.BoolResponse) attr.Value { return r.PlanValue })
	case interface{ Int64DefaultValue() defaults.Int64 }:
		return askDefault(ctx, attribute.Int64DefaultValue(), defaults.Int64.DefaultInt64, func(r defaults.Int64Response) attr.Value { return r.PlanValue })
	case interface{ Float64DefaultValue() defaults.Float64 }:
		return askDefault(ctx, attribute.Float64DefaultValue(), defaults.Float64.DefaultFloat64, func(r defaults.Float64Response) attr.Value { return r.PlanValue })
	case interface{ ListDefaultValue() defaults.List }:
		return askDefault(ctx, attribute.ListDefaultValue(), defaults.List.DefaultList, func(r defaults.ListResponse) attr.Value { return r.PlanValue })
	case interface{ SetDefaultValue() defaults.Set }:
		return askDefault(ctx, attribute.SetDefaultValue(), defaults.Set.DefaultSet, func(r defaults.SetResponse) attr.Value { return r.PlanValue })
	case interface{ MapDefaultValue() defaults.Map }:
		return askDefault(ctx, attribute.MapDefaultValue(), defaults.Map.DefaultMap, func(r defaults.MapResponse) attr.Value { return r.PlanValue })
	case interface{ ObjectDefaultValue() defaults.Object }:
		return askDefault(ctx, attribute.ObjectDefaultValue(), defaults.Object.DefaultObject, func(r defaults.ObjectResponse) attr.Value { return r.PlanValue })
	}
	return nil
}

func askDefault[Default comparable, Request, Response any](ctx context.Context, source Default,
	ask func(Default, context.Context, Request, *Response), answer func(Response) attr.Value,
) attr.Value {
	var (
		none     Default
		request  Request
		response Response
	)
	if source == none {
		return nil
	}
	ask(source, ctx, request, &response)
	return answer(response)
}
