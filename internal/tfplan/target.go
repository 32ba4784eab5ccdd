package tfplan

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/mattn/go-shellwords"
)

// targets returns the addresses of the -target arguments, spelled as a plan spells them.
func (c CLI) targets() (addresses []string) {
	fromEnvironment, _ := shellwords.Parse(os.Getenv("TF_CLI_ARGS") + " " + os.Getenv("TF_CLI_ARGS_plan")) // the CLI reports an error
	args := slices.Concat(fromEnvironment, c.PlanArgs)
	for i, arg := range args {
		if flagName(arg) != "target" {
			continue
		}
		_, address, hasValue := strings.Cut(arg, "=")
		if !hasValue && i+1 < len(args) {
			address = args[i+1]
		}
		if steps, diags := hclsyntax.ParseTraversalAbs([]byte(address), "", hcl.InitialPos); !diags.HasErrors() {
			address = strings.TrimPrefix(string(hclwrite.TokensForTraversal(steps).Bytes()), "resource.")
		}
		addresses = append(addresses, address)
	}
	return addresses
}

// checkTargets refuses a mistyped -target, which the CLI ignores. It would look like a resource with no drift.
func (p *Plan) checkTargets(targets []string) error {
	for _, target := range targets {
		isCompared := slices.ContainsFunc(p.compared, func(address string) bool { return isWithin(address, target) })
		isRead := slices.ContainsFunc(p.DataSources, func(r *Resource) bool { return r.IsAt(target) })
		if !isCompared && (!isRead || len(p.compared) == 0) {
			return fmt.Errorf("-target matches no resource at %s, so that was not compared; `terraform state list` shows the addresses", target)
		}
	}
	return nil
}

// IsAt reports whether an address is the resource's own, or that of its block or of a module above it.
func (r *Resource) IsAt(address string) bool {
	isOnlyType := len(address) > len(r.Module) && strings.HasPrefix(r.Address, address+".")
	return isWithin(r.Address, address) && !isOnlyType && address != "module"
}

func isWithin(address, outer string) bool {
	rest, ok := strings.CutPrefix(address, outer)
	return ok && (rest == "" || rest[0] == '[' || rest[0] == '.')
}
