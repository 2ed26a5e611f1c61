package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/store/atomicfile"
)

// Index returns the summaries, including every write that any process has completed. It does not look at the entry
// files unless the index is missing, damaged or out of date.
func (t *Timeline) Index() (*Index, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.writeErr != nil || t.log.usable() {
		return t.log.view, nil
	}
	var err error
	t.lock.try(func(lock lockState) {
		// The index is also dirty while a live writer is at work. That write is not complete yet, so nothing is
		// missing.
		if lock != lockBusy || !t.log.seen.Dirty {
			err = t.repairIndex(lock)
		}
	})
	return t.log.view, err
}

// Scan is Index after comparing each entry's file with the index, so it also
// sees hand edits, deletions and damage. What it cannot read becomes a warning.
func (t *Timeline) Scan() (*Index, error) {
	x, err := t.scan()
	t.mu.Lock()
	unresolved := t.unresolved
	t.unresolved = nil
	t.mu.Unlock()
	if err != nil || len(unresolved) == 0 {
		return x, err
	}
	t.resolveAgain(unresolved)
	return t.Index()
}

func (t *Timeline) scan() (*Index, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.writeErr != nil {
		return t.log.view, nil
	}
	if t.log.catchUp() && !t.log.seen.Dirty {
		if stale, leftovers, err := t.staleEntries(); err != nil || len(stale)+len(leftovers) == 0 {
			return t.log.view, err
		}
	}
	var err error
	t.lock.try(func(lock lockState) {
		t.log.catchUp()
		err = t.reconcile(lock)
	})
	return t.log.view, err
}

// lockedIndex is Index for the holder of the write lock.
func (t *Timeline) lockedIndex() (*Index, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	err := t.repairIndex(lockHeld)
	return t.log.view, err
}

// indexed runs a change to the entry files, and adds the records that it returns to the index. The index is marked
// dirty meanwhile, so that readers notice if the process dies. The caller holds the write lock.
func (t *Timeline) indexed(change func() ([]*indexRecord, error)) error {
	t.mu.Lock()
	err := t.repairIndex(lockHeld)
	if err == nil {
		if err = t.log.markDirty(); err != nil {
			err = fmt.Errorf("update the index: %w; make the data folder writable and try again", err)
		}
	}
	t.mu.Unlock()
	if err != nil {
		return err
	}
	records, err := change()
	if err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	// The entries are saved. If the index cannot be updated it stays dirty, and the next reader repairs it.
	_ = t.log.commit(t.store.files, records)
	return nil
}

func (t *Timeline) repairIndex(lock lockState) error {
	if t.log.usable() {
		return nil
	}
	return t.reconcile(lock)
}

// reconcile brings the view up to date with the entry files. If the lock is held, it updates the index file too.
func (t *Timeline) reconcile(lock lockState) error {
	held := lock == lockHeld
	if held {
		if err := t.finishBatch(); err != nil {
			return err
		}
	}
	stale, leftovers, err := t.staleEntries()
	if err != nil {
		return err
	}
	records := make([]*indexRecord, len(stale))
	inParallel(len(stale), func(i int) { records[i] = t.summarise(stale[i], held) })
	records = slices.DeleteFunc(records, func(r *indexRecord) bool { return r.gone && t.log.view.record(r.ID) == nil })
	if !held {
		t.log.trackRegrouped(records)
		t.log.view = t.log.view.with(records)
		return nil
	}
	for _, r := range records {
		if r.Shape != "" {
			t.unresolved = append(t.unresolved, r.ID)
		}
	}
	for _, name := range leftovers {
		_ = os.Remove(filepath.Join(t.dir, entriesName, name))
	}
	if len(records) > 0 || t.log.seen.Dirty || t.log.seen.Generation == 0 {
		// The view is right whether or not the cache can be saved.
		_ = t.log.commit(t.store.files, records)
	}
	return nil
}

func (t *Timeline) summarise(id string, locked bool) *indexRecord {
	// The stat is taken before the read, so that the next scan sees an edit made in between.
	info, err := os.Stat(t.path(entryPath(id)))
	if err != nil {
		return goneRecord(id)
	}
	e, data, err := t.readEntry(id, locked)
	if err != nil {
		t.warnUnreadable(err)
		return goneRecord(id)
	}
	return newIndexRecord(e, data, statOf(info))
}

func (t *Timeline) warnUnreadable(err error) {
	if err != nil && !errors.Is(err, ErrNotFound) {
		t.store.Warn(err.Error())
	}
}

// staleEntries returns the ids whose files differ from the view, and the names of unfinished temporary files.
func (t *Timeline) staleEntries() (stale, leftovers []string, err error) {
	ids, leftovers, err := t.listEntries()
	if err != nil {
		return nil, nil, err
	}
	view, dir := t.log.view, openStatDir(t.path(entriesName))
	defer dir.close()
	current := make([]bool, len(ids))
	inParallel(len(ids), func(i int) {
		if r := view.record(ids[i]); r != nil {
			current[i] = !r.partial && dir.stat(ids[i]+".json") == r.stat
		}
	})
	for i, id := range ids {
		if !current[i] {
			stale = append(stale, id)
		}
	}
	if len(ids)-len(stale) == len(view.all)+len(view.squashed) {
		return stale, leftovers, nil
	}
	slices.Sort(ids)
	for _, s := range view.WithSquashed() {
		if _, found := slices.BinarySearch(ids, s.ID); !found {
			stale = append(stale, s.ID)
		}
	}
	return stale, leftovers, nil
}

func (t *Timeline) listEntries() (ids, leftovers []string, err error) {
	names, err := readNames(t.path(entriesName))
	if err != nil {
		return nil, nil, fmt.Errorf("list the entries: %w", err)
	}
	ids = make([]string, 0, len(names))
	for _, name := range names {
		if id, ok := strings.CutSuffix(name, ".json"); ok && ValidID(id) {
			ids = append(ids, id)
		} else if strings.HasSuffix(name, atomicfile.TempSuffix) {
			leftovers = append(leftovers, name)
		}
	}
	return ids, leftovers, nil
}

// readNames lists a folder in no order. A missing one is empty.
func readNames(dir string) ([]string, error) {
	f, err := os.Open(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Readdirnames(-1)
}
