package suite

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"terraform-provider-envai/internal/document"
	"terraform-provider-envai/internal/rules"
)

// scriptExtensions mark a file as a program.
var scriptExtensions = []string{".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".pl", ".sh", ".ps1"}

// valueSeparators has whatever can come before a value in YAML or JSON. A dash does so only before
// white space, which for the YAML parser includes three line breaks of Unicode.
var valueSeparators = []string{",", ":", "[", "{", "?", "- ", "-\t", "-\n", "-\u0085", "-\u2028", "-\u2029"}

func isScript(path string) bool {
	return slices.Contains(scriptExtensions, strings.ToLower(filepath.Ext(path)))
}

func isStructured(path string) bool {
	return slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path)))
}

func (l *loader) resolvePath(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(l.dir, path)
}

// fileReference returns the path in a value of the form file://path.
func (l *loader) fileReference(value any) (path string, isFile bool) {
	text, _ := value.(string)
	if path, isFile = strings.CutPrefix(text, "file://"); !isFile {
		return "", false
	}
	return l.resolvePath(path), true
}

// resolveFile replaces a file:// value with the file's text, as promptfoo does, and returns any
// other value as it is. If structured is set, a YAML or JSON file gives its decoded content.
func (l *loader) resolveFile(value any, at Position, structured bool) (_ any, ok bool) {
	path, isFile := l.fileReference(value)
	if !isFile {
		return value, true
	}
	if isScript(path) {
		l.faultf(at, "%s is a script, and a suite runs no script to get a value", document.Quote(path))
		return nil, false
	}
	text, _, ok := l.readText(path, at)
	if ok && structured && isStructured(path) {
		root, ok := l.decode(path, text)
		return root.Value, ok
	}
	if text = strings.TrimSpace(text); ok && text == "" {
		l.faultf(at, "%s is empty", document.Quote(path))
	}
	return text, text != ""
}

// readText returns a file's text with LF line endings, and adds it to the digest.
func (l *loader) readText(path string, namedAt Position) (text string, info os.FileInfo, ok bool) {
	if l.filesRead++; l.filesRead > MaxFiles {
		l.stop(namedAt, "the suite reads more than %d files", MaxFiles)
		return "", nil, false
	}
	l.suite.files = append(l.suite.files, path)
	raw, info, err := readLimited(path)
	if err != nil {
		l.cannotRead(namedAt, path, err)
		return "", nil, false
	}
	// A byte order mark selects UTF-8 or UTF-16. Without one, the text must be UTF-8.
	decoded, _, err := transform.Bytes(unicode.BOMOverride(encoding.UTF8Validator), raw)
	text = rules.UnifyLines(string(decoded))
	if err != nil {
		l.faultf(Position{path, 1 + strings.Count(text, "\n")}, `the text is not UTF-8; save the file as UTF-8 (in a spreadsheet, as "CSV UTF-8")`)
		return "", nil, false
	}
	fmt.Fprintf(l.digest, "%x\n", sha256.Sum256([]byte(text)))
	return text, info, l.spend(namedAt, len(text))
}

func (l *loader) cannotRead(namedAt Position, path string, err error) {
	l.faultf(namedAt, "cannot read %s: %v", document.Quote(path), cmp.Or(errors.Unwrap(err), err))
}

func readLimited(path string) ([]byte, os.FileInfo, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return nil, nil, err
	case !info.Mode().IsRegular():
		return nil, nil, errors.New("it is not a regular file")
	case info.Size() > MaxFileBytes:
		return nil, nil, fmt.Errorf("it has %d bytes, and the limit is %d", info.Size(), MaxFileBytes)
	}
	raw, err := os.ReadFile(path)
	return raw, info, err
}

// checkSeparators reports whether text is within MaxSeparators.
func (l *loader) checkSeparators(at Position, subject, text string, separators ...string) bool {
	found := 0
	for _, separator := range separators {
		found += strings.Count(text, separator)
	}
	if found > MaxSeparators {
		l.stop(at, "the %s has %d separators, such as commas, and the limit is %d; move some of it to other files, and name them with file://",
			subject, found, MaxSeparators)
	}
	return !l.stopped
}

// decode reads the text of a YAML or JSON file.
func (l *loader) decode(path, text string) (document.Field, bool) {
	file := l.faults.Root(path)
	if !l.checkSeparators(Position{File: path}, "file", text, valueSeparators...) {
		return file, false
	}
	parse := file.ParseYAML
	if strings.EqualFold(filepath.Ext(path), ".json") {
		parse = file.ParseJSON
	}
	root := parse(text)
	if root == nil {
		return file, false
	}
	file, ok := file.Decode(root, len(text), document.Limits{
		Subject: "the file", MaxAliasGrowth: MaxAliasGrowth, MaxExpandedBytes: 2 * MaxFileBytes,
	})
	return file, ok && l.spend(positionOf(file), max(sizeOf(file.Value)-len(text), 0))
}

// sizeOf is about the length of a decoded value when it is written out.
func sizeOf(value any) int {
	size := 1
	switch value := value.(type) {
	case string:
		size += len(value)
	case []any:
		for _, item := range value {
			size += sizeOf(item)
		}
	case map[string]any:
		for key, member := range value {
			size += len(key) + sizeOf(member)
		}
	}
	return size
}

// digestFile adds a file that the suite names but does not read, such as an attachment.
func (l *loader) digestFile(path string, namedAt Position) {
	if l.digested[path] {
		return
	}
	l.digested[path] = true
	l.suite.files = append(l.suite.files, path)
	sum, err := hashFile(path)
	if err != nil {
		l.cannotRead(namedAt, path, err)
	}
	fmt.Fprintf(l.digest, "%x\n", sum)
}

// hashFile leaves out a byte order mark and every carriage return, which is all that a checkout
// on another system changes. It streams, because an attachment can be large.
func hashFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum, buffer := sha256.New(), make([]byte, 64<<10)
	for first := true; ; first = false {
		length, err := io.ReadFull(file, buffer)
		chunk := buffer[:length]
		if first {
			chunk = rules.TrimBOM(chunk)
		}
		sum.Write(bytes.ReplaceAll(chunk, []byte("\r"), nil))
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return sum.Sum(nil), nil
		} else if err != nil {
			return nil, err
		}
	}
}
