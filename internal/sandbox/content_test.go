package sandbox

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"strings"
	"testing"
)

const fileBody = `{"path":%q,"content":%q}`

func (c client) workspacePath() string {
	return "/workspaces/" + c.create("/workspaces", `{"name":"w"}`)
}

func TestFiles(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	files := c.workspacePath() + "/files"
	at := func(path string) string { return files + "?path=" + url.QueryEscape(path) }
	const odd = "/docs/é 100%+#?.md"

	c.want(404, "PUT "+files, fileBody, odd, "x").has("error.type", "file_not_found")
	c.want(201, "POST "+files, fileBody, odd, "x").has("data.path", odd[1:], "data.content", absent)
	c.want(200, "PUT "+files, fileBody, odd, " y\r\n")
	c.want(200, "GET "+at(odd)).has("data.content", " y\r\n", "data.size", "4", "data.mime_type", "text/markdown")
	c.want(200, "GET "+at("/")).has("data.entries.#", "3", "data.entries.0.name", "docs")
	c.want(404, "GET "+at(odd+"/below")).has("error.type", "file_not_found")
	c.want(404, "GET /workspaces/wsp_none/files?path=/").has("error.type", "not_found")

	for _, taken := range []string{odd, odd + "/below", "/", "/wiki", "/docs"} {
		c.want(409, "POST "+files, fileBody, taken, "x").has("error.type", "file_conflict")
	}
	for _, bad := range []string{"a", "/a/../b", "/a..b", "/a//b", "/a/", `/a\b`, "/a\tb", "/" + strings.Repeat("a", maxPathLength)} {
		c.refuses("path", "POST "+files, fileBody, bad, "x")
	}
	fullLength := strings.Repeat("x\n", maxFileLines)
	for _, bad := range []string{"", fullLength + "x", strings.Repeat("x", maxFileBytes+1)} {
		c.refuses("content", "POST "+files, fileBody, "/a", bad)
	}
	c.refuses("content", "POST "+files, fileBody, memoryFile, strings.Repeat("x", maxMemoryLength+1))
	c.want(403, "POST "+files, fileBody, "/wiki/raw/a.md", "x").has("error.type", "managed_wiki_namespace")
	c.want(201, "POST "+files, fileBody, "/a", fullLength)
	c.SetQuirks(Quirks{FinalNewlineCountsAsLine: true})
	c.refuses("content", "PUT "+files, fileBody, "/a", fullLength)

	c.want(409, "DELETE "+at("/docs"))
	c.want(409, "DELETE "+at("/skills")+"&recursive=true")
	c.want(204, "DELETE "+at(odd))
	c.want(404, "GET "+at("/docs"))
}

func TestFileQuirks(t *testing.T) {
	t.Parallel()
	c := start(t, Options{Quirks: AllQuirks()})
	files := c.workspacePath() + "/files"
	c.want(409, "POST "+files, fileBody, memoryFile, "x")
	c.want(422, "GET "+files+"?path=a").has("error.type", "invalid_path")
	c.want(201, "POST "+files, fileBody, "/d/a", " x\n").has("data.path", "/d/a", "data.size", "1")
	c.want(204, "DELETE "+files+"?path=/d/a")
	c.want(200, "GET "+files+"?path=/d").has("data.entries", "null")
	c.SetQuirks(Quirks{MemoryFileUndeletable: true, WikiReadOnly: true})
	c.want(409, "DELETE "+files+"?path="+memoryFile)
	c.want(403, "POST "+files, fileBody, "/wiki/a.md", "x")
}

func TestSkills(t *testing.T) {
	t.Parallel()
	c := start(t, Options{Quirks: AllQuirks()})
	skills := "/projects/" + c.Credentials.ProjectID + "/skills"
	skill := skills + "/" + c.create(skills, `{"name":"b","content":" kept\r\n","description":"d"}`)
	c.create(skills, `{"name":"a","content":%q}`, strings.Repeat("é", maxSkillLength))
	for _, name := range []string{"a", "memory", "Upper"} {
		c.refuses("name", "PUT "+skill, `{"name":%q}`, name)
	}
	c.refuses("content", "PUT "+skill, `{"content":" \n"}`)
	c.refuses("project_id", "PUT "+skill, `{"project_id":"p"}`)
	c.want(200, "PUT "+skill, `{"name":"c"}`).has("data.content", " kept\r\n", "data.description", "d")
	c.want(200, "GET "+skills).has("data.0.name", "a", "data.1.name", "c")
	c.as(c.NewProject().APIKey).want(403, "GET "+skill)
	c.want(204, "DELETE "+skill)
	c.want(404, "GET "+skill)
}

const (
	multipartType = "multipart/form-data; boundary=B"
	filePart      = "--B\r\nContent-Disposition: form-data; name=\"file\"; filename=%q\r\n\r\n"
	originalPart  = "\r\n--B\r\nContent-Disposition: form-data; name=\"processing\"\r\n\r\noriginal"
	lastPart      = "\r\n--B--\r\n"
)

func (c client) upload(status int, workspace, key, name, content string) response {
	c.t.Helper()
	return c.with("Content-Type", multipartType).with("Idempotency-Key", key).
		want(status, "POST "+workspace+"/files/sources", filePart+"%s"+lastPart, name, content)
}

// convertedSource gives the new source's id.
func (c client) convertedSource(workspace, name string) string {
	c.t.Helper()
	id := c.upload(202, workspace, name, name, "text").has("data.lifecycle", uploaded).get("data.file_id")
	c.await("GET "+workspace+"/files/sources/"+id, "data.lifecycle", inbox)
	return id
}

