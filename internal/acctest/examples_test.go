package acctest_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/provider"
	"terraform-provider-envai/internal/sandbox"
)

// importByIdentity holds a made-up id, so it cannot be applied as it is.
const importByIdentity = "import-by-identity.tf"

// hasNoImport reports whether a resource stands for no object that could be imported.
func hasNoImport(t *testing.T, typeName string) bool {
	t.Helper()
	identities, err := provider.New("test").Server().GetResourceIdentitySchemas(t.Context(), &tfprotov6.GetResourceIdentitySchemasRequest{})
	if err != nil {
		t.Fatal(err)
	}
	return identities.IdentitySchemas[typeName] == nil
}

// An exampleKind is a directory under examples/ that tfplugindocs reads.
type exampleKind struct {
	dir      string
	types    []string // what the provider registers
	files    []string // what each type's directory must hold
	openTofu bool     // whether OpenTofu has this kind of thing
	run      func(*testing.T, *acctest.CLI)
}

func exampleKinds(t *testing.T) []exampleKind {
	t.Helper()
	schemas, err := provider.New("test").Server().GetProviderSchema(t.Context(), &tfprotov6.GetProviderSchemaRequest{})
	if err != nil || len(schemas.Diagnostics) > 0 {
		t.Fatalf("reading the provider's schemas: %v, %+v", err, schemas)
	}
	return []exampleKind{
		{"resources", names(schemas.ResourceSchemas), []string{"resource.tf", "import.sh", importByIdentity}, true, applySettleDestroy},
		{"data-sources", names(schemas.DataSourceSchemas), []string{"data-source.tf"}, true, applyOnly},
		{"ephemeral-resources", names(schemas.EphemeralResourceSchemas), []string{"ephemeral-resource.tf"}, true, applyOnly},
		{"functions", names(schemas.Functions), []string{"function.tf"}, true, applyOnly},
		{"actions", names(schemas.ActionSchemas), []string{"action.tf"}, false, applyAndInvoke},
		{"list-resources", names(schemas.ListResourceSchemas), []string{"list-resource.tfquery.hcl"}, false, query},
	}
}

func names[T any](byName map[string]T) []string { return slices.Sorted(maps.Keys(byName)) }

func TestEveryTypeHasItsExampleAndNoOther(t *testing.T) {
	for _, kind := range exampleKinds(t) {
		for _, name := range kind.types {
			for _, file := range kind.files {
				if strings.HasPrefix(file, "import") && hasNoImport(t, name) {
					continue
				}
				file = path.Join("examples", kind.dir, name, file)
				if text, err := os.ReadFile(acctest.Path(file)); err != nil || !strings.Contains(string(text), name) {
					t.Errorf("%s must exist and show %s", file, name)
				}
			}
		}
		entries, err := os.ReadDir(acctest.Path("examples/" + kind.dir))
		if err != nil {
			t.Error(err)
		}
		for _, entry := range entries {
			if !slices.Contains(kind.types, entry.Name()) {
				t.Errorf("examples/%s/%s is for nothing that the provider registers", kind.dir, entry.Name())
			}
		}
	}
}

func TestAccDocExamples(t *testing.T) {
	t.Parallel()
	for _, kind := range exampleKinds(t) {
		for _, name := range kind.types {
			example := path.Join(kind.dir, name)
			runOn := func(cliName string, open func(*acctest.Env, testing.TB) *acctest.CLI) {
				t.Run(cliName+"/"+example, func(t *testing.T) {
					t.Parallel()
					echo := []sandbox.Turn{{Steps: []sandbox.Step{{Say: "You asked: {{message}}"}}}}
					cli := open(acctest.New(t, sandbox.Options{Turns: echo}), t)
					cli.CopyExample("examples/" + example)
					cli.Remove(importByIdentity)
					cli.Env["TF_VAR_smoke_test"] = "true" // the switch in front of the ephemeral turn
					kind.run(t, cli)
				})
			}
			runOn("terraform", (*acctest.Env).Terraform)
			if kind.openTofu {
				runOn("opentofu", (*acctest.Env).OpenTofu)
			}
		}
	}
}

// TestAccImportExamples puts real ids in each import example, and has it adopt what the resource's example made.
func TestAccImportExamples(t *testing.T) {
	t.Parallel()
	for _, name := range exampleKinds(t)[0].types {
		if hasNoImport(t, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cli := acctest.New(t, sandbox.Options{}).Terraform(t)
			cli.CopyExample("examples/resources/" + name)
			block := cli.Read(importByIdentity)
			cli.Remove(importByIdentity)
			cli.Apply()

			address := regexp.MustCompile(name + `\.\w+`).FindString(block)
			for attribute, value := range identityInState(t, cli, address) {
				block = regexp.MustCompile(`\b`+attribute+`\s*=\s*"[^"]*"`).ReplaceAllLiteralString(block, fmt.Sprintf("%s = %q", attribute, value))
			}
			cli.Must("state", "rm", address)
			cli.Write(importByIdentity, block)
			cli.Must("plan").Expect(t, 0, "1 to import, 0 to add")
		})
	}
}

func identityInState(t *testing.T, cli *acctest.CLI, address string) map[string]string {
	t.Helper()
	var state struct {
		Resources []struct {
			Type, Name string
			Instances  []struct{ Identity map[string]string }
		}
	}
	if err := json.Unmarshal([]byte(cli.Read("terraform.tfstate")), &state); err != nil {
		t.Fatal(err)
	}
	for _, resource := range state.Resources {
		if resource.Type+"."+resource.Name == address {
			return resource.Instances[0].Identity
		}
	}
	t.Fatalf("the import is to %q, which the resource's example does not make", address)
	return nil
}

func applyOnly(_ *testing.T, cli *acctest.CLI) { cli.Apply() }

func applySettleDestroy(_ *testing.T, cli *acctest.CLI) {
	cli.Apply()
	cli.Must("plan", "-detailed-exitcode")
	cli.Must("destroy", "-auto-approve")
}

func applyAndInvoke(t *testing.T, cli *acctest.CLI) {
	cli.Apply()
	for _, action := range regexp.MustCompile(`(?m)^action "(\w+)" "(\w+)"`).FindAllStringSubmatch(cli.Read("action.tf"), -1) {
		cli.Apply("-invoke=action."+action[1]+"."+action[2]).Expect(t, 0, "Actions: 1 invoked")
	}
}

func query(_ *testing.T, cli *acctest.CLI) {
	cli.Write("main.tf", `provider "envai" {}`)
	cli.Must("query")
}
