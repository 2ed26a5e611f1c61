package store

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"
)

// A batch is written to stagingName, committed by renaming that to
// committedName, and then moved into place by whoever holds the lock next.
const (
	stagingName   = "incoming.tmp"
	committedName = "incoming"
)

// Batch is history from elsewhere: an import, the Node tool or a teammate.
type Batch struct {
	// Entries have distinct ids. Parts that are not whole apply only to an entry that is here.
	Entries []Parts
	// Threads are on unexplained changes.
	Threads []Thread
	Runs    []Run
	// Adjust, if set, may change an entry's parts in the light of the local ones. It is called concurrently.
	Adjust func(incoming, local Parts) Parts
	// Import keeps a note that was written here beside another copy's rewrite of it.
	Import bool
	// Lenient makes a local entry that cannot be read a warning instead of the batch's failure.
	Lenient bool
	// Progress, if set, hears how many entries are done.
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

// Merge joins a batch with the timeline, all or nothing even if the process
// dies. It loses no local note or comment, and a second time changes nothing.
func (t *Timeline) Merge(ctx context.Context, b Batch) (Merged, error) {
	m := merger{t: t, batch: b}
	err := t.write(func() error { return m.save(func() error { return m.stage(ctx) }) })
	if err != nil {
		return Merged{}, err
	}
	return m.counts, nil
}

// save commits the files that stage writes. The caller holds the write lock.
func (m *merger) save(stage func() error) (err error) {
	t, staging := m.t, m.t.path(stagingName)
	if err := os.RemoveAll(staging); err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	m.prepare = sync.OnceValue(func() error { return t.makeDir(filepath.Join(staging, entriesName)) })
	if m.forgotten, err = t.forgottenIDs(true); err != nil {
		return err
	}
	index, err := t.lockedIndex()
	if err != nil {
		return err
	}
	m.ties = index.ties()
	if err := stage(); err != nil || len(m.staged) == 0 {
		return err
	}
	if err := cmp.Or(t.store.files.SyncFiles(m.staged), t.store.files.SyncDir(staging)); err != nil {
		return err
	}
	return t.indexed(func() ([]*indexRecord, error) {
		if err := t.store.files.Rename(staging, t.path(committedName)); err != nil {
			return nil, err
		}
		if err := t.finishBatch(); err != nil {
			return nil, fmt.Errorf("%w; the new entries are saved, and appear once that is put right", err)
		}
		return m.records, nil
	})
}

type merger struct {
	t     *Timeline
	batch Batch
	// prepare makes the staging folder when the first file needs it.
	prepare   func() error
	forgotten map[string]bool
	ties      ties

	// mu also makes files be created one at a time: the kernel spins on a folder that is in use.
	mu      sync.Mutex
	staged  []string
	done    int
	counts  Merged
	records []*indexRecord
	// family holds the entries that are staged only once their regroupings are resolved, and held what was stored of each.
	family family
	held   map[string]heldEntry
	// revised lists what was staged of the family.
	revised []Revision
}

type heldEntry struct {
	local   Parts
	counter *int
}

func (m *merger) stage(ctx context.Context) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0) + 1)
	for i := range m.batch.Entries {
		if running.Err() != nil {
			break
		}
		if parts := &m.batch.Entries[i]; m.forgotten[parts.ID] {
			m.count(&m.counts.Forgotten, nil)
		} else {
			group.Go(func() error { return m.stageEntry(*parts) })
		}
	}
	if err := errors.Join(group.Wait(), ctx.Err()); err != nil {
		return err
	}
	if err := m.stageFamily(); err != nil {
		return err
	}
	return m.stageDocuments()
}

// hold keeps an entry back for stageFamily.
func (m *merger) hold(merged, local Parts, counter *int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.family == nil {
		m.family, m.held = family{}, map[string]heldEntry{}
	}
	m.family[merged.ID], m.held[merged.ID] = &merged, heldEntry{local, counter}
}

