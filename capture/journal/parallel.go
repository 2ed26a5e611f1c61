package journal

import (
	"fmt"
	"runtime"
	"sync"

	"golang.org/x/sync/errgroup"
)

// inParallel calls do for each number below n, on every core.
func inParallel(n int, do func(i int) error) error {
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		workers.Go(func() (err error) {
			// The callers cannot recover a panic on this goroutine, and it would end the server or leave the terminal
			// in raw mode.
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("a bug in ct: %v", cause)
				}
			}()
			return do(i)
		})
	}
	return workers.Wait()
}

// memo caches a value for each key, and works it out only once even if several goroutines ask at the same time.
type memo[K comparable, V any] struct {
	mu     sync.Mutex
	values map[K]func() (V, error)
}

func (m *memo[K, V]) get(key K, find func() (V, error)) (V, error) {
	m.mu.Lock()
	if m.values == nil {
		m.values = map[K]func() (V, error){}
	}
	value := m.values[key]
	if value == nil {
		value = sync.OnceValues(find)
		m.values[key] = value
	}
	m.mu.Unlock()
	return value()
}

// limit forgets every value once there are more than the given number.
func (m *memo[K, V]) limit(most int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.values) > most {
		clear(m.values)
	}
}
