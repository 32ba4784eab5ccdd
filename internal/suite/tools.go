package suite

import (
	"maps"
	"os"
	"path/filepath"
	"strings"

	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tooling"
)

func (l *loader) readTools(field document.Field) *toolSet {
	tools := &toolSet{handlers: map[string]tooling.Handler{}, positions: map[string]Position{}}
	for name, entry := range optionalMapping(field).Members() {
		if !rules.ToolName.MatchString(name) {
			entry.Faultf("is not a tool's name, which must match %s", rules.ToolName)
		}
		if entry.Record("output", "command", "env") {
			tools.handlers[name], tools.positions[name] = l.readHandler(entry), positionOf(entry)
		}
	}
	return tools
}

func (l *loader) readHandler(field document.Field) (handler tooling.Handler) {
	output, command, env := field.Get("output"), field.Get("command"), field.Get("env")
	switch {
	case output.Present == command.Present:
		field.Faultf("needs either output or command")
	case output.Present && env.Present:
		env.Faultf("is only for a command")
	case output.Present:
		handler.Output = l.readOutput(output)
	default:
		handler.Dir, handler.Command, handler.Env = l.dir, l.readCommand(command), map[string]string{}
		for name, value := range optionalMapping(env).Members() {
			handler.Env[name] = optionalScalar(value)
		}
	}
	return handler
}

func (l *loader) readOutput(field document.Field) string {
	value, ok := l.resolveFile(field.Value, positionOf(field), false)
	output := asText(value)
	if err := tooling.CheckOutput(output); ok && err != nil {
		field.Faultf("cannot be sent: %v", err)
	}
	return output
}

func (l *loader) readCommand(field document.Field) (command []string) {
	for i, item := range nonEmptyList(field) {
		word := optionalScalar(item)
		command = append(command, word)
		switch {
		case item.Value == nil || i == 0 && item.Value == "":
			item.Faultf("is empty")
		case i == 0 && (filepath.Base(word) == word || filepath.IsAbs(word)):
			// An installed program differs between machines, so the digest leaves it out.
		default:
			l.digestArgument(word, positionOf(item), i == 0)
		}
	}
	return command
}

// digestArgument adds the file that a word of a command names, if it names one. Only a program or
// a script is known to be a file, so only those are a fault when they are missing.
func (l *loader) digestArgument(word string, at Position, isProgram bool) {
	if flag, value, ok := strings.Cut(word, "="); ok && strings.HasPrefix(flag, "-") {
		word = value
	}
	path := l.resolvePath(word)
	switch info, err := os.Stat(path); {
	case err == nil && info.Mode().IsRegular():
		l.digestFile(path, at)
	case err != nil && (isProgram || isScript(word) && !filepath.IsAbs(word) && !strings.ContainsAny(word, " \n:")):
		l.cannotRead(at, path, err)
	}
}

// with returns a set in which the handlers of overrides replace those of the same name.
func (s *toolSet) with(overrides *toolSet) *toolSet {
	if overrides == nil || len(overrides.handlers) == 0 {
		return s
	}
	if len(s.handlers) == 0 {
		return overrides
	}
	merged := &toolSet{maps.Clone(s.handlers), maps.Clone(s.positions)}
	maps.Copy(merged.handlers, overrides.handlers)
	maps.Copy(merged.positions, overrides.positions)
	return merged
}
