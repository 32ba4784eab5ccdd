package sandbox

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"path"
	"strings"
)

const maxSourceBytes = 1_000_000_000

var sourceTypes = map[string]string{
	".md": "text/plain", ".txt": "text/plain", ".csv": "text/csv", ".pdf": "application/pdf",
	".mp3": "audio/mpeg", ".mp4": "video/mp4",
	".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
	".docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}

// Upload is what the server keeps of an uploaded file. The bytes are hashed and thrown away.
type Upload struct {
	Name   string
	Size   int64
	SHA256 string // in hex
	// Processing is empty unless it was sent.
	Processing string
}

func (u Upload) mimeType() string { return sourceTypes[strings.ToLower(path.Ext(u.Name))] }

// readUpload streams the body, so it must not be called with the lock held.
func readUpload(c *call) (Upload, error) {
	var upload Upload
	parts, err := c.MultipartReader()
	for err == nil {
		var part *multipart.Part
		if part, err = parts.NextPart(); err == nil {
			err = upload.read(part)
		}
	}
	if refusal, ok := errors.AsType[*reply](err); ok {
		return upload, refusal
	}
	switch {
	case err != io.EOF: //nolint:errorlint // A wrapped EOF is a body that was cut off.
		return upload, badRequest("The body must be a complete multipart form.")
	case upload.Size == 0:
		return upload, invalid("file", "The file field is required and must not be empty.")
	case upload.mimeType() == "":
		return upload, invalid("file", "The file must be MD, TXT, CSV, XLSX, PDF, DOCX, MP3 or MP4.")
	}
	return upload, nil
}

func (u *Upload) read(part *multipart.Part) error {
	switch name := part.FormName(); {
	case name == "processing":
		text, err := io.ReadAll(io.LimitReader(part, maxName))
		if u.Processing = string(text); err == nil && u.Processing != "convert" && u.Processing != "original" {
			return invalid(name, "The processing field must be convert or original.")
		}
		return err
	case name == "file" && u.SHA256 == "":
		hash := sha256.New()
		size, err := io.Copy(hash, io.LimitReader(part, maxSourceBytes+1))
		if size > maxSourceBytes {
			return problem{Type: "file_too_large", Message: "The file is larger than 1 GB."}.reply(http.StatusRequestEntityTooLarge)
		}
		u.Name, u.Size, u.SHA256 = part.FileName(), size, hex.EncodeToString(hash.Sum(nil))
		return err
	default:
		return invalid(name, "The "+name+" field is prohibited.")
	}
}
