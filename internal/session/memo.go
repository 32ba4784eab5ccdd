package session

import "sync"

// memo caches one successful result for each key. Concurrent callers share one lookup and its
// outcome. A failure is not cached.
type memo[T any] struct{ results sync.Map }

func (m *memo[T]) get(key string, find func() (T, error)) (T, error) {
	stored, _ := m.results.LoadOrStore(key, new(sync.OnceValues(find)))
	result, err := (*stored.(*func() (T, error)))()
	if err != nil {
		m.results.CompareAndDelete(key, stored)
	}
	return result, err
}

func (m *memo[T]) set(key string, result T) {
	m.results.Store(key, new(func() (T, error) { return result, nil })) //nolint:unparam // get needs this signature
}
