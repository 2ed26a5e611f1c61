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

// merger writes the entries that a batch changes into the staging folder, and commits them together.
type merger struct {
	t     *Timeline
	batch Batch
	// prepare makes the staging folder when the first file needs it.
	prepare   func() error
	forgotten map[string]bool
	namedBy   namedBy

	// mu guards the fields below. Files are also created under it, because the kernel wastes time spinning when several
	// threads create files in one folder.
	mu      sync.Mutex
	staged  []string
	done    int
	counts  Merged
	records []*indexRecord
	// related holds the regrouped entries, which can be staged only after their regroupings are resolved together. held
	// has the stored version of each.
	related relatedEntries
	held    map[string]heldEntry
	// revised lists the related entries that were staged.
	revised []Revision
}

type heldEntry struct {
	local   Parts
	counter *int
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
	m.namedBy = index.namedBy()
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
	if err := m.stageRelated(); err != nil {
		return err
	}
	return m.stageDocuments()
}

// hold sets an entry aside for stageRelated. counter is the count in Merged that it adds to if it changes.
func (m *merger) hold(merged, local Parts, counter *int) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.related == nil {
		m.related, m.held = relatedEntries{}, map[string]heldEntry{}
	}
	m.related[merged.ID], m.held[merged.ID] = &merged, heldEntry{local, counter}
}

// stageRelated stages the entries that were held back, and whichever others their regroupings change.
func (m *merger) stageRelated() error {
	relatives, err := m.related.gather(m.t, m.namedBy)
	if err != nil {
		return err
	}
	m.related.resolve()
	for _, id := range slices.Sorted(maps.Keys(m.related)) {
		held, inBatch := m.held[id]
		if !inBatch {
			held.local = relatives[id]
		}
		after := m.related[id].Entry()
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
	if len(merged.Regroupings) > 0 || m.namedBy[merged.ID] != nil {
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

// sameEntry reports whether data is the local entry. It encodes that again, since a file that was saved by hand may
// differ only in layout.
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
