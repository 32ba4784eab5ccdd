package tooling

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/gofrs/flock"
)

// callClaims records on disk which tool calls have been started, so that a command runs at most
// once, even across processes. A claim is an empty file that is never read: if it exists, the
// command is not run again.
type callClaims struct{ dir string }

func openCallClaims(dir string) (*callClaims, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	probe, err := os.CreateTemp(dir, "probe")
	if err != nil {
		return nil, err
	}
	return &callClaims{dir}, errors.Join(probe.Close(), os.Remove(probe.Name()))
}

var (
	errClaimed          = errors.New("another run had claimed this call, so it was not run again")
	errClaimNotRecorded = errors.New("it was not run, because its claim cannot be recorded")
)

// claim succeeds for only one caller for each tool call. It first waits for any process that is
// running the call, so errClaimed means that the call has been answered or that the process died.
// The caller must call release after it has answered, even if there is an error.
func (c *callClaims) claim(ctx context.Context, chatID, callID string) (release func(), err error) {
	name := filepath.Join(c.dir, chatID+"."+callID)
	lock := flock.New(name + ".lock")
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return func() {}, fmt.Errorf("%w: %w", errClaimNotRecorded, err)
	}
	release = func() {
		// The lock only orders the answers, so one left behind or removed early does no harm.
		_ = lock.Unlock()
		_ = os.Remove(lock.Path())
	}
	switch err := createDurably(name + ".claim"); {
	case errors.Is(err, fs.ErrExist):
		return release, errClaimed
	case err != nil:
		return release, fmt.Errorf("%w: %w", errClaimNotRecorded, err)
	}
	return release, nil
}

func createDurably(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	if err := errors.Join(file.Sync(), file.Close()); err != nil || runtime.GOOS == "windows" {
		return err // Windows cannot sync a directory
	}
	dir, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	return errors.Join(dir.Sync(), dir.Close())
}
