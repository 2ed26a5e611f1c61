package watch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"
)

func write(t *testing.T, path, content string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAnEntryIsReportedAlsoInAFolderMadeLater(t *testing.T) {
	dir, changed := t.TempDir(), make(chan struct{}, 100)
	await := func(what string) {
		t.Helper()
		select {
		case <-changed:
		case <-time.After(time.Minute):
			t.Fatalf("%s was not reported", what)
		}
	}
	w := New()
	go w.Run(t.Context(), func() { changed <- struct{}{} })
	// A cost this high keeps the periodic look out of the test.
	w.SetTarget(Target{StoreDir: dir, Cost: time.Hour})
	await("the start of the watch")
	write(t, filepath.Join(dir, "entries", "a.json"), "{}")
	await("the first entry")
	write(t, filepath.Join(dir, "entries", "b.json"), "{}")
	await("the second entry")
}

func TestOnlyTheStoreAndGitsOwnFoldersAreWatched(t *testing.T) {
	root := t.TempDir()
	gitDir, file := filepath.Join(root, ".git"), filepath.Join(root, "src", "a.go")
	write(t, filepath.Join(gitDir, "logs", "HEAD"), "")
	write(t, file, "a")
	s := newState()
	defer s.close()
	s.target = Target{GitDir: gitDir, Files: []string{file}}
	s.attach()
	if got := slices.Sorted(slices.Values(s.notify.WatchList())); !slices.Equal(got, []string{gitDir, filepath.Join(gitDir, "logs")}) {
		t.Errorf("watching %q", got)
	}
	s.statFiles()
	if s.statFiles() || s.attach() {
		t.Error("a change was reported with none made")
	}
	if write(t, file, "edited"); !s.statFiles() {
		t.Error("an edit was missed")
	}
	s.target = Target{}
	if s.attach(); len(s.notify.WatchList()) > 0 {
		t.Error("the last project is still watched")
	}
}

func TestWithoutEventsTheFoldersArePolled(t *testing.T) {
	s := &state{target: Target{StoreDir: t.TempDir()}}
	s.attach()
	s.statFiles()
	if err := os.Chtimes(s.target.StoreDir, time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	if !s.statFiles() || s.statPace() != pollEvery {
		t.Error("the folder is not polled")
	}
}

func TestLookingDoesNotCauseAnotherLook(t *testing.T) {
	for name, want := range map[string]bool{"lock": false, "index": false, "index.lock": false, "HEAD.lock": false, "HEAD": true, "runs.json": true} {
		if got := matters(fsnotify.Event{Name: name, Op: fsnotify.Write}); got != want {
			t.Errorf("a write to %s matters: %v", name, got)
		}
	}
}
