package store

import (
	"slices"
	"strconv"
	"strings"
)

// importedInfix in its id marks a message as imported from GitHub. A new field of Message would not do, since the first
// release would take it for an edit.
const importedInfix = "-github-"

// ImportedID returns the id for a comment that has a number on GitHub. Every clone arrives at the same one.
// A thread's id is salted with its entry, so that clones which choose different entries do not give one id to two threads.
func ImportedID(number int64, salt string) string {
	digits := strconv.FormatInt(number, 10)
	return Hash([]byte(salt + " " + digits))[:8] + importedInfix + digits
}

// Imported reports whether the message was written on GitHub.
func (m Message) Imported() bool { return strings.Contains(m.ID, importedInfix) }

// Imported reports whether the thread was started on GitHub.
func (th Thread) Imported() bool { return strings.Contains(th.ID, importedInfix) }

// StartsWith reports whether the thread was started on GitHub by the message with an id, whether or not that is here yet.
func (th Thread) StartsWith(messageID string) bool {
	_, number, imported := strings.Cut(messageID, importedInfix)
	return imported && strings.HasSuffix(th.ID, importedInfix+number)
}

// MergeThread adds a thread from elsewhere, or adds its messages to the thread with its id. A new message opens the
// thread again, and a known one gets the given text. None of them counts as typed here.
func (t *Timeline) MergeThread(ref ThreadRef) error {
	if err := CheckThreads([]Thread{ref.Thread}); err != nil {
		return err
	}
	_, err := t.changeThreads(ref.EntryID, func(threads []Thread) ([]Thread, error) {
		if threadByID(threads, ref.Thread.ID) == nil {
			threads = append(threads, Thread{ID: ref.Thread.ID, Anchor: ref.Thread.Anchor})
		}
		th := threadByID(threads, ref.Thread.ID)
		for _, m := range ref.Thread.Messages {
			if known := th.message(m.ID); known != nil {
				known.Text = m.Text
			} else if th.StartsWith(m.ID) {
				// Its replies may have come first, and its own date puts it before them.
				th.Messages = append(th.Messages, m)
			} else {
				th.add(m)
			}
		}
		return threads, nil
	})
	return err
}

// StoredThreads returns every thread with its deleted messages, in no particular order.
func (t *Timeline) StoredThreads() ([]ThreadRef, error) {
	x, err := t.Index()
	if err != nil {
		return nil, err
	}
	loose, err := t.AllLooseThreads()
	if err != nil {
		return nil, err
	}
	refs := refsTo("", loose)
	for _, s := range slices.DeleteFunc(slices.Clone(x.All()), func(s *Summary) bool { return len(s.ThreadIDs) == 0 }) {
		e, _, err := t.readEntry(s.ID, false)
		if err != nil {
			return nil, err
		}
		refs = append(refs, refsTo(e.ID, e.Threads)...)
	}
	return refs, nil
}

func refsTo(entryID string, threads []Thread) []ThreadRef {
	refs := make([]ThreadRef, len(threads))
	for i, th := range threads {
		refs[i] = ThreadRef{EntryID: entryID, Thread: th}
	}
	return refs
}
