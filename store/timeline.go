package store

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"code-timeline/store/jsonfile"
)

// Timeline is the entries of one project. It is safe for concurrent use.
type Timeline struct {
	*folder
	capture  fileLock
	observer atomic.Pointer[Observer]

	// mu guards log. It is taken after the write lock, or with that lock only tried.
	mu  sync.Mutex
	log indexLog
	// unresolved lists the regrouped entries that a scan found changed by hand or by the first release. mu guards it.
	unresolved []string
}

func newTimeline(f *folder) *Timeline {
	return &Timeline{
		folder:  f,
		capture: fileLock{path: f.path("capture-lock")},
		log:     indexLog{path: f.path(indexName), view: newIndex(nil, nil), regrouped: map[string]bool{}},
	}
}

// Revision is one write to an entry. Before is nil for a new entry.
type Revision struct{ Before, After *Entry }

// Observer is told of each entry that this process writes, once it is on disk. Merges are not reported.
type Observer interface {
	EntryWritten(Revision)
	// EntryForgotten returns the places outside the store that still hold the entry.
	EntryForgotten(*Entry) []string
}

// Observe makes o the timeline's observer unless it has one, and returns the one it has.
func (t *Timeline) Observe(o Observer) Observer {
	t.observer.CompareAndSwap(nil, &o)
	return t.currentObserver()
}

func (t *Timeline) currentObserver() Observer {
	if o := t.observer.Load(); o != nil {
		return *o
	}
	return nil
}

func (t *Timeline) announce(r Revision) {
	if o := t.currentObserver(); o != nil {
		o.EntryWritten(r)
	}
}

// Dir returns the project's folder. Every write changes a file directly in it,
// and a hand edit changes one in its "entries" folder.
func (t *Timeline) Dir() string { return t.dir }

// Exclusive runs fn under the capture lock, so that only one process records at a time. That is not the write lock, so
// Add and Update work inside it.
func (t *Timeline) Exclusive(fn func() error) error { return t.under(&t.capture, fn) }

// write runs fn under the write lock. It first finishes any batch whose writer died.
func (t *Timeline) write(fn func() error) error {
	return t.locked(func() error {
		if err := t.finishBatch(); err != nil {
			return err
		}
		return fn()
	})
}

func entryPath(id string) string { return filepath.Join(entriesName, id+".json") }

func entryNotFound(id string) error {
	return notFound(fmt.Sprintf("no entry has the id %.80q; `ct changes` and `ct proposals` list them", id))
}

// readEntry returns an entry as it is shown, and the content of its file. locked says that the caller holds the write
// lock.
func (t *Timeline) readEntry(id string, locked bool) (*Entry, []byte, error) {
	if !ValidID(id) {
		return nil, nil, entryNotFound(id)
	}
	doc, err := read[Entry](t.folder, entryPath(id), locked)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil, entryNotFound(id)
	}
	if err != nil {
		return nil, nil, err
	}
	e := &doc.value
	if e.ID != id {
		return nil, nil, fmt.Errorf("%s holds the entry %q; make its name and its id agree", t.path(entryPath(id)), e.ID)
	}
	e.Extra = doc.extra
	e.fillDefaults()
	return e.shown(), doc.data, nil
}

// readWithParts is readEntry for callers that compare revisions. It also returns the parts, in which an edit made by
// hand has a clock of its own.
func (t *Timeline) readWithParts(id string, locked bool) (*Entry, Parts, error) {
	e, _, err := t.readEntry(id, locked)
	if err != nil {
		return nil, Parts{}, err
	}
	info, err := os.Stat(t.path(entryPath(id)))
	if err != nil {
		return nil, Parts{}, entryNotFound(id)
	}
	e = e.Stored()
	parts := e.syncClocks(info.ModTime())
	return e.shown(), parts, nil
}

func (e *Entry) fillDefaults() {
	e.Format, e.Date = Format, e.Date.UTC()
	e.Test.Status = cmp.Or(e.Test.Status, TestUntested)
	e.Relation.Type = cmp.Or(e.Relation.Type, RelationContinuation)
}

// minPrefix is the length of the shortest prefix that is accepted for an id.
const minPrefix = 4

