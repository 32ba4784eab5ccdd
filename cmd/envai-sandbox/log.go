package main

import (
	"log"
	"net/http"
	"regexp"
	"strconv"
	"sync"

	"github.com/felixge/httpsnoop"
)

// apiKey matches a key that was put where an id or a path belongs.
var apiKey = regexp.MustCompile(`envai_sk_[\w.-]*`)

// logRequests prints a line for each request when its reply starts, so that an
// event stream is logged when it opens. Headers and bodies hold the secrets,
// and are never printed. Of the query, only a file's path is.
func logRequests(next http.Handler, logger *log.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		request := r.Method + " " + r.URL.EscapedPath()
		if file := r.URL.Query().Get("path"); file != "" {
			request += "?path=" + strconv.Quote(file)
		}
		var once sync.Once
		logOutcome := func(outcome string) {
			once.Do(func() { logger.Println(apiKey.ReplaceAllString(request, "[redacted]"), outcome) })
		}
		defer logOutcome("no reply")
		next.ServeHTTP(httpsnoop.Wrap(w, httpsnoop.Hooks{
			WriteHeader: func(writeHeader httpsnoop.WriteHeaderFunc) httpsnoop.WriteHeaderFunc {
				return func(status int) {
					logOutcome(strconv.Itoa(status))
					writeHeader(status)
				}
			},
		}), r)
	})
}
