// Package filetree selects and hashes the text files of a local directory, and
// lists a directory of a workspace at every level. It knows nothing of Terraform.
package filetree

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"terraform-provider-envai/internal/rules"
)

// maxBytesOnDisk is larger than the server's limit, because Normalize makes text shorter.
const maxBytesOnDisk = 4 * rules.MaxFileBytes

// Normalize removes what depends on how a file was saved or checked out: its
// byte order mark, its line endings and the composition of its accents. A file
// is hashed and sent in this form.
func Normalize(text string) string { return norm.NFC.String(rules.UnifyFile(text)) }

// Hash returns the SHA-256 of the normalized text, in hexadecimal.
func Hash(text string) string {
	sum := sha256.Sum256([]byte(Normalize(text)))
	return hex.EncodeToString(sum[:])
}

// TrimmedHash is the same for two texts that differ only in what a server may trim.
func TrimmedHash(text string) string { return Hash(rules.CleanText(text)) }

// CheckText says why the server cannot take a normalized text as the file at
// remotePath. It does not refuse blank text, which Select skips.
func CheckText(remotePath, text string) error {
	switch {
	case strings.HasPrefix(text, "\xff\xfe"), strings.HasPrefix(text, "\xfe\xff"):
		return errors.New("it is UTF-16; save it as UTF-8")
	case strings.ContainsRune(text, 0):
		return errors.New("it is binary, and a workspace holds only text")
	case !utf8.ValidString(text):
		return errors.New("it is not UTF-8; save it as UTF-8")
	case remotePath == rules.MemoryPath:
		if err := rules.MaxLength(rules.MaxMemoryLength)(text); err != nil {
			return err
		}
	}
	return rules.FileSize(text)
}

// readText returns a file's normalized text. It never opens a pipe or a device, which could block.
func readText(name string) (string, error) {
	info, err := os.Stat(name)
	switch {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", errors.New("it is not a regular file")
	case info.Size() > maxBytesOnDisk:
		return "", fmt.Errorf("it has %d bytes and the limit is %d", info.Size(), rules.MaxFileBytes)
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	content, err := io.ReadAll(io.LimitReader(file, maxBytesOnDisk))
	return Normalize(string(content)), err
}
