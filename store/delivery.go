package store

import (
	"path/filepath"
	"slices"
	"time"
)

// The delivery state says which comments were typed here and which an agent has been given. It is kept apart from the
// entries, so that it is never shared and changes no fingerprint.
const (
	deliveryName = "delivery"
	receiptsName = deliveryName + "/receipts"
	typedName    = deliveryName + "/typed"
	maxTyped     = 2000
)

// DeliveryState returns the name, for ReadState and UpdateState, of a value that is kept in DeliveryDir.
func DeliveryState(name string) string { return deliveryName + "/" + name }

// DeliveryDir returns the folder of a project's delivery state. A file in it changes whenever something is sent or
// delivered.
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

// Give records that a conversation has been given the messages or decisions with these keys.
func (r Receipts) Give(conversation string, keys []string) {
	for _, key := range keys {
		r[key] = Receipt{Conversation: conversation, At: now()}
	}
}

// Cover reports whether a thread waits for an answer, and all its unanswered messages were delivered.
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

// LocalComments lists the latest comments that were written with this data folder. The author's name does not prove that, since
// an import or a teammate may give any name.
type LocalComments struct {
	// Messages holds their keys.
	Messages []string `json:"messages,omitempty"`
	// Origins says where the latest threads were started or imported.
	Origins []ThreadOrigin `json:"origins,omitempty"`
}

// ThreadOrigin says where a thread was started.
type ThreadOrigin struct {
	ID       string `json:"id"`
	Worktree string `json:"worktree"`
	// Branch and Head are what was checked out.
	Branch string `json:"branch,omitempty"`
	Head   string `json:"head,omitempty"`
	// Commit is the newer side of the diff that was commented on, and empty for the working tree.
	Commit string `json:"commit,omitempty"`
}

// Has reports whether the message was written here.
func (t LocalComments) Has(m Message) bool { return slices.Contains(t.Messages, m.Key()) }

// Origin returns where a thread was started. It is zero if that is not known.
func (t LocalComments) Origin(threadID string) ThreadOrigin {
	if i := slices.IndexFunc(t.Origins, func(l ThreadOrigin) bool { return l.ID == threadID }); i >= 0 {
		return t.Origins[i]
	}
	return ThreadOrigin{}
}

// LocalComments returns the comments that were written here.
func (t *Timeline) LocalComments() (LocalComments, error) {
	return ReadState[LocalComments](t, typedName)
}

// NoteThreadOrigins records where threads were started.
func (t *Timeline) NoteThreadOrigins(threads ...ThreadOrigin) error {
	return UpdateState(t, typedName, func(typed *LocalComments) {
		for _, th := range threads {
			typed.Origins = withLatest(typed.Origins, th)
		}
	})
}

func (t *Timeline) noteTyped(m Message) error {
	return UpdateState(t, typedName, func(typed *LocalComments) { typed.Messages = withLatest(typed.Messages, m.Key()) })
}

func withLatest[T any](list []T, latest T) []T {
	return append(list[max(0, len(list)+1-maxTyped):], latest)
}
