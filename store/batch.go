package store

import (
	"context"
	"errors"
	"os"
	"path/filepath"
)

// A batch is first written to the folder stagingName. Renaming that to committedName commits it, and whoever holds the
// lock next moves its files into place.
const (
	stagingName   = "incoming.tmp"
	committedName = "incoming"
)

// Batch is history from elsewhere: an import, the Node tool or a teammate.
type Batch struct {
	// Entries have distinct ids. Parts that are not whole apply only to an entry that is here.
	Entries []Parts
	// Threads holds the threads on unexplained changes, which belong to no entry.
	Threads []Thread
	Runs    []Run
	// Adjust, if set, may change an entry's incoming parts before they are merged with the local ones. It is called
	// concurrently.
	Adjust func(incoming, local Parts) Parts
	// Import keeps a note that was written here even if the batch has a rewrite of it. Both are then shown.
	Import bool
	// With Lenient, a local entry that cannot be read is skipped with a warning. Otherwise the batch fails.
	Lenient bool
	// Progress, if set, is told how many entries are done.
	Progress func(done, total int)
}

// Merged counts what a batch did.
type Merged struct {
	Added, Updated, Unchanged int
	// Forgotten counts the entries that were left out because they were forgotten here.
	Forgotten int
	// Unreadable counts those that a lenient batch had to leave out.
	Unreadable int
	Runs       int
}

// Merge joins a batch with the timeline. It saves all or nothing, even if the process dies. It loses no local note or
// comment, and merging the same batch again changes nothing.
func (t *Timeline) Merge(ctx context.Context, b Batch) (Merged, error) {
	m := merger{t: t, batch: b}
	err := t.write(func() error { return m.save(func() error { return m.stage(ctx) }) })
	if err != nil {
		return Merged{}, err
	}
	return m.counts, nil
}

// finishBatch moves a committed batch into place. It can be stopped at any point and run again.
func (t *Timeline) finishBatch() error {
	committed := t.path(committedName)
	if _, err := os.Lstat(committed); err != nil {
		return nil
	}
	if err := errors.Join(t.store.files.SyncDir(t.dir), t.makeDir(t.path(entriesName))); err != nil {
		return err
	}
	for _, sub := range []string{entriesName, "."} {
		from, to := filepath.Join(committed, sub), t.path(sub)
		names, err := readNames(from)
		if err != nil {
			return err
		}
		for _, name := range names {
			if name == entriesName {
				continue
			}
			if err := t.store.files.RenameWithBackup(filepath.Join(from, name), filepath.Join(to, name)); err != nil {
				return err
			}
		}
		if err := t.store.files.SyncDir(to); err != nil {
			return err
		}
	}
	return os.RemoveAll(committed)
}
