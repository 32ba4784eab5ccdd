package suite

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// writeReports writes each report that the options ask for. Unless the report is the final one,
// it leaves out a pipe or a device, where a later report could not replace it.
func (s *Suite) writeReports(report *Report, options Options, final bool) error {
	var errs []error
	taken := slices.Clone(s.files)
	for _, output := range []struct {
		name, path string
		render     func() ([]byte, error)
	}{
		{"JUnit", options.JUnitFile, report.junit},
		{"Markdown", options.MarkdownFile, func() ([]byte, error) { return report.markdown(), nil }},
		{"JSON", options.JSONFile, report.json},
	} {
		if output.path == "" || isStream(output.path) && !final {
			continue
		}
		content, err := output.render()
		if err == nil {
			err = writeReport(output.path, append(content, '\n'), taken)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("cannot write the %s report: %w", output.name, err))
		}
		taken = append(taken, output.path)
	}
	return errors.Join(errs...)
}

// json escapes the start of "##[error]", so that the report is safe to print in a CI log. Only
// a string can hold one, and no line can start with "::".
func (r *Report) json() ([]byte, error) {
	content, err := json.MarshalIndent(r, "", "  ")
	return bytes.ReplaceAll(content, []byte("##"), []byte(`\u0023\u0023`)), err
}

func isStream(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// writeReport refuses to overwrite any of the files in taken.
func writeReport(path string, content []byte, taken []string) error {
	if existing, err := os.Stat(path); err == nil && existing.Mode().IsRegular() {
		for _, other := range taken {
			if info, err := os.Stat(other); err == nil && os.SameFile(existing, info) {
				return fmt.Errorf("%q is a file of the suite, or another report", path)
			}
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o750); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o600)
}
