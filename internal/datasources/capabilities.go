package datasources

import (
	"context"

	"github.com/hashicorp/terraform-plugin-framework/datasource"
	"github.com/hashicorp/terraform-plugin-framework/datasource/schema"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/session"
)

type capabilitiesModel struct {
	Generation                types.String `tfsdk:"generation"`
	ProtocolVersion           types.Int64  `tfsdk:"protocol_version"`
	ContractVersion           types.Int64  `tfsdk:"contract_version"`
	SupportedContractVersions []int64      `tfsdk:"supported_contract_versions"`
	Features                  []string     `tfsdk:"features"`
	Families                  []string     `tfsdk:"families"`
	EventTypes                []string     `tfsdk:"event_types"`
	ToolKinds                 []string     `tfsdk:"tool_kinds"`
}

func capabilities(h *session.Handle) datasource.DataSource {
	return source[capabilitiesModel]{
		handle:      h,
		name:        "capabilities",
		description: "What the server supports, for a configuration that must work with more than one server.",
		attributes: attributes{
			"generation": computedString("Which API the server has: `current`, or `65-operation` for the older API (without projects). " +
				"Both report version 3, but only `current` has projects, skills, usage reports, and workspace and chat deletion."),
			"protocol_version": computedInt("The version of the event protocol."),
			"contract_version": computedInt("The version of the HTTP contract."),
			"supported_contract_versions": schema.ListAttribute{
				Computed: true, ElementType: types.Int64Type, MarkdownDescription: "Every contract version that the server answers.",
			},
			"features":    computedStringList("Optional features, such as `client_tools` and `wiki_original_sources`."),
			"families":    computedStringList("The families of events, such as `turn` and `agent`."),
			"event_types": computedStringList("The event types that the server advertises. It may send others."),
			"tool_kinds":  computedStringList("The kinds of tools, such as `client` and `server`."),
		},
		subject: func(capabilitiesModel) string { return "the server's capabilities" },
		read:    readCapabilities,
	}
}

func readCapabilities(ctx context.Context, s *session.Session, model *capabilitiesModel) error {
	found, err := s.Client.Capabilities(ctx)
	if err != nil {
		return err
	}
	generation, err := s.Client.Generation(ctx)
	*model = capabilitiesModel{
		Generation:                types.StringValue(generation.String()),
		ProtocolVersion:           types.Int64Value(found.ProtocolVersion),
		ContractVersion:           types.Int64Value(found.ContractVersion),
		SupportedContractVersions: orEmpty(found.SupportedContractVersions),
		Features:                  orEmpty(found.Features),
		Families:                  orEmpty(found.Families),
		EventTypes:                orEmpty(found.EventTypes),
		ToolKinds:                 orEmpty(found.ToolKinds),
	}
	return err
}
