package act

import (
	"context"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// markMeaning is what the mark key would do, in the footer's words.
type markMeaning string

const (
	markNothing     markMeaning = ""
	markResolve     markMeaning = "resolve"
	markUnresolve   markMeaning = "reopen thread"
	markDismiss     markMeaning = "dismiss"
	markKeep        markMeaning = "keep with its entry"
	markReviewed    markMeaning = "reviewed"
	markAcknowledge markMeaning = "acknowledge"
	markUnreviewed  markMeaning = "not reviewed"
)

// planMark returns what the mark key would do to the focus, and the write that does it. For markNothing there is no write.
func planMark(env *pane.Env, f Focus) (markMeaning, pane.Save) {
	if thread, ok := f.thread(); ok {
		if thread.Thread.Resolved {
			return markUnresolve, resolve([]capture.PlacedThread{*thread}, false)
		}
		return markResolve, resolve([]capture.PlacedThread{*thread}, true)
	}
	switch s := f.Subject.(type) {
	case Unexplained:
		if s.Keepable {
			return markKeep, keep(s)
		}
		return markDismiss, dismiss(s)
	case Entry:
		switch {
		case s.IsChange() && !env.Person.Reviewed(s.Summary):
			return markReviewed, review(s, true)
		case s.AnsweredThreads > 0:
			return markResolve, resolveAnswers(s.ID)
		case f.Drift != nil && !f.Drift.Listed:
			return markAcknowledge, Acknowledge(*f.Drift)
		case s.IsChange() && !f.KeepsMarks:
			return markUnreviewed, review(s, false)
		}
	}
	return markNothing, pane.Save{}
}

func mark(env *pane.Env, f Focus) pane.Effect {
	meaning, save := planMark(env, f)
	if meaning == markNothing {
		return nothingToMark(env, f.Subject)
	}
	if _, onThread := f.thread(); meaning != markUnreviewed && !onThread {
		save.Then = f.Advance
	}
	return save
}

func nothingToMark(env *pane.Env, s Subject) pane.Effect {
	press := env.Keys.Press
	switch e, ok := s.(Entry); {
	case !ok:
		return pane.Say("There is nothing to mark here.")
	case e.IsChange():
		return pane.Say("You have reviewed this. %s takes back your last mark, and in History %s clears one.", press(keys.Undo), press(keys.Mark))
	}
	return pane.Say("Only written code is marked reviewed. A proposal is accepted (%s) or rejected (%s).", press(keys.Accept), press(keys.Reject))
}

func review(e Entry, reviewed bool) pane.Save {
	done := "No longer reviewed: "
	if reviewed {
		done = "Reviewed "
	}
	save := revise(done+quoted(e), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Review(ctx, e.ID, reviewed, nil)
	})
	// Whether an entry that others have reviewed waits in Pending depends on the branch.
	save.Survey = reviewed && e.Verified
	return save
}

// resolveAnswers resolves the threads of an entry in which the agent spoke last.
func resolveAnswers(entryID string) pane.Save {
	return pane.Save{Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		entry, err := w.Timeline.Get(entryID)
		if err != nil {
			return pane.Saved{}, err
		}
		var threads []capture.PlacedThread
		for _, thread := range entry.VisibleThreads() {
			threads = append(threads, capture.PlacedThread{ThreadRef: store.ThreadRef{EntryID: entryID, Thread: thread}})
		}
		return resolve(answered(threads), true).Do(ctx, w)
	}}
}

// Acknowledge records that the reviewer has seen a drift, which takes it out of Pending.
func Acknowledge(drift capture.Drift) pane.Save {
	save := revise("Acknowledged the drift of "+Quote(drift.Entry.Title), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.AcknowledgeDrift(ctx, drift)
	})
	save.Survey = true
	return save
}

func dismiss(change Unexplained) pane.Save {
	return pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		undo, err := w.Dismiss(ctx, *change.Unexplained)
		done := "Dismissed " + change.Label() + " until its lines change"
		if change.Commit != nil {
			done = "Dismissed commit " + store.ShortID(change.Commit.ID)
		}
		return pane.Saved{Text: done, Undo: undo}, err
	}}
}

func keep(change Unexplained) pane.Save {
	save := revise("Kept "+change.Label()+" with "+Quote(change.Entry.Title), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Keep(ctx, *change.Unexplained)
	})
	save.Survey = true
	return save
}
