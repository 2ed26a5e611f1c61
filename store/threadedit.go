package store

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

// ThreadRef is a thread and its entry. EntryID is empty for a thread on an unexplained change.
type ThreadRef struct {
	EntryID string
	Thread  Thread
}

type threadsFile struct {
	formatHeader
	Threads []Thread `json:"threads"`
}

func (f *threadsFile) check() error { return CheckThreads(f.Threads) }

// AddThread starts a thread on an entry or, with an empty entryID, on an unexplained change.
// It fills in the message's id, date and role where they are empty.
func (t *Timeline) AddThread(entryID string, a Anchor, m Message) (Thread, error) {
	m, err := t.newMessage(m, RoleReviewer)
	if err != nil {
		return Thread{}, err
	}
	th := Thread{ID: NewID(), Anchor: a, Messages: []Message{m}}
	threads, err := t.changeThreads(entryID, func(threads []Thread) ([]Thread, error) { return append(threads, th), nil })
	if err != nil {
		return Thread{}, err
	}
	return *threadByID(threads, th.ID), nil
}

// Reply adds a message to a thread and opens it again if it was resolved. An empty role is the agent's.
func (t *Timeline) Reply(threadID string, m Message) (ThreadRef, error) {
	m, err := t.newMessage(m, RoleAgent)
	if err != nil {
		return ThreadRef{}, err
	}
	return t.changeThread(threadID, func(th *Thread) error {
		th.add(m)
		return nil
	})
}

func (th *Thread) add(m Message) {
	// A teammate's clock may run ahead; an answer still follows its question.
	if n := len(th.Messages); n > 0 && !m.Date.After(th.Messages[n-1].Date) {
		m.Date = th.Messages[n-1].Date.Add(time.Millisecond)
	}
	th.Messages, th.Resolved = append(th.Messages, m), false
}

func (t *Timeline) newMessage(m Message, role Role) (Message, error) {
	m.ID, m.Role = cmp.Or(m.ID, NewID()), cmp.Or(m.Role, role)
	if m.Date.IsZero() {
		m.Date = now()
	}
	if err := CheckComment(m.Text); err != nil || m.Role != RoleReviewer {
		return m, err
	}
	return m, t.noteTyped(m)
}

// CheckComment reports what keeps a text from being a comment.
func CheckComment(text string) error {
	return cmp.Or(required("text", text, "a comment must say something"), textLimit("text", text))
}

// EditMessage replaces a message's text.
func (t *Timeline) EditMessage(threadID, messageID, text string) error {
	if err := CheckComment(text); err != nil {
		return err
	}
	var edited Message
	err := t.changeMessage(threadID, messageID, func(m *Message) {
		m.Text = text
		edited = *m
	})
	if err != nil {
		return err
	}
	return t.noteTyped(edited)
}

// DeleteMessage hides a message. A thread with no message left is hidden too.
func (t *Timeline) DeleteMessage(threadID, messageID string) error {
	return t.changeMessage(threadID, messageID, func(m *Message) { m.Deleted = true })
}

// RestoreMessage shows a deleted message again.
func (t *Timeline) RestoreMessage(threadID, messageID string) error {
	return t.changeMessage(threadID, messageID, func(m *Message) { m.Deleted = false })
}

// Resolve closes a thread, or opens it again.
func (t *Timeline) Resolve(threadID string, resolved bool) error {
	_, err := t.SetResolved(threadID, resolved)
	return err
}

// SetResolved is Resolve that returns the thread.
func (t *Timeline) SetResolved(threadID string, resolved bool) (ThreadRef, error) {
	return t.changeThread(threadID, func(th *Thread) error {
		th.Resolved = resolved
		return nil
	})
}

// LooseThreads returns the visible threads on unexplained changes, resolved or not.
func (t *Timeline) LooseThreads() ([]Thread, error) {
	threads, err := t.AllLooseThreads()
	return visibleThreads(threads), err
}

// AllLooseThreads is LooseThreads with the deleted messages, for a backup.
func (t *Timeline) AllLooseThreads() ([]Thread, error) {
	f, err := load[threadsFile](t.folder, threadsName)
	return f.Threads, err
}

// OpenThreads returns every visible, unresolved thread, oldest first. A file that cannot be read becomes a warning.
func (t *Timeline) OpenThreads() ([]ThreadRef, error) { return t.threads(false) }

