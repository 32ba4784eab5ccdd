package filetree

import (
	"fmt"
	"slices"
	"testing"

	"terraform-provider-envai/internal/envaiclient"
	"terraform-provider-envai/internal/sandbox"
)

func TestWalk(t *testing.T) {
	server, err := sandbox.Start(sandbox.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	client, err := envaiclient.New(envaiclient.Config{BaseURL: server.URL, APIKey: server.Credentials.APIKey})
	if err != nil {
		t.Fatal(err)
	}
	workspace, err := client.CreateWorkspace(t.Context(), envaiclient.WorkspaceFields{Name: new("files")})
	if err != nil {
		t.Fatal(err)
	}
	paths := []string{"/a.md", "/docs/deep/er/b.md", "/skipped/c.md"}
	for i := range 501 {
		paths = append(paths, fmt.Sprintf("/many/%03d.md", i))
	}
	for _, path := range paths {
		if _, err := client.CreateFile(t.Context(), workspace.ID, path, "text"); err != nil {
			t.Fatal(err)
		}
	}

	listing, err := Walk(t.Context(), client, workspace.ID, "/", func(dir string) bool { return dir == "/skipped" || dir == "/wiki" })
	if err != nil {
		t.Fatal(err)
	}
	if len(listing.Files) != 502 || listing.Files[1].Path != "/docs/deep/er/b.md" || !slices.Equal(listing.Full, []string{"/many"}) {
		t.Errorf("got %d files, and %q as full", len(listing.Files), listing.Full)
	}
	if want := []string{"/docs", "/docs/deep", "/docs/deep/er", "/many", "/skills"}; !slices.Equal(listing.Directories, want) {
		t.Errorf("got the directories %q, want %q", listing.Directories, want)
	}
	if _, err := Walk(t.Context(), client, workspace.ID, "/missing", nil); !envaiclient.IsNotFound(err) {
		t.Errorf("a missing directory gave %v", err)
	}
	if _, err := Walk(t.Context(), client, workspace.ID, "/a.md", nil); err == nil {
		t.Error("a file was listed as a directory")
	}
}
