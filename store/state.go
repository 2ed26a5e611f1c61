package store

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
)

const stateName = "state"

type stateFile[T any] struct {
	formatHeader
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

// Scope is where state is kept: a *Store, or a *Timeline for state that belongs to one project.
type Scope interface{ home() *folder }

func (f *folder) home() *folder { return f }

// ReadState returns a small named value that is no part of the history, or the
// zero value if there is none. A name is like "review/shop".
func ReadState[T any](s Scope, name string) (T, error) {
	f, err := load[stateFile[T]](s.home(), statePath(name))
	return f.State, err
}

// UpdateState changes a named value under the scope's write lock.
func UpdateState[T any](s Scope, name string, change func(*T)) error {
	return s.home().locked(func() error {
		return rewrite(s.home(), statePath(name), func(f *stateFile[T]) error {
			change(&f.State)
			return nil
		})
	})
}
