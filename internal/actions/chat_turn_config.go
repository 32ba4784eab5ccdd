package actions

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"time"

	"github.com/hashicorp/terraform-plugin-framework/diag"
	"github.com/hashicorp/terraform-plugin-framework/path"
	"github.com/hashicorp/terraform-plugin-framework/tfsdk"
	"github.com/hashicorp/terraform-plugin-framework/types"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"terraform-provider-envai/internal/chatturn"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tooling"
	"terraform-provider-envai/internal/validators"
)

// chatTurnConfig can hold only a configuration that is wholly known, as it is when a turn runs.
type chatTurnConfig struct {
	WorkspaceID    types.String          `tfsdk:"workspace_id"`
	TeamID         types.String          `tfsdk:"team_id"`
	ChatID         types.String          `tfsdk:"chat_id"`
	KeepChat       types.Bool            `tfsdk:"keep_chat"`
	Message        types.String          `tfsdk:"message"`
	Model          types.String          `tfsdk:"model"`
	Timeout        types.String          `tfsdk:"timeout"`
	IdempotencyKey types.String          `tfsdk:"idempotency_key"`
	ClaimsDir      types.String          `tfsdk:"claims_dir"`
	TranscriptFile types.String          `tfsdk:"transcript_file"`
	Tools          map[string]toolConfig `tfsdk:"tools"`
	Expect         *expectConfig         `tfsdk:"expect"`
}

type toolConfig struct {
	Command []string          `tfsdk:"command"`
	Env     map[string]string `tfsdk:"env"`
	Output  types.String      `tfsdk:"output"`
}

type expectConfig struct {
	Contains    []string `tfsdk:"contains"`
	NotContains []string `tfsdk:"not_contains"`
	ToolsCalled []string `tfsdk:"tools_called"`
	Matches     *string  `tfsdk:"matches"`
	JSONSchema  *string  `tfsdk:"json_schema"`
	MaxCostUSD  *float64 `tfsdk:"max_cost_usd"`
}

// request unifies all text, which may come from file(). An idempotency key is bound to the
// message, and a stray mark would make not_contains hold for any answer.
func (c chatTurnConfig) request() (chatturn.Request, error) {
	timeout, err := parseTimeout(cmp.Or(c.Timeout.ValueString(), defaultTurnTimeout))
	tools := map[string]tooling.Handler{}
	for name, tool := range c.Tools {
		tools[name] = tooling.Handler{Command: tool.Command, Env: tool.Env, Output: rules.UnifyFile(tool.Output.ValueString())}
	}
	return chatturn.Request{
		WorkspaceID: c.WorkspaceID.ValueString(),
		ChatID:      c.ChatID.ValueString(),
		TeamID:      c.TeamID.ValueString(),
		KeepChat:    c.KeepChat.ValueBool(),
		Turn: chatturn.Turn{
			Message: envaiclient.Message{
				Text:           rules.UnifyFile(c.Message.ValueString()),
				Model:          c.Model.ValueString(),
				IdempotencyKey: c.IdempotencyKey.ValueString(),
			},
			Timeout:        timeout,
			Tools:          tools,
			ClaimsDir:      c.ClaimsDir.ValueString(),
			TranscriptFile: c.TranscriptFile.ValueString(),
		},
	}, err
}

func (c *expectConfig) expectations() (e chatturn.Expectations, err error) {
	if c == nil {
		return e, nil
	}
	e = chatturn.Expectations{ToolsCalled: c.ToolsCalled, MaxCostUSD: c.MaxCostUSD}
	for _, text := range c.Contains {
		e.Contains = append(e.Contains, rules.UnifyFile(text))
	}
	for _, text := range c.NotContains {
		e.NotContains = append(e.NotContains, rules.UnifyFile(text))
	}
	if c.Matches != nil {
		e.Matches, err = regexp.Compile(rules.UnifyFile(*c.Matches))
	}
	if c.JSONSchema != nil && err == nil {
		e.JSONSchema, err = parseAnswerSchema(*c.JSONSchema)
	}
	return e, err
}

func parseTimeout(text string) (time.Duration, error) {
	timeout, err := time.ParseDuration(text)
	if err != nil || timeout <= 0 {
		return 0, fmt.Errorf(`%q is not a positive duration such as "90s" or "5m"`, text)
	}
	return timeout, nil
}

func parseAnswerSchema(text string) (*jsonschema.Schema, error) {
	document, err := rules.DecodeJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	return rules.CompileSchema(document)
}

// parses makes a check of a parser.
func parses[T any](parse func(string) (T, error)) validators.Check {
	return func(text string) error {
		_, err := parse(text)
		return err
	}
}

// checkClaimsDir refuses a configuration under which a rerun could run a command a second time.
func checkClaimsDir(ctx context.Context, config tfsdk.Config, diags *diag.Diagnostics) {
	var key, dir types.String
	var tools types.Map
	diags.Append(config.GetAttribute(ctx, path.Root("idempotency_key"), &key)...)
	diags.Append(config.GetAttribute(ctx, path.Root("claims_dir"), &dir)...)
	diags.Append(config.GetAttribute(ctx, path.Root("tools"), &tools)...)
	if key.IsNull() || key.IsUnknown() || !dir.IsNull() {
		return
	}
	for _, value := range tools.Elements() {
		tool, _ := value.(types.Object)
		if command := tool.Attributes()["command"]; command != nil && !command.IsNull() && !command.IsUnknown() {
			diags.AddAttributeError(path.Root("idempotency_key"), "Missing claims_dir",
				"A rerun with this key joins the first turn and sees its tool requests again. "+
					"Set claims_dir to a directory that outlives the run, so that no command runs twice.")
			return
		}
	}
}
