package filetree

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func writeTree(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		name = filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func link(t *testing.T, target, name string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Skipf("cannot make a link: %v", err)
	}
}

func mustSelect(t *testing.T, source Source) Selection {
	t.Helper()
	if source.RemoteDir == "" {
		source.RemoteDir = "/docs"
	}
	selection, err := Select(source)
	if err != nil {
		t.Fatal(err)
	}
	return selection
}

func names(selection Selection) string {
	return strings.Join(slices.Sorted(maps.Keys(selection.Files)), " ")
}

func wantProblems(t *testing.T, problems []Problem, want map[string]string) {
	t.Helper()
	if len(problems) != len(want) {
		t.Errorf("got %v, want %d problems", problems, len(want))
	}
	for _, problem := range problems {
		if reason, ok := want[problem.Name]; !ok || !strings.Contains(problem.Err.Error(), reason) {
			t.Errorf("%s: got %q, want %q", problem.Name, problem.Err, reason)
		}
	}
}

func TestPatterns(t *testing.T) {
	files := map[string]string{}
	for name := range strings.FieldsSeq("a.md b.txt sub/c.md sub/deep/d.md drafts/e.md .env .git/config .well-known/f.md sub/.hidden.md " +
		"thumbs.db a.md~ #a.md# a.md.bak a.md.swp terraform.tfstate terraform.tfstate.backup prod.tfvars") {
		files[name] = "text"
	}
	dir := writeTree(t, files)
	for _, test := range []struct {
		include, exclude []string
		want             string
	}{
		{nil, nil, "a.md b.txt drafts/e.md sub/c.md sub/deep/d.md"},
		{[]string{}, nil, ""},
		{[]string{"*.md"}, nil, "a.md"},
		{[]string{"./*.{md,txt}"}, nil, "a.md b.txt"},
		{[]string{"**/*.md"}, []string{"drafts/**"}, "a.md sub/c.md sub/deep/d.md"},
		{[]string{"sub/deep/*"}, nil, "sub/deep/d.md"},
		{[]string{"{sub,drafts}/*.md"}, nil, "drafts/e.md sub/c.md"},
		{[]string{"sub"}, nil, "sub/c.md sub/deep/d.md"},
		{nil, []string{"drafts", "**/deep/"}, "a.md b.txt sub/c.md"},
		{nil, []string{"*", "sub/*"}, "drafts/e.md sub/deep/d.md"},
		{[]string{".well-known/**", "*.bak"}, nil, ".well-known/f.md a.md.bak"},
		{[]string{"{.well-known,drafts}/**"}, nil, ".well-known/f.md drafts/e.md"},
		{[]string{"{.env,*.{txt,bak}}"}, nil, ".env a.md.bak b.txt"},
		{[]string{"{,a.md}", `\{b.txt,c\}`, "[{]b.txt,c[}]"}, nil, "a.md"},
		{nil, []string{"{drafts,sub/deep}"}, "a.md b.txt sub/c.md"},
		{[]string{"**/.*.md"}, nil, "sub/.hidden.md"},
		{[]string{".env"}, []string{".env"}, ""},
	} {
		if got := names(mustSelect(t, Source{Dir: dir, Include: test.include, Exclude: test.exclude})); got != test.want {
			t.Errorf("include %q, exclude %q: got %q, want %q", test.include, test.exclude, got, test.want)
		}
	}
}

