package actions

import (
	"context"
	"errors"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

type chatTurnConfig struct {
	WorkspaceID    types.String  `tfsdk:"workspace_id"`
	TeamID         types.String  `tfsdk:"team_id"`
	ChatID         types.String  `tfsdk:"chat_id"`
	KeepChat       types.Bool    `tfsdk:"keep_chat"`
	Message        types.String  `tfsdk:"message"`
	Attachments    types.List    `tfsdk:"attachments"`
	Model          types.String  `tfsdk:"model"`
	StrictModel    types.Bool    `tfsdk:"strict_model"`
	Timeout        types.String  `tfsdk:"timeout"`
	IdempotencyKey types.String  `tfsdk:"idempotency_key"`
	ClaimsDir      types.String  `tfsdk:"claims_dir"`
	TranscriptFile types.String  `tfsdk:"transcript_file"`
	Tools          types.Dynamic `tfsdk:"tools"`
	Expect         types.Dynamic `tfsdk:"expect"`
}

// validate checks what the schema's validators cannot. It skips what is not known yet.
func (c chatTurnConfig) validate(ctx context.Context, diags *diag.Diagnostics) {
	if _, err := readExpect(ctx, c.Expect); err != nil {
		diags.AddAttributeError(path.Root("expect"), "Invalid expect", err.Error())
	}
	handlers, err := readTools(ctx, c.Tools)
	if err != nil {
		diags.AddAttributeError(path.Root("tools"), "Invalid tools", err.Error())
	}
	if c.IdempotencyKey.ValueString() == "" || !c.ClaimsDir.IsNull() {
		return
	}
	for _, handler := range handlers {
		if len(handler.Command) > 0 {
			diags.AddAttributeError(path.Root("idempotency_key"), "Missing claims_dir",
				"A rerun with this key joins the first turn and sees its tool requests again. "+
					"Set claims_dir to a directory that outlives the run, so that no command runs twice.")
			return
		}
	}
}

// needs returns the server features that the known arguments require.
func (c chatTurnConfig) needs() chatturn.Needs {
	return chatturn.Needs{
		DeleteChat:     c.ChatID.IsNull() && !c.KeepChat.IsUnknown() && !c.KeepChat.ValueBool(),
		Model:          c.Model.ValueString() != "",
		StrictModel:    c.StrictModel.ValueBool(),
		IdempotencyKey: c.IdempotencyKey.ValueString() != "",
		Attachments:    len(c.Attachments.Elements()) > 0,
	}
}

// request needs a configuration that is wholly known, as it is when a turn runs.
func (c chatTurnConfig) request(ctx context.Context) (chatturn.Request, error) {
	request := chatturn.Request{
		WorkspaceID: c.WorkspaceID.ValueString(),
		ChatID:      c.ChatID.ValueString(),
		TeamID:      c.TeamID.ValueString(),
		KeepChat:    c.KeepChat.ValueBool(),
		Turn: chatturn.Turn{
			Message: envaiclient.Message{
				// An idempotency key is bound to the text, so it must not depend on how a file was saved.
				Text:           rules.UnifyFile(c.Message.ValueString()),
				Model:          c.Model.ValueString(),
				StrictModel:    c.StrictModel.ValueBool(),
				IdempotencyKey: c.IdempotencyKey.ValueString(),
			},
			Timeout:        chatturn.DefaultTimeout,
			ClaimsDir:      c.ClaimsDir.ValueString(),
			TranscriptFile: c.TranscriptFile.ValueString(),
		},
	}
	for _, attachment := range c.Attachments.Elements() {
		request.Attachments = append(request.Attachments, attachment.(types.String).ValueString())
	}
	var timeoutErr, toolsErr error
	if !c.Timeout.IsNull() {
		request.Timeout, timeoutErr = rules.ParseTimeout(c.Timeout.ValueString())
	}
	request.Tools, toolsErr = readTools(ctx, c.Tools)
	return request, errors.Join(timeoutErr, toolsErr)
}
