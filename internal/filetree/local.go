package filetree

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/rules"
)

// maxLinkedEntries bounds the walk, because a few links to directories can multiply without end.
const maxLinkedEntries = 50_000

// Source says which local files belong in a directory of a workspace.
type Source struct {
	// Dir is the local directory.
	Dir string
	// Include and Exclude are globs relative to Dir. A nil Include selects every file.
	Include, Exclude []string
	// RemoteDir is the directory in the workspace, such as "/handbook" or "/".
	RemoteDir string
}

// LocalFile is a selected file. Its text is not kept in memory.
type LocalFile struct {
	// Location is the file's absolute path on disk, with links resolved.
	Location string
	// Hash and TrimmedHash are the results of the functions of those names.
	Hash, TrimmedHash string
}

// ErrChanged means that a file no longer has the text that it was selected with.
var ErrChanged = errors.New("the local file changed after the plan was made")

// Text reads the file again and returns its normalized text, or ErrChanged.
func (f LocalFile) Text() (string, error) {
	text, err := readText(f.Location)
	if err != nil {
		return "", err
	}
	if Hash(text) != f.Hash {
		return "", ErrChanged
	}
	return text, nil
}

// Problem says what is wrong with one file.
type Problem struct {
	Name string
	Err  error
}

// SortProblems sorts by name.
func SortProblems(problems []Problem) {
	slices.SortFunc(problems, func(a, b Problem) int { return cmp.Compare(a.Name, b.Name) })
}

// Selection is what Select found. Names are relative to the source directory,
// with slashes, and in Unicode NFC as Terraform keeps them.
type Selection struct {
	Files map[string]LocalFile
	// Refused lists the files that the server cannot take or that cannot be read.
	Refused []Problem
	// Blank lists the files that were skipped because the server takes no blank text.
	Blank []string
	// Links lists the links that were not followed.
	Links []Problem
}

// Hashes maps the name of each selected file to its hash.
func (s Selection) Hashes() map[string]string {
	hashes := make(map[string]string, len(s.Files))
	for name, file := range s.Files {
		hashes[name] = file.Hash
	}
	return hashes
}

// Select reads and hashes the source's files. It fails only if the source as a
// whole is unusable: the caller decides about refused files and an empty selection.
func Select(source Source) (Selection, error) {
	filter, err := newFilter(source.Include, source.Exclude)
	if err != nil {
		return Selection{}, err
	}
	root, err := resolveDir(source.Dir)
	if err != nil {
		return Selection{}, err
	}
	s := selector{filter: filter, root: root, remoteDir: source.RemoteDir, found: Selection{Files: map[string]LocalFile{}}}
	err = s.walk("", []string{root}, false)
	return s.found, err
}

// Locate returns the path on disk of a name that Select gave. The disk may encode its accents otherwise.
func Locate(dir, name string) string {
	exists := func(part string) bool {
		_, err := os.Lstat(filepath.Join(dir, part))
		return err == nil
	}
	for part := range strings.SplitSeq(name, "/") {
		switch decomposed := norm.NFD.String(part); {
		case exists(part):
		case exists(decomposed):
			part = decomposed
		default:
			entries, _ := os.ReadDir(dir) // The caller reports a file that cannot be read.
			if i := slices.IndexFunc(entries, func(entry fs.DirEntry) bool { return norm.NFC.String(entry.Name()) == part }); i >= 0 {
				part = entries[i].Name()
			}
		}
		dir = filepath.Join(dir, part)
	}
	return dir
}

func resolveDir(dir string) (string, error) {
	info, err := os.Stat(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("the directory %q does not exist", dir)
	case err != nil:
		return "", err
	case !info.IsDir():
		return "", fmt.Errorf("%q is not a directory", dir)
	}
	// Links come first: a working directory that is reached through one has another parent than its name shows.
	if !filepath.IsAbs(dir) {
		workingDir, err := os.Getwd()
		if err != nil {
			return "", err
		}
		dir = workingDir + string(filepath.Separator) + dir
	}
	return filepath.EvalSymlinks(dir)
}

type selector struct {
	filter
	root, remoteDir string
	linkedEntries   int
	found           Selection
}

// walk reads the directory called dir. The last of parents is its location on
// disk, and the others are the directories that the walk went through.
func (s *selector) walk(dir string, parents []string, linked bool) error {
	parent := parents[len(parents)-1]
	entries, err := os.ReadDir(parent)
	if err != nil {
		// Its files would otherwise seem to be removed.
		return fmt.Errorf("cannot read the directory %q: %w", cmp.Or(dir, "."), err)
	}
	if linked {
		if s.linkedEntries += len(entries); s.linkedEntries > maxLinkedEntries {
			return fmt.Errorf("links lead to more than %d files and directories, at %q; exclude some of the links", maxLinkedEntries, dir)
		}
	}
	for _, entry := range entries {
		name, location := path.Join(dir, norm.NFC.String(entry.Name())), filepath.Join(parent, entry.Name())
		isDir, isLink := entry.IsDir(), entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0
		if isLink {
			info, err := os.Stat(location)
			isDir = err == nil && info.IsDir()
		}
		if isDir && !s.enters(name) || !isDir && !s.selects(name) {
			continue
		}
		if isLink {
			if location, err = s.follow(location, parents); err != nil {
				s.found.Links = append(s.found.Links, Problem{name, err})
				continue
			}
		}
		if isDir {
			if err := s.walk(name, append(slices.Clip(parents), location), linked || isLink); err != nil {
				return err
			}
		} else if err := s.add(name, location); err != nil {
			s.found.Refused = append(s.found.Refused, Problem{name, err})
		}
	}
	return nil
}

// follow returns where a link leads, or why it is not followed.
func (s *selector) follow(link string, parents []string) (string, error) {
	target, err := filepath.EvalSymlinks(link)
	if err != nil {
		return "", errors.New("it leads nowhere")
	}
	relative, err := filepath.Rel(s.root, target)
	if err != nil || !filepath.IsLocal(relative) {
		return "", errors.New("it leads outside the source directory")
	}
	if slices.Contains(parents, target) {
		return "", errors.New("it leads to a directory that it is in")
	}
	// Another name must not publish .env or a state file.
	relative = norm.NFC.String(filepath.ToSlash(relative))
	if !slices.ContainsFunc(s.include, func(pattern string) bool { return namesIgnoredParts(pattern, relative) }) {
		return "", fmt.Errorf("it leads to %q, which is left out unless a pattern in include names it", relative)
	}
	return target, nil
}

func (s *selector) add(name, location string) error {
	text, err := readText(location)
	if err != nil {
		return err
	}
	if rules.NotBlank(text) != nil {
		s.found.Blank = append(s.found.Blank, name)
		return nil
	}
	remotePath := path.Join(s.remoteDir, name)
	if err := CheckRemotePath(remotePath); err != nil {
		return fmt.Errorf("the server refuses its path: %w", err)
	}
	if err := CheckText(remotePath, text); err != nil {
		return err
	}
	if _, taken := s.found.Files[name]; taken {
		return errors.New("two files have this name, with their accents encoded differently; rename one")
	}
	s.found.Files[name] = LocalFile{Location: location, Hash: Hash(text), TrimmedHash: TrimmedHash(text)}
	return nil
}
