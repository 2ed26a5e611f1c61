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

func meaningOfMark(env *pane.Env, f Focus) markMeaning {
	switch thread := f.thread(); {
	case thread != nil && thread.Thread.Resolved:
		return markUnresolve
	case thread != nil:
		return markResolve
	case f.Change != nil && f.Change.Keepable:
		return markKeep
	case f.Change != nil:
		return markDismiss
	case f.Is(store.StatusChange) && !env.Person.Reviewed(f.Entry):
		return markReviewed
	case f.Entry != nil && f.Entry.AnsweredThreads > 0:
		return markResolve
	case f.Drift != nil && !f.Drift.Listed:
		return markAcknowledge
	case f.Is(store.StatusChange) && !f.KeepsMarks:
		return markUnreviewed
	}
	return markNothing
}

func mark(env *pane.Env, f Focus) pane.Effect {
	meaning := meaningOfMark(env, f)
	switch {
	case meaning == markNothing && f.Is(store.StatusChange):
		return pane.Say("You have reviewed this. %s takes back your last mark, and in History %s clears one.", env.Keys.Press(keys.Undo), env.Keys.Press(keys.Mark))
	case meaning == markNothing && f.Entry == nil:
		return pane.Say("There is nothing to mark here.")
	case meaning == markNothing:
		return pane.Say("Only written code is marked reviewed. A proposal is accepted (%s) or rejected (%s).",
			env.Keys.Press(keys.Accept), env.Keys.Press(keys.Reject))
	}
	save := markAs(meaning, f)
	if meaning != markUnreviewed && f.thread() == nil {
		save.Then = f.Advance
	}
	return save
}

// markAs returns the write that carries out a meaning, which must not be markNothing.
func markAs(meaning markMeaning, f Focus) pane.Save {
	switch meaning {
	case markResolve, markUnresolve:
		if thread := f.thread(); thread != nil {
			return resolve([]capture.PlacedThread{*thread}, meaning == markResolve)
		}
		return resolveAnswers(f.Entry.ID)
	case markDismiss:
		return dismiss(*f.Change)
	case markKeep:
		return keep(*f.Change)
	case markAcknowledge:
		return Acknowledge(*f.Drift)
	default:
		return review(f.Subject, meaning == markReviewed)
	}
}

func review(s Subject, reviewed bool) pane.Save {
	done := "No longer reviewed: "
	if reviewed {
		done = "Reviewed "
	}
	save := revise(done+s.quoted(), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Review(ctx, s.Entry.ID, reviewed, nil)
	})
	// Whether an entry that others have reviewed waits in Pending depends on the branch.
	save.Survey = reviewed && s.Entry.Verified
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

func dismiss(change capture.Unexplained) pane.Save {
	return pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		undo, err := w.Dismiss(ctx, change)
		done := "Dismissed " + Subject{Change: &change}.Title() + " until its lines change"
		if change.Commit != nil {
			done = "Dismissed commit " + store.ShortID(change.Commit.ID)
		}
		return pane.Saved{Text: done, Undo: undo}, err
	}}
}

func keep(change capture.Unexplained) pane.Save {
	save := revise("Kept "+Subject{Change: &change}.Title()+" with "+Quote(change.Entry.Title), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Keep(ctx, change)
	})
	save.Survey = true
	return save
}
