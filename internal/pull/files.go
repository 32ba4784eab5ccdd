package pull

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"terraform-provider-envai/internal/linediff"
	"terraform-provider-envai/internal/tfconfig"
)

// workingCopy puts versions of the user's files on disk, and can always go back to the saved ones.
type workingCopy struct {
	config *tfconfig.Config
	// written has the text of each file that is not as it was saved.
	written map[string]string
}

func newWorkingCopy(config *tfconfig.Config) *workingCopy {
	return &workingCopy{config: config, written: map[string]string{}}
}

// render returns the new text of each file that the edits change.
func (w *workingCopy) render(edits []*edit) (map[string]string, error) {
	byFile := map[string][]*edit{}
	for _, e := range edits {
		byFile[e.source.File] = append(byFile[e.source.File], e)
	}
	files := map[string]string{}
	for path, edits := range byFile {
		saved, err := w.config.ReadFile(path)
		if err != nil {
			return nil, err
		}
		text, err := renderFile(saved, edits)
		if err != nil {
			return nil, err
		}
		if text != saved {
			files[path] = text
		}
	}
	return files, nil
}

// write makes the given files the only ones that differ from what was saved.
func (w *workingCopy) write(files map[string]string) error {
	var errs []error
	for path := range w.written {
		if _, stays := files[path]; !stays {
			saved, _ := w.config.ReadFile(path) // it was read before it was written
			errs = append(errs, w.replace(path, saved))
			delete(w.written, path)
		}
	}
	for path, text := range files {
		err := w.replace(path, text)
		if errs = append(errs, err); err == nil {
			w.written[path] = text
		}
	}
	return errors.Join(errs...)
}

// replace writes a file in one step, and keeps its mode.
func (w *workingCopy) replace(path, text string) error {
	expected, wasWritten := w.written[path]
	if !wasWritten {
		expected, _ = w.config.ReadFile(path)
	}
	switch current, err := os.ReadFile(path); {
	case err != nil || string(current) == text:
		return err
	case string(current) != expected:
		return fmt.Errorf("%s was changed while pull was running, so it is left as it is now", relativeTo(w.config.Dir, path))
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}

// diff compares the files with the saved ones.
func (w *workingCopy) diff(files map[string]string) string {
	var out strings.Builder
	for _, path := range slices.Sorted(maps.Keys(files)) {
		saved, _ := w.config.ReadFile(path)
		contextLines := linediff.DefaultContext
		if extension := filepath.Ext(path); extension == ".tf" || extension == ".tofu" {
			contextLines = 0 // a line nearby could hold a secret
		}
		name := relativeTo(w.config.Dir, path)
		out.WriteString(linediff.Unified("a/"+name, "b/"+name, saved, files[path], contextLines))
	}
	return out.String()
}
