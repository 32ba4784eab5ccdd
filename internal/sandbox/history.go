package sandbox

import "slices"

// History records what the gateway has accepted, on URL and QuietURL, including in deleted chats.
// Refused requests are only in the request log.
type History struct {
	Messages    []Message
	ToolOutputs []ToolOutput
	// Cancelled has the id of the active turn for each cancel.
	Cancelled  []string
	Judgements []Judgement
}

// Message is an accepted message.
type Message struct {
	ChatID, TurnID, Text, Model, IdempotencyKey string
	StrictModel                                 bool
	Attachments                                 []Upload
	// Repeated is set if the idempotency key was known, so that no turn began.
	Repeated bool
	// AfterPing is set if an open stream of the chat had been sent a ping.
	AfterPing bool
}

// ToolOutput is a client's accepted answer to a tool request.
type ToolOutput struct {
	ChatID, CallID, Tool, Output string
	IsError                      bool
}

// History gives a copy of all that was accepted so far.
func (s *Server) History() History {
	s.mu.Lock()
	defer s.mu.Unlock()
	return History{
		slices.Clone(s.history.Messages), slices.Clone(s.history.ToolOutputs),
		slices.Clone(s.history.Cancelled), slices.Clone(s.history.Judgements),
	}
}

func (st *stream) hasPingedListener() bool {
	for l := range st.listeners {
		if l.pinged {
			return true
		}
	}
	return false
}
