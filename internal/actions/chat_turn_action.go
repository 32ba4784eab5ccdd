package actions

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/action"
	"github.com/hashicorp/terraform-plugin-framework/action/schema"
	"github.com/hashicorp/terraform-plugin-framework/path"

	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/session"
)

var (
	_ action.ActionWithValidateConfig = chatTurnAction{}
	_ action.ActionWithModifyPlan     = chatTurnAction{}
)

type chatTurnAction struct{ handle *session.Handle }

func (chatTurnAction) Metadata(_ context.Context, req action.MetadataRequest, resp *action.MetadataResponse) {
	resp.TypeName = req.ProviderTypeName + "_chat_turn"
}

func (chatTurnAction) Schema(_ context.Context, _ action.SchemaRequest, resp *action.SchemaResponse) {
	resp.Schema = schema.Schema{
		MarkdownDescription: "Asks a team a question, answers its signed tool calls and prints the answer as it streams. " +
			"It fails unless the turn completes and every expectation holds. A turn costs money; no plan starts one.\n\n" +
			"Terraform does not run a failed `after_create` or `after_update` action again. " +
			"For a check that fails every apply until it passes, use [`envai_evaluation`](../resources/evaluation.md). Needs Terraform 1.14.1.",
		Attributes: chatTurnArguments(),
	}
}

func (chatTurnAction) ValidateConfig(ctx context.Context, req action.ValidateConfigRequest, resp *action.ValidateConfigResponse) {
	var config chatTurnConfig
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); !resp.Diagnostics.HasError() {
		config.validate(ctx, &resp.Diagnostics)
	}
}

// ModifyPlan refuses what the server cannot do, before anything is applied. It
// leaves unknown values, and any other error, to the turn, which checks again.
func (a chatTurnAction) ModifyPlan(ctx context.Context, req action.ModifyPlanRequest, resp *action.ModifyPlanResponse) {
	var config chatTurnConfig
	resp.Diagnostics.Append(req.Config.Get(ctx, &config)...)
	s := a.handle.Current()
	if s == nil || resp.Diagnostics.HasError() {
		return
	}
	err := chatturn.CheckRequest(ctx, s.Client, config.needs())
	if unsupported, ok := errors.AsType[*chatturn.UnsupportedError](err); ok {
		resp.Diagnostics.AddAttributeError(path.Root(unsupported.Argument), "Cannot run this chat turn", err.Error())
	}
}

func (a chatTurnAction) Invoke(ctx context.Context, req action.InvokeRequest, resp *action.InvokeResponse) {
	var config chatTurnConfig
	if resp.Diagnostics.Append(req.Config.Get(ctx, &config)...); resp.Diagnostics.HasError() {
		return
	}
	progress := startProgress(ctx, resp)
	defer progress.finish()
	runChatTurn(ctx, a.handle, config, progress.print, progress.print, &resp.Diagnostics)
}
