package chatturn

import (
	"encoding/json"

	"terraform-provider-envai/internal/atp"
	"terraform-provider-envai/internal/tooling"
)

const clientKind = "client"

// ToolCall is an agent's attempt to call a tool, whether or not the tool ran.
type ToolCall struct {
	Name  string
	Agent string
	// Args is always a JSON object.
	Args json.RawMessage
	// BuiltIn is set if the server runs the tool.
	BuiltIn bool
	// Succeeded is set if the call returned without an error.
	Succeeded bool
	// Failure says why this client answered with an error. It is nil for any other call.
	Failure *tooling.Failure
}

// callKey names a call. The id of a built-in tool's call is unique only within one running
// agent. A request has an id that is unique in the chat, and an empty instanceID.
type callKey struct{ instanceID, callID string }

// callLog builds the list of a turn's tool calls from its events.
type callLog struct {
	calls []*ToolCall
	byKey map[callKey]*ToolCall
	// Some servers announce a client tool's call with agent.tool.start as well as with its
	// request, and the two ids need not be the same. These hold calls of which one was seen.
	onlyStarted, onlyRequested map[caller][]*ToolCall
}

type caller struct{ instanceID, tool string }

func (l *callLog) add(agent *atp.Agent, tool string, args json.RawMessage) *ToolCall {
	if l.calls == nil {
		l.byKey, l.onlyStarted, l.onlyRequested = map[callKey]*ToolCall{}, map[caller][]*ToolCall{}, map[caller][]*ToolCall{}
	}
	call := &ToolCall{Name: tool, Agent: agent.Name, Args: args}
	l.calls = append(l.calls, call)
	return call
}

func (l *callLog) started(agent *atp.Agent, start *atp.ToolStart) {
	if start.Kind != clientKind {
		call := l.add(agent, start.ToolName, start.Args)
		call.BuiltIn, l.byKey[callKey{agent.InstanceID, start.CallID}] = true, call
		return
	}
	by := caller{agent.InstanceID, start.ToolName}
	if takeFirst(l.onlyRequested, by) == nil {
		call := l.add(agent, start.ToolName, start.Args)
		l.onlyStarted[by] = append(l.onlyStarted[by], call)
	}
}

func (l *callLog) requested(agent *atp.Agent, request *atp.ToolRequest) {
	key, by := callKey{callID: request.CallID}, caller{agent.InstanceID, request.ToolName}
	if l.byKey[key] != nil {
		return
	}
	call := takeFirst(l.onlyStarted, by)
	if call == nil {
		call = l.add(agent, request.ToolName, request.Args)
		l.onlyRequested[by] = append(l.onlyRequested[by], call)
	}
	call.Args, call.BuiltIn, l.byKey[key] = request.Args, request.Kind != clientKind, call
}

func takeFirst(queues map[caller][]*ToolCall, by caller) *ToolCall {
	queue := queues[by]
	if len(queue) == 0 {
		return nil
	}
	queues[by] = queue[1:]
	return queue[0]
}

// returned records a call's outcome. It returns nil if the call is not known.
func (l *callLog) returned(key callKey, isError bool) *ToolCall {
	call := l.byKey[key]
	if call != nil {
		call.Succeeded = !isError
	}
	return call
}

// list returns the calls, each with its failure if it has one.
func (l *callLog) list(failures []tooling.Failure) []ToolCall {
	for _, failure := range failures {
		l.byKey[callKey{callID: failure.CallID}].Failure = &failure
	}
	var calls []ToolCall
	for _, call := range l.calls {
		calls = append(calls, *call)
	}
	return calls
}
