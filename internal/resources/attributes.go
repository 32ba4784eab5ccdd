package resources

import (
	"github.com/hashicorp/terraform-plugin-framework/resource/schema"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/booldefault"
	"github.com/hashicorp/terraform-plugin-framework/resource/schema/stringdefault"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

// Every optional argument is also computed, and has an empty default. An omitted value and an
// empty value are then the same in the state, and removing the argument clears it on the
// server.

func idAttribute(description string) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Computed: true}
}

func nameAttribute(description string) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: description + descriptions.MaxLength(rules.MaxNameLength),
		Required:            true,
		CustomType:          values.TextType{},
		Validators:          validators.ObjectName(),
	}
}

func requiredString(description string, checks ...validators.Check) schema.StringAttribute {
	return schema.StringAttribute{MarkdownDescription: description, Required: true, Validators: validators.Of(checks...)}
}

func workspaceIDAttribute() schema.StringAttribute {
	return requiredString("The id of the workspace. Changing it replaces the resource.", validators.IDOf("envai_workspace", rules.WorkspaceID))
}

func optionalText(description string, limit int, checks ...validators.Check) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: description + descriptions.MaxLength(limit),
		Optional:            true,
		Computed:            true,
		CustomType:          values.TextType{},
		Default:             stringdefault.StaticString(""),
		Validators:          validators.Of(append(checks, rules.MaxTextLength(limit))...),
	}
}

func optionalJSON(description string, check validators.Check) schema.StringAttribute {
	return schema.StringAttribute{
		MarkdownDescription: description + " Write it with `jsonencode()`.",
		Optional:            true,
		Computed:            true,
		CustomType:          values.JSONType{},
		Default:             stringdefault.StaticString(values.EmptyJSON),
		Validators:          validators.Of(check),
	}
}

func flagAttribute(description string, byDefault bool) schema.BoolAttribute {
	return schema.BoolAttribute{MarkdownDescription: description, Optional: true, Computed: true, Default: booldefault.StaticBool(byDefault)}
}
