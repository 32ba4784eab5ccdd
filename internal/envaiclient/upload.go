package envaiclient

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime/multipart"
	"net/http"
	"slices"
	"sync/atomic"
)

// Upload is a file to send. It is streamed, never held in memory.
type Upload struct {
	// Name is the file's name, without a directory. The server takes the file type from its extension.
	Name string
	// Size is the exact length in bytes.
	Size int64
	// Open returns the content from the start, and is called for each attempt. If the reader returns
	// an error, even after the last byte, the server never gets a complete request.
	Open func() (io.ReadCloser, error)
}

// form is a multipart body: text fields, then files under one field name.
type form struct {
	fields    map[string]string
	fileField string
	files     []Upload
}

func (r *request) multipart(fields map[string]string, fileField string, files ...Upload) *request {
	r.form = &form{fields, fileField, files}
	return r
}

// attach opens the files and makes them the body of req. Each read extends the deadline.
func (f *form) attach(req *http.Request, deadline *deadline) (*formBody, error) {
	body := &formBody{deadline: deadline}
	var (
		parts   []io.Reader
		framing bytes.Buffer
	)
	writer := multipart.NewWriter(&framing) // writes to a buffer cannot fail
	takeFraming := func() {
		req.ContentLength += int64(framing.Len())
		parts = append(parts, bytes.NewReader(bytes.Clone(framing.Bytes())))
		framing.Reset()
	}
	for _, name := range slices.Sorted(maps.Keys(f.fields)) {
		_ = writer.WriteField(name, f.fields[name])
	}
	for _, upload := range f.files {
		file, err := upload.Open()
		if err != nil {
			return nil, errors.Join(err, body.Close())
		}
		body.files = append(body.files, file)
		_, _ = writer.CreateFormFile(f.fileField, upload.Name)
		takeFraming()
		req.ContentLength += upload.Size
		parts = append(parts, &sizedReader{file, upload.Name, upload.Size})
	}
	_ = writer.Close()
	takeFraming()

	body.content = io.MultiReader(parts...)
	req.Body = body
	req.Header.Set("Content-Type", writer.FormDataContentType())
	return body, nil
}

type formBody struct {
	content  io.Reader
	files    []io.Closer
	deadline *deadline
	failure  atomic.Pointer[error]
}

func (b *formBody) Read(p []byte) (int, error) {
	n, err := b.content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		b.failure.Store(&err)
	}
	b.deadline.extend()
	return n, err
}

func (b *formBody) Close() error {
	for _, file := range b.files {
		_ = file.Close() // it was only read
	}
	return nil
}

// sourceError returns the error of a file's reader, which broke off the request.
func (b *formBody) sourceError() error {
	if b == nil || b.failure.Load() == nil {
		return nil
	}
	return *b.failure.Load()
}

// sizedReader fails when a file is not as long as announced.
type sizedReader struct {
	file      io.Reader
	name      string
	remaining int64
}

func (r *sizedReader) Read(p []byte) (int, error) {
	n, err := r.file.Read(p)
	r.remaining -= int64(n)
	if r.remaining < 0 || (r.remaining > 0 && errors.Is(err, io.EOF)) {
		return 0, fmt.Errorf("%s changed size while it was being sent", r.name)
	}
	return n, err
}