func TestUnusableSources(t *testing.T) {
	dir := writeTree(t, map[string]string{"a.md": "text"})
	for want, source := range map[string]Source{
		"does not exist":          {Dir: filepath.Join(dir, "typo")},
		`"" does not exist`:       {},
		"is not a directory":      {Dir: filepath.Join(dir, "a.md")},
		"more than 1000 patterns": {Dir: dir, Include: []string{strings.Repeat("{a,b}", 60)}},
		"is not a valid pattern":  {Dir: dir, Exclude: []string{"[a"}},
		"leads out of":            {Dir: dir, Include: []string{"../*"}},
	} {
		if _, err := Select(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestHowAFileWasSavedIsNoChange(t *testing.T) {
	clean := mustSelect(t, Source{Dir: writeTree(t, map[string]string{"caf\u00e9.md": "caf\u00e9\ntwo\n"})})
	saved := mustSelect(t, Source{Dir: writeTree(t, map[string]string{"cafe\u0301.md": "\ufeffcafe\u0301\r\ntwo\r\n"})})
	if diff := cmp.Diff(clean.Hashes(), saved.Hashes()); diff != "" {
		t.Error(diff)
	}
	if text, err := saved.Files["caf\u00e9.md"].Text(); err != nil || text != "caf\u00e9\ntwo\n" {
		t.Errorf("the text to send is %q, %v", text, err)
	}
	if Hash("abc") != "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" {
		t.Error("the hash of plain text is not its SHA-256")
	}
	if Hash("a\n") == Hash("a\n\n") || TrimmedHash("a\n") != TrimmedHash("a\n\n") {
		t.Error("a blank line at the end must change Hash and not TrimmedHash")
	}
}

func TestRefusedAndBlankFiles(t *testing.T) {
	selection := mustSelect(t, Source{RemoteDir: "/", Dir: writeTree(t, map[string]string{
		"good.md": strings.Repeat("line\r\n", 1000), "empty.md": "", "blank.md": "\ufeff \r\n",
		"logo.png": "\x89PNG\x00", "latin.md": "caf\xe9", "utf16.md": "\xff\xfea\x00",
		"long.md": strings.Repeat("line\n", 1001), "large.md": strings.Repeat("x", 1<<20+1), "huge.md": strings.Repeat("x", maxBytesOnDisk+1),
		"a..b.md": "text", "wiki/raw/a.md": "text", "MEMORY.md": strings.Repeat("x", 12_001),
	})})
	wantProblems(t, selection.Refused, map[string]string{
		"logo.png": "binary", "latin.md": "not UTF-8", "utf16.md": "UTF-16", "long.md": "1001 lines", "large.md": "bytes", "huge.md": "bytes",
		"a..b.md": "refuses its path", "wiki/raw/a.md": "only the wiki", "MEMORY.md": "12000",
	})
	if names(selection) != "good.md" || !slices.Equal(selection.Blank, []string{"blank.md", "empty.md"}) {
		t.Errorf("selected %q and skipped %q", names(selection), selection.Blank)
	}
}

func TestLinks(t *testing.T) {
	top := writeTree(t, map[string]string{"docs/sub/a.md": "text", "docs-private/secret.md": "secret"})
	dir := filepath.Join(top, "docs")
	for name, target := range map[string]string{
		"same.md": "sub/a.md", "alias": filepath.Join(dir, "sub"), "sub/loop": "..", "broken.md": "nothing",
		"secret.md": "../docs-private/secret.md", "private": "../docs-private", "excluded.md": "../docs-private/secret.md",
	} {
		link(t, target, filepath.Join(dir, name))
	}
	link(t, dir, filepath.Join(top, "entry"))

	selection := mustSelect(t, Source{Dir: filepath.Join(top, "entry"), Exclude: []string{"excluded.md"}})
	if got := names(selection); got != "alias/a.md same.md sub/a.md" {
		t.Errorf("selected %q", got)
	}
	wantProblems(t, selection.Links, map[string]string{
		"secret.md": "outside", "private": "outside", "broken.md": "nowhere", "sub/loop": "that it is in", "alias/loop": "that it is in",
	})
}

func TestLinksDoNotPublishIgnoredFiles(t *testing.T) {
	dir := writeTree(t, map[string]string{".env": "secret", ".git/config": "secret", "terraform.tfstate": "secret", ".github/rules.md": "text"})
	for name, target := range map[string]string{"env.md": ".env", "git": ".git", "state.md": "terraform.tfstate", "rules.md": ".github/rules.md"} {
		link(t, target, filepath.Join(dir, name))
	}
	selection := mustSelect(t, Source{Dir: dir, Include: []string{"**", ".github/**"}})
	if got := names(selection); got != ".github/rules.md rules.md" {
		t.Errorf("selected %q", got)
	}
	wantProblems(t, selection.Links, map[string]string{"env.md": "left out", "git": "left out", "state.md": "left out"})
}

func TestLinksThatMultiplyAreRefused(t *testing.T) {
	dir := t.TempDir()
	for level := range 30 {
		parent := filepath.Join(dir, fmt.Sprint(level))
		if err := os.Mkdir(parent, 0o755); err != nil {
			t.Fatal(err)
		}
		link(t, fmt.Sprint("../", level+1), filepath.Join(parent, "a"))
		link(t, fmt.Sprint("../", level+1), filepath.Join(parent, "b"))
	}
	if _, err := Select(Source{Dir: dir, RemoteDir: "/"}); err == nil || !strings.Contains(err.Error(), "links lead to more than") {
		t.Errorf("got %v", err)
	}
}

func TestAFileThatChangedIsNotRead(t *testing.T) {
	file := mustSelect(t, Source{Dir: writeTree(t, map[string]string{"a.md": "planned"})}).Files["a.md"]
	if err := os.WriteFile(file.Location, []byte("changed"), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := file.Text(); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
}
