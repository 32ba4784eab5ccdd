package actions

import (
	"context"
	"fmt"
	"maps"

	actionschema "github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral"
	"github.com/hashicorp/terraform-plugin-framework/ephemeral/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/hashicorp/terraform-plugin-log/tflog"

	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/session"
)

var _ ephemeral.EphemeralResourceWithValidateConfig = chatTurnEphemeral{}

type chatTurnEphemeral struct{ handle *session.Handle }

type chatTurnResult struct {
	chatTurnConfig
	Enabled      types.Bool `tfsdk:"enabled"`
	Status       *string    `tfsdk:"status"`
	Text         *string    `tfsdk:"text"`
	TurnID       *string    `tfsdk:"turn_id"`
	InputTokens  *int64     `tfsdk:"input_tokens"`
	OutputTokens *int64     `tfsdk:"output_tokens"`
	CostUSD      *float64   `tfsdk:"cost_usd"`
}

func (chatTurnEphemeral) Metadata(_ context.Context, req ephemeral.MetadataRequest, resp *ephemeral.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_chat_turn"
}

func (chatTurnEphemeral) Schema(_ context.Context, _ ephemeral.SchemaRequest, resp *ephemeral.SchemaResponse) {
	attributes := map[string]schema.Attribute{
		"enabled": schema.BoolAttribute{
			Required: true,
			MarkdownDescription: "Whether to run the turn. Set it to `terraform.applying`: " +
				"ephemeral resources are opened during plan as well, so `true` would pay for a turn in every plan.",
		},
		"status": schema.StringAttribute{
			Computed:            true,
			MarkdownDescription: "`completed`, or `skipped` when `enabled` is false. Any other end is an error.",
		},
		"text":          schema.StringAttribute{Computed: true, MarkdownDescription: "The orchestrator's answer. Empty when skipped."},
		"turn_id":       schema.StringAttribute{Computed: true, MarkdownDescription: "The id of the turn and of its completion. Empty when skipped."},
		"input_tokens":  schema.Int64Attribute{Computed: true, MarkdownDescription: "Tokens that all agents read."},
		"output_tokens": schema.Int64Attribute{Computed: true, MarkdownDescription: "Tokens that all agents wrote."},
		"cost_usd":      schema.Float64Attribute{Computed: true, MarkdownDescription: "The turn's cost. Null when unknown or skipped."},
	}
	maps.Copy(attributes, asEphemeral(chatTurnArguments()))
	resp.Schema = schema.Schema{
		MarkdownDescription: "Runs the same turn as the `envai_chat_turn` action and gives its answer as a value. " +
			"It prints nothing, and fails unless the turn completes and every expectation holds. " +
			"Needs Terraform 1.10 or OpenTofu 1.11.\n\n" +
			"~> It opens, and so costs a turn, on every apply, even when nothing changes and nothing refers to it. " +
			"It can open before a pending change to a prompt unless it depends on that agent. " +
			"On OpenTofu 1.11 it breaks `plan -refresh-only`. Keep it behind a `count` switch, as in the example.",
		Attributes: attributes,
	}
}

func (chatTurnEphemeral) ValidateConfig(ctx context.Context, req ephemeral.ValidateConfigRequest, resp *ephemeral.ValidateConfigResponse) {
	var config chatTurnResult
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); !resp.Diagnostics.HasError() {
		config.validate(ctx, &resp.Diagnostics)
	}
}

func (e chatTurnEphemeral) Open(ctx context.Context, req ephemeral.OpenRequest, resp *ephemeral.OpenResponse) {
	var result chatTurnResult
	if resp.Diagnostics.Append(req.Config.Get(ctx, &result)...); resp.Diagnostics.HasError() {
		return
	}
	status, report := "skipped", chatturn.Report{}
	if result.Enabled.ValueBool() {
		log := func(line string) { tflog.Info(ctx, line) }
		status, report = "completed", runChatTurn(ctx, e.handle, result.chatTurnConfig, log, nil, &resp.Diagnostics)
	}
	// The arguments are left as they came: a number would not survive the trip through float64.
	for name, value := range map[string]any{
		"status": status, "text": report.Answer, "turn_id": report.TurnID, "cost_usd": report.Cost,
		"input_tokens": report.InputTokens, "output_tokens": report.OutputTokens,
	} {
		resp.Diagnostics.Append(resp.Result.SetAttribute(ctx, path.Root(name), value)...)
	}
}

// asEphemeral restates an action's attributes in the framework's types for ephemeral resources.
func asEphemeral(attributes map[string]actionschema.Attribute) map[string]schema.Attribute {
	converted := map[string]schema.Attribute{}
	for name, attribute := range attributes {
		required, optional, text := attribute.IsRequired(), attribute.IsOptional(), attribute.GetMarkdownDescription()
		switch a := attribute.(type) {
		case actionschema.StringAttribute:
			converted[name] = schema.StringAttribute{Required: required, Optional: optional, MarkdownDescription: text, Validators: a.Validators}
		case actionschema.BoolAttribute:
			converted[name] = schema.BoolAttribute{Optional: optional, MarkdownDescription: text}
		case actionschema.ListAttribute:
			converted[name] = schema.ListAttribute{Optional: optional, MarkdownDescription: text, Validators: a.Validators, ElementType: a.ElementType}
		case actionschema.DynamicAttribute:
			converted[name] = schema.DynamicAttribute{Optional: optional, MarkdownDescription: text, Sensitive: a.WriteOnly}
		default:
			panic(fmt.Sprintf("no ephemeral form of %T", attribute))
		}
	}
	return converted
}
