package chatturn

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cenkalti/backoff/v5"

	"terraform-provider-envai/internal/envaiclient"
)

// MaxAttachments is the most files that one message can have.
const MaxAttachments = 10

// AttachmentExtensions are the kinds of file that the server takes.
var AttachmentExtensions = []string{".md", ".txt", ".csv", ".pdf", ".mp3", ".mp4"}

// CheckAttachments says why the files cannot be sent with one message. It sends no request.
func CheckAttachments(paths []string) error {
	if len(paths) > MaxAttachments {
		return fmt.Errorf("a message can have at most %d attachments, and this one has %d", MaxAttachments, len(paths))
	}
	var problems []error
	for _, path := range paths {
		_, err := attachmentUpload(path)
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}

// CheckAttachmentName refuses a kind of file that the server does not take.
func CheckAttachmentName(path string) error {
	if !slices.Contains(AttachmentExtensions, strings.ToLower(filepath.Ext(path))) {
		return fmt.Errorf("cannot attach %q: its name must end in one of %s", path, strings.Join(AttachmentExtensions, ", "))
	}
	return nil
}

func attachmentUpload(path string) (envaiclient.Upload, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return envaiclient.Upload{}, fmt.Errorf("cannot attach %q: %w", path, cmp.Or(errors.Unwrap(err), err))
	case !info.Mode().IsRegular():
		return envaiclient.Upload{}, fmt.Errorf("cannot attach %q: it is not a regular file", path)
	case info.Size() == 0:
		return envaiclient.Upload{}, fmt.Errorf("cannot attach %q: it is empty", path)
	}
	open := func() (io.ReadCloser, error) { return os.Open(path) }
	return envaiclient.Upload{Name: filepath.Base(path), Size: info.Size(), Open: open}, CheckAttachmentName(path)
}

// attach uploads the files to the chat, and returns the message with their ids.
func (c *Chat) attach(ctx context.Context, message envaiclient.Message, paths []string) (envaiclient.Message, error) {
	if len(paths) == 0 {
		return message, nil
	}
	message.IdempotencyKey = cmp.Or(message.IdempotencyKey, rand.Text()) // the server demands one
	for i, path := range paths {
		upload, err := attachmentUpload(path)
		if err != nil {
			return message, err
		}
		id, err := c.upload(ctx, upload, fmt.Sprint(message.IdempotencyKey, " ", i))
		if err != nil {
			return message, fmt.Errorf("cannot attach %q: %w", path, err)
		}
		message.AttachmentIDs = append(message.AttachmentIDs, id)
	}
	return message, nil
}

// upload returns the attachment's id once it is ready. The upload's idempotency key depends on
// the message's and on the file, so that a rerun sends the same ids and joins the first turn.
func (c *Chat) upload(ctx context.Context, upload envaiclient.Upload, keyPrefix string) (string, error) {
	file, err := upload.Open()
	if err != nil {
		return "", err
	}
	defer file.Close()
	key := sha256.New()
	if _, err := io.Copy(key, io.MultiReader(strings.NewReader(keyPrefix+"\n"+upload.Name+"\n"), file)); err != nil {
		return "", err
	}
	client := c.runner.client
	attachment, err := client.UploadAttachment(ctx, c.workspaceID, c.ID, upload, fmt.Sprintf("%x", key.Sum(nil)))

	pause := backoff.NewExponentialBackOff()
	pause.InitialInterval, pause.MaxInterval = 50*time.Millisecond, 2*time.Second
	for id := attachment.ID; err == nil; attachment, err = client.GetAttachment(ctx, c.workspaceID, c.ID, id) {
		switch conversion := attachment.Conversion; {
		case attachment.Lifecycle == "ready" && (conversion.Status == "not_required" || conversion.Status == "completed"):
			return id, nil
		case conversion.Failed():
			return "", fmt.Errorf("the server could not convert it: %s", client.Printable(cmp.Or(conversion.ErrorCode, "no reason given")))
		case attachment.Lifecycle == "deleting" || attachment.Lifecycle == "deleted":
			return "", errors.New("the server has deleted it")
		}
		select {
		case <-time.After(pause.NextBackOff()):
		case <-ctx.Done():
			return "", fmt.Errorf("it did not become ready: %w", context.Cause(ctx))
		}
	}
	return "", err
}
