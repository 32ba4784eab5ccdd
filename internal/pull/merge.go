package pull

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"terraform-provider-envai/internal/linediff"
	"terraform-provider-envai/internal/rules"
	"terraform-provider-envai/internal/tfplan"
)

// mergeValues merges two normalised values that both started from base. It is not ok if their edits overlap.
func mergeValues(kind tfplan.Kind, base, ours, theirs any) (merged any, ok bool) {
	switch {
	case rules.SameJSON(base, ours) || rules.SameJSON(ours, theirs):
		return theirs, true
	case rules.SameJSON(base, theirs):
		return ours, true
	}
	switch kind {
	case tfplan.Prose, tfplan.FileText:
		return mergeAs(base, ours, theirs, mergeText)
	case tfplan.JSON:
		return mergeAs(base, ours, theirs, mergeObjects)
	case tfplan.ToolNames:
		return mergeAs(base, ours, theirs, mergeSets)
	case tfplan.Members:
		return mergeAs(base, ours, theirs, mergeLists)
	}
	return nil, false
}

func mergeAs[T any](base, ours, theirs any, merge func(base, ours, theirs T) (T, bool)) (any, bool) {
	typedBase, baseOK := base.(T)
	typedOurs, oursOK := ours.(T)
	typedTheirs, theirsOK := theirs.(T)
	if !baseOK || !oursOK || !theirsOK {
		return nil, false
	}
	return merge(typedBase, typedOurs, typedTheirs)
}

// mergeText merges line by line. The final line breaks are merged apart, so
// that a server that trims them does not seem to have edited the last line.
func mergeText(base, ours, theirs string) (string, bool) {
	split := func(text string) (lines, ending string) {
		lines = strings.TrimRight(text, "\n")
		return lines + "\n", text[len(lines):]
	}
	base, baseEnding := split(base)
	ours, ending := split(ours)
	theirs, theirEnding := split(theirs)
	if ending == baseEnding {
		ending = theirEnding
	}
	merged, ok := mergeLines(base, ours, theirs)
	return strings.TrimSuffix(merged, "\n") + ending, ok
}

func mergeLines(base, ours, theirs string) (string, bool) {
	ourEdits, theirEdits := lineEdits(base, ours), lineEdits(base, theirs)
	// The library would combine edits that overlap only in part, so those are refused here.
	rest := theirEdits
	for _, our := range ourEdits {
		for len(rest) > 0 && rest[0].End < our.Start {
			rest = rest[1:]
		}
		for _, their := range rest {
			if their.Start > our.End {
				break
			}
			if our != their && overlap(our, their) {
				return "", false
			}
		}
	}
	edits, ok := udiff.Merge(ourEdits, theirEdits)
	merged, err := udiff.Apply(base, edits)
	return merged, ok && err == nil
}

// overlap is also true of an insertion that touches the other edit, because their order is then a guess.
func overlap(a, b udiff.Edit) bool {
	if a.Start == a.End || b.Start == b.End {
		return a.Start <= b.End && b.Start <= a.End
	}
	return a.Start < b.End && b.Start < a.End
}

// lineEdits gives each line its own edit where a run of lines is replaced by as
// many. A change that is already in both texts is then the same edit in both.
func lineEdits(before, after string) []udiff.Edit {
	var edits []udiff.Edit
	for _, edit := range linediff.Edits(before, after) {
		old, replacement := slices.Collect(strings.Lines(before[edit.Start:edit.End])), slices.Collect(strings.Lines(edit.New))
		if len(old) != len(replacement) {
			edits = append(edits, edit)
			continue
		}
		for i, line := range old {
			edits = append(edits, udiff.Edit{Start: edit.Start, End: edit.Start + len(line), New: replacement[i]})
			edit.Start += len(line)
		}
	}
	return edits
}

// absent is the value of a key that an object lacks. It differs from null.
type absent struct{}

// mergeObjects merges key by key, at every depth.
func mergeObjects(base, ours, theirs map[string]any) (map[string]any, bool) {
	merged := map[string]any{}
	for _, key := range slices.AppendSeq(slices.Collect(maps.Keys(ours)), maps.Keys(theirs)) {
		if _, done := merged[key]; done {
			continue
		}
		get := func(object map[string]any) any {
			if value, ok := object[key]; ok {
				return value
			}
			return absent{}
		}
		value, ok := mergeValues(tfplan.JSON, get(base), get(ours), get(theirs))
		if !ok {
			return nil, false
		}
		if _, removed := value.(absent); !removed {
			merged[key] = value
		}
	}
	return merged, true
}

// mergeSets keeps the additions and removals of both sides. The result is sorted, as a plan's sets are.
func mergeSets(base, ours, theirs []any) ([]any, bool) {
	merged := slices.DeleteFunc(slices.Concat([]any{}, ours, theirs), func(name any) bool {
		return slices.Contains(base, name) && (!slices.Contains(ours, name) || !slices.Contains(theirs, name))
	})
	slices.SortFunc(merged, func(a, b any) int { return strings.Compare(a.(string), b.(string)) })
	return slices.Compact(merged), true
}

// mergeLists merges as if each element were a line.
func mergeLists(base, ours, theirs []any) ([]any, bool) {
	asLines := func(list []any) string {
		var lines strings.Builder
		for _, element := range list {
			_ = json.NewEncoder(&lines).Encode(element) // it was decoded from JSON
		}
		return lines.String()
	}
	lines, ok := mergeLines(asLines(base), asLines(ours), asLines(theirs))
	merged := []any{}
	for line := range strings.Lines(lines) {
		var element any
		ok = ok && json.Unmarshal([]byte(line), &element) == nil
		merged = append(merged, element)
	}
	return merged, ok
}
