package transaction

import (
	"errors"
	"slices"
	"time"

	"code-timeline/store"
)

// EntryChanges is what a revert, or its undoing, does to the entries. Applying it twice is the same as once.
type EntryChanges struct {
	Add           []*store.Entry `json:"add,omitempty"`
	Verdicts      []Verdict      `json:"verdicts,omitempty"`
	RenumberFiles []NewFiles     `json:"refile,omitempty"`
	Remove        []string       `json:"remove,omitempty"`
}

// Verdict is an entry's status, with the time and the note of the decision that led to it.
type Verdict struct {
	ID        string       `json:"id"`
	Status    store.Status `json:"status"`
	DecidedAt time.Time    `json:"decidedAt,omitzero"`
	Note      string       `json:"note,omitempty"`
	Relayed   bool         `json:"relayed,omitempty"`
}

// NewFiles replaces the files of an entry.
type NewFiles struct {
	ID    string       `json:"id"`
	Files []store.File `json:"files"`
}

func (c EntryChanges) apply(t *store.Timeline) error {
	edits := map[string][]func(*store.Entry){}
	var ids []string
	edit := func(id string, change func(*store.Entry)) {
		if edits[id] == nil {
			ids = append(ids, id)
		}
		edits[id] = append(edits[id], change)
	}
	for _, v := range c.Verdicts {
		edit(v.ID, func(e *store.Entry) {
			e.Status, e.DecidedAt, e.DecisionNote, e.Relayed = v.Status, v.DecidedAt, v.Note, v.Relayed
		})
	}
	for _, r := range c.RenumberFiles {
		edit(r.ID, func(e *store.Entry) { e.Files = r.Files })
	}
	missing := func(id string) bool {
		_, err := t.Get(id)
		return errors.Is(err, store.ErrNotFound)
	}
	added := slices.DeleteFunc(slices.Clone(c.Add), func(e *store.Entry) bool { return !missing(e.ID) })
	_, err := t.UpdateTogether(slices.DeleteFunc(ids, missing), func(entries []*store.Entry) ([]*store.Entry, error) {
		for _, e := range entries {
			for _, change := range edits[e.ID] {
				change(e)
			}
		}
		return added, nil
	})
	for _, id := range c.Remove {
		if err == nil && !missing(id) {
			err = t.Remove(id)
		}
	}
	return err
}
