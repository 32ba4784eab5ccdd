package sandbox

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
)

const (
	maxAttachments      = 10
	unsentAttachmentTTL = 24 * time.Hour
)

type attachment struct {
	Upload
	id, idempotencyKey string
	ready              bool
	createdAt          time.Time
}

// hasNewerGateway reports whether the server has attachments, the Idempotency-Key header on
// messages, strict_model and classify-choice.
func (s *Server) hasNewerGateway() bool {
	return s.quirks.NewerGateway || s.generation == Current && !s.quirks.OlderGateway
}

// hasWikiOriginals reports whether an upload may ask for processing=original.
func (s *Server) hasWikiOriginals() bool { return s.generation == Current || s.quirks.NewerGateway }

func (s *Server) uploadAttachment(c *call) (*reply, error) {
	upload, uploadErr := readUpload(c)
	key, keyErr := c.requiredIdempotencyKey()

	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.hasNewerGateway() {
		return nil, notFound("Route")
	}
	ch, err := s.findChat(c)
	if err := cmp.Or(err, keyErr, uploadErr); err != nil {
		return nil, err
	}
	i := slices.IndexFunc(ch.attachments, func(a *attachment) bool { return a.idempotencyKey == key })
	switch extension := strings.ToLower(path.Ext(upload.Name)); {
	case upload.Processing != "":
		return nil, invalid("processing", "The processing field is prohibited.")
	case extension == ".xlsx" || extension == ".docx":
		return nil, invalid("file", "The file must be MD, TXT, CSV, PDF, MP3 or MP4.")
	case i >= 0 && ch.attachments[i].Upload != upload:
		return nil, idempotencyConflict()
	case i < 0:
		i = len(ch.attachments)
		ch.attachments = append(ch.attachments, &attachment{upload, s.newID("att"), key, !s.quirks.SlowAttachments, s.now()})
	}
	return data(http.StatusAccepted, s.attachmentView(ch, ch.attachments[i])), nil
}

func (s *Server) getAttachment(c *call, ch *chat) (*reply, error) {
	a := ch.attachment(c.PathValue("attachment"))
	if a == nil {
		return nil, notFound("Attachment")
	}
	a.ready = true
	return data(http.StatusOK, s.attachmentView(ch, a)), nil
}

func (ch *chat) attachment(id string) *attachment {
	if i := slices.IndexFunc(ch.attachments, func(a *attachment) bool { return a.id == id }); i >= 0 {
		return ch.attachments[i]
	}
	return nil
}

func (s *Server) attachmentView(ch *chat, a *attachment) fields {
	lifecycle := uploaded
	if a.ready {
		lifecycle = "ready"
	}
	return fields{
		"attachment_id": a.id, "workspace_id": ch.workspace.id, "chat_id": ch.id, "original_name": a.Name,
		"mime_type": a.mimeType(), "byte_size": a.Size, "lifecycle": lifecycle, "revision": 1,
		"conversion": fields{"status": "not_required", "retryable": false}, "derived": nil,
		"expires_at": s.timestamp(a.createdAt.Add(unsentAttachmentTTL)), "usage_cost": s.usageCost(nil),
	}
}

// readAttachmentIDs returns the attachments that a message names, in its order.
func readAttachmentIDs(f *form, ch *chat) []*attachment {
	ids, _ := typed[[]any](f, "attachment_ids", "a list")
	var attachments []*attachment
	for _, item := range ids {
		id, _ := item.(string)
		a := ch.attachment(id)
		if a == nil || !a.ready || slices.Contains(attachments, a) || len(ids) > maxAttachments {
			f.refuse("attachment_ids", "must be at most %d different attachments of this chat that are ready", maxAttachments)
			return nil
		}
		attachments = append(attachments, a)
	}
	return attachments
}

// eventView is the attachment as turn.started has it.
func (a *attachment) eventView() fields {
	return fields{
		"attachment_id": a.id, "original_name": a.Name, "revision": 1, "sha256": a.SHA256, "bytes": a.Size,
		"conversion": fields{"status": "not_required"},
	}
}
