package actions

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/terraform-plugin-framework/types"

	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tooling"
)

const toolsDescription = "How to answer calls of registered client tools. A call of any other client tool gets an error for an answer. " +
	"It is a map from a tool's name to an object with `output` or `command`, and no key but these:" +
	"\n  - `output`: A fixed answer to every call." +
	"\n  - `command`: A list of a program and its arguments; no shell is involved. It reads the call's arguments as JSON on " +
	"standard input, finds the call's id in `ENVAI_CALL_ID`, and answers on standard output." +
	"\n  - `env`: A map of environment variables for `command`, which may be secret. " +
	"The command also inherits Terraform's environment, without any variable that holds one of the provider's credentials."

// readTools skips what is not known yet. Its errors quote no value, because env may be secret.
func readTools(ctx context.Context, argument types.Dynamic) (map[string]tooling.Handler, error) {
	var r dynamicReader
	handlers := map[string]tooling.Handler{}
	tools := r.members(r.root(ctx, "tools", argument))
	for _, name := range slices.Sorted(maps.Keys(tools)) {
		if !rules.ToolName.MatchString(name) {
			r.refuse(tools[name], "the key must be a tool name")
		}
		handlers[name] = readHandler(&r, tools[name])
	}
	return handlers, r.err()
}

func readHandler(r *dynamicReader, tool node) (handler tooling.Handler) {
	keys := r.object(tool, "output", "command", "env")
	output, command, env := keys["output"], keys["command"], keys["env"]
	switch {
	case !tool.value.IsKnown() || !output.value.IsKnown() || !command.value.IsKnown():
	case output.isNull() == command.isNull():
		r.refuse(tool, "it needs either output or command")
	case command.isNull() && r.has(env):
		r.refuse(env, "it is only for a command")
	}

	if text, known := r.text(output); known {
		handler.Output = rules.UnifyFile(text)
		r.check(output, tooling.CheckOutput(handler.Output))
	}
	for _, item := range r.items(command) {
		text, _ := r.requiredText(item)
		handler.Command = append(handler.Command, text)
	}
	if r.has(command) && len(handler.Command) == 0 {
		r.refuse(command, "it must list a program and its arguments")
	}
	handler.Env = map[string]string{}
	for name, value := range r.members(env) {
		if name == "" || strings.ContainsAny(name, "=\x00") {
			r.refuse(env, "each key must be a variable name")
		} else {
			handler.Env[name], _ = r.requiredText(value)
		}
	}
	return handler
}
