package sandbox

import "testing"

func TestClassifyChoice(t *testing.T) {
	t.Parallel()
	c := converse(t, Options{Turns: []Turn{{
		Steps: []Step{{Say: "x"}}, Judge: []Verdict{{Question: "polite", Context: "please", Choice: "yes"}, {Question: "rude", Choice: "maybe"}},
	}}})
	events, _ := c.ask("Go")
	events.until("turn.completed")
	const body = `{"request_id":%q,"question":%q,"context":{"answer":"please"},
		"choices":[{"label":"yes","description":"d"},{"label":%q,"description":"d"}]}`
	c.post(200, "classify-choice", body, "1", "Is it polite?", "no").has("choice", "yes", "request_id", "1")
	c.post(409, "classify-choice", body, "1", "Is it polite?", "no")
	c.post(422, "classify-choice", body, "2", "Is it polite?", "yes")
	c.post(502, "classify-choice", body, "3", "Is it rude?", "no")
	c.post(502, "classify-choice", body, "4", "Is it long?", "no")
}

func TestAMessageTakesOnlyReadyAttachmentsAndThenNeedsAKey(t *testing.T) {
	t.Parallel()
	c := converse(t, Options{Quirks: Quirks{SlowAttachments: true}})
	route := "/workspaces/" + c.ids.workspace + "/chats/" + c.ids.chat + "/attachments"
	upload := c.with("Content-Type", multipartType).with("Idempotency-Key", "k")
	id := upload.want(202, "POST "+route, filePart+"text"+lastPart, "a.txt").has("data.lifecycle", "uploaded").get("data.attachment_id")
	upload.want(409, "POST "+route, filePart+"other"+lastPart, "a.txt")

	const message = `{"message":"m","attachment_ids":[%q]}`
	keyed := conversation{c.with("Idempotency-Key", "m"), c.ids}
	keyed.post(422, "messages", message, id)
	c.want(200, "GET "+route+"/"+id).has("data.lifecycle", "ready")
	c.post(422, "messages", message, id)
	keyed.post(202, "messages", message, id).has("attachment_ids.0", id)
}
