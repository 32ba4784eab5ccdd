package envaiclient

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

var aSource = reply(202, `{"data":{"file_id":"wsrc_01","lifecycle":"uploaded"}}`)

func TestUploadIsResentUnderTheSameKey(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		next := inTurn(drop, cutOff, aSource)
		f := serve(t, Config{}, func(w http.ResponseWriter, r *http.Request) {
			file, header, err := r.FormFile("file")
			if err != nil {
				t.Error(err)
				return
			}
			if text, _ := io.ReadAll(file); string(text) != "# Notes" || header.Filename != `año "1".md` || r.Header.Get("Idempotency-Key") != "k" {
				t.Errorf("got %q as %q with %v", text, header.Filename, r.Header)
			}
			next(w, r)
		})
		upload := textUpload("# Notes")
		upload.Name = `año "1".md`
		source, err := f.client.UploadWikiSource(t.Context(), "wsp_01", upload, "convert", "k")
		if err != nil || source.FileID != "wsrc_01" || len(f.seen()) != 3 {
			t.Errorf("sent %q and got %+v, %v", f.seen(), source, err)
		}
	})
}

func TestLaterRefusalDoesNotHideALostUpload(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := serve(t, Config{}, inTurn(drop, refuse(401, "unauthenticated")))
		if _, err := f.client.UploadWikiSource(t.Context(), "wsp_01", textUpload("x"), "", "k"); !IsOutcomeUnknown(err) {
			t.Errorf("the first attempt may have run, but got %v", err)
		}
	})
}

func TestBadSourceNeverCompletesTheUpload(t *testing.T) {
	errChanged := errors.New("the file changed")
	for name, test := range map[string]struct {
		content io.Reader
		want    string
	}{
		"fails at its end": {io.MultiReader(strings.NewReader("12345"), iotest.ErrReader(errChanged)), errChanged.Error()},
		"shrank":           {strings.NewReader("1234"), "changed size"},
		"grew":             {io.LimitReader(spaces{}, 500), "changed size"},
	} {
		bubble(t, name, func(t *testing.T) {
			f := serve(t, Config{}, func(_ http.ResponseWriter, r *http.Request) {
				if _, err := io.Copy(io.Discard, r.Body); err == nil {
					t.Error("the server got a whole body")
				}
				panic(http.ErrAbortHandler)
			})
			opened := 0
			upload := Upload{"a.md", 5, func() (io.ReadCloser, error) { opened++; return io.NopCloser(test.content), nil }}
			_, err := f.client.UploadWikiSource(t.Context(), "wsp_01", upload, "", "k")
			wantError(t, err, test.want)
			if opened != 1 || IsOutcomeUnknown(err) || errors.Is(err, errChanged) != (test.want == errChanged.Error()) {
				t.Errorf("opened %d times and got %#v", opened, err)
			}
		})
	}
}

// trickle gives one byte every 40 s.
type trickle struct{}

func (trickle) Read(p []byte) (int, error) {
	time.Sleep(40 * time.Second)
	return copy(p, "x"), nil
}

func TestTimeoutSparesATransferThatMoves(t *testing.T) {
	bubble(t, "upload", func(t *testing.T) {
		f := serve(t, Config{}, aSource)
		upload := Upload{"a.md", 5, func() (io.ReadCloser, error) { return io.NopCloser(io.LimitReader(trickle{}, 5)), nil }}
		if _, err := f.client.UploadWikiSource(t.Context(), "wsp_01", upload, "", "k"); err != nil || len(f.seen()) != 1 {
			t.Errorf("sent %q and got %v", f.seen(), err)
		}
	})

	pausing := func(pauses ...time.Duration) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
			for _, pause := range pauses {
				_ = http.NewResponseController(w).Flush()
				select {
				case <-time.After(pause):
					_, _ = io.WriteString(w, "x")
				case <-r.Context().Done():
				}
			}
		}
	}
	bubble(t, "download", func(t *testing.T) {
		f := serve(t, Config{}, pausing(40*time.Second, 40*time.Second, time.Hour))
		text, err := readAll(f.client.DownloadFile(t.Context(), "wsp_01", "/a.md"))
		wantError(t, err, "request_timeout")
		if text != "xx" {
			t.Errorf("read %q before the silence", text)
		}
	})
	bubble(t, "event stream", func(t *testing.T) {
		f := serve(t, Config{}, pausing(time.Hour, time.Hour))
		if text, err := readAll(f.client.OpenEvents(t.Context(), "cht_01", 0)); text != "xx" || err != nil {
			t.Errorf("read %q, %v", text, err)
		}
	})
}

func readAll(body io.ReadCloser, err error) (string, error) {
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(body)
	return string(text), errors.Join(err, body.Close())
}

// Its B/op shows that memory does not grow with the file.
func BenchmarkUpload500MB(b *testing.B) {
	const size = 500_000_000
	server := httptest.NewServer(reply(202, `{"data":{"file_id":"wsrc_01","lifecycle":"uploaded"}}`, versionHeader, "3"))
	defer server.Close()
	client := mustNew(b, Config{BaseURL: server.URL, APIKey: projectKey})
	upload := Upload{"big.txt", size, func() (io.ReadCloser, error) { return io.NopCloser(io.LimitReader(spaces{}, size)), nil }}
	b.SetBytes(size)
	b.ReportAllocs()
	for b.Loop() {
		if _, err := client.UploadWikiSource(b.Context(), "wsp_01", upload, "", "k"); err != nil {
			b.Fatal(err)
		}
	}
}
