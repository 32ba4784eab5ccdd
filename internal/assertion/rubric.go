package assertion

import (
	"context"
	"errors"
	"fmt"
)

// Rubric holds when [Turn.Judge] finds that the answer meets the rubric.
func Rubric(rubric string) Assertion {
	return Assertion{rubric: rubric, test: func(ctx context.Context, turn Turn) (bool, string, error) {
		if turn.Judge == nil {
			return false, "", errors.New("there is no judge to ask")
		}
		holds, err := turn.Judge(ctx, rubric)
		if err != nil {
			return false, "", err
		}
		return holds, fmt.Sprintf("the judge found that the answer %s %s", choose(holds, "meets", "does not meet"), quote(rubric)), nil
	}}
}
