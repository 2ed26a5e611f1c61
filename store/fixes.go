package store

import (
	"errors"
	"fmt"
)

// ResolveFixed returns the whole id of the entry or the comment that a change says it fixes. An empty id stays empty.
func (t *Timeline) ResolveFixed(idOrPrefix string) (string, error) {
	if idOrPrefix == "" {
		return "", nil
	}
	entryID, entryErr := t.resolve(idOrPrefix)
	_, threadID, threadErr := t.findThread(idOrPrefix)
	noEntry, noThread := errors.Is(entryErr, ErrNotFound), errors.Is(threadErr, ErrNotFound)
	switch {
	case noEntry && noThread:
		return "", notFound(fmt.Sprintf("fixes: no comment or entry has the id %.80q; `ct status` lists the open comments", idOrPrefix))
	case noEntry:
		return threadID, threadErr
	case noThread:
		return entryID, entryErr
	}
	return "", errors.Join(entryErr, threadErr, ambiguity(idOrPrefix, []string{entryID, threadID}))
}

// Fix notes that a change fixes the entry or the comment with the whole id fixed, and returns the change.
// A comment gets an answer whose id is the change's, so a release that does not know
// Entry.Fixes shows it as answered too, and a repeated call adds nothing.
func (t *Timeline) Fix(id, fixed string) (*Entry, error) {
	r, err := t.Update(id, func(e *Entry) error {
		if e.Fixes == "" {
			e.Fixes = fixed
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	_, err = t.changeThread(fixed, func(th *Thread) error {
		if th.message(id) == nil {
			th.add(Message{ID: id, Role: RoleAgent, Text: "Fixed by entry " + ShortID(id) + ".", Date: now()})
		}
		return nil
	})
	if err != nil && !errors.Is(err, ErrNotFound) {
		return nil, fmt.Errorf("%s is recorded, but the comment could not be answered: %w", ShortID(id), err)
	}
	return r.After, nil
}

// FixesOf returns the entries that fix a thread, by the id of the answer that Fix added for each.
func (t *Timeline) FixesOf(th Thread) map[string]*Entry {
	fixes := map[string]*Entry{}
	for _, m := range th.Messages {
		if m.Role != RoleAgent {
			continue
		}
		if e, err := t.readHolder(m.ID, false); err == nil {
			fixes[m.ID] = e
		}
	}
	return fixes
}
