// Package store keeps projects and their entries as plain JSON files, and owns
// the entries' state machine.
//
// A write is on disk before it returns, and any number of processes may write
// at once. Reading never waits for a writer. A damaged file is restored from
// its backup or named in a warning, and never hides the others or gets saved
// over. Unknown fields survive a rewrite; a newer format is left untouched.
//
// Two other programs may use the same data folder. "The first release" is ct's first released version, which
// reads and writes the same files and knows fewer fields. "The Node tool" is the Node.js program that ct replaces.
package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/google/uuid"

	"code-timeline/store/atomicfile"
)

// ErrNotFound is wrapped by the error for a project, entry, comment or snapshot that does not exist.
var ErrNotFound = errors.New("not found")

// notFound is an ErrNotFound with a message of its own.
type notFound string

func (e notFound) Error() string { return string(e) }
func (notFound) Unwrap() error   { return ErrNotFound }

// NewID returns a random id for an entry, a comment or a run.
func NewID() string { return uuid.NewString() }

// Hash returns the name of the snapshot that holds content.
func Hash(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// ValidID reports whether id is safe as a file name: up to 64 letters, digits, '-' and '_'.
func ValidID(id string) bool {
	for i, c := range []byte(id) {
		plain := 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
		if !plain && (i == 0 || c != '-' && c != '_') {
			return false
		}
	}
	return id != "" && len(id) <= 64
}

// DefaultDir returns the data folder, and why it was chosen.
func DefaultDir() (dir, why string, err error) {
	dir, why = os.Getenv("CODE_TIMELINE_DATA"), "CODE_TIMELINE_DATA is set"
	if dir == "" {
		dir, why = "~/.code-timeline", "the default; CODE_TIMELINE_DATA is not set"
	}
	// An agent host passes the variable on without a shell to expand it.
	if rest, ok := strings.CutPrefix(dir, "~/"); ok {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", "", fmt.Errorf("find the data folder: %w; set CODE_TIMELINE_DATA to a full path", err)
		}
		dir = filepath.Join(home, rest)
	}
	dir, err = filepath.Abs(dir)
	return dir, why, err
}

// Store is a data folder. It is safe for concurrent use.
type Store struct {
	*folder
	files atomicfile.Writer

	mu        sync.Mutex
	timelines map[string]*Timeline
	warnings  []string
	warned    map[string]bool
}

// Open returns the store in dir. It touches nothing on disk until something is written.
func Open(dir string) *Store { return OpenWith(dir, atomicfile.Writer{}) }

// OpenWith is Open with the writer that saves the store's files.
func OpenWith(dir string, files atomicfile.Writer) *Store {
	s := &Store{files: files, timelines: map[string]*Timeline{}, warned: map[string]bool{}}
	s.folder = newFolder(s, dir)
	return s
}

// Dir returns the data folder.
func (s *Store) Dir() string { return s.dir }

// Timeline returns a project's timeline, the same one for each call.
func (s *Store) Timeline(id string) *Timeline {
	if !ValidID(id) {
		return unwritableTimeline(fmt.Errorf("%q is not a project id; `ct projects` lists them", id))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.timelines[id] == nil {
		s.timelines[id] = newTimeline(newFolder(s, filepath.Join(s.dir, projectsName, id)))
	}
	return s.timelines[id]
}

// Unlinked returns the timeline of a repository that has no project. It reads as empty and refuses writes.
func Unlinked() *Timeline {
	return unwritableTimeline(errors.New("this repository is not linked; run `ct link` in it first"))
}

func unwritableTimeline(reason error) *Timeline {
	f := newFolder(Open(""), "")
	f.writeErr = reason
	return newTimeline(f)
}

// Warn queues a message for the user. The same message is queued once.
func (s *Store) Warn(message string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.warned[message] {
		s.warned[message] = true
		s.warnings = append(s.warnings, message)
	}
}

// Warnings returns the queued messages and empties the queue. Each names a file that was recovered or cannot be read,
// and says what to do.
func (s *Store) Warnings() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	warnings := s.warnings
	s.warnings = nil
	return warnings
}
