package tfconfig

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"terraform-provider-envai/internal/tfplan"
)

const sharedConfig = `
variable "dir" {}
variable "names" { type = set(string) }

locals {
  literal = "Hello."
  texts   = { for name in var.names : upper(name) => file("${var.dir}/${name}.md") if name != "skipped" }
  agents  = yamldecode(file("agents.yaml"))
  parsed  = { for name in fileset("prompts", "**/*.agent") : name => provider::envai::agent_markdown(file("prompts/${name}")) }
}

module "child" {
  source   = "./child"
  for_each = local.texts
  prompt   = each.value
}
`

func TestFind(t *testing.T) {
	t.Parallel()
	formats := map[Format]string{Text: "text", HCL: "HCL", YAML: "YAML", Body: "body"}
	for _, c := range []struct {
		// arguments are those of the resource, whose system_prompt is looked for.
		arguments string
		key       any
		module    string
		want      string
	}{
		{arguments: `system_prompt = chomp("x")`, want: "test.tf HCL [system_prompt]"},
		{arguments: `name = "left out"`, want: "test.tf HCL [system_prompt]"},
		{arguments: `system_prompt = "${trimspace(file("${path.root}/prompts/a.md"))}"`, want: "prompts/a.md text []"},
		{arguments: `system_prompt = local.texts["B"]`, want: "prompts/b.md text []"},
		{arguments: `system_prompt = lookup(merge(local.texts, { C = "c" }), "A", "")`, want: "prompts/a.md text []"},
		{arguments: `system_prompt = fileexists("none.md") ? "x" : file("${terraform.workspace}.md")`, want: "default.md text []"},
		{arguments: "count = 2\nsystem_prompt = file(format(\"%02d.md\", count.index))", key: json.Number("1"), want: "01.md text []"},
		{arguments: "for_each = toset([\"a\"])\nsystem_prompt = file(\"${each.value}.md\")", key: "a", want: "a.md text []"},
		{arguments: "for_each = { for a in local.agents.all : a.name => a }\nsystem_prompt = each.value.prompt", key: "y", want: "agents.yaml YAML [all 1 prompt]"},
		{arguments: "for_each = { for a in local.parsed : a.name => a }\nsystem_prompt = each.value.system_prompt", key: "Deep", want: "prompts/sub/c.agent body []"},
		{arguments: `system_prompt = module.child["A"].own`, want: "child/own.md text []"},
		{module: `module.child["B"]`, want: "prompts/b.md text []"},

		{arguments: `system_prompt = local.literal`, want: "it comes from local.literal"},
		{arguments: `system_prompt = var.dir`, want: "it comes from the variable var.dir"},
		{arguments: `system_prompt = "${file("a.md")} More."`, want: "it comes from a string template"},
		{arguments: `system_prompt = file(uuid())`, want: "it comes from file(), whose path cannot be worked out"},
		{arguments: `system_prompt = jsondecode("{}").a`, want: "it comes from jsondecode() of text that is not a file"},
	} {
		dir := t.TempDir()
		files := fstest.MapFS{}
		for name, text := range map[string]string{
			"main.tf": sharedConfig, "test.tf": "resource \"envai_agent\" \"it\" {\n" + c.arguments + "\n}\n",
			"prompts/a.md": "A", "prompts/b.md": "B", "prompts/sub/c.agent": "---\nformat: 1\nname: Deep\nmode: primary\n---\nC",
			"agents.yaml":                     "all:\n- {name: x, prompt: X}\n- {name: y, prompt: Y}\n",
			".terraform/modules/modules.json": `{"Modules": [{"Key": "", "Dir": "."}, {"Key": "child", "Dir": "child"}, {"Key": "old", "Dir": "gone"}]}`,
			"child/main.tf": "variable \"prompt\" {}\noutput \"own\" { value = file(\"${path.module}/own.md\") }\n" +
				`resource "envai_agent" "it" { system_prompt = "overridden" }`,
			"child/a_override.tf": `resource "envai_agent" "it" { system_prompt = var.prompt }`,
		} {
			files[name] = &fstest.MapFile{Data: []byte(text)}
		}
		if err := os.CopyFS(dir, files); err != nil {
			t.Fatal(err)
		}
		resource := &tfplan.Resource{Module: c.module, Type: "envai_agent", Name: "it", Key: c.key}
		plan := &tfplan.Plan{Resources: []*tfplan.Resource{resource}, Variables: map[string]any{"dir": "prompts", "names": []any{"b", "skipped", "a"}}}
		config, err := Load(dir, plan, nil)
		if err != nil {
			t.Fatal(err)
		}

		source, err := config.Find(resource, "system_prompt")
		got := fmt.Sprint(filepath.ToSlash(strings.TrimPrefix(source.File, config.Dir+string(filepath.Separator))), " ", formats[source.Format], " ", source.Path)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s%s: got %q, want %q", c.module, c.arguments, got, c.want)
		}
	}
}
