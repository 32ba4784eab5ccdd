package definitions

import (
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/rules"
)

// MaxMarkdownBytes is the size limit of one Markdown agent.
const MaxMarkdownBytes = 1 << 20

var frontMatterKeys = slices.Concat([]string{"format"}, agentKeys, []string{"tools"})

// addMarkdownAgent adds a file's agent to the set and to the manifest's agents.
func (r *reader) addMarkdownAgent(key, text string, agents document.Field) {
	file := document.Bare("agents/" + key + ".md")
	agent, entry := r.markdownAgent(file, text)
	if _, inManifest := r.set.Agents[key]; inManifest {
		r.faults.Root(file).Faultf("%s has an agent with the same key; keep one of them", manifestFile)
		return
	}
	if rules.CleanText(key) == "" {
		r.faults.Root(file).Faultf("the key, which is the file's name, is blank")
	}
	if name := entry.Get("name"); entry.Value != nil {
		if name.Value == nil {
			name.Value = key
			name.Set(key)
			agent.Name = name.OptionalText(rules.MaxNameLength)
		}
		r.checkNameUnique("agent", agent.Name, name)
	}
	r.set.Agents[key] = agent // even an invalid one, so that its teams report no extra faults
	agents.Get(key).Set(entry.Value)
}

// markdownAgent reads a file, and rewrites its front matter as a manifest's
// entry. That entry has no value if the front matter cannot be read.
func (r *reader) markdownAgent(file, text string) (Agent, document.Field) {
	root := r.faults.Root(file)
	frontMatter, body, ok := splitMarkdown(root, text)
	if !ok {
		return Agent{}, root
	}
	if rules.CleanText(body) == "" {
		root.Faultf("the system prompt, which follows the front matter, is blank")
	}
	entry, ok := decodeFrontMatter(root, frontMatter)
	if !ok {
		return Agent{}, root
	}
	entry.Record(frontMatterKeys...)
	if format, _ := entry.Get("format").Number(); format != 1 {
		entry.Get("format").MustBe("1")
	}

	agent := agentSettings(entry)
	agent.SystemPrompt = strings.TrimSpace(body)
	if name := entry.Get("name"); name.Value != nil {
		agent.Name = name.Text(rules.MaxNameLength)
	}
	tools := entry.Get("tools")
	if !tools.IsEmpty() {
		tools.Record("server", "client")
	}
	toolList := func(key, hashedKey string, read func([]document.Field) []string) []string {
		var references []document.Field
		list := tools.Get(key)
		if list.Value != nil {
			references = list.Items()
		}
		names := read(references)
		if list.Present {
			entry.Get(hashedKey).Set(hashedToolList(names))
		}
		return names
	}
	agent.ServerTools = toolList("server", "tools_enabled", toolNames)
	agent.ClientTools = toolList("client", "external_tools_enabled", r.clientToolNames)

	hashed := entry.Value.(map[string]any)
	hashed["system_prompt"] = agent.SystemPrompt
	delete(hashed, "format")
	delete(hashed, "tools")
	return agent, entry
}

// SplitMarkdown returns the two parts of a Markdown agent, with LF line endings.
// Only the closing line of --- is in neither.
func SplitMarkdown(text string) (frontMatter, body string, err error) {
	var r reader
	frontMatter, body, _ = splitMarkdown(r.faults.Root(""), text)
	return frontMatter, body, r.faults.Err()
}

// splitMarkdown cuts a file at its second line of ---. The front matter keeps the first one, which
// is valid YAML, so that its line numbers match the file's.
func splitMarkdown(file document.Field, text string) (frontMatter, body string, ok bool) {
	if len(text) > MaxMarkdownBytes {
		file.Faultf("the file has %d bytes, and the limit is %d", len(text), MaxMarkdownBytes)
		return "", "", false
	}
	if !utf8.ValidString(text) {
		file.Faultf("the file is not UTF-8")
		return "", "", false
	}
	text = rules.UnifyFile(text)

	file = file.AtLine(1)
	opened, offset := false, 0
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, " \t\n")
		switch {
		case content == "---" && opened:
			return text[:offset], text[offset+len(line):], true
		case content == "---":
			opened = true
		case content != "" && !opened:
			file.Faultf("the file must start with a line of ---, not %s", document.Quote(content))
			return "", "", false
		}
		offset += len(line)
	}
	if opened {
		file.Faultf("the front matter has no closing line of ---")
	} else {
		file.Faultf("the file is empty")
	}
	return "", "", false
}
