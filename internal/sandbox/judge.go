package sandbox

import (
	"errors"
	"net/http"
	"slices"
	"strings"
)

const maxClassificationBytes = 1 << 20

// Verdict scripts what classify-choice picks for a turn's answer. The first one that matches is used.
type Verdict struct {
	// Question and Context are text that the request's question, and its context as JSON, must
	// contain. Empty matches anything.
	Question string `yaml:"question"`
	Context  string `yaml:"context"`
	// Choice is the label to pick. If the request has no such label, the call fails with 502.
	Choice string `yaml:"choice"`
}

// Judgement is an accepted classify-choice request.
type Judgement struct {
	ChatID, Question string
	Context          string // as JSON
	Choice           string // empty if there was no verdict
}

func checkVerdicts(verdicts []Verdict) error {
	if slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.Choice == "" }) {
		return errors.New("each entry of judge needs a choice")
	}
	return nil
}

func (s *Server) classifyChoice(c *call, ch *chat) (*reply, error) {
	if !s.hasNewerGateway() {
		return nil, notFound("Route")
	}
	if len(c.body) > maxClassificationBytes {
		return nil, failure(http.StatusRequestEntityTooLarge, "The body is larger than 1 MiB.")
	}
	f, err := c.form()
	if err != nil {
		return nil, err
	}
	var requestID string
	judgement := Judgement{ChatID: ch.id}
	f.require("request_id", "context", "question", "choices")
	f.text("request_id", 128, &requestID)
	f.text("question", 8192, &judgement.Question)
	context, _ := f.value("context")
	labels := readLabels(f)
	switch err := f.err(); {
	case err != nil:
		return nil, err
	case ch.active != nil:
		return nil, turnInProgress()
	case slices.Contains(ch.classifications, requestID):
		return nil, failure(http.StatusConflict, "The request id has been used.")
	}
	ch.classifications = append(ch.classifications, requestID)

	judgement.Context = string(appendJSON(nil, context))
	if choice := ch.scriptedChoice(judgement); slices.Contains(labels, choice) {
		judgement.Choice = choice
	}
	s.history.Judgements = append(s.history.Judgements, judgement)
	if judgement.Choice == "" {
		return nil, failure(http.StatusBadGateway, "The sandbox's script has no verdict for this question.")
	}
	return bare(http.StatusOK, fields{
		"choice": judgement.Choice, "model": SubagentModel, "request_id": requestID, "invocation_id": s.newID("inv"),
	}), nil
}

func readLabels(f *form) []string {
	var labels []string
	f.objects("choices", func(item *form) {
		var label string
		item.require("label", "description")
		item.text("label", 128, &label)
		item.text("description", 4096, new(string))
		item.refuseUnknown()
		if label != strings.TrimSpace(label) || slices.Contains(labels, label) {
			item.refuse("label", "must be unique, with no space around it")
		}
		labels = append(labels, label)
	})
	if len(labels) < 2 || len(labels) > 32 {
		f.refuse("choices", "must have from 2 to 32 items")
	}
	return labels
}

// scriptedChoice looks at the chat's turns, newest first. It is empty if no verdict matches.
func (ch *chat) scriptedChoice(judgement Judgement) string {
	for _, t := range slices.Backward(ch.turns) {
		for _, verdict := range t.script.Judge {
			if containsWords(judgement.Question, verdict.Question) && containsWords(judgement.Context, verdict.Context) {
				return verdict.Choice
			}
		}
	}
	return ""
}
