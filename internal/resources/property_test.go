package resources_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// The properties are drawn many objects at a time, since a CLI run costs far more than an object.
const objectsPerType = 25

var (
	anyText = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "Z", "0", " ", "\n", "\r\n", "\t", "\u00a0", "\ufeff", "é", "e\u0301", "🚀", "<&>", `"`, `\`, "/", "${", "%{",
	}), 0, 8), func(parts []string) string { return strings.Join(parts, "") })
	anyNumber = rapid.SampledFrom([]json.Number{"0", "-1", "1.0", "0.50", "1e3", "9007199254740993", "0.1234567890123456789"})
	anyTools  = rapid.SliceOfN(rapid.SampledFrom([]string{"calculator", "exa_search", "exa_contents", "convert_units"}), 0, 4)
)

func anyJSON(t *rapid.T, depth int) any {
	switch kind := rapid.IntRange(0, 3+min(depth, 2)).Draw(t, "kind"); kind {
	case 0:
		return nil
	case 1:
		return rapid.Bool().Draw(t, "bool")
	case 2:
		return anyNumber.Draw(t, "number")
	case 3:
		return anyText.Draw(t, "text")
	case 4:
		return anyObject(t, depth-1)
	default:
		return []any{anyJSON(t, depth-1), anyJSON(t, 0)}[:rapid.IntRange(0, 2).Draw(t, "length")]
	}
}

func anyObject(t *rapid.T, depth int) map[string]any {
	object := map[string]any{}
	for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"0", "1", "é", "key", "a/b"}), 0, 3).Draw(t, "keys") {
		object[key] = anyJSON(t, depth)
	}
	return object
}

// An argument draws a valid value, and a value that means something else than any drawn one.
type argument struct {
	required bool
	draw     func(t *rapid.T, label string) any
	changed  any
}

func jsonText(t *rapid.T, value any) string {
	text, err := json.MarshalIndent(value, "", rapid.SampledFrom([]string{"", "\t"}).Draw(t, "indent"))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func drawnArguments() map[string]map[string]argument {
	text := argument{draw: func(t *rapid.T, _ string) any { return anyText.Draw(t, "text") }, changed: "changed"}
	name := argument{required: true, draw: func(t *rapid.T, label string) any { return label + "-" + anyText.Draw(t, "name") }}
	object := argument{draw: func(t *rapid.T, _ string) any { return jsonText(t, anyObject(t, 3)) }, changed: `{"changed":true}`}
	return map[string]map[string]argument{
		"envai_workspace": {"name": name, "metadata": object},
		"envai_tool": {
			"name":            {required: true, draw: func(_ *rapid.T, label string) any { return label }},
			"description":     text,
			"timeout_seconds": {draw: func(t *rapid.T, _ string) any { return rapid.IntRange(1, 599).Draw(t, "timeout") }, changed: 600},
			"parameters": {required: true, changed: `{"type":"object","title":"changed"}`, draw: func(t *rapid.T, _ string) any {
				return jsonText(t, map[string]any{"type": "object", "description": anyText.Draw(t, "text"), "default": anyObject(t, 2)})
			}},
		},
		"envai_agent": {
			"name": name, "description": text, "permissions": object, "config": object,
			"mode":             {required: true, draw: func(*rapid.T, string) any { return "subagent" }, changed: "primary"},
			"system_prompt":    {required: true, draw: func(t *rapid.T, _ string) any { return anyText.Draw(t, "a") + "." + anyText.Draw(t, "b") }, changed: "changed"},
			"tools_enabled":    {draw: func(t *rapid.T, _ string) any { return anyTools.Draw(t, "tools") }, changed: []string{"read_wiki"}},
			"can_write_skills": {draw: func(*rapid.T, string) any { return false }, changed: true},
		},
	}
}

// A scenario is a configuration, the same with some arguments changed, and which those are.
type scenario struct {
	before, after map[string]map[string]map[string]any // type, label, argument
	changes       map[string][]string                  // by address
}

var anyScenario = rapid.Custom(func(t *rapid.T) scenario {
	s := scenario{map[string]map[string]map[string]any{}, map[string]map[string]map[string]any{}, map[string][]string{}}
	byType := drawnArguments()
	for _, typeName := range slices.Sorted(maps.Keys(byType)) {
		s.before[typeName], s.after[typeName] = map[string]map[string]any{}, map[string]map[string]any{}
		for i := range objectsPerType {
			label, before, after := fmt.Sprintf("o%d", i), map[string]any{}, map[string]any{}
			for _, name := range slices.Sorted(maps.Keys(byType[typeName])) {
				argument := byType[typeName][name]
				if argument.required || rapid.Bool().Draw(t, "given") {
					before[name] = argument.draw(t, label)
					after[name] = before[name]
				}
				if argument.changed != nil && rapid.IntRange(0, 4).Draw(t, "change") == 4 {
					after[name] = argument.changed
					s.changes[typeName+"."+label] = append(s.changes[typeName+"."+label], name)
				}
			}
			s.before[typeName][label], s.after[typeName][label] = before, after
		}
	}
	return s
})

func writeResources(t *testing.T, cli *acctest.CLI, resources map[string]map[string]map[string]any) {
	t.Helper()
	text := require.OK(json.Marshal(map[string]any{"resource": resources}))(t)
	cli.Write("main.tf.json", strings.NewReplacer("${", "$${", "%{", "%%{").Replace(string(text)))
}

func plannedChanges(t *testing.T, cli *acctest.CLI) map[string][]string {
	t.Helper()
	cli.Must("plan", "-out=saved")
	var plan struct {
		Changes []struct {
			Address string
			Change  struct{ Before, After map[string]json.RawMessage }
		} `json:"resource_changes"`
	}
	require.NoError(t, json.Unmarshal([]byte(cli.Must("show", "-json", "saved").Stdout), &plan))
	changes := map[string][]string{}
	for _, planned := range plan.Changes {
		for _, name := range slices.Sorted(maps.Keys(planned.Change.Before)) {
			if string(planned.Change.Before[name]) != string(planned.Change.After[name]) {
				changes[planned.Address] = append(changes[planned.Address], name)
			}
		}
	}
	return changes
}

func TestAccAnyConfigurationSettlesAndAnyChangePlansExactly(t *testing.T) {
	t.Parallel()
	for seed, quirks := range []sandbox.Quirks{{}, sandbox.AllQuirks(), sandbox.AllQuirks()} {
		t.Run(fmt.Sprintf("seed_%d", seed), func(t *testing.T) {
			t.Parallel()
			s, cli := anyScenario.Example(seed), acctest.New(t, sandbox.Options{Quirks: quirks}).Terraform(t)
			if len(s.changes) == 0 {
				t.Fatal("the scenario changes nothing")
			}
			writeResources(t, cli, s.before)
			cli.Apply()
			cli.Settled()

			writeResources(t, cli, s.after)
			expectSame(t, s.changes, plannedChanges(t, cli))
			cli.Must("apply", "saved")
			cli.Must("plan", "-detailed-exitcode")
		})
	}
}
