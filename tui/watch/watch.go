// Package watch tells the reviewer when to reload, at almost no cost while nothing happens. It watches the store's
// folders and a few git files, and never the repository's folders. Edits there are found by a stat of the files that
// are likely to change, and by a periodic survey, which runs less often the longer it takes.
package watch

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/fsnotify/fsnotify"

	"code-timeline/store"
)

const (
	// settle is how long to wait for the rest of the events that one write causes.
	settle = 15 * time.Millisecond
	// statEvery is how often the target's files are checked. pollEvery replaces it where the system gives no file
	// events.
	statEvery = time.Second
	pollEvery = 200 * time.Millisecond
	// The wait between surveys is costFactor times as long as one takes, which limits them to 0.25% of a core.
	costFactor = 400
	minPace    = 3 * time.Second
	maxPace    = 5 * time.Minute
)

// MaxFiles is how many files a Target should name, for their stats to stay cheap.
const MaxFiles = 64

// Target is what to watch.
type Target struct {
	// StoreDir is the project's folder in the store, and GitDir the worktree's git folder. Either may be empty.
	StoreDir, GitDir string
	// Files are absolute paths whose edits should show promptly.
	Files []string
	// Cost is how long the last survey took.
	Cost time.Duration
}

// Watcher reports that something may have changed.
type Watcher struct {
	mu     sync.Mutex
	target Target
	moved  chan struct{}
}

// New returns a watcher with no target.
func New() *Watcher {
	return &Watcher{moved: make(chan struct{}, 1)}
}

// SetTarget replaces the target. It never blocks and does no I/O.
func (w *Watcher) SetTarget(t Target) {
	w.mu.Lock()
	w.target = t
	w.mu.Unlock()
	select {
	case w.moved <- struct{}{}:
	default:
	}
}

// Pace returns the wait between surveys that each take cost.
func Pace(cost time.Duration) time.Duration {
	return min(max(cost*costFactor, minPace), maxPace)
}

// Run calls changed, from one goroutine, until ctx ends.
func (w *Watcher) Run(ctx context.Context, changed func()) {
	state := newState()
	defer state.close()
	stat := time.NewTicker(state.statPace())
	defer stat.Stop()
	survey, burst := time.NewTimer(minPace), time.NewTimer(maxPace)
	burst.Stop()
	gathering := false
	report := func(yes bool) {
		if yes && !gathering {
			gathering = true
			burst.Reset(settle)
		}
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-w.moved:
			w.mu.Lock()
			t := w.target
			w.mu.Unlock()
			if t.Cost != state.target.Cost {
				survey.Reset(Pace(t.Cost))
			}
			state.target = t
			report(state.attach())
			report(state.statFiles())
			stat.Reset(state.statPace())
		case event := <-state.events:
			report(event.Has(fsnotify.Create) && state.attach())
			report(matters(event))
		case <-state.errors:
			report(true) // The queue overflowed, so events were lost.
		case <-stat.C:
			report(state.attach())
			report(state.statFiles())
		case <-survey.C:
			survey.Reset(Pace(state.target.Cost))
			report(true)
		case <-burst.C:
			gathering = false
			changed()
		}
	}
}

// matters reports whether an event calls for a reload. It ignores locks, temporary files and caches, which a reload
// itself may write.
func matters(event fsnotify.Event) bool {
	name := filepath.Base(event.Name)
	if event.Op == fsnotify.Chmod {
		return false
	}
	return strings.HasSuffix(name, ".json") || strings.HasSuffix(name, "HEAD") || name == "packed-refs"
}

type fileStat struct {
	size     int64
	modified time.Time
}

type state struct {
	target Target
	notify *fsnotify.Watcher
	events chan fsnotify.Event
	errors chan error
	// polled lists the folders that exist but could not be watched, and are polled instead.
	polled []string
	stats  map[string]fileStat
}

func newState() *state {
	s := &state{}
	if notify, err := fsnotify.NewWatcher(); err == nil {
		s.notify, s.events, s.errors = notify, notify.Events, notify.Errors
	}
	return s
}

func (s *state) close() {
	if s.notify != nil {
		s.notify.Close()
	}
}

func (s *state) statPace() time.Duration {
	if len(s.polled) > 0 {
		return pollEvery
	}
	return statEvery
}

func (s *state) folders() []string {
	var dirs []string
	if dir := s.target.StoreDir; dir != "" {
		dirs = append(dirs, dir, filepath.Join(dir, "entries"), store.DeliveryDir(dir))
	}
	if dir := s.target.GitDir; dir != "" {
		dirs = append(dirs, dir, filepath.Join(dir, "logs"))
	}
	return dirs
}

// attach brings the watches in line with the target. It reports a new watch,
// because what happened in that folder before was not seen.
func (s *state) attach() (added bool) {
	want := s.folders()
	var have []string
	if s.notify != nil {
		have = s.notify.WatchList()
	}
	for _, dir := range have {
		if !slices.Contains(want, dir) {
			_ = s.notify.Remove(dir) // It fails only if the folder is already gone.
		}
	}
	s.polled = nil
	for _, dir := range want {
		if slices.Contains(have, dir) {
			continue
		}
		if s.notify != nil && s.notify.Add(dir) == nil {
			added = true
		} else if _, err := os.Stat(dir); err == nil {
			s.polled = append(s.polled, dir)
		}
	}
	return added
}

// statFiles reports whether a file that it has seen before has changed.
func (s *state) statFiles() (changed bool) {
	stats := make(map[string]fileStat, len(s.target.Files))
	for _, path := range slices.Concat(s.target.Files, s.polled) {
		var now fileStat
		if info, err := os.Lstat(path); err == nil {
			now = fileStat{info.Size(), info.ModTime()}
		}
		if before, seen := s.stats[path]; seen && before != now {
			changed = true
		}
		stats[path] = now
	}
	s.stats = stats
	return changed
}
