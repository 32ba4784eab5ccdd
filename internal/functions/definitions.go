package functions

import (
	"context"
	"fmt"

	"github.com/hashicorp/terraform-plugin-framework/function"
	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/definitions"
	"terraform-provider-envai/internal/rules"
)

type definitionSet struct{}

func (definitionSet) Metadata(_ context.Context, _ function.MetadataRequest, resp *function.MetadataResponse) {
	resp.Name = "definitions"
}

func (definitionSet) Definition(_ context.Context, _ function.DefinitionRequest, resp *function.DefinitionResponse) {
	resp.Definition = function.Definition{
		Summary: "Check a manifest and Markdown agents as one set",
		MarkdownDescription: "Checks a `manifest.json` and Markdown agents together, offline, and reports every fault " +
			"with its file. The result has:\n\n" +
			"- `tools`: by key, objects with `envai_tool`'s arguments. A timeout is clamped to the server's range, as the SDKs clamp it.\n" +
			"- `agents`: by key, objects with `envai_agent`'s arguments. A file without `name` is named by its key.\n" +
			"- `teams`: by key, `name`, `description`, `orchestrator_key` and `members` (`agent_key`, `role`). The keys are those of `agents`.\n" +
			"- `hash`: the manifest hash of Envai's SDKs, `sha256:` and 64 hex digits. Terraform composes the accents " +
			"in all text (Unicode NFC), so a file with decomposed accents hashes as its composed form.\n\n" +
			"An unknown key is an error, and so is an agent that is both in the manifest and in a file. " +
			"Of a key repeated in the manifest the last counts, as with `jsondecode`.",
		Parameters: []function.Parameter{
			function.StringParameter{
				Name:           "manifest_json",
				AllowNullValue: true,
				MarkdownDescription: fmt.Sprintf("The text of `manifest.json` (at most %d MiB, nested at most %d levels deep), or `null` "+
					"if there is none. OpenTofu cannot pass `null`: use `jsonencode({ format_version = \"1\" })`.",
					rules.MaxJSONBytes>>20, rules.MaxJSONDepth),
			},
			function.MapParameter{
				Name:                "markdown",
				ElementType:         types.StringType,
				MarkdownDescription: "The text of each `agents/KEY.md` by its key, within the limits of `agent_markdown`.",
			},
		},
		Return: function.ObjectReturn{AttributeTypes: setType.AttrTypes},
	}
}

func (definitionSet) Run(ctx context.Context, req function.RunRequest, resp *function.RunResponse) {
	var manifest types.String
	var files types.Map
	if resp.Error = req.Arguments.Get(ctx, &manifest, &files); resp.Error != nil {
		return
	}
	markdown := map[string]string{}
	for key, text := range files.Elements() {
		markdown[key] = text.(types.String).ValueString() // null is reported as an empty file
	}
	set, err := definitions.Compile(manifest.ValueStringPointer(), markdown)
	if err != nil {
		resp.Error = function.NewFuncError(err.Error())
		return
	}
	resp.Result = function.NewResultData(setValue(set))
}
