package assertion

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// CostAtMost holds when the turn cost no more than this many US dollars. An unknown cost is an error.
func CostAtMost(dollars float64) Assertion {
	return Assertion{test: func(_ context.Context, turn Turn) (bool, string, error) {
		if turn.Cost == nil {
			return false, "", errors.New("the server does not know the turn's cost")
		}
		holds := *turn.Cost <= dollars
		return holds, fmt.Sprintf("the turn cost $%s, %s $%s", decimal(*turn.Cost), comparison(holds), decimal(dollars)), nil
	}}
}

func latencyAtMost(milliseconds float64) Assertion {
	return Assertion{test: func(_ context.Context, turn Turn) (bool, string, error) {
		took := float64(turn.Latency) / float64(time.Millisecond)
		holds := took <= milliseconds
		return holds, fmt.Sprintf("the turn took %.1f ms, %s %s ms", took, comparison(holds), decimal(milliseconds)), nil
	}}
}

func comparison(within bool) string { return choose(within, "no more than", "more than") }

func decimal(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
