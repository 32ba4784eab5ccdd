package filetree

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// IgnoredNames are the patterns of file and directory names that are left out
// unless an include pattern names them: dotfiles, what Windows and editors
// leave behind, and Terraform's own files that hold secrets.
var IgnoredNames = []string{
	".*", "Thumbs.db", "desktop.ini",
	"*~", "#*#", "~$*", "*.bak", "*.orig", "*.swp", "*.swo",
	"*.tfstate", "*.tfstate.*", "*.tfvars", "*.tfvars.json",
}

// IsIgnoredName reports whether one file or directory name matches IgnoredNames, in any case.
func IsIgnoredName(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc(IgnoredNames, func(pattern string) bool {
		return doublestar.MatchUnvalidated(strings.ToLower(pattern), name)
	})
}

// CheckPattern accepts a glob that is written as for Terraform's fileset function.
func CheckPattern(pattern string) error {
	switch {
	case pattern == "":
		return errors.New("a pattern cannot be empty")
	case !doublestar.ValidatePattern(pattern):
		return fmt.Errorf("%q is not a valid pattern; close each [ and {, or put a backslash before it", pattern)
	}
	expanded := expandBraces(pattern)
	switch {
	case len(expanded) > maxAlternatives:
		return fmt.Errorf("the braces of %q stand for more than %d patterns", pattern, maxAlternatives)
	case slices.ContainsFunc(expanded, func(glob string) bool { return slices.Contains(strings.Split(glob, "/"), "..") }):
		return fmt.Errorf("%q leads out of the source directory; write it relative to that directory", pattern)
	}
	return nil
}

// filter decides by name alone. Names are relative to the source directory, with slashes.
type filter struct{ include, exclude []string }

func newFilter(include, exclude []string) (filter, error) {
	for _, pattern := range slices.Concat(include, exclude) {
		if err := CheckPattern(pattern); err != nil {
			return filter{}, err
		}
	}
	if include == nil {
		include = []string{"**"}
	}
	return filter{cleanPatterns(include), cleanPatterns(exclude)}, nil
}

// cleanPatterns also makes a directory's plain name stand for all that is in it.
// Otherwise exclude = ["drafts"] would match no file, and the drafts would be sent.
func cleanPatterns(patterns []string) []string {
	var cleaned []string
	for _, written := range expandBraces(patterns...) {
		pattern := path.Join("/", norm.NFC.String(written))[1:]
		if !strings.HasSuffix(written, "/") {
			cleaned = append(cleaned, pattern)
		}
		if strings.HasSuffix(written, "/") || !strings.ContainsAny(path.Base(pattern), "*?[") {
			cleaned = append(cleaned, path.Join(pattern, "**/*"))
		}
	}
	return cleaned
}

func (f filter) selects(file string) bool {
	matches := func(pattern string) bool { return doublestar.MatchUnvalidated(pattern, file) }
	return !slices.ContainsFunc(f.exclude, matches) && slices.ContainsFunc(f.include, func(pattern string) bool {
		return matches(pattern) && namesIgnoredParts(pattern, file)
	})
}

// enters is false for a directory that cannot hold a selected file, so that it is never read.
func (f filter) enters(dir string) bool {
	for _, pattern := range f.exclude {
		for _, everything := range []string{"/**", "/**/*"} {
			if parent, ok := strings.CutSuffix(pattern, everything); ok && doublestar.MatchUnvalidated(parent, dir) {
				return false
			}
		}
	}
	return slices.ContainsFunc(f.include, func(pattern string) bool {
		base, _ := doublestar.SplitPattern(pattern)
		onTheWay := base == "." || strings.HasPrefix(dir+"/", base+"/") || strings.HasPrefix(base, dir+"/")
		return onTheWay && namesIgnoredParts(pattern, dir)
	})
}

// namesIgnoredParts reports whether the pattern asks for each ignored name in
// the path, as ".well-known/**" and "**/*.bak" do and "**" does not.
func namesIgnoredParts(pattern, name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if IsIgnoredName(part) && !slices.ContainsFunc(strings.Split(pattern, "/"), func(glob string) bool {
			return IsIgnoredName(glob) && doublestar.MatchUnvalidated(glob, part)
		}) {
			return false
		}
	}
	return true
}
