package tooling

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"
)

// MaxOutputBytes is the most that the server takes as a tool's answer.
const MaxOutputBytes = 128 << 10

const (
	keptStderrBytes = 64 << 10
	// drainTime is how long the pipes may stay open after the command's processes were killed.
	drainTime = 2 * time.Second
)

var (
	errTooMuchOutput = fmt.Errorf("its output is larger than %d KiB", MaxOutputBytes>>10)
	errDetached      = errors.New("it left a detached process holding its output open")
)

// runCommand runs argv in dir, with input on its standard input. When it returns, the command and the
// processes it started have been killed, whether it ended, overran ctx or wrote too much.
func runCommand(ctx context.Context, argv []string, dir string, env []string, input []byte) (stdout, stderr []byte, err error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)

	// The pipes are ours, not exec's, so that Wait returns when the command exits even if a
	// child of it still holds them.
	var readers sync.WaitGroup
	var errorTail tail
	outPipe, err := readPipe(&readers, func(r io.Reader) {
		if stdout, _ = io.ReadAll(io.LimitReader(r, MaxOutputBytes+1)); len(stdout) > MaxOutputBytes {
			stop(errTooMuchOutput)
		}
	})
	if err != nil {
		return nil, nil, err
	}
	defer outPipe.close()
	errPipe, err := readPipe(&readers, func(r io.Reader) { _, _ = io.Copy(&errorTail, r) })
	if err != nil {
		return nil, nil, err
	}
	defer errPipe.close()

	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = dir, env, outPipe.writer, errPipe.writer
	err = runGroup(cmd, input)

	_, _ = outPipe.writer.Close(), errPipe.writer.Close()
	giveUp := time.AfterFunc(drainTime, func() {
		stop(errDetached)
		outPipe.close()
		errPipe.close()
	})
	readers.Wait()
	giveUp.Stop()
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return stdout, errorTail.kept, err
}

func runGroup(cmd *exec.Cmd, input []byte) error {
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	killGroup, err := startGroup(cmd)
	if err != nil {
		return err
	}
	defer killGroup()
	go func() {
		// A command need not read its input; Wait closes the pipe and ends this write.
		_, _ = stdin.Write(input)
		_ = stdin.Close()
	}()
	return cmd.Wait()
}

type pipe struct{ reader, writer *os.File }

func readPipe(readers *sync.WaitGroup, read func(io.Reader)) (pipe, error) {
	reader, writer, err := os.Pipe()
	if err == nil {
		readers.Go(func() { read(reader) })
	}
	return pipe{reader, writer}, err
}

func (p pipe) close() { _, _ = p.reader.Close(), p.writer.Close() }

// tail keeps the end of what is written to it.
type tail struct{ kept []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.kept = append(t.kept, p...)
	t.kept = t.kept[max(len(t.kept)-keptStderrBytes, 0):]
	return len(p), nil
}
