package sandbox

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"
)

// copyState copies the file of a running server, which is what a kill would leave.
func copyState(t *testing.T, from string) string {
	t.Helper()
	to := filepath.Join(t.TempDir(), "state")
	if err := os.WriteFile(to, readState(t, from), 0o600); err != nil {
		t.Fatal(err)
	}
	return to
}

func readState(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestObjectsAndCredentialsSurviveAKill(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "state")
	c := start(t, Options{StateFile: file})
	project, company := "/projects/"+c.Credentials.ProjectID, "/companies/"+c.Credentials.CompanyID
	admin := c.asOwner().with("X-Envai-Project-Id", c.Credentials.ProjectID)
	s := c.stack()
	workspace := "/workspaces/" + s.workspace

	c.want(200, "PUT /agents/"+s.lead, `{"config":{"b":1.50,"a":"<é>","n":12345678901234567890}}`)
	c.create(project+"/skills", `{"name":"refunds","content":" text\r\n"}`)
	c.want(201, "POST "+workspace+"/files", fileBody, "/docs/a.md", "text")
	source := c.convertedSource(workspace, "a.md")
	run := c.sync(workspace, "key", "completed").get("data.operation_id")
	c.want(202, "POST /atp/v3/chats/"+s.chat+"/messages", `{"message":"Hello"}`)
	c.await("GET "+s.chatPath()+"/completions", "data.0.status", "succeeded")
	c.create("/sandbox/chats/"+s.chat+"/crons", `{"prompt":"Check."}`)
	admin.create(company+"/invitations", `{"email":"ada@example.com","role":"user"}`)
	admin.create(company+"/projects", `{"name":"second"}`)
	revoked := admin.want(201, "POST /api-keys", `{"name":"revoked"}`)
	live := admin.want(201, "POST /api-keys", `{"name":"live"}`)
	admin.want(204, "DELETE /api-keys/"+revoked.get("data.id"))

	after := start(t, Options{StateFile: copyState(t, file)})
	equal(t, "credentials", after.Credentials, c.Credentials)
	adminAfter := admin // The sign-in survives too.
	adminAfter.origin = after.URL
	clock := regexp.MustCompile(`"as_of":"[^"]*"`)
	read := func(c client, path string) string {
		return clock.ReplaceAllString(strings.ReplaceAll(c.want(200, "GET "+path).body, c.origin[len("http://"):], "host"), "")
	}
	same := func(before, after client, paths ...string) {
		for _, path := range paths {
			equal(t, path, read(after, path), read(before, path))
		}
	}
	same(c, after, "/workspaces", "/tools", "/agents", "/teams", project+"/skills", "/.well-known/jwks.json",
		workspace+"/chats", workspace+"/crons", s.chatPath()+"/completions", workspace+"/files?path=/docs/a.md",
		workspace+"/files?path=/wiki/raw", workspace+"/files/sources/"+source, workspace+"/wiki/operations/"+run)
	same(admin, adminAfter, "/api-keys", company+"/members", company+"/invitations", company+"/projects", project+"/members", project+"/spend-limit")
	after.as(live.get("data.token")).want(200, "GET /agents")
	after.as(revoked.get("data.token")).want(401, "GET /agents")

	// Objects still refer to each other, and not to copies.
	after.want(200, "PUT /agents/"+s.helper, `{"name":"renamed"}`)
	equal(t, "renamed in the team", strings.Contains(after.want(200, "GET /teams/"+s.team).body, "renamed"), true)
	after.refuses("name", "POST /agents", `{"name":"lead","mode":"primary","system_prompt":"x"}`)
	after.want(422, "DELETE /agents/"+s.lead)
}

func TestWorkUnderWayAtAKill(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "state")
	c := start(t, Options{StateFile: file, Turns: []Turn{{Steps: []Step{{Hang: true}}}}})
	s := c.stack()
	workspace := "/workspaces/" + s.workspace
	c.convertedSource(workspace, "a.md")
	c.InjectWiki(WikiFault{Stage: Indexing, Stall: true})
	c.InjectWiki(WikiFault{Stage: Conversion, Stall: true})
	run := c.startSync(202, workspace, "key").get("data.operation_id")
	source := c.upload(202, workspace, "b.md", "b.md", "text").get("data.file_id")
	c.want(202, "POST /atp/v3/chats/"+s.chat+"/messages", `{"message":"Hello"}`)

	after := start(t, Options{StateFile: copyState(t, file)})
	after.await("GET "+workspace+"/wiki/operations/"+run, "data.status", "completed")
	after.await("GET "+workspace+"/files/sources/"+source, "data.conversion.status", "completed")
	after.want(200, "GET "+s.chatPath()+"/completions").has("data.0.status", "failed")
	after.want(202, "POST /atp/v3/chats/"+s.chat+"/messages", `{"message":"Again"}`)
}

