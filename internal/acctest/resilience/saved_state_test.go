package resilience

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hashicorp/terraform-plugin-framework/resource"

	"terraform-provider-envai/internal/acctest"
	"terraform-provider-envai/internal/provider"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// Each directory of testdata/states has a configuration, and in state.json what
// one release made of it. Never edit one: when the format changes, copy the
// newest without its state.json, and this test records that.
func TestAccSavedStateKeepsOpening(t *testing.T) {
	t.Parallel()
	for _, dir := range savedStates(t) {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			// With this quirk, a workspace's private state has a note too.
			options := sandbox.Options{Quirks: sandbox.Quirks{MemoryFilePresent: true}}
			acctest.EachCLI(t, options, func(t *testing.T, env *acctest.Env, cli *acctest.CLI) { openSavedState(t, env, cli, dir) })
		})
	}
}

func openSavedState(t *testing.T, env *acctest.Env, cli *acctest.CLI, dir string) {
	cli.CopyExample("internal/acctest/resilience/" + filepath.ToSlash(dir))
	cli.Env["TF_VAR_company_id"] = env.Sandbox.Credentials.CompanyID
	cli.Apply() // only to fill the server
	fresh := cli.Read("terraform.tfstate")

	file := filepath.Join(dir, "state.json")
	saved, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) && strings.HasSuffix(t.Name(), "/terraform") {
		require.NoError(t, os.WriteFile(file, []byte(token.ReplaceAllString(fresh, "not-a-token")), 0o600))
		t.Fatalf("recorded %s: commit it", file)
	}
	require.NoError(t, err)
	cli.Write("terraform.tfstate", moveToServer(t, string(saved), fresh, env.Sandbox.Credentials.OwnerID))
	cli.Settled()

	// Only the owner in private state can show that a missing object is gone, and not another project's.
	require.NoError(t, env.API.DeleteSkill(t.Context(), instances(t, fresh)["envai_skill.main"].Attributes["id"].(string)))
	cli.Must("destroy", "-auto-approve").Expect(t, 0, "Destroy complete")
	if left := require.OK(env.API.ListWorkspaces(t.Context()))(t); len(left) > 0 {
		t.Errorf("the destroy left %+v", left)
	}
}

var (
	token    = regexp.MustCompile(`envai_sk_[\w.-]+`)
	serverID = regexp.MustCompile(`\b[a-z]+_[0-9A-Z]{26}\b`)
)

// moveToServer swaps what a server chooses for this server's values, and keeps every
// other byte of the saved state. That is the ids and a key's expiry.
func moveToServer(t *testing.T, saved, fresh, project string) string {
	t.Helper()
	var swaps []string
	old, now := instances(t, saved), instances(t, fresh)
	for address, was := range old {
		for name, value := range was.Attributes {
			before, _ := value.(string)
			after, _ := now[address].Attributes[name].(string)
			if before != "" && (name == "id" || name == "expires_at" || serverID.FindString(before) == before) {
				swaps = append(swaps, before, after)
			}
		}
	}
	// The first states name their project only in private state.
	for _, value := range privateValues(t, old["envai_skill.main"]) {
		swaps = append(swaps, serverID.FindString(string(value)), project)
	}

	swapValues := strings.NewReplacer(swaps...)
	encode := base64.StdEncoding.EncodeToString
	for _, was := range old {
		if values := privateValues(t, was); len(values) > 0 {
			for key, value := range values {
				values[key] = []byte(swapValues.Replace(string(value)))
			}
			saved = strings.ReplaceAll(saved, `"`+encode(was.Private)+`"`, `"`+encode(require.OK(json.Marshal(values))(t))+`"`)
		}
	}
	return swapValues.Replace(saved)
}

// privateValues decodes private state, which the framework saves as an object of base64 values.
func privateValues(t *testing.T, of instance) (values map[string][]byte) {
	t.Helper()
	if len(of.Private) > 0 {
		require.NoError(t, json.Unmarshal(of.Private, &values))
	}
	return values
}

func TestEveryResourceTypeIsInASavedState(t *testing.T) {
	var saved []byte
	for _, dir := range savedStates(t) {
		saved = append(saved, require.OK(os.ReadFile(filepath.Join(dir, "state.json")))(t)...)
	}
	for _, newResource := range provider.New("test").Resources(t.Context()) {
		var metadata resource.MetadataResponse
		newResource().Metadata(t.Context(), resource.MetadataRequest{ProviderTypeName: "envai"}, &metadata)
		if !bytes.Contains(saved, []byte(`"type": "`+metadata.TypeName+`"`)) {
			t.Errorf("no state in testdata/states has an %s", metadata.TypeName)
		}
	}
}

func savedStates(t *testing.T) []string {
	t.Helper()
	return require.OK(filepath.Glob("testdata/states/*"))(t)
}
