package adoption_test

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tftypes"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/export"
	"terraform-provider-envai/internal/provider"
	"terraform-provider-envai/internal/require"
)

func TestEveryAgentArgumentIsEverywhereThatAgentsAre(t *testing.T) {
	t.Parallel()
	schemas := require.OK(provider.New("test").Server().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{}))(t)
	attributesOf := func(object tftypes.Type) map[string]tftypes.Type { return object.(tftypes.Object).AttributeTypes }
	names := func(object tftypes.Type) []string { return slices.Collect(maps.Keys(attributesOf(object))) }

	// A new argument needs a value here that is not its default.
	exported := require.OK(export.Render(&export.Project{Agents: []envaiclient.Agent{{
		ID: "agt_1", Name: "a", Mode: "primary", SystemPrompt: "Lead.", Description: "Leads.", Model: "a/b",
		ToolsEnabled: []string{"a"}, ExternalToolsEnabled: []string{"b"}, Permissions: []byte(`{"a":1}`), Config: []byte(`{"a":1}`),
		CanWriteKnowledge: true, CanWriteSkills: true,
	}}}, export.Existing{}))(t)

	places := map[string][]string{
		"the envai_agent data source":  names(schemas.DataSourceSchemas["envai_agent"].ValueType()),
		"the envai_agents data source": names(attributesOf(schemas.DataSourceSchemas["envai_agents"].ValueType())["agents"].(tftypes.List).ElementType),
		"the agent_markdown function":  names(schemas.Functions["agent_markdown"].Return.Type),
		"the definitions function":     names(attributesOf(schemas.Functions["definitions"].Return.Type)["agents"].(tftypes.Map).ElementType),
		"modules/definitions":          agentArguments(string(require.OK(os.ReadFile(acctest.Path("modules/definitions/main.tf")))(t))),
		"the export":                   agentArguments(exported.Files["agents.tf"]),
	}
	for _, attribute := range schemas.ResourceSchemas["envai_agent"].Block.Attributes {
		// The project is where an agent is put, and no part of its definition.
		if !attribute.Required && !attribute.Optional || attribute.Name == "project_id" {
			continue
		}
		for place, has := range places {
			if !slices.Contains(has, attribute.Name) {
				t.Errorf("%s lacks the agent's argument %s", place, attribute.Name)
			}
		}
	}
}

// agentArguments lists what the first envai_agent block of a formatted file sets.
func agentArguments(config string) []string {
	var arguments []string
	block := regexp.MustCompile(`(?s)resource "envai_agent".*?\n}`).FindString(config)
	for _, match := range regexp.MustCompile(`(?m)^  (\w+) +=`).FindAllStringSubmatch(block, -1) {
		arguments = append(arguments, match[1])
	}
	return arguments
}
