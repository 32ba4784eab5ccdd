package resources

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"os"
	"path/filepath"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/rules"
)

// localFileSize returns a file's size, or an error if the wiki would not accept the file. It
// does not read the file.
func localFileSize(path string) (int64, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return 0, err
	case !info.Mode().IsRegular():
		return 0, fmt.Errorf("%q is not a regular file", path)
	case info.Size() == 0:
		return 0, fmt.Errorf("%q is empty", path)
	case info.Size() > rules.MaxWikiSourceBytes:
		return 0, fmt.Errorf("%q has %d bytes, and the limit is %d", path, info.Size(), rules.MaxWikiSourceBytes)
	}
	return info.Size(), nil
}

func hashLocalFile(path string) (string, error) {
	if _, err := localFileSize(path); err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return hex.EncodeToString(digest.Sum(nil)), err
}

var errFileChanged = errors.New("the file changed after this plan was made")

// localUpload streams a file. At the end of the file it calls accept with the hash of what was
// read. If accept returns an error, the request is aborted before it is complete.
func localUpload(path string, accept func(sha256 string) error) (envaiclient.Upload, error) {
	size, err := localFileSize(path)
	return envaiclient.Upload{Name: filepath.Base(path), Size: size, Open: func() (io.ReadCloser, error) {
		file, err := os.Open(path)
		return &verifiedReader{ReadCloser: file, digest: sha256.New(), accept: accept}, err
	}}, err
}

type verifiedReader struct {
	io.ReadCloser
	digest hash.Hash
	accept func(sha256 string) error
}

func (r *verifiedReader) Read(buffer []byte) (int, error) {
	n, err := r.ReadCloser.Read(buffer)
	r.digest.Write(buffer[:n])
	if errors.Is(err, io.EOF) {
		err = cmp.Or(r.accept(hex.EncodeToString(r.digest.Sum(nil))), err)
	}
	return n, err
}
