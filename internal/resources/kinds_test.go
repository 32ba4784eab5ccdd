package resources

import (
	"testing"

	"terraform-provider-envai/internal/resources/lifecycle"
)

func TestEveryKindFitsTogether(t *testing.T) {
	t.Parallel()
	for _, built := range build(&lifecycle.Engine{}) {
		if err := built.Check(t.Context()); err != nil {
			t.Error(err)
		}
	}
}
