package pull

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"regexp"
	"strings"

	"terraform-provider-envai/internal/tfplan"
)

// SaveDir is the directory in the root module that gets the server's values of the changes that are left.
const SaveDir = ".envai-pull"

// saveServerValues saves what a person needs to finish the changes that are left.
// Files of earlier runs stay: after an apply they can be the only copy of an edit.
func (p *puller) saveServerValues() error {
	// A root keeps a link from leading the files out of the module.
	root, err := os.OpenRoot(p.config.Dir)
	if err != nil {
		return err
	}
	defer root.Close()

	for _, c := range p.changes {
		if !c.selected || c.left == nil || c.server == nil || c.resource.IsSensitive(c.attribute) {
			continue
		}
		text, extension := c.serverText()
		c.savedAs = unusedName(root, path.Join(SaveDir, fileName(c.slot)), extension, text)
		err := errors.Join(
			root.MkdirAll(SaveDir, 0o700),
			root.WriteFile(path.Join(SaveDir, ".gitignore"), []byte("*\n"), 0o600),
			root.WriteFile(c.savedAs, []byte(text), 0o600))
		if err != nil {
			return fmt.Errorf("cannot save the server's value: %w", err)
		}
	}
	return nil
}

// unusedName adds a number to the name while a file of that name holds another text.
func unusedName(root *os.Root, stem, extension, text string) string {
	name := stem + extension
	for number := 2; ; number++ {
		if earlier, err := root.ReadFile(name); err != nil || string(earlier) == text {
			return name
		}
		name = fmt.Sprintf("%s.%d%s", stem, number, extension)
	}
}

func (c *change) serverText() (text, extension string) {
	if c.file != "" {
		return c.fileText, ".txt"
	}
	if text, ok := c.server.(string); ok {
		return text, ".txt"
	}
	return tfplan.IndentJSON(c.server), ".json"
}

var unsafeInName = regexp.MustCompile(`[^a-z0-9_.-]+`)

// fileName is safe on every file system. If it had to change the address, a hash keeps it distinct.
func fileName(at slot) string {
	const maxLength = 150
	name := strings.TrimSuffix(at.address+"."+at.attribute+"."+at.file, ".")
	safe := unsafeInName.ReplaceAllString(strings.ToLower(name), "_")
	if safe == name && len(name) <= maxLength {
		return name
	}
	hash := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%.*s.%x", maxLength, safe, hash[:4])
}
