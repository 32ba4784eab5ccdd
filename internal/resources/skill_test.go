package resources_test

import (
	"fmt"
	"strings"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

func skillBlock(label, name, content string, more ...string) string {
	return block("envai_skill", label, append(more, fmt.Sprintf("name = %q", name), fmt.Sprintf("content = %q", content))...)
}

func TestAccSkillLifecycle(t *testing.T) {
	t.Parallel()
	acctest.EachServer(t, func(t *testing.T, env *acctest.Env) {
		site := newContentSite(t, env, env.Terraform(t))
		const exact = "\ufeff  # Perché\r\n\r\n\tindented \n\n"
		name, renamed := env.Name("a"), env.Name("renamed")
		others := skillBlock("b", env.Name("b"), "B") + skillBlock("c", env.Name("c"), "C")
		site.Write("main.tf", skillBlock("a", name, exact, `description = "When asked.\n"`)+others)
		if !env.Current() {
			site.Run("plan").Expect(t, 1, "This server has no skills", "older API")
			site.Run("import", "envai_skill.a", name).Expect(t, 1, "does not support skills", "older API")
			return
		}

		site.Apply()
		made := site.skills()[name]
		require.Equal(t, []string{exact, "When asked."}, []string{made.Content, made.Description})
		site.Settled()

		site.Write("main.tf", skillBlock("a", renamed, exact+"\n")+others)
		site.Apply().Expect(t, 0, "0 added, 1 changed, 0 destroyed")
		skills := site.skills()
		changed := skills[renamed]
		require.Equal(t, []string{made.ID, exact + "\n", ""}, []string{changed.ID, changed.Content, changed.Description})

		site.reimport(fmt.Sprintf(`
import {
  to = envai_skill.a
  id = %q
}
import {
  to = envai_skill.b
  id = %q
}
import {
  to       = envai_skill.c
  identity = { id = %q }
}`, made.ID, env.Name("b"), skills[env.Name("c")].ID)).Expect(t, 0, "3 imported, 0 added, 0 changed, 0 destroyed")
		site.Settled()

		site.tryDestroy().Expect(t, 0)
		for name := range site.skills() {
			if strings.HasPrefix(name, env.Name("")) {
				t.Errorf("%s outlived the destroy", name)
			}
		}
	})
}

func TestAccSkillRefusals(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{Quirks: sandbox.Quirks{SkillLimitInBytes: true}})
	site.Write("main.tf", skillBlock("a", "Refunds", "x")+skillBlock("b", "memory", "x")+skillBlock("c", "c", " \n")+
		skillBlock("d", "d", strings.Repeat("é", 65_536))+skillBlock("e", "e", "x", `description = "a\u0000b"`))
	site.Run("validate").Expect(t, 1, `"Refunds" is not a valid name`, `"memory" is reserved`, "only white space", "65536 characters", "NUL")

	theirs, err := site.API.CreateSkill(t.Context(), envaiclient.SkillFields{Name: new("taken"), Content: new("theirs")})
	require.NoError(t, err)
	site.Write("wide.md", strings.Repeat("é", 65_535))
	site.Write("main.tf", skillBlock("a", "taken", "ours")+`
resource "envai_skill" "wide" {
  name    = "wide"
  content = file("wide.md")
}`)
	site.tryApply().Expect(t, 1, fmt.Sprintf("id = %q", theirs.ID), `content = file("wide.md")`, "65535 bytes")
	require.Equal(t, map[string]envaiclient.Skill{"taken": theirs}, site.skills())
}

func TestAccSkillQuery(t *testing.T) {
	t.Parallel()
	site := contentSiteOn(t, sandbox.Options{Quirks: sandbox.AllQuirks()})
	texts := []string{"plain", "  # Perché\r\n\n", "${not_a_template} %{ nor } \"this\"\n", "---\nname: x\n---\nBody\n", "a\nEOT\nb\n", "6", "7"}
	for i, text := range texts {
		fields := envaiclient.SkillFields{Name: new(fmt.Sprintf("skill-%d", i)), Content: &text}
		if i == 0 {
			fields.Description = new("Described.")
		}
		_, err := site.API.CreateSkill(t.Context(), fields)
		require.NoError(t, err)
	}
	site.CopyExample("examples/list-resources/envai_skill")
	site.Write("provider.tf", `provider "envai" {}`)
	site.Must("query", "-generate-config-out=generated.tf").Expect(t, 0, "skill-0", "skill-6")
	site.Apply().Expect(t, 0, "7 imported, 0 added, 0 changed, 0 destroyed")

	site.Sandbox.ResetRequests()
	site.Must("plan", "-detailed-exitcode")
	require.Equal(t, 1, len(site.Sandbox.RequestsTo("GET", "/projects/*/skills")))
}
