package tfplan

import (
	"maps"
	"slices"
)

// File is one file of an envai_workspace_directory. Each hash is empty where
// the file does not exist.
type File struct {
	// Path is relative to the directory.
	Path                   string
	State, Server, Planned string
}

// WrittenFiles returns the files of a FileHashes attribute that an apply would
// write or delete, sorted by path.
func (r *Resource) WrittenFiles(name string) []File {
	state, _ := r.State[name].(map[string]any)
	server, _ := r.Server[name].(map[string]any)
	planned, _ := r.Planned[name].(map[string]any)
	paths := slices.AppendSeq(slices.Collect(maps.Keys(server)), maps.Keys(planned))
	slices.Sort(paths)

	var files []File
	for _, path := range slices.Compact(paths) {
		file := File{Path: path}
		file.State, _ = state[path].(string)
		file.Server, _ = server[path].(string)
		file.Planned, _ = planned[path].(string)
		if file.Server != file.Planned {
			files = append(files, file)
		}
	}
	return files
}
