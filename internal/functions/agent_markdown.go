package functions

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/function"

	"terraform-provider-envai/internal/definitions"
	"terraform-provider-envai/internal/rules"
)

type agentMarkdown struct{}

func (agentMarkdown) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "agent_markdown"
}

func (agentMarkdown) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Read a Markdown agent",
		MarkdownDescription: "Turns a Markdown agent (YAML front matter, then the system prompt) into an object with the " +
			"names and types of `envai_agent`'s arguments. `name` is null when the file has none; any other " +
			"absent key has the resource's default.\n\n" +
			"The front matter takes `format` (always `1`), `mode`, and optionally `name`, `description`, `model`, " +
			"`tools.server`, `tools.client`, `permissions`, `config`, `can_write_knowledge` and `can_write_skills`. " +
			"An unknown key is an error, and every fault is reported with its line. " +
			"Put a value in quotes if it has `: `, or a `#` before a word, as in `\"Answers in the #billing room\"`. " +
			"Line endings and a byte order mark make no difference, and numbers keep their digits.",
		Parameters: []function.Parameter{function.StringParameter{
			Name: "text",
			MarkdownDescription: fmt.Sprintf("The file's text: at most %d MiB, nested at most %d levels deep, "+
				"with YAML aliases that make the front matter at most %d times its size and at most %d MiB.",
				definitions.MaxMarkdownBytes>>20, rules.MaxJSONDepth, definitions.MaxAliasGrowth, definitions.MaxExpandedBytes>>20),
		}},
		Return: function.ObjectReturn{AttributeTypes: agentType.AttrTypes},
	}
}

func (agentMarkdown) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var text string
	if resp.Error = req.Arguments.Get(ctx, &text); resp.Error != nil {
		return
	}
	agent, err := definitions.ParseAgent(text)
	if err != nil {
		resp.Error = function.NewArgumentFuncError(0, err.Error())
		return
	}
	resp.Result = function.NewResultData(agentValue(agent))
}
