package chatturn

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"terraform-provider-envai/internal/atp"
)

// transcript writes events as JSON Lines, each at once, so that a killed run leaves all it saw.
// A nil transcript writes nothing.
type transcript struct {
	file *os.File
	line bytes.Buffer
}

func createTranscript(path string) (*transcript, error) {
	if path == "" {
		return nil, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, transcriptError(err)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	return &transcript{file: file}, transcriptError(err)
}

func (t *transcript) write(event atp.Event) error {
	if t == nil {
		return nil
	}
	t.line.Reset()
	if err := json.Compact(&t.line, event.Raw); err != nil {
		return transcriptError(err)
	}
	t.line.WriteByte('\n')
	_, err := t.line.WriteTo(t.file)
	return transcriptError(err)
}

func (t *transcript) close() error {
	if t == nil {
		return nil
	}
	return transcriptError(t.file.Close())
}

func transcriptError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write transcript_file: %w", err)
}