func TestAStateFileThatCannotBeUsedIsLeftAlone(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "state")
	start(t, Options{StateFile: file, Generation: Older})
	if _, err := Start(Options{StateFile: file}); err == nil || !strings.Contains(err.Error(), "another sandbox is using it") {
		t.Errorf("a second server on the file: %v", err)
	}

	good := readState(t, file)
	withHeader := func(snapshot string) []byte {
		return fmt.Appendf(encode(stateHeader{stateFormat, stateVersion, fmt.Sprintf("%x", sha256.Sum256([]byte(snapshot)))}), "\n%s", snapshot)
	}
	for want, content := range map[string][]byte{
		"not a state file":             []byte(`{"version":4,"resources":[]}`),
		"format version 99":            bytes.Replace(good, []byte(`"version":1`), []byte(`"version":99`), 1),
		"cut short or edited":          good[:len(good)/2],
		"with -generation older":       good,
		`the field "robots"`:           withHeader(`[{"robots":1}]`),
		"has no project at position 7": withHeader(`[{"projects":[7]}]`),
	} {
		file := filepath.Join(t.TempDir(), "state")
		if err := os.WriteFile(file, content, 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Start(Options{StateFile: file}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
		equal(t, want+": the file is unchanged", bytes.Equal(readState(t, file), content), true)
	}
}

func TestAWriteThatCannotBeSavedIsNotConfirmed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	c := start(t, Options{StateFile: filepath.Join(dir, "state")})
	if err := os.RemoveAll(dir); err != nil {
		t.Skip(err)
	}
	equal(t, "explained", strings.Contains(c.want(500, "POST /workspaces", `{"name":"w"}`).body, "cannot save its state"), true)
}

// New fields and kinds of object are saved without any code of their own. This
// fails when one has a type that a snapshot would lose, when unsaved is out of date,
// or when a field that existing state files have is renamed or removed.
func TestEveryStoredFieldCanBeSaved(t *testing.T) {
	seen, skipped, saved := map[reflect.Type]bool{}, map[string]bool{}, map[string]bool{}
	var visit func(name string, typ reflect.Type)
	visit = func(name string, typ reflect.Type) {
		if seen[typ] || typ == reflect.TypeFor[time.Time]() || typ == reflect.TypeFor[fields]() {
			return
		}
		seen[typ] = true
		switch typ.Kind() {
		case reflect.Func, reflect.Chan, reflect.Interface:
			t.Errorf("%s has a %s, which cannot be saved; change it, or list it in unsaved", name, typ)
		case reflect.Map:
			visit(name, typ.Key())
			visit(name, typ.Elem())
		case reflect.Pointer, reflect.Slice, reflect.Array:
			visit(name, typ.Elem())
		case reflect.Struct:
			if typ.PkgPath() != reflect.TypeFor[Server]().PkgPath() {
				t.Errorf("%s has a %s, whose fields are not ours to save; change it, or list it in unsaved", name, typ)
				return
			}
			for field := range typ.Fields() {
				if name := typ.Name() + "." + field.Name; unsaved[name] {
					skipped[name] = true
				} else {
					saved[name] = true
					visit(name, field.Type)
				}
			}
		}
	}
	visit("Server", reflect.TypeFor[Server]())
	for name := range unsaved {
		if !skipped[name] {
			t.Errorf("unsaved lists %s, which no stored object has", name)
		}
	}
	for name := range strings.FieldsSeq(string(readState(t, fmt.Sprintf("testdata/state-fields-v%d.txt", stateVersion)))) {
		if !saved[name] {
			t.Errorf("state files of version %d have %s; keep that field, or raise stateVersion and list the new version's fields", stateVersion, name)
		}
	}
}

func TestAKilledSaveLeavesNothingAfterTheNextStart(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "state")
	if err := os.WriteFile(file+".tmp", []byte("half a save"), 0o600); err != nil {
		t.Fatal(err)
	}
	start(t, Options{StateFile: file}).Close()
	left, _ := filepath.Glob(file + "*")
	equal(t, "files", strings.Join(left, " "), file+" "+file+".lock")
}
