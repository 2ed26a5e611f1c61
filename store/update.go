package store

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"time"
)

// Update reads, changes and saves an entry under the write lock. Nothing is
// saved if change fails or changes nothing. change must not write to the timeline.
func (t *Timeline) Update(id string, change func(*Entry) error) (Revision, error) {
	id, err := t.resolve(id)
	if err != nil {
		return Revision{}, cmp.Or(t.writeErr, err)
	}
	var r Revision
	changed := false
	err = t.write(func() (err error) {
		var old Parts
		if r.Before, old, err = t.readWithParts(id, true); err == nil && r.Before.Regrouped.Into != "" {
			r.Before, old, err = t.readWithParts(r.Before.Regrouped.Into, true)
		}
		if err != nil {
			return err
		}
		r.After = r.Before.Clone()
		if err := change(r.After); err != nil {
			return err
		}
		if changed = !reflect.DeepEqual(r.Before, r.After); !changed {
			return nil
		}
		if r.After, err = revised(r.Before, r.After, old); err != nil {
			return err
		}
		return t.saveEntry(r.After)
	})
	if err != nil {
		return Revision{}, err
	}
	if changed {
		t.announce(r)
		t.syncThreads(r)
	}
	return r, nil
}

// UpdateTogether is Update for several entries, of which it saves all or none even if the process dies.
// It takes whole ids, and also finds an entry that was squashed away. change may return new entries, each with
// its id, status and date. The revisions are in the order of the ids, followed by those of the new entries.
func (t *Timeline) UpdateTogether(ids []string, change func([]*Entry) (added []*Entry, err error)) ([]Revision, error) {
	revisions := make([]Revision, len(ids))
	m := merger{t: t}
	err := t.write(func() (err error) {
		entries, old := make([]*Entry, len(ids)), make([]Parts, len(ids))
		for i, id := range ids {
			if revisions[i].Before, old[i], err = t.readWithParts(id, true); err != nil {
				return err
			}
			entries[i] = revisions[i].Before.Clone()
		}
		added, err := change(entries)
		if err != nil {
			return err
		}
		for i, e := range entries {
			if e, err = revised(revisions[i].Before, e, old[i]); err != nil {
				return err
			}
			m.hold(e.Parts(), old[i], new(int))
		}
		for _, e := range added {
			if err := cmp.Or(e.Validate(), t.claimID(e)); err != nil {
				return err
			}
			e.fillDefaults()
			e.syncClocks(time.Time{})
			m.hold(e.Parts(), Parts{}, new(int))
			revisions = append(revisions, Revision{After: e})
		}
		return m.save(m.stageRelated)
	})
	if err != nil {
		return nil, err
	}
	for i, r := range revisions {
		revisions[i].After = m.related[cmp.Or(r.Before, r.After).ID].Entry()
	}
	for _, r := range m.revised {
		t.announce(r)
	}
	return revisions, nil
}

// revised checks a change to an entry, and returns the entry with its new clocks.
func revised(before, after *Entry, old Parts) (*Entry, error) {
	if after.ID != before.ID {
		return nil, errors.New("id: an entry keeps its id")
	}
	if err := validateChange(before, after); err != nil {
		return nil, err
	}
	after.fillDefaults()
	stored := after.Stored()
	stored.advanceClocks(old, now())
	return stored.shown(), nil
}

// syncThreads copies a change of a regrouped entry's threads to the other entries that store them. The first release
// shows a thread on the entry that it was written on, so that copy must be kept up to date.
func (t *Timeline) syncThreads(r Revision) {
	if r.After.AsStored != nil && !reflect.DeepEqual(r.Before.Threads, r.After.Threads) {
		t.resolveAgain([]string{r.After.ID})
	}
}

// resolveAgain works out again which regroupings are in effect in some entries. The caller's own write is saved
// already, so a failure is only a warning.
func (t *Timeline) resolveAgain(ids []string) {
	if slices.Sort(ids); len(ids) > 0 {
		_, err := t.UpdateTogether(slices.Compact(ids), func([]*Entry) ([]*Entry, error) { return nil, nil })
		t.warnUnreadable(err)
	}
}
