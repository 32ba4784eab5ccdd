package pull

import (
	"maps"
	"slices"
	"strings"

	"terraform-provider-envai/internal/linediff"
	"terraform-provider-envai/internal/tfconfig"
)

// diff shows what the edits change in the files. It shows no other value of a
// file, because that value could be a secret, even one that no plan marks.
func (w *workingCopy) diff(files map[string]string, edits []*edit) string {
	byFile := map[string][]*edit{}
	for _, e := range edits {
		byFile[e.source.File] = append(byFile[e.source.File], e)
	}

	var out strings.Builder
	for _, path := range slices.Sorted(maps.Keys(files)) {
		name, edits := relativeTo(w.config.Dir, path), byFile[path]
		// In JSON and YAML, even a changed line can hold other values.
		if slices.ContainsFunc(edits, (*edit).isKeyOfDataFile) {
			for _, e := range edits {
				place, want := name+": "+strings.Join(e.source.Path, "."), e.changes[0].want
				out.WriteString(linediff.Unified("a/"+place, "b/"+place, e.kind.Lines(e.old), e.kind.Lines(want), linediff.DefaultContext))
			}
			continue
		}

		contextLines := 0
		if slices.ContainsFunc(edits, (*edit).isWholeFile) {
			contextLines = linediff.DefaultContext
		}
		saved, existed, _ := w.saved(path)
		oldName := "a/" + name
		if !existed {
			oldName = "/dev/null"
		}
		out.WriteString(linediff.Unified(oldName, "b/"+name, saved, files[path], contextLines))
	}
	return out.String()
}

func (e *edit) isWholeFile() bool { return len(e.source.Path) == 0 && e.source.Format != tfconfig.Body }

func (e *edit) isKeyOfDataFile() bool {
	return !e.isWholeFile() && slices.Contains([]tfconfig.Format{tfconfig.JSON, tfconfig.YAML, tfconfig.Manifest}, e.source.Format)
}
