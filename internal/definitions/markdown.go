package definitions

import (
	"slices"
	"strings"
	"unicode/utf8"

	"terraform-provider-envai/internal/rules"
)

// MaxMarkdownBytes is the size limit of one Markdown agent.
const MaxMarkdownBytes = 1 << 20

var frontMatterKeys = slices.Concat([]string{"format"}, agentKeys, []string{"tools"})

// addMarkdownAgent adds a file's agent to the set and to the manifest's agents.
func (r *reader) addMarkdownAgent(key, text string, agents field) {
	file := bare("agents/" + key + ".md")
	agent, entry := r.markdownAgent(file, text)
	if _, inManifest := r.set.Agents[key]; inManifest {
		r.root(file).faultf("%s has an agent with the same key; keep one of them", manifestFile)
		return
	}
	if rules.CleanText(key) == "" {
		r.root(file).faultf("the key, which is the file's name, is blank")
	}
	if name := entry.get("name"); entry.value != nil {
		if name.value == nil {
			name.value = key
			name.set(key)
			agent.Name = name.optionalText(rules.MaxNameLength)
		}
		r.claimName("agent", agent.Name, name)
	}
	r.set.Agents[key] = agent // even a broken one, so that its teams are not blamed
	agents.get(key).set(entry.value)
}

// markdownAgent reads a file, and rewrites its front matter as a manifest's
// entry. That entry has no value if the front matter cannot be read.
func (r *reader) markdownAgent(file, text string) (Agent, field) {
	root := r.root(file)
	frontMatter, body, ok := splitMarkdown(root, text)
	if !ok {
		return Agent{}, root
	}
	if rules.CleanText(body) == "" {
		root.faultf("the system prompt, which follows the front matter, is blank")
	}
	entry, ok := decodeFrontMatter(root, frontMatter)
	if !ok {
		return Agent{}, root
	}
	entry.record(frontMatterKeys...)
	if format, _ := entry.get("format").number(); format != 1 {
		entry.get("format").mustBe("1")
	}

	agent := agentSettings(entry)
	agent.SystemPrompt = strings.TrimSpace(body)
	if name := entry.get("name"); name.value != nil {
		agent.Name = name.text(rules.MaxNameLength)
	}
	tools := entry.get("tools")
	if !tools.empty() {
		tools.record("server", "client")
	}
	toolList := func(key, hashedKey string, read func([]field) []string) []string {
		var references []field
		list := tools.get(key)
		if list.value != nil {
			references = list.items()
		}
		names := read(references)
		if list.present {
			entry.get(hashedKey).set(hashedToolList(names))
		}
		return names
	}
	agent.ServerTools = toolList("server", "tools_enabled", toolNames)
	agent.ClientTools = toolList("client", "external_tools_enabled", r.clientToolNames)

	hashed := entry.value.(map[string]any)
	hashed["system_prompt"] = agent.SystemPrompt
	delete(hashed, "format")
	delete(hashed, "tools")
	return agent, entry
}

// splitMarkdown cuts a file at its second fence. The front matter keeps the
// first, which is YAML too, so that its lines are the file's.
func splitMarkdown(file field, text string) (frontMatter, body string, ok bool) {
	if len(text) > MaxMarkdownBytes {
		file.faultf("the file has %d bytes, and the limit is %d", len(text), MaxMarkdownBytes)
		return "", "", false
	}
	if !utf8.ValidString(text) {
		file.faultf("the file is not UTF-8")
		return "", "", false
	}
	text = rules.UnifyFile(text)

	file.place = &place{line: 1}
	opened, offset := false, 0
	for line := range strings.Lines(text) {
		content := strings.TrimRight(line, " \t\n")
		switch {
		case content == "---" && opened:
			return text[:offset], text[offset+len(line):], true
		case content == "---":
			opened = true
		case content != "" && !opened:
			file.faultf("the file must start with a line of ---, not %s", quote(content))
			return "", "", false
		}
		offset += len(line)
	}
	if opened {
		file.faultf("the front matter has no closing line of ---")
	} else {
		file.faultf("the file is empty")
	}
	return "", "", false
}
