package datasources

import (
	"github.com/hashicorp/terraform-plugin-framework-timetypes/timetypes"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/schema/validator"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/descriptions"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/validators"
	"terraform-provider-envai/internal/values"
)

type attributes = map[string]schema.Attribute

func required(description string, checks ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Required: true, MarkdownDescription: description, Validators: checks}
}

func optional(description string, checks ...validator.String) schema.StringAttribute {
	return schema.StringAttribute{Optional: true, MarkdownDescription: description, Validators: checks}
}

func workspaceID() schema.StringAttribute {
	return required(descriptions.WorkspaceID, validators.IDOf("envai_workspace", rules.WorkspaceID))
}

// The helpers below return computed attributes.

func computedString(description string) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, MarkdownDescription: description}
}

func computedStringList(description string) schema.ListAttribute {
	return schema.ListAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: description}
}

func computedStringSet(description string) schema.SetAttribute {
	return schema.SetAttribute{Computed: true, ElementType: types.StringType, MarkdownDescription: description}
}

func computedText(description string) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, CustomType: values.TextType{}, MarkdownDescription: description}
}

func computedDocument(description string) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, CustomType: values.DocumentType{}, MarkdownDescription: description}
}

func computedJSON(description string) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, CustomType: values.JSONType{}, MarkdownDescription: description}
}

func computedTime(description string) schema.StringAttribute {
	return schema.StringAttribute{Computed: true, CustomType: timetypes.RFC3339Type{}, MarkdownDescription: description}
}

func computedInt(description string) schema.Int64Attribute {
	return schema.Int64Attribute{Computed: true, MarkdownDescription: description}
}

func computedBool(description string) schema.BoolAttribute {
	return schema.BoolAttribute{Computed: true, MarkdownDescription: description}
}

func computedObjects(description string, fields attributes) schema.ListNestedAttribute {
	return schema.ListNestedAttribute{
		Computed: true, MarkdownDescription: description, NestedObject: schema.NestedAttributeObject{Attributes: fields},
	}
}

// mapSlice converts a slice. Its result is never nil, which would be null in state.
func mapSlice[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, item := range from {
		to[i] = convert(item)
	}
	return to
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
