package rules

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// FilePath accepts a path that a workspace's file can have.
func FilePath(path string) error {
	switch {
	case !strings.HasPrefix(path, "/"):
		return fmt.Errorf("it must begin with a slash, as in %.80q", "/"+path)
	case strings.HasSuffix(path, "/"):
		return errors.New("it ends with a slash; give the path of a file, and its directories are created automatically")
	case strings.Contains(path, ".."), strings.Contains(path, "//"), strings.Contains(path+"/", "/./"):
		return errors.New(`the server does not accept "..", "//" or "/./" in a path; write it out in full`)
	case strings.Contains(path, `\`):
		return errors.New("it has a backslash; separate directories with a slash")
	case strings.ContainsFunc(path, unicode.IsControl):
		return errors.New("it has a control character; remove it")
	}
	return errors.Join(Trimmed(path), MaxLength(MaxPathLength)(path))
}

// WritablePath refuses the places that the server keeps for itself.
func WritablePath(path string) error {
	if slices.Contains([]string{"/wiki", "/skills"}, path) {
		return fmt.Errorf("%s is one of the server's own directories; choose another path", path)
	}
	for _, managed := range []string{"/wiki/raw", "/wiki/artifacts", "/wiki/outbox"} {
		if strings.HasPrefix(path+"/", managed+"/") {
			return fmt.Errorf("only the wiki writes to %s; use envai_wiki_source", managed)
		}
	}
	return nil
}

// FileSize checks a file's text against the server's limits. Whether a final newline
// counts as a line is left to the server.
func FileSize(text string) error {
	if len(text) > MaxFileBytes {
		return fmt.Errorf("it has %d bytes and the limit is %d; split it, or upload it as an envai_wiki_source", len(text), MaxFileBytes)
	}
	if lines := 1 + strings.Count(strings.TrimSuffix(text, "\n"), "\n"); lines > MaxFileLines {
		return fmt.Errorf("it has %d lines and the limit is %d; split it, or upload it as an envai_wiki_source", lines, MaxFileLines)
	}
	return nil
}

// WikiSourceName accepts a local file of a format that the wiki reads.
func WikiSourceName(path string) error {
	if !slices.Contains(WikiSourceExtensions, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("the wiki takes the file type from the extension, and accepts only %s", strings.Join(WikiSourceExtensions, " "))
	}
	return nil
}
