package atp

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/tmaxmax/go-sse"
)

// MaxFrameBytes bounds one event, and so the answer, whose whole text travels in one.
const MaxFrameBytes = 32 << 20

var errFrameTooLarge = fmt.Errorf("the server sent an event larger than %d MiB", MaxFrameBytes>>20)

// frames yields the data of each complete server-sent event, and then a read error if any.
func frames(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		buffered := wholeFrames{bufio.NewReaderSize(body, 64<<10)}
		for frame, err := range sse.Read(buffered, &sse.ReadConfig{MaxEventSize: MaxFrameBytes}) {
			if errors.Is(err, bufio.ErrTooLong) {
				err = errFrameTooLarge
			}
			if (err != nil || frame.Data != "") && !yield([]byte(frame.Data), err) {
				return
			}
		}
	}
}

// wholeFrames keeps reading until a frame may have ended. The parser scans its buffer from the
// start after every read, so a large frame that arrives in small pieces would take quadratic time.
type wholeFrames struct{ io.Reader }

func (r wholeFrames) Read(p []byte) (n int, err error) {
	for n < len(p) && err == nil {
		var more int
		more, err = r.Reader.Read(p[n:])
		fresh := p[max(n-1, 0) : n+more]
		first := n == 0
		n += more
		if first && more > 0 && (p[0] == '\n' || p[0] == '\r') || endsFrame(fresh) {
			break
		}
	}
	return n, err
}

func endsFrame(text []byte) bool {
	return bytes.Contains(text, []byte("\n\n")) || bytes.Contains(text, []byte("\n\r")) || bytes.Contains(text, []byte("\r\r"))
}