// resolve returns the id that idOrPrefix stands for, which may be that of an entry that was squashed away.
func (t *Timeline) resolve(idOrPrefix string) (string, error) {
	if !ValidID(idOrPrefix) || t.writeErr != nil {
		return "", entryNotFound(idOrPrefix)
	}
	if _, err := os.Lstat(t.path(entryPath(idOrPrefix))); err == nil {
		return idOrPrefix, nil
	}
	if len(idOrPrefix) < minPrefix {
		return "", notFound(fmt.Sprintf("%q is too short for an id; type at least %d characters", idOrPrefix, minPrefix))
	}
	x, err := t.Index()
	if err != nil {
		return "", err
	}
	var ids []string
	for _, s := range x.WithSquashed() {
		if hasIDPrefix(s.ID, idOrPrefix) {
			ids = append(ids, s.ID)
		}
	}
	if len(ids) == 0 {
		// An entry that was put there by hand, or is damaged, is not in the index.
		ids, _, _ = t.listEntries()
		ids = slices.DeleteFunc(ids, func(id string) bool { return !hasIDPrefix(id, idOrPrefix) })
	}
	if len(ids) == 0 {
		return "", entryNotFound(idOrPrefix)
	}
	return ids[0], ambiguity(idOrPrefix, ids)
}

func hasIDPrefix(id, prefix string) bool {
	return len(id) >= len(prefix) && strings.EqualFold(id[:len(prefix)], prefix)
}

func ambiguity(prefix string, ids []string) error {
	if len(ids) < 2 {
		return nil
	}
	names := strings.Join(ids[:min(len(ids), 3)], " and ")
	if len(ids) > 3 {
		names += fmt.Sprintf(" and %d more", len(ids)-3)
	}
	return fmt.Errorf("%q matches %s; type more of the id", prefix, names)
}

// Get returns a fresh copy of the entry with this id or unique prefix, or ErrNotFound.
// The id of an entry that was squashed away finds the entry that has its code, here and in every write.
func (t *Timeline) Get(idOrPrefix string) (*Entry, error) {
	id, err := t.resolve(idOrPrefix)
	if err != nil {
		return nil, err
	}
	return t.readHolder(id, false)
}

// readHolder reads the entry with an id or, if that was squashed away, the entry that now has its code.
func (t *Timeline) readHolder(id string, locked bool) (*Entry, error) {
	e, _, err := t.readEntry(id, locked)
	if err == nil && e.Regrouped.Into != "" {
		e, _, err = t.readEntry(e.Regrouped.Into, locked)
	}
	return e, err
}

// Parts returns the parts of the entry with exactly this id, ready to be merged elsewhere. An edit made by hand has a
// clock of its own in them.
func (t *Timeline) Parts(id string) (Parts, error) {
	_, parts, err := t.readWithParts(id, false)
	return parts, err
}

// Add validates and saves a new entry. It fills in the format and the clocks, and
// where they are empty the id, status, date, test status and relation type.
func (t *Timeline) Add(e *Entry) error {
	if err := e.Validate(); err != nil {
		return err
	}
	err := t.write(func() error {
		if err := t.claimID(e); err != nil {
			return err
		}
		x, err := t.lockedIndex()
		if err != nil {
			return err
		}
		if e.Relation.Type == "" && !slices.ContainsFunc(x.All(), func(s *Summary) bool { return s.Status == StatusChange }) {
			e.Relation.Type = RelationStart
		}
		e.Status = cmp.Or(e.Status, StatusChange)
		if e.Date.IsZero() {
			e.Date = now()
		}
		e.fillDefaults()
		e.syncClocks(time.Time{})
		return t.saveEntry(e)
	})
	if err == nil {
		t.announce(Revision{After: e})
	}
	return err
}

// claimID gives a new entry an id, or checks that the one it has is valid and was never used.
func (t *Timeline) claimID(e *Entry) error {
	if e.ID == "" {
		e.ID = NewID()
		return nil
	}
	if err := checkID("id", e.ID); err != nil {
		return err
	}
	if _, err := os.Lstat(t.path(entryPath(e.ID))); err == nil {
		return fmt.Errorf("id: entry %s exists already", e.ID)
	}
	forgotten, err := t.forgottenIDs(true)
	if err == nil && forgotten[e.ID] {
		return fmt.Errorf("id: entry %s was forgotten; record it under a new id", e.ID)
	}
	return err
}

// encode returns the content of the entry's file.
func (e *Entry) encode() ([]byte, error) { return jsonfile.Encode(e.Stored(), e.Extra) }

// saveEntry writes an entry and its record in the index. The caller holds the write lock.
func (t *Timeline) saveEntry(e *Entry) error {
	data, err := e.encode()
	if err != nil {
		return fmt.Errorf("encode entry %s: %w", ShortID(e.ID), err)
	}
	return t.indexed(func() ([]*indexRecord, error) {
		if err := t.save(entryPath(e.ID), data); err != nil {
			return nil, err
		}
		return []*indexRecord{newIndexRecord(e, data, markWritten(t.path(entryPath(e.ID))))}, nil
	})
}
