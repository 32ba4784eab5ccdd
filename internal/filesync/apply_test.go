package filesync

import (
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/filetree"
	"terraform-provider-envai/internal/inventory"
	"terraform-provider-envai/internal/require"
	"terraform-provider-envai/internal/sandbox"
)

// randomTree writes a few local files, whose names are files in one tree and directories in another.
func randomTree(t *testing.T, random *rand.Rand) map[string]filetree.LocalFile {
	dir := t.TempDir()
	names, texts := []string{"a", "a/b", "a/b/c", "a/d", "e", "e/f", "shared/g"}, []string{"one", "one\n", " one\n\n", "two\r\n"}
	for _, i := range random.Perm(len(names))[:random.IntN(len(names))] {
		name := filepath.Join(dir, names[i])
		// These fail when an earlier file is in the way, which only makes the tree smaller.
		_ = os.MkdirAll(filepath.Dir(name), 0o755)
		_ = os.WriteFile(name, []byte(texts[random.IntN(len(texts))]), 0o600)
	}
	return require.OK(filetree.Select(filetree.Source{Dir: dir, RemoteDir: "/docs"}))(t).Files
}

// Whatever the local files become, and wherever an apply fails, the next apply
// makes the server match, a refresh then finds nothing, and other files stay.
func TestApplyConverges(t *testing.T) {
	t.Parallel()
	for seed, quirks := range []sandbox.Quirks{{}, sandbox.AllQuirks()} {
		random, ctx := rand.New(rand.NewPCG(uint64(seed), 0)), t.Context()
		remote := require.OK(sandbox.Start(sandbox.Options{Quirks: quirks}))(t)
		t.Cleanup(remote.Close)
		client := require.OK(envaiclient.New(envaiclient.Config{BaseURL: remote.URL, APIKey: remote.Credentials.APIKey}))(t)
		owned := Directory{WorkspaceID: require.OK(client.CreateWorkspace(ctx, envaiclient.WorkspaceFields{Name: new("w")}))(t).ID, Path: "/docs"}
		require.OK(client.CreateFile(ctx, owned.WorkspaceID, "/docs/shared/notes", "an agent's"))(t)
		server := Server{Client: client, Inventory: inventory.New(client)}
		apply := func(wanted map[string]filetree.LocalFile) error {
			result, err := server.Apply(ctx, Job{Owned: owned, Wanted: wanted, Handover: &Handover{}})
			owned = result.Owned
			if changes := require.OK(server.Refresh(ctx, owned))(t).Changes; len(changes) > 0 {
				t.Fatalf("seed %d: after an apply that gave %v, a refresh finds %v", seed, err, changes)
			}
			return err
		}

		for range 40 {
			remote.Inject(sandbox.Fault{Path: "/workspaces/*/files", Status: 403, Skip: random.IntN(2), Times: 1, Method: []string{"POST", "PUT", "DELETE"}[random.IntN(3)]})
			_ = apply(randomTree(t, random))
			remote.ClearFaults()
			wanted := randomTree(t, random)
			if err := apply(wanted); err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}

			want, got := map[string]string{"shared/notes": filetree.TrimmedHash("an agent's")}, map[string]string{}
			for name, file := range wanted {
				want[name] = file.TrimmedHash
			}
			for _, file := range require.OK(filetree.Walk(ctx, client, owned.WorkspaceID, "/docs", nil))(t).Files {
				got[strings.TrimPrefix(string(file.Path), "/docs/")] = filetree.TrimmedHash(require.OK(client.GetFile(ctx, owned.WorkspaceID, string(file.Path)))(t).Content)
			}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("seed %d (-want +got):\n%s", seed, diff)
			}
			if !maps.EqualFunc(owned.Files, wanted, func(file File, local filetree.LocalFile) bool { return file.Hash == local.Hash }) {
				t.Fatalf("seed %d: it owns %v, and wants %v", seed, owned.Files, wanted)
			}
		}

		// A directory that holds somebody else's file is not replaced by a file.
		dir := t.TempDir()
		require.OK(0, os.WriteFile(filepath.Join(dir, "shared"), []byte("text"), 0o600))(t)
		err := apply(require.OK(filetree.Select(filetree.Source{Dir: dir, RemoteDir: "/docs"}))(t).Files)
		if _, ok := errors.AsType[ForeignFilesError](err); !ok {
			t.Errorf("seed %d: got %v, want a ForeignFilesError", seed, err)
		}
	}
}
