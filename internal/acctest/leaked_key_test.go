package acctest_test

import (
	"os"
	"testing"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/sandbox"
)

// This follows "Revoke a leaked key" in the authentication guide, after a rotation.
func TestAccRevokingALeakedKeyEndsItsPredecessors(t *testing.T) {
	t.Parallel()
	acctest.EachCLI(t, sandbox.Options{}, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) {
		leakedTF, err := os.ReadFile(acctest.Path("examples/authentication/revoke-leaked/leaked.tf"))
		if err != nil {
			t.Fatal(err)
		}
		cli.CopyExample("examples/authentication/rotation")
		var tokens []string
		for range 3 { // the first key, a rotation, and step 1
			cli.Apply("-replace=envai_api_key.application")
			tokens = append(tokens, cli.Output("api_key"))
		}

		cli.Write("leaked.tf", string(leakedTF))
		cli.Apply().Expect(t, 0, "2 imported, 0 added, 0 changed, 0 destroyed")
		cli.Remove("leaked.tf")
		cli.Apply()
		for i, token := range tokens {
			if works, err := env.API.AcceptsKey(t.Context(), token); err != nil || works != (i == 2) {
				t.Errorf("key %d works: %v, %v", i, works, err)
			}
		}

		cli.Must("plan", "-destroy").Expect(t, 0, `This plan leaves API key "application" working`)
	})
}

func TestAccSpendLimitExample(t *testing.T) {
	t.Parallel()
	cli := acctest.New(t, sandbox.Options{}).Terraform(t)
	cli.CopyExample("examples/authentication/spend-limit")
	cli.Apply().Expect(t, 0, "1 added")
}
