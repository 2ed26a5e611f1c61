package store

import (
	"path/filepath"
	"slices"
	"time"
)

// What is known of delivery holds for this data folder only. It is kept apart from
// the entries, so that it is never shared and changes no fingerprint.
const (
	deliveryName = "delivery"
	receiptsName = deliveryName + "/receipts"
	typedName    = deliveryName + "/typed"
	maxTyped     = 2000
)

// DeliveryState names a state that is kept in DeliveryDir.
func DeliveryState(name string) string { return deliveryName + "/" + name }

// DeliveryDir is the folder, in a project's, in which a file changes whenever something is sent or delivered.
func DeliveryDir(projectDir string) string { return filepath.Join(projectDir, stateName, deliveryName) }

// Key identifies this wording of the message, so an edited message is delivered again.
func (m Message) Key() string { return digest([]string{m.ID, m.Text}) }

// Unanswered returns the reviewers' messages since the agent last spoke. A resolved thread has none.
func (th Thread) Unanswered() []Message {
	var open []Message
	for _, m := range th.visible().Messages {
		if open = append(open, m); m.Role == RoleAgent || th.Resolved {
			open = nil
		}
	}
	return open
}

// Receipt says that a conversation was given a message or a decision.
type Receipt struct {
	Conversation string    `json:"conversation"`
	At           time.Time `json:"at"`
}

// Receipts holds the receipts by the key of what was delivered.
type Receipts map[string]Receipt

// Give notes that a conversation has been given what the keys stand for.
func (r Receipts) Give(conversation string, keys []string) {
	for _, key := range keys {
		r[key] = Receipt{Conversation: conversation, At: now()}
	}
}

// Cover reports whether a thread waits for an answer, and all that it asks was delivered.
func (r Receipts) Cover(th Thread) bool {
	open := th.Unanswered()
	return len(open) > 0 && !slices.ContainsFunc(open, func(m Message) bool { return r[m.Key()].At.IsZero() })
}

// Receipts returns what has been delivered to agents.
func (t *Timeline) Receipts() (Receipts, error) { return ReadState[Receipts](t, receiptsName) }

// UpdateReceipts changes the receipts under the write lock, so that two hooks never take the same message.
func (t *Timeline) UpdateReceipts(change func(Receipts)) error {
	return UpdateState(t, receiptsName, func(r *Receipts) {
		if *r == nil {
			*r = Receipts{}
		}
		change(*r)
	})
}

// Typed lists the latest comments that were written with this data folder. An author's
// name cannot tell them from others, since an import or a teammate may give any name.
type Typed struct {
	// Messages holds their keys.
	Messages []string `json:"messages,omitempty"`
	// Loose holds the threads among them that belong to no entry.
	Loose []LooseThread `json:"loose,omitempty"`
}

// LooseThread says in which working tree a thread on an unexplained change was started.
type LooseThread struct {
	ID       string `json:"id"`
	Worktree string `json:"worktree"`
}

// Has reports whether the message was written here.
func (t Typed) Has(m Message) bool { return slices.Contains(t.Messages, m.Key()) }

// Worktree returns where a thread on an unexplained change was started, or "" if that is not known.
func (t Typed) Worktree(threadID string) string {
	if i := slices.IndexFunc(t.Loose, func(l LooseThread) bool { return l.ID == threadID }); i >= 0 {
		return t.Loose[i].Worktree
	}
	return ""
}

// Typed returns the comments that were written here.
func (t *Timeline) Typed() (Typed, error) { return ReadState[Typed](t, typedName) }

// NoteThreadWorktree keeps the working tree of a thread on an unexplained change.
func (t *Timeline) NoteThreadWorktree(threadID, root string) error {
	return UpdateState(t, typedName, func(typed *Typed) { typed.Loose = withLatest(typed.Loose, LooseThread{threadID, root}) })
}

func (t *Timeline) noteTyped(m Message) error {
	return UpdateState(t, typedName, func(typed *Typed) { typed.Messages = withLatest(typed.Messages, m.Key()) })
}

func withLatest[T any](list []T, latest T) []T {
	return append(list[max(0, len(list)+1-maxTyped):], latest)
}
