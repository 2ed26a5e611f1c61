package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Forgotten is the outcome of Forget.
type Forgotten struct {
	Entry *Entry
	// AlsoIn names the other entries, layers and files that still hold its lines.
	AlsoIn []string
}

type forgottenFile struct {
	formatHeader
	IDs []string `json:"ids"`
}

func (t *Timeline) forgottenIDs(locked bool) (map[string]bool, error) {
	doc, err := read[forgottenFile](t.folder, forgottenName, locked)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	ids := make(map[string]bool, len(doc.value.IDs))
	for _, id := range doc.value.IDs {
		ids[id] = true
	}
	return ids, nil
}

// Forget removes an entry with its backups, its snapshots and its records in the index. It lists the id in
// forgotten.json, so that no merge brings the entry back. It waits for captures in progress, so it must not be called
// inside Exclusive.
func (t *Timeline) Forget(id string) (Forgotten, error) {
	id, err := t.resolve(id)
	if err != nil {
		return Forgotten{}, err
	}
	before, err := t.Index()
	if err != nil {
		return Forgotten{}, err
	}
	if holder := before.Find(id); holder != nil {
		id = holder.ID
	}
	// The entries that were squashed into it hold its lines too. They are removed first, so that a Forget that was cut
	// short can be run again with the same id.
	var alsoIn []string
	for _, s := range before.squashed {
		if s.Into == id {
			f, err := t.forgetOne(s.ID)
			if alsoIn = append(alsoIn, f.AlsoIn...); err != nil {
				return Forgotten{}, err
			}
		}
	}
	f, err := t.forgetOne(id)
	for _, name := range alsoIn {
		if _, err := os.Stat(name); (err == nil || strings.HasSuffix(name, InSharedHistory)) && !slices.Contains(f.AlsoIn, name) {
			f.AlsoIn = append(f.AlsoIn, name)
		}
	}
	return f, err
}

// InSharedHistory ends the name of a committed record in Forgotten.AlsoIn.
// Scripts read it in `ct forget --json`, so its words stay as they were released.
const InSharedHistory = " (the shared copy, in git)"

func (t *Timeline) forgetOne(id string) (f Forgotten, err error) {
	before, err := t.Index()
	if err != nil {
		return Forgotten{}, err
	}
	err = t.Exclusive(func() error {
		return t.write(func() (err error) {
			if f.Entry, _, err = t.readEntry(id, true); err != nil {
				return err
			}
			// The entry's own file goes last, so that a Forget that was cut short can be run again.
			if err := t.listAsForgotten(id); err != nil {
				return err
			}
			if f.AlsoIn, err = t.removeLines(f.Entry); err != nil {
				return err
			}
			return t.erase(id)
		})
	})
	if err != nil {
		return Forgotten{}, fmt.Errorf("forget %s: %w", ShortID(id), err)
	}
	if o := t.currentObserver(); o != nil {
		f.AlsoIn = append(f.AlsoIn, o.EntryForgotten(f.Entry)...)
	}
	if err := t.keepTopicsWithout(f.Entry, before); err != nil {
		t.store.Warn(fmt.Sprintf("%s is forgotten, but the rest of its topic has joined the one before: %v", ShortID(id), err))
	}
	return f, nil
}

// Remove takes away an entry that ct itself has just made, so that no merge brings it back.
// Unlike Forget it leaves the snapshots and the journal alone, and may be called inside Exclusive.
func (t *Timeline) Remove(id string) error {
	var e *Entry
	err := t.write(func() (err error) {
		if e, _, err = t.readEntry(id, true); err != nil {
			return err
		}
		if err := t.listAsForgotten(id); err != nil {
			return err
		}
		return t.erase(id)
	})
	if o := t.currentObserver(); err == nil && o != nil {
		o.EntryForgotten(e)
	}
	return err
}

func (t *Timeline) listAsForgotten(id string) error {
	return rewrite(t.folder, forgottenName, func(f *forgottenFile) error {
		if !slices.Contains(f.IDs, id) {
			f.IDs = append(f.IDs, id)
		}
		return nil
	})
}

func (t *Timeline) erase(id string) error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if err := t.repairIndex(lockHeld); err != nil {
		return err
	}
	// Earlier records in the index hold the title and the reason, so the whole file goes.
	err := errors.Join(
		os.RemoveAll(t.path(stagingName)),
		removeWithPrefix(t.dir, indexName),
		removeWithPrefix(t.path(entriesName), id+".json."),
	)
	if err != nil {
		return err
	}
	if err := os.Remove(t.path(entryPath(id))); err != nil {
		return err
	}
	t.log.seen = indexHeader{}
	// Without an index file the next reader makes one.
	_ = t.log.commit(t.store.files, []*indexRecord{goneRecord(id)})
	return errors.Join(t.store.files.SyncDir(t.path(entriesName)), t.store.files.SyncDir(t.dir))
}

func removeWithPrefix(dir, prefix string) error {
	names, err := readNames(dir)
	for _, name := range names {
		if strings.HasPrefix(name, prefix) {
			err = errors.Join(err, os.Remove(filepath.Join(dir, name)))
		}
	}
	return err
}