// AllThreads is OpenThreads with the resolved ones.
func (t *Timeline) AllThreads() ([]ThreadRef, error) { return t.threads(true) }

func (t *Timeline) threads(resolvedToo bool) ([]ThreadRef, error) {
	x, err := t.Index()
	if err != nil {
		return nil, err
	}
	var open []ThreadRef
	collect := func(entryID string, threads []Thread) {
		for _, th := range threads {
			if resolvedToo || !th.Resolved {
				open = append(open, ThreadRef{EntryID: entryID, Thread: th})
			}
		}
	}
	for _, s := range x.All() {
		if s.OpenThreads == 0 && (!resolvedToo || len(s.ThreadIDs) == 0) {
			continue
		}
		if e, _, err := t.readEntry(s.ID, false); err != nil {
			t.warnUnreadable(err)
		} else {
			collect(e.ID, e.VisibleThreads())
		}
	}
	loose, err := t.LooseThreads()
	t.warnUnreadable(err)
	collect("", loose)
	slices.SortStableFunc(open, func(a, b ThreadRef) int { return a.Thread.started().Compare(b.Thread.started()) })
	return open, nil
}

func (t *Timeline) changeMessage(threadID, messageID string, change func(*Message)) error {
	_, err := t.changeThread(threadID, func(th *Thread) error {
		var ids []string
		for _, m := range th.Messages {
			if standsFor(messageID, m.ID) {
				ids = append(ids, m.ID)
			}
		}
		if len(ids) == 0 {
			return notFound(fmt.Sprintf("comment %s has no message %.80q", ShortID(th.ID), messageID))
		}
		change(th.message(ids[0]))
		return ambiguity(messageID, ids)
	})
	return err
}

func standsFor(idOrPrefix, id string) bool {
	return id == idOrPrefix || len(idOrPrefix) >= minPrefix && hasIDPrefix(id, idOrPrefix)
}

func commentNotFound(id string) error {
	return notFound(fmt.Sprintf("no comment has the id %.80q; the status lists the open ones", id))
}

func (t *Timeline) changeThread(idOrPrefix string, change func(*Thread) error) (ThreadRef, error) {
	entryID, id, err := t.findThread(idOrPrefix)
	if err != nil {
		return ThreadRef{}, err
	}
	threads, err := t.changeThreads(entryID, func(threads []Thread) ([]Thread, error) {
		th := threadByID(threads, id)
		if th == nil {
			return nil, commentNotFound(idOrPrefix)
		}
		return threads, change(th)
	})
	if err != nil {
		return ThreadRef{}, err
	}
	return ThreadRef{EntryID: entryID, Thread: threadByID(threads, id).visible()}, nil
}

func (t *Timeline) findThread(idOrPrefix string) (entryID, threadID string, err error) {
	x, err := t.Index()
	if err != nil {
		return "", "", err
	}
	var ids []string
	for _, s := range x.All() {
		for _, id := range s.ThreadIDs {
			if standsFor(idOrPrefix, id) {
				entryID, ids = s.ID, append(ids, id)
			}
		}
	}
	loose, err := t.AllLooseThreads()
	for _, th := range loose {
		if standsFor(idOrPrefix, th.ID) {
			entryID, ids = "", append(ids, th.ID)
		}
	}
	if len(ids) == 0 {
		return "", "", cmp.Or(err, commentNotFound(idOrPrefix))
	}
	return entryID, ids[0], ambiguity(idOrPrefix, ids)
}

// changeThreads returns the threads of an entry, or the loose ones, as saved.
func (t *Timeline) changeThreads(entryID string, change func([]Thread) ([]Thread, error)) (saved []Thread, err error) {
	if entryID != "" {
		r, err := t.Update(entryID, func(e *Entry) (err error) {
			e.Threads, err = change(e.Threads)
			return err
		})
		if err != nil {
			return nil, err
		}
		return r.After.Threads, nil
	}
	err = t.write(func() error {
		return rewrite(t.folder, threadsName, func(f *threadsFile) error {
			before := clockedThreads(f.Threads)
			after, err := change(f.Threads)
			saved = advanceThreadClocks(before, after, now())
			f.Threads = saved
			return err
		})
	})
	return saved, err
}
