package store

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
)

const stateName = "state"

type stateFile[T any] struct {
	versioned
	State T `json:"state"`
}

// statePath turns any name into a file inside the state folder.
func statePath(name string) string {
	parts := strings.Split(name, "/")
	for i, part := range parts {
		if !ValidID(part) {
			parts[i] = fmt.Sprintf("_%.40s-%.12s", url.QueryEscape(part), Hash([]byte(part)))
		}
	}
	return filepath.Join(stateName, filepath.Join(parts...)+".json")
}

// ReadState returns a small named value kept outside any timeline, or the zero
// value if there is none. A name is like "review/shop".
func ReadState[T any](s *Store, name string) (T, error) {
	f, err := load[stateFile[T]](s.folder, statePath(name))
	return f.State, err
}

// UpdateState changes a named value under the store's lock.
func UpdateState[T any](s *Store, name string, change func(*T)) error {
	return s.locked(func() error {
		return rewrite(s.folder, statePath(name), func(f *stateFile[T]) error {
			change(&f.State)
			return nil
		})
	})
}
