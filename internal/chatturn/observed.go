package chatturn

import "terraform-provider-envai/internal/assertion"

// Observed is the result as assertions see it. The caller sets Judge if it has rubrics.
func (r Result) Observed() assertion.Turn {
	turn := assertion.Turn{Answer: r.Answer, Delegations: r.Delegations, Cost: r.Cost, Latency: r.Latency}
	for _, call := range r.ToolCalls {
		turn.ToolCalls = append(turn.ToolCalls, assertion.ToolCall{Name: call.Name, Args: call.Args, Succeeded: call.Succeeded})
	}
	return turn
}
