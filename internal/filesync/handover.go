package filesync

import "sync"

// Handover passes files between the resources of one apply, such as the two
// halves of a replacement. Its zero value is ready to use.
type Handover struct{ files sync.Map } // file id to *handedFile

type handedFile struct {
	// mu is held during a delete, so that a file cannot be adopted while it goes.
	mu       sync.Mutex
	kept     bool
	released *File
}

func (h *Handover) lock(id string) *handedFile {
	stored, _ := h.files.LoadOrStore(id, &handedFile{})
	file := stored.(*handedFile)
	file.mu.Lock()
	return file
}

// Release leaves a file on the server for a directory that this apply creates later.
func (h *Handover) Release(id string, file File) {
	handed := h.lock(id)
	defer handed.mu.Unlock()
	handed.released = &file
}

// IsTaken reports whether a file has been released, or is kept by a resource that this apply has reached.
func (h *Handover) IsTaken(id string) bool {
	if _, known := h.files.Load(id); !known {
		return false
	}
	handed := h.lock(id)
	defer handed.mu.Unlock()
	return handed.kept || handed.released != nil
}

// Keep waits for a delete of the file that has begun, and stops every later one. It returns
// the file if it was released.
func (h *Handover) Keep(id string) (released *File) {
	handed := h.lock(id)
	defer handed.mu.Unlock()
	released, handed.released, handed.kept = handed.released, nil, true
	return released
}

// UnlessKept calls remove if no resource of this apply keeps the file.
func (h *Handover) UnlessKept(id string, remove func() error) error {
	handed := h.lock(id)
	defer handed.mu.Unlock()
	if handed.kept {
		return nil
	}
	return remove()
}
