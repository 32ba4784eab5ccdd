//go:build unix

package resilience

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"testing"
	"time"

	"terraform-provider-envai/internal/acctest"
)

// nobody runs PostgreSQL for a test that is run by root, whom it refuses.
const nobody = 65534

// startPostgres runs an empty server on loopback until the test ends, and returns its URL.
func startPostgres(t *testing.T) string {
	t.Helper()
	bin := filepath.Dir(must(filepath.EvalSymlinks(acctest.Program(t, "initdb"))).in(t))
	home := must(os.MkdirTemp("", "envai-pg")).in(t) //nolint:usetesting // only its owner may enter the parent of a t.TempDir
	t.Cleanup(func() { check(t, os.RemoveAll(home)) })

	var user syscall.SysProcAttr
	if os.Geteuid() == 0 {
		user.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
		check(t, os.Chown(home, nobody, nobody))
		bin = installationForNobody(t, bin)
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), filepath.Join(bin, name), args...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = home, []string{"LC_ALL=C"}, &user
		return cmd
	}

	if output, err := command("initdb", "--pgdata=data", "--username=envai", "--auth=trust", "--no-sync").CombinedOutput(); err != nil {
		t.Fatalf("initdb: %v\n%s", err, output)
	}
	port := freePort(t)
	server := command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // its fast shutdown
	var log []byte
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		log, _ = server.CombinedOutput() // an early end is reported below
	}()
	t.Cleanup(func() { <-stopped })

	for command("pg_isready", "-h", "127.0.0.1", "-p", port, "-U", "envai", "-d", "postgres").Run() != nil {
		select {
		case <-stopped:
			t.Fatalf("postgres stopped:\n%s", log)
		case <-time.After(50 * time.Millisecond):
		}
	}
	return fmt.Sprintf("postgres://envai@127.0.0.1:%s/postgres?sslmode=disable", port)
}

// installationForNobody turns to the system's PostgreSQL if the chosen one is in a
// private directory, such as a checkout under /root. A copy would still look there for its files.
func installationForNobody(t *testing.T, chosen string) string {
	t.Helper()
	for _, bin := range append([]string{chosen}, must(filepath.Glob("/usr/lib/postgresql/*/bin")).in(t)...) {
		if _, err := os.Stat(filepath.Join(bin, "initdb")); err == nil && isOpenToAll(t, bin) {
			return bin
		}
	}
	t.Fatalf("PostgreSQL will not run as root, and no other user can reach %s: run the tests as "+
		"another user, move the checkout, or name another initdb in ENVAI_TEST_INITDB", chosen)
	return ""
}

func isOpenToAll(t *testing.T, dir string) bool {
	t.Helper()
	parent := filepath.Dir(dir)
	return must(os.Stat(dir)).in(t).Mode()&0o001 != 0 && (parent == dir || isOpenToAll(t, parent))
}

func freePort(t *testing.T) string {
	t.Helper()
	listener := must(new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")).in(t)
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
}