// stageFamily stages the entries that were held back, and whichever others their regroupings change.
func (m *merger) stageFamily() error {
	relatives, err := m.family.gather(m.t, m.ties)
	if err != nil {
		return err
	}
	m.family.resolve()
	for _, id := range slices.Sorted(maps.Keys(m.family)) {
		held, inBatch := m.held[id]
		if !inBatch {
			held.local = relatives[id]
		}
		after := m.family[id].Entry()
		r, err := m.stageChanged(after, held.local)
		switch {
		case err != nil:
			return err
		case inBatch && r == nil:
			m.count(&m.counts.Unchanged, nil)
		case inBatch:
			m.count(held.counter, r)
		case r != nil:
			m.records = append(m.records, r)
		}
		if r != nil && held.local.Whole() {
			m.revised = append(m.revised, Revision{Before: held.local.Entry(), After: after})
		} else if r != nil {
			m.revised = append(m.revised, Revision{After: after})
		}
	}
	return nil
}

func (m *merger) count(counter *int, r *indexRecord) {
	m.mu.Lock()
	defer m.mu.Unlock()
	*counter++
	if r != nil {
		m.records = append(m.records, r)
	}
	if m.done++; m.batch.Progress != nil {
		m.batch.Progress(m.done, len(m.batch.Entries))
	}
}

func (m *merger) stageEntry(incoming Parts) error {
	counter := &m.counts.Added
	_, local, err := m.t.readWithParts(incoming.ID, true)
	switch {
	case err == nil:
		counter = &m.counts.Updated
		if m.batch.Adjust != nil {
			incoming = m.batch.Adjust(incoming, local)
		}
	case errors.Is(err, ErrNotFound):
	case m.batch.Lenient:
		m.t.warnUnreadable(err)
		m.count(&m.counts.Unreadable, nil)
		return nil
	default:
		return err
	}
	merged := local.Merge(incoming)
	if m.batch.Import {
		merged.keepNotes(local)
	}
	if !merged.Whole() {
		m.count(&m.counts.Unchanged, nil)
		return nil
	}
	if len(merged.Regroupings) > 0 || m.ties[merged.ID] != nil {
		m.hold(merged, local, counter)
		return nil
	}
	r, err := m.stageChanged(merged.Entry(), local)
	if r == nil {
		counter = &m.counts.Unchanged
	}
	m.count(counter, r)
	return err
}

// stageChanged stages an entry and returns its record, or nil if local is the same.
func (m *merger) stageChanged(e *Entry, local Parts) (*indexRecord, error) {
	if err := e.Stored().Check(); err != nil {
		return nil, fmt.Errorf("entry %.80s: %w", e.ID, err)
	}
	data, err := e.encode()
	if err != nil {
		return nil, fmt.Errorf("entry %s: %w", e.ID, err)
	}
	if local.Whole() && sameEntry(local, data) {
		return nil, nil
	}
	path, err := m.stageFile(entryPath(e.ID), data)
	if err != nil {
		return nil, err
	}
	return newIndexRecord(e, data, markWritten(path)), nil
}

// sameEntry sees through the layout of a file that was saved by hand.
func sameEntry(local Parts, data []byte) bool {
	own, err := local.Merge(Parts{}).Entry().encode()
	return err == nil && bytes.Equal(own, data)
}

func (m *merger) stageFile(name string, data []byte) (string, error) {
	if err := m.prepare(); err != nil {
		return "", err
	}
	path := filepath.Join(m.t.dir, stagingName, name)
	m.mu.Lock()
	defer m.mu.Unlock()
	m.staged = append(m.staged, path)
	return path, m.t.store.files.Stage(path, data, fileMode)
}

func (m *merger) stageDocuments() error {
	stage := func(name string, data []byte, err error) error {
		if data != nil {
			_, err = m.stageFile(name, data)
		}
		return err
	}
	if len(m.batch.Runs) > 0 {
		data, err := revise(m.t.folder, runsName, func(f *runsFile) error {
			m.counts.Runs = f.add(m.batch.Runs...)
			return nil
		})
		if err := stage(runsName, data, err); err != nil {
			return err
		}
	}
	if len(m.batch.Threads) == 0 {
		return nil
	}
	data, err := revise(m.t.folder, threadsName, func(f *threadsFile) error {
		f.Threads = mergeThreads(clockedThreads(f.Threads), clockedThreads(m.batch.Threads))
		return nil
	})
	return stage(threadsName, data, err)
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
