package pull

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/definitions"
	"terraform-provider-envai/internal/rewrite"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tfconfig"
	"terraform-provider-envai/internal/tfplan"
)

// renderFile returns a saved file with edits made in it, and any text appended.
// It parses the file once, however many edits there are.
func renderFile(saved string, edits []*edit, appended string, realign bool) (string, error) {
	byFormat := map[tfconfig.Format][]*edit{}
	for _, e := range edits {
		format := e.source.Format
		if format == tfconfig.Manifest || format == tfconfig.Text && e.kind == tfplan.JSON {
			format = tfconfig.JSON
		}
		byFormat[format] = append(byFormat[format], e)
	}

	text := rules.UnifyFile(saved)
	for _, format := range slices.Sorted(maps.Keys(byFormat)) {
		var err error
		switch edits := byFormat[format]; format {
		case tfconfig.HCL:
			text, err = renderHCL(text, edits, realign)
		case tfconfig.JSON:
			text, err = rewrite.JSON(text, updateDocument(edits))
		case tfconfig.YAML:
			text, err = rewrite.YAML(text, updateDocument(edits))
		case tfconfig.FrontMatter, tfconfig.Body:
			text, err = renderMarkdown(text, format, edits)
		default:
			text, err = edits[0].updateText(text)
		}
		if err != nil {
			return "", err
		}
	}
	if appended != "" && text != "" {
		text = strings.TrimSuffix(text, "\n") + "\n\n"
	}
	return rewrite.KeepForm(saved, text+appended), nil
}

func renderMarkdown(text string, part tfconfig.Format, edits []*edit) (string, error) {
	frontMatter, body, err := definitions.SplitMarkdown(text)
	if err != nil {
		return "", err
	}
	fence := text[len(frontMatter) : len(text)-len(body)]
	if part == tfconfig.Body {
		body, err = edits[0].updateText(body)
	} else {
		frontMatter, err = rewrite.YAML(frontMatter, updateDocument(edits))
	}
	return frontMatter + fence + body, err
}

// updateText puts the new value where the old one is in a text. That keeps the
// white space around it, which the provider or a function trims.
func (e *edit) updateText(text string) (string, error) {
	value, isText := e.value.(string)
	if !isText {
		return "", errors.New("the value is not text")
	}
	old, _ := e.old.(string)
	if before, after, found := strings.Cut(norm.NFC.String(rules.UnifyLines(text)), old); found && rules.CleanText(before+after) == "" {
		// Spaces next to the first or last line belong to that line, and must not pass to another.
		oldLines, lines := strings.Split(old, "\n"), strings.Split(value, "\n")
		if !keepsFirstLine(oldLines, lines) {
			before = strings.TrimRight(before, " \t")
		}
		slices.Reverse(oldLines)
		slices.Reverse(lines)
		if !keepsFirstLine(oldLines, lines) {
			after = strings.TrimLeft(after, " \t")
		}
		return before + value + after, nil
	}
	return value, nil
}

// keepsFirstLine reports whether the first line is still first, even if it was edited.
func keepsFirstLine(old, lines []string) bool {
	startsWithOneOf := func(lines, others []string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return strings.TrimSpace(other) == strings.TrimSpace(lines[0]) })
	}
	return old[0] == lines[0] || !startsWithOneOf(old, lines[1:]) && !startsWithOneOf(lines, old[1:])
}

// updateDocument returns the function that makes the edits in a decoded document.
func updateDocument(edits []*edit) func(any) any {
	return func(document any) any {
		for _, e := range edits {
			document = updateAt(document, e.source.Path, e.update)
		}
		return document
	}
}

// updateAt returns a copy of a value in which the part at path is updated. It adds objects that are missing on the way.
func updateAt(value any, path []string, update func(any) any) any {
	if len(path) == 0 {
		return update(value)
	}
	if list, ok := value.([]any); ok {
		if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(list) {
			list = slices.Clone(list)
			list[i] = updateAt(list[i], path[1:], update)
			return list
		}
	}
	object := copyObject(value)
	object[path[0]] = updateAt(object[path[0]], path[1:], update)
	return object
}

// copyObject returns a copy of an object, or an empty one for any other value.
func copyObject(value any) map[string]any {
	object, _ := value.(map[string]any)
	copied := make(map[string]any, len(object)+1)
	maps.Copy(copied, object)
	return copied
}

// update returns the new value, spelled as much like the written one as it can be.
func (e *edit) update(written any) any {
	text, wasText := written.(string)
	list, _ := written.([]any)
	_, wasNumber := written.(json.Number)
	switch amount, isText := e.value.(string); {
	case e.kind == tfplan.Amount && wasNumber && isText:
		return json.Number(amount)
	case e.kind == tfplan.ToolNames:
		return e.updateToolNames(list)
	case e.kind == tfplan.Members:
		return e.updateMembers(list)
	case e.kind == tfplan.JSON && wasText:
		if updated, err := rewrite.JSON(text, func(any) any { return e.value }); err == nil {
			return updated
		}
		encoded, _ := rules.EncodeJSON(e.value) // it was decoded from JSON
		return string(encoded)
	case wasText:
		if updated, err := e.updateText(text); err == nil {
			return updated
		}
	}
	return e.value
}

// updateToolNames keeps the written order, and adds new names at the end.
func (e *edit) updateToolNames(written []any) []any {
	wanted, _ := e.value.([]any)
	updated, have := []any{}, map[string]bool{}
	for _, item := range written {
		name, isKnown := item.(string)
		if reference, ok := item.(map[string]any); ok {
			name, isKnown = reference["name"].(string)
		}
		if !isKnown || slices.Contains(wanted, any(name)) {
			updated, have[name] = append(updated, item), true
		}
	}
	for _, name := range wanted {
		switch {
		case have[name.(string)]:
		case e.source.Format == tfconfig.Manifest:
			updated = append(updated, map[string]any{"name": name})
		default:
			updated = append(updated, name)
		}
	}
	return updated
}

// updateMembers keeps each member as it is written, unless its role has changed.
func (e *edit) updateMembers(written []any) []any {
	agentKey := "agent_id"
	if e.source.Format == tfconfig.Manifest {
		agentKey = "agent_definition_id"
	}
	wanted, _ := e.value.([]any)
	updated := make([]any, len(wanted))
	for i, item := range wanted {
		want := item.(map[string]any)
		member := map[string]any{agentKey: want["agent_id"]}
		for _, candidate := range written {
			if candidate := copyObject(candidate); rules.SameJSON(candidate[agentKey], want["agent_id"]) {
				member = candidate
			}
		}
		if role := member["role"]; !tfplan.Prose.Same(role, want["role"]) && (role != nil || want["role"] != "") {
			member["role"] = want["role"]
		}
		updated[i] = member
	}
	return updated
}
