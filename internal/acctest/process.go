package acctest

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"terraform-provider-envai/internal/require"
)

// Phrase matches words in a CLI's output, wherever the CLI wrapped the line.
func Phrase(words string) *regexp.Regexp {
	return regexp.MustCompile(strings.Join(strings.Fields(regexp.QuoteMeta(words)), `\s+`))
}

// Result is how a command ended.
type Result struct {
	// Exit is the exit code, or -1 after a fatal signal.
	Exit int
	// Output is standard output and standard error together.
	Output string
	// Stdout is standard output alone.
	Stdout string

	command string
}

// Contains reports whether the output holds the phrase, however it was wrapped.
func (r Result) Contains(phrase string) bool {
	return Phrase(phrase).MatchString(r.Output)
}

// Expect stops the test unless the command exited with this code and printed every phrase.
func (r Result) Expect(t testing.TB, exit int, phrases ...string) Result {
	t.Helper()
	if r.Exit != exit {
		t.Fatalf("%s: exit code %d, want %d:\n%s", r.command, r.Exit, exit, r.Output)
	}
	for _, phrase := range phrases {
		if !r.Contains(phrase) {
			t.Fatalf("%s: output lacks %q:\n%s", r.command, phrase, r.Output)
		}
	}
	return r
}

// Process is a running command. It is killed if it outlives its test.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	output, stdout lockedBuffer
	ended          chan struct{}
}

func start(t testing.TB, cmd *exec.Cmd) *Process {
	t.Helper()
	p := &Process{t: t, cmd: cmd, ended: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = io.MultiWriter(&p.output, &p.stdout), &p.output
	cancelWithChildren(cmd)
	require.NoError(t, cmd.Start())
	go func() {
		defer close(p.ended)
		_ = cmd.Wait() // Result.Exit tells the outcome
	}()
	t.Cleanup(func() { <-p.ended })
	return p
}

// Await waits until the command has printed the phrase, and stops the test if it ends first.
func (p *Process) Await(phrase string) {
	p.t.Helper()
	for printed := Phrase(phrase); !printed.MatchString(p.output.String()); {
		select {
		case <-time.After(10 * time.Millisecond):
		case <-p.ended:
			result := p.Wait()
			result.Expect(p.t, result.Exit, phrase)
		}
	}
}

// Signal sends a signal, such as os.Interrupt, to the CLI.
func (p *Process) Signal(signal os.Signal) {
	p.t.Helper()
	require.NoError(p.t, p.cmd.Process.Signal(signal))
}

// Kill ends the CLI and its providers at once, as the loss of a machine would.
func (p *Process) Kill() {
	p.t.Helper()
	require.NoError(p.t, p.cmd.Cancel())
}

// Wait waits for the command to end.
func (p *Process) Wait() Result {
	<-p.ended
	return Result{Exit: p.cmd.ProcessState.ExitCode(), Output: p.output.String(), Stdout: p.stdout.String(), command: p.cmd.String()}
}

type lockedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}

func (b *lockedBuffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.String()
}