func (c client) startSync(status int, workspace, key string) response {
	c.t.Helper()
	return c.with("Idempotency-Key", key).want(status, "POST "+workspace+"/wiki/syncs", `{"webhook_url":"https://example.com/hook"}`)
}

func (c client) sync(workspace, key, outcome string) response {
	c.t.Helper()
	return c.await("GET "+workspace+"/wiki/operations/"+c.startSync(202, workspace, key).get("data.operation_id"), "data.status", outcome)
}

func TestWikiSourceLifecycle(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	w := c.workspacePath()
	id := c.convertedSource(w, "a.md")
	source, withdraw := "GET "+w+"/files/sources/"+id, "POST "+w+"/wiki/outbox/files"
	c.upload(202, w, "a.md", "a.md", "text").has("data.file_id", id)
	c.upload(409, w, "a.md", "a.md", "other").has("error.code", "idempotency_conflict")
	c.want(200, "GET "+w+"/files?path=/wiki/raw").has("data.entries", "[]", "data.wiki_sources.0.file_id", id)

	c.sync(w, "1", "completed").has("data.phases.inbox.succeeded", "1", "data.phases.outbox.status", "skipped_empty")
	c.want(200, "GET "+w+"/files?path=/wiki/raw").has("data.entries.0.wiki.id", id)
	c.want(200, "GET "+w+"/wiki/categories").has("data.categories.#", "1")

	c.want(200, withdraw, `{"file_id":%q}`, id).has("data.lifecycle", outbox)
	c.want(200, withdraw, `{"file_id":%q}`, id)
	c.want(200, "GET "+w+"/files?path=/wiki/raw").has("data.entries", "[]", "data.wiki_sources", "[]")
	c.upload(202, w, "a.md", "a.md", "text").has("data.file_id", id, "data.lifecycle", outbox)
	c.sync(w, "2", "completed")
	c.want(200, source).has("data.lifecycle", deleted)

	held := c.WikiSources(strings.TrimPrefix(w, "/workspaces/"))
	equal(t, "sources held", len(held), 1)
	equal(t, "upload", held[0].Upload, Upload{Name: "a.md", Size: 4, SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte("text")))})

	c.SetQuirks(Quirks{WithdrawTwiceConflict: true})
	c.want(409, withdraw, `{"file_id":%q}`, id)
	c.SetQuirks(Quirks{TombstonesExpire: true})
	c.want(404, source)
}

func TestUploadChecks(t *testing.T) {
	t.Parallel()
	c := start(t, Options{Generation: Older})
	w := c.workspacePath()
	c.upload(422, w, "k", "a.exe", "x")
	c.upload(422, w, "k", "a.md", "")
	c.upload(422, w, "", "a.md", "x")
	c.upload(422, w, "k", "a.md", "x"+originalPart)
	c.with(versionHeader).upload(426, w, "k", "a.md", "x")
	c.with("Content-Type", multipartType).with("Idempotency-Key", "k").want(400, "POST "+w+"/files/sources", filePart+"cut off", "a.md")
	c.as(c.Upgrade().APIKey).upload(202, w, "k", "a.md", "x"+originalPart).has("data.lifecycle", inbox, "data.conversion.status", "not_required")
}

func TestWikiFaults(t *testing.T) {
	t.Parallel()
	c := start(t, Options{})
	w := c.workspacePath()
	c.InjectWiki(WikiFault{Name: "bad.mp4", Code: "audio_track_missing"})
	c.InjectWiki(WikiFault{Name: "busy.pdf", Recoverable: true})
	c.InjectWiki(WikiFault{Name: "odd.md", Stage: Indexing, Code: "index_failed"})
	failed := func(name string) (string, response) {
		line := "GET " + w + "/files/sources/" + c.upload(202, w, name, name, "x").get("data.file_id")
		return line, c.await(line, "data.conversion.status", "failed")
	}
	_, bad := failed("bad.mp4")
	bad.has("data.conversion.error_code", "audio_track_missing", "data.conversion.recoverable", "false")
	busy, r := failed("busy.pdf")
	r.has("data.conversion.recoverable", "true")

	odd := c.convertedSource(w, "odd.md")
	c.convertedSource(w, "good.md")
	c.sync(w, "1", "failed").has("data.phases.inbox.succeeded", "1", "data.phases.outbox.status", "skipped_empty",
		"data.phases.inbox.files.0.file_id", odd, "data.phases.inbox.files.0.error_code", "index_failed")

	c.ClearFaults()
	c.await(busy, "data.lifecycle", inbox)
	c.InjectWiki(WikiFault{Stage: Indexing, Stall: true})
	running := c.sync(w, "stalled", "running").get("data.operation_id")
	for i := range maxWaitingRuns {
		c.startSync(202, w, fmt.Sprint("waiting", i)).has("data.status", "queued")
	}
	c.startSync(429, w, "more").has("error.code", "wiki_queue_full")
	c.startSync(202, w, "stalled").has("data.operation_id", running)
	c.with("Idempotency-Key", "k").refuses("webhook_url", "POST "+w+"/wiki/inbox/runs", `{"webhook_url":"http://example.com"}`)
	c.ClearFaults()
	c.sync(w, "waiting1", "completed")
}

// BenchmarkUpload shows, with -benchmem, that an upload is not held in memory.
func BenchmarkUpload(b *testing.B) {
	c := start(b, Options{})
	w := c.workspacePath()
	content := make([]byte, 64<<20)
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		body := io.MultiReader(strings.NewReader(fmt.Sprintf(filePart, "a.txt")), bytes.NewReader(content), strings.NewReader(lastPart))
		r, err := c.with("Content-Type", multipartType).with("Idempotency-Key", "k").try("POST "+w+"/files/sources", body)
		if err != nil || r.status != 202 {
			b.Fatal(r.body, err)
		}
	}
}
