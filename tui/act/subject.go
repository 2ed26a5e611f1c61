// Package act owns what the reviewer can do to an entry, an unexplained change
// or a thread. Each function asks what it must, calls one use case of the
// packages below, and says how to undo it; where an action does not apply, it says why.
package act

import (
	"context"
	"fmt"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

const quotedTitleWidth = 48

// Subject is what a row of a list stands for. At most one field is set.
type Subject struct {
	Entry  *store.Summary
	Change *capture.Unexplained
	// Thread is a thread that belongs to no entry.
	Thread *capture.PlacedThread
}

// Key identifies the subject across reloads; an entry's key is its id.
func (s Subject) Key() string {
	switch {
	case s.Entry != nil:
		return s.Entry.ID
	case s.Change != nil:
		return "change:" + s.Change.Key()
	case s.Thread != nil:
		return "thread:" + s.Thread.Thread.ID
	}
	return ""
}

// Title names the subject, as inert text.
func (s Subject) Title() string {
	switch {
	case s.Entry != nil:
		return text.Line(s.Entry.Title)
	case s.Change != nil && s.Change.Commit != nil:
		return text.Line(s.Change.Commit.Subject)
	case s.Change != nil && s.Change.Parts != nil:
		return text.Line(s.Change.Path) + ", " + text.Count(len(s.Change.Parts), "hunk")
	case s.Change != nil:
		return SpanLabel(s.Change.Span)
	case s.Thread != nil:
		return SpanLabel(s.Thread.Now)
	}
	return ""
}

// Is reports whether the subject is an entry with this status.
func (s Subject) Is(status store.Status) bool { return s.Entry != nil && s.Entry.Status == status }

func (s Subject) quoted() string { return Quote(s.Title()) }

// Quote puts a title in quotation marks, as inert text of a length that suits a sentence.
func Quote(title string) string {
	return "“" + text.Truncate(text.Line(title), quotedTitleWidth) + "”"
}

// SpanLabel names lines of a file, as inert text.
func SpanLabel(s capture.Span) string {
	switch path := text.Line(s.Path); {
	case s.LineStart == 0:
		return path
	case s.LineEnd <= s.LineStart:
		return fmt.Sprintf("%s:%d", path, s.LineStart)
	default:
		return fmt.Sprintf("%s:%d-%d", path, s.LineStart, s.LineEnd)
	}
}

// Focus is a subject, and what is known of it on screen.
type Focus struct {
	Subject
	Workspace *capture.Workspace
	Index     *store.Index
	// At is the cursor in the code; zero while a list has the focus.
	At code.Target
	// Lines is the text of the cursor's line or the selection.
	Lines string
	// Edits is the changed lines at the cursor, and Files the entry's files, of which their delta is one.
	Edits   *code.Edits
	Files   []store.File
	Drift   *capture.Drift
	Threads []capture.PlacedThread
	// RevertedBy is the change that reverts the entry, or a part of it, since it was committed.
	RevertedBy *store.Summary
	// Advance moves on to the next subject.
	Advance pane.Effect
	// KeepsMarks stops the mark key from clearing a mark, where it is pressed again and again to work through a list.
	KeepsMarks bool
}

// thread returns the thread that a key would act on, or nil.
func (f Focus) thread() *capture.PlacedThread {
	if f.At.Thread != nil {
		return f.At.Thread
	}
	return f.Thread
}

// extent says, for the footer, how much of an entry a key would act on. It is empty for all of it.
func (f Focus) extent() string {
	switch {
	case f.Edits == nil:
		return ""
	case f.Edits.Whole:
		return " file"
	}
	return " hunk"
}

var handlers = map[keys.Action]func(*pane.Env, Focus) pane.Effect{
	keys.Mark: mark, keys.Accept: accept, keys.Reject: reject, keys.Reopen: reopen, keys.MarkApplied: markApplied,
	keys.Note: note, keys.Test: testMenu, keys.Comment: comment, keys.Reply: reply, keys.Delete: deleteMessage,
	keys.Apply: applyMenu, keys.Explain: explainMenu,
	keys.Revert: revertFocused, keys.Restore: restore, keys.Reword: Reword, keys.SplitOff: splitOff, keys.RenameTopic: renameTopic,
	keys.MoveToTopic: func(env *pane.Env, f Focus) pane.Effect { return MoveToTopic(env, []Focus{f}, nil) },
	keys.Squash:      func(env *pane.Env, f Focus) pane.Effect { return Squash(env, []Focus{f}, nil) },
}

// Do performs an action on the focus, and reports whether it is one of this package's.
func Do(env *pane.Env, action keys.Action, f Focus) (pane.Effect, bool) {
	handler, ok := handlers[action]
	switch {
	case !ok:
		return nil, false
	case f.Key() == "" && f.At.Path == "":
		return pane.Say("Nothing is selected."), true
	}
	return handler(env, f), true
}

// Hints returns the actions that matter most for the focus, worded for it.
func Hints(env *pane.Env, f Focus) []keys.Hint {
	var hints []keys.Hint
	offer := func(action keys.Action, label string) { hints = append(hints, keys.Offer(action, label)) }
	if f.At.Selecting {
		offer(keys.Comment, "comment")
		if f.Edits != nil && !isProposal(f) {
			offer(keys.Reject, "revert")
		}
		if f.Edits != nil && f.Is(store.StatusChange) {
			offer(keys.SplitOff, "split off")
		}
		return append(hints, keys.Offer(keys.Copy, "copy"), keys.Offer(keys.Back, "cancel"))
	}
	if m := meaningOfMark(env, f); m != markNothing {
		offer(keys.Mark, string(m))
	}
	switch {
	case f.thread() != nil:
		offer(keys.Reply, "reply")
		if f.OnOwnMessage() {
			offer(keys.Edit, "edit")
			offer(keys.Delete, "delete")
		}
	case f.Change != nil:
		offer(keys.Reply, "give a reason")
		offer(keys.Reject, "revert")
	case f.isReverted():
		offer(keys.Reopen, "restore")
	case f.Is(store.StatusProposal):
		offer(keys.Accept, "accept")
		offer(keys.Reject, "reject")
	case f.Is(store.StatusAccepted):
		offer(keys.Apply, "apply")
		offer(keys.MarkApplied, "mark applied")
		if f.At.Kind == code.OnText {
			offer(keys.Copy, "copy the order")
		}
	case f.Is(store.StatusRejected):
		offer(keys.Reopen, "reopen")
		offer(keys.Accept, "accept")
	case len(answered(f.Threads)) > 0:
		offer(keys.Reply, "reply")
	}
	if f.Is(store.StatusChange) && f.thread() == nil && !f.isReverted() {
		offer(keys.Reject, "revert"+f.extent())
	}
	if slices.ContainsFunc(f.Threads, func(t capture.PlacedThread) bool { return !t.Delivered && len(t.Thread.Unanswered()) > 0 }) {
		offer(keys.Send, "send")
	}
	return hints
}

// revise saves a change to one entry that the store can undo.
func revise(done string, change func(context.Context, *capture.Workspace) (store.Revision, error)) pane.Save {
	return pane.Save{Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		revision, err := change(ctx, w)
		return pane.Saved{Text: done, Undo: func() error { return w.Timeline.Undo(revision) }}, err
	}}
}
