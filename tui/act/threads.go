package act

import (
	"context"
	"errors"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
	"code-timeline/tui/text"
)

func threadTarget(purpose session.Purpose, thread *capture.PlacedThread) session.Target {
	anchor := thread.Thread.Anchor
	label := SpanLabel(capture.Span{Path: anchor.Path, LineStart: anchor.LineStart, LineEnd: anchor.LineEnd})
	if anchor.Path == "" {
		label = "the entry"
	}
	return session.Target{Purpose: purpose, Label: label, EntryID: thread.EntryID, ThreadID: thread.Thread.ID}
}

func answered(threads []capture.PlacedThread) []capture.PlacedThread {
	var waiting []capture.PlacedThread
	for _, t := range threads {
		if t.Thread.Answered() {
			waiting = append(waiting, t)
		}
	}
	return waiting
}

// reply answers the thread under the cursor, or else the only one that an agent has answered. On an unexplained change,
// the same key gives it a reason.
func reply(env *pane.Env, f Focus) pane.Effect {
	if thread, ok := f.thread(); ok {
		return write(env, threadTarget(session.ForReply, thread), "")
	}
	if u, ok := f.Subject.(Unexplained); ok {
		return giveReason(env, u)
	}
	if waiting := answered(f.Threads); len(waiting) == 1 {
		return write(env, threadTarget(session.ForReply, &waiting[0]), "")
	}
	return noThread(env)
}

func noThread(env *pane.Env) pane.Effect {
	return pane.Say("The cursor is not on a comment: %s goes to the next one.", env.Keys.Press(keys.NextThread))
}

func saveReply(t session.Target, answer string) pane.Save {
	return pane.Save{Survey: t.EntryID == "", Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		message := store.Message{ID: store.NewID(), Role: store.RoleReviewer, Text: answer}
		if w.Repo != nil {
			message.Author, _ = w.Repo.Identity(ctx) // A reply needs no name.
		}
		_, err := w.Timeline.Reply(t.ThreadID, message)
		return pane.Saved{Text: "Replied on " + t.Label, Undo: func() error { return w.Timeline.DeleteMessage(t.ThreadID, message.ID) }}, err
	}}
}

// OnOwnMessage reports whether the cursor is on something that the reviewer wrote.
func (f Focus) OnOwnMessage() bool {
	return f.At.Thread != nil && f.At.Message != nil && f.At.Message.Role == store.RoleReviewer
}

// EditMessage rewrites the reviewer's message under the cursor.
func EditMessage(env *pane.Env, f Focus) pane.Effect {
	t := threadTarget(session.ForEdit, f.At.Thread)
	t.MessageID = f.At.Message.ID
	return write(env, t, f.At.Message.Text)
}

func saveEdit(t session.Target, answer string) pane.Save {
	return pane.Save{Survey: t.EntryID == "", Do: func(_ context.Context, w *capture.Workspace) (pane.Saved, error) {
		before, err := messageText(w.Timeline, t)
		if err == nil {
			err = w.Timeline.EditMessage(t.ThreadID, t.MessageID, answer)
		}
		return pane.Saved{
			Text: "Edited your comment on " + t.Label,
			Undo: func() error { return w.Timeline.EditMessage(t.ThreadID, t.MessageID, before) },
		}, err
	}}
}

func messageText(timeline *store.Timeline, t session.Target) (string, error) {
	threads, err := timeline.LooseThreads()
	if t.EntryID != "" {
		var entry *store.Entry
		if entry, err = timeline.Get(t.EntryID); err == nil {
			threads = entry.VisibleThreads()
		}
	}
	if err != nil {
		return "", err
	}
	for _, thread := range threads {
		for _, m := range thread.Messages {
			if m.ID == t.MessageID {
				return m.Text, nil
			}
		}
	}
	return "", errors.New("that comment has been deleted; write a new one")
}

func deleteMessage(env *pane.Env, f Focus) pane.Effect {
	switch {
	case f.At.Thread == nil:
		return noThread(env)
	case !f.OnOwnMessage():
		return pane.Say("Only your own messages can be deleted. %s resolves the thread.", env.Keys.Press(keys.Mark))
	}
	t, message := threadTarget(session.ForEdit, f.At.Thread), f.At.Message.ID
	return pane.Save{Survey: t.EntryID == "", Do: func(_ context.Context, w *capture.Workspace) (pane.Saved, error) {
		return pane.Saved{
			Text: "Deleted your comment on " + t.Label,
			Undo: func() error { return w.Timeline.RestoreMessage(t.ThreadID, message) },
		}, w.Timeline.DeleteMessage(t.ThreadID, message)
	}}
}

func resolve(threads []capture.PlacedThread, resolved bool) pane.Save {
	set := func(w *capture.Workspace, to bool) error {
		for _, t := range threads {
			if err := w.Timeline.Resolve(t.Thread.ID, to); err != nil {
				return err
			}
		}
		return nil
	}
	done := "Reopened "
	if resolved {
		done = "Resolved "
	}
	loose := len(threads) > 0 && threads[0].EntryID == ""
	return pane.Save{Survey: loose, Do: func(_ context.Context, w *capture.Workspace) (pane.Saved, error) {
		return pane.Saved{Text: done + text.Count(len(threads), "thread"), Undo: func() error { return set(w, !resolved) }}, set(w, resolved)
	}}
}

// CopyComments copies every open comment of the project as Markdown.
func CopyComments(w *capture.Workspace) pane.Effect {
	return pane.Wait{Label: "Gathering comments", Do: func(ctx context.Context) pane.Effect {
		threads, err := w.OpenThreads(ctx)
		switch {
		case err != nil:
			return pane.Fail(err)
		case len(threads) == 0:
			return pane.Say("There are no open comments to copy.")
		}
		return pane.Copy{Text: advisor.CommentsMarkdown(threads), What: text.Count(len(threads), "open comment") + " as Markdown"}
	}}
}
