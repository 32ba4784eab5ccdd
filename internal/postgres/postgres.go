// Package postgres runs a scratch PostgreSQL server, for the tests and
// benchmarks of Terraform's pg backend.
package postgres

import (
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"
)

// Server is an empty database on loopback.
type Server struct {
	// URL is a value for PG_CONN_STR.
	URL string

	home    string
	cancel  context.CancelFunc
	stopped chan struct{}
}

// Start runs a server from the installation that has this initdb. The caller closes it.
func Start(ctx context.Context, initdb string) (_ *Server, err error) {
	if initdb, err = filepath.EvalSymlinks(initdb); err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "envai-pg")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	s := &Server{home: home, cancel: cancel}
	defer func() {
		if err != nil {
			s.Close()
		}
	}()
	bin, user, err := unprivileged(filepath.Dir(initdb), home)
	if err != nil {
		return nil, err
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.CommandContext(ctx, filepath.Join(bin, name), args...)
		cmd.Dir, cmd.Env, cmd.SysProcAttr = home, []string{"LC_ALL=C"}, user
		return cmd
	}

	if output, err := command("initdb", "--pgdata=data", "--username=envai", "--auth=trust", "--no-sync").CombinedOutput(); err != nil {
		return nil, fmt.Errorf("initdb: %w\n%s", err, output)
	}
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	server := command("postgres", "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", "-F")
	server.Cancel = func() error { return server.Process.Signal(os.Interrupt) } // its fast shutdown
	var log []byte
	s.stopped = make(chan struct{})
	go func() {
		defer close(s.stopped)
		log, _ = server.CombinedOutput() // an early end is reported below
	}()
	for command("pg_isready", "-h", "127.0.0.1", "-p", port, "-U", "envai", "-d", "postgres").Run() != nil {
		select {
		case <-s.stopped:
			return nil, fmt.Errorf("postgres stopped:\n%s", log)
		case <-time.After(50 * time.Millisecond):
		}
	}
	s.URL = fmt.Sprintf("postgres://envai@127.0.0.1:%s/postgres?sslmode=disable", port)
	return s, nil
}

// Close stops the server and deletes its data.
func (s *Server) Close() {
	s.cancel()
	if s.stopped != nil {
		<-s.stopped
	}
	_ = os.RemoveAll(s.home) // it is a temporary directory
}

func freePort(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), nil
}
