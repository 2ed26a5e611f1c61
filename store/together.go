package store

import (
	"cmp"
	"errors"
	"reflect"
	"slices"
	"time"
)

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
		return m.save(m.stageFamily)
	})
	if err != nil {
		return nil, err
	}
	for i, r := range revisions {
		revisions[i].After = m.family[cmp.Or(r.Before, r.After).ID].Entry()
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

// syncThreads brings the other copies of a regrouped entry's threads up to date, for the first release to read.
func (t *Timeline) syncThreads(r Revision) {
	if r.After.AsStored != nil && !reflect.DeepEqual(r.Before.Threads, r.After.Threads) {
		t.resolveAgain([]string{r.After.ID})
	}
}

// resolveAgain works out the regroupings of some entries again. What they hold is saved already, so a failure is a warning.
func (t *Timeline) resolveAgain(ids []string) {
	if slices.Sort(ids); len(ids) > 0 {
		_, err := t.UpdateTogether(slices.Compact(ids), func([]*Entry) ([]*Entry, error) { return nil, nil })
		t.warnUnreadable(err)
	}
}
