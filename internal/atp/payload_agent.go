package atp

import (
	"encoding/json"
	"time"
)

// AgentStarted opens an agent's part in a turn.
type AgentStarted struct {
	Name     string  `json:"name"`
	Role     string  `json:"role"`
	Model    string  `json:"model"`
	ParentID *string `json:"parent_id"`
}

// TextDelta is the next piece of an agent's text.
type TextDelta struct {
	Delta string `json:"delta"`
}

// TextDone is an agent's whole text, which replaces the pieces.
type TextDone struct {
	Text string `json:"text"`
}

// ReasoningDelta is the next piece of an agent's reasoning.
type ReasoningDelta struct {
	Delta string `json:"delta"`
}

// ReasoningDone is an agent's whole reasoning.
type ReasoningDone struct {
	Text string `json:"text"`
}

// Plan is what an agent means to do.
type Plan struct {
	Plan string `json:"plan"`
}

// Delegated hands a task to a member.
type Delegated struct {
	ChildInstanceID string `json:"child_instance_id" id:"ag_"`
	ChildName       string `json:"child_name"`
	Mode            string `json:"mode"`
	Title           string `json:"title"`
	Task            string `json:"task"`
}

// ToolStart opens a call that the platform runs.
type ToolStart struct {
	CallID   string          `json:"call_id"`
	ToolName string          `json:"tool_name"`
	Kind     string          `json:"kind"`
	Args     json.RawMessage `json:"args" is:"arguments"`
}

// ToolDelta is partial output of a platform tool.
type ToolDelta struct {
	CallID string `json:"call_id"`
	Delta  string `json:"delta"`
}

// ToolComplete closes a ToolStart.
type ToolComplete struct {
	CallID  string          `json:"call_id"`
	Result  json.RawMessage `json:"result"`
	IsError bool            `json:"is_error"`
}

// ToolRequest asks the client to run a tool. Nothing in it is trusted until Signature is verified.
type ToolRequest struct {
	CallID    string          `json:"call_id" id:"tc_"`
	ToolName  string          `json:"tool_name"`
	Kind      string          `json:"kind"`
	Args      json.RawMessage `json:"args" is:"arguments"`
	Signature Signature       `json:"signature"`
}

// Signature signs a ToolRequest's call id, tool name and arguments.
type Signature struct {
	Alg   string `json:"alg"`
	KeyID string `json:"kid"`
	Sig   string `json:"sig"`
}

// ToolResult closes a ToolRequest with a client's answer or the server's timeout.
type ToolResult struct {
	CallID  string `json:"call_id" id:"tc_"`
	Output  string `json:"output"`
	IsError bool   `json:"is_error"`
}

// Escalate asks a parent agent to allow a tool call.
type Escalate struct {
	EscalationID string          `json:"escalation_id"`
	AgentID      string          `json:"agent_id"`
	Reason       string          `json:"reason"`
	ToolName     string          `json:"tool_name"`
	Args         json.RawMessage `json:"args" is:"arguments"`
}

// EscalationResult closes an Escalate.
type EscalationResult struct {
	EscalationID string `json:"escalation_id"`
	Approve      bool   `json:"approve"`
	Reason       string `json:"reason"`
}

// Artifact is a file that an agent made.
type Artifact struct {
	ArtifactID   string `json:"artifact_id"`
	Name         string `json:"name"`
	MediaType    string `json:"media_type"`
	Size         int64  `json:"size"`
	Path         string `json:"path,omitempty"`
	GenerationID string `json:"generation_id,omitempty"`
	ExpiresAt    string `json:"expires_at,omitempty"`
}

// ContextCompacting says that an agent's history is being summarised.
type ContextCompacting struct {
	TurnID          string  `json:"turn_id,omitempty"`
	Reason          string  `json:"reason,omitempty"`
	ContextTokens   int64   `json:"context_tokens,omitempty"`
	ThresholdTokens int64   `json:"threshold_tokens,omitempty"`
	WindowTokens    int64   `json:"window_tokens,omitempty"`
	Threshold       float64 `json:"threshold,omitempty"`
}

// ContextCompacted carries the summary.
type ContextCompacted struct {
	NewContext    string `json:"new_context"`
	TurnID        string `json:"turn_id,omitempty"`
	ContextTokens int64  `json:"context_tokens,omitempty"`
}

// AgentDone closes an AgentStarted. It does not end the turn.
type AgentDone struct {
	Status         string `json:"status"`
	Summary        string `json:"summary"`
	Usage          Usage  `json:"usage"`
	DurationMS     int64  `json:"duration_ms"`
	RequestedModel string `json:"requested_model,omitempty"`
	Model          string `json:"model,omitempty"`
}

// AgentFailed says why an agent gave up. It does not end the turn.
type AgentFailed struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// ApprovalRequest asks a person to allow a tool call.
type ApprovalRequest struct {
	ApprovalID    string          `json:"approval_id"`
	OriginAgentID string          `json:"origin_agent_id"`
	ToolName      string          `json:"tool_name"`
	Args          json.RawMessage `json:"args" is:"arguments"`
	Reason        string          `json:"reason"`
	Deadline      time.Time       `json:"deadline"`
}

// ApprovalResponse closes an ApprovalRequest.
type ApprovalResponse struct {
	ApprovalID string `json:"approval_id"`
	Approve    bool   `json:"approve"`
	Reason     string `json:"reason"`
}

// ApprovalExpire closes an ApprovalRequest that nobody answered.
type ApprovalExpire struct {
	ApprovalID string `json:"approval_id"`
}
