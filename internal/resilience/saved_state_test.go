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
	cli.CopyExample("internal/resilience/" + filepath.ToSlash(dir))
	cli.Apply() // only to fill the server
	fresh := cli.Read("terraform.tfstate")

	file := filepath.Join(dir, "state.json")
	saved, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) && strings.HasSuffix(t.Name(), "/terraform") {
		check(t, os.WriteFile(file, []byte(token.ReplaceAllString(fresh, "not-a-token")), 0o600))
		t.Fatalf("recorded %s: commit it", file)
	}
	check(t, err)
	cli.Write("terraform.tfstate", moveToServer(t, string(saved), fresh, env.Sandbox.Credentials.OwnerID))
	cli.Settled()

	// Only the owner in private state can show that a missing object is gone, and not another project's.
	check(t, env.API.DeleteSkill(t.Context(), instances(t, fresh)["envai_skill.main"].Attributes.ID))
	cli.Must("destroy", "-auto-approve").Expect(t, 0, "9 destroyed")
	if left := must(env.API.ListWorkspaces(t.Context())).in(t); len(left) > 0 {
		t.Errorf("the destroy left %+v", left)
	}
}

var (
	token     = regexp.MustCompile(`envai_sk_[\w.-]+`)
	projectID = regexp.MustCompile(`prj_\w+`)
)

// moveToServer swaps what a server chooses (ids, a key's expiry, the project) for
// this server's values, and keeps every other byte of the saved state.
func moveToServer(t *testing.T, saved, fresh, project string) string {
	t.Helper()
	encode := base64.StdEncoding.EncodeToString
	var swaps []string
	now := instances(t, fresh)
	for address, was := range instances(t, saved) {
		swaps = append(swaps,
			was.Attributes.ID, now[address].Attributes.ID,
			encode(was.Private)+`"`, encode(swapProject(t, was.Private, project))+`"`)
		if was.Attributes.ExpiresAt != "" {
			swaps = append(swaps, was.Attributes.ExpiresAt, now[address].Attributes.ExpiresAt)
		}
	}
	return strings.NewReplacer(swaps...).Replace(saved)
}

// swapProject edits private state, which the framework saves as an object of base64 values.
func swapProject(t *testing.T, private []byte, project string) []byte {
	t.Helper()
	var values map[string][]byte
	check(t, json.Unmarshal(private, &values))
	for key, value := range values {
		values[key] = projectID.ReplaceAll(value, []byte(project))
	}
	return must(json.Marshal(values)).in(t)
}

func TestEveryResourceTypeIsInASavedState(t *testing.T) {
	var saved []byte
	for _, dir := range savedStates(t) {
		saved = append(saved, must(os.ReadFile(filepath.Join(dir, "state.json"))).in(t)...)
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
	return must(filepath.Glob("testdata/states/*")).in(t)
}
