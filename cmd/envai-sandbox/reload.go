package main

import (
	"log"
	"net/http"
	"reflect"
	"strings"
	"sync"

	"terraform-provider-envai/internal/sandbox"
)

// turnsReloader reads the -turns file again before each chat message. Unlike a
// watcher, it cannot miss an edit that was saved just before the message.
type turnsReloader struct {
	server *sandbox.Server
	file   string
	logger *log.Logger

	mu    sync.Mutex
	turns []sandbox.Turn
}

func (t *turnsReloader) before(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost && strings.HasSuffix(r.URL.Path, "/messages") {
			t.reload()
		}
		next.ServeHTTP(w, r)
	})
}

func (t *turnsReloader) reload() {
	t.mu.Lock()
	defer t.mu.Unlock()
	turns, err := sandbox.LoadTurns(t.file)
	if err == nil && reflect.DeepEqual(turns, t.turns) {
		return
	}
	if err == nil {
		err = t.server.SetTurns(turns...)
	}
	if err != nil {
		t.logger.Printf("keeping the earlier turns: %v", err)
		return
	}
	t.turns = turns
	t.logger.Printf("reloaded %s", t.file)
}
