package pull

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"terraform-provider-envai/internal/tfconfig"
)

// workingCopy puts versions of the user's files on disk, and can always go back to the saved ones.
type workingCopy struct {
	config *tfconfig.Config
	// realign keeps formatted .tf files formatted. A dry run does not, because
	// its diff would then show the lines that only moved.
	realign bool
	// written has the text of each file that is not as it was saved.
	written map[string]string
	// created has the files and directories that did not exist before.
	created map[string]bool
}

func newWorkingCopy(config *tfconfig.Config, realign bool) *workingCopy {
	return &workingCopy{config: config, realign: realign, written: map[string]string{}, created: map[string]bool{}}
}

// saved returns a file as it was before the run.
func (w *workingCopy) saved(path string) (text string, exists bool, err error) {
	if w.created[path] {
		return "", false, nil
	}
	text, err = w.config.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, nil
	}
	return text, true, err
}

// render returns the new text of each file that the edits change.
func (w *workingCopy) render(edits []*edit) (map[string]string, error) {
	byFile, appended := map[string][]*edit{}, map[string]string{}
	for _, e := range edits {
		if e.appended == nil {
			byFile[e.source.File] = append(byFile[e.source.File], e)
		}
		maps.Copy(appended, e.appended)
	}
	for path := range appended {
		byFile[path] = slices.Clip(byFile[path]) // adds the key if the file has no other edit
	}

	files := map[string]string{}
	for path, edits := range byFile {
		saved, _, err := w.saved(path)
		if err != nil {
			return nil, err
		}
		text, err := renderFile(saved, edits, appended[path], w.realign)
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
			errs = append(errs, w.undo(path))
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

func (w *workingCopy) undo(path string) error {
	saved, existed, _ := w.saved(path) // it was read before it was written
	if err := w.replace(path, saved); err != nil || existed {
		return err
	}
	err := os.Remove(path)
	if dir := filepath.Dir(path); w.created[dir] {
		_ = os.Remove(dir) // it fails until the last file in it is gone
	}
	return err
}

// replace writes a file in one step, and keeps its mode.
func (w *workingCopy) replace(path, text string) error {
	expected, existed, _ := w.saved(path)
	if written, ok := w.written[path]; ok {
		expected = written
	} else if !existed {
		return w.create(path, text)
	}
	switch current, err := os.ReadFile(path); {
	case err != nil || string(current) == text:
		return err
	case string(current) != expected:
		return fmt.Errorf("%s was changed while pull was running, so it is left as it is now", relativeTo(w.config.Dir, path))
	}
	return atomic.WriteFile(path, strings.NewReader(text))
}

// create makes a file in the root module, or in a directory directly under it.
func (w *workingCopy) create(path, text string) error {
	// A root keeps a link from leading the file out of the module.
	root, err := os.OpenRoot(w.config.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	name := relativeTo(w.config.Dir, path)
	if root.Mkdir(filepath.Dir(name), 0o777) == nil {
		w.created[filepath.Dir(path)] = true
	}
	w.created[path] = true
	return root.WriteFile(name, []byte(text), 0o666)
}
