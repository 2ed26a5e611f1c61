package act

import (
	"context"
	"errors"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
	"code-timeline/tui/text"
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

// markAs returns the write for any meaning but markNothing.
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

// Acknowledge stops a drift from being raised.
func Acknowledge(drift capture.Drift) pane.Save {
	save := revise("Acknowledged the drift of "+quote(drift.Entry.Title), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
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
	save := revise("Kept "+Subject{Change: &change}.Title()+" with "+quote(change.Entry.Title), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Keep(ctx, change)
	})
	save.Survey = true
	return save
}

func isProposal(f Focus) bool { return f.Entry != nil && f.Entry.Status != store.StatusChange }

func notAProposal(env *pane.Env, f Focus) pane.Effect {
	if f.Change != nil && f.Change.Keepable {
		return pane.Say("This is not a proposal: %s gives it a reason, %s keeps it with its entry.", env.Keys.Press(keys.Reply), env.Keys.Press(keys.Mark))
	}
	if f.Change != nil {
		return pane.Say("This is not a proposal: %s gives it a reason, %s dismisses it.", env.Keys.Press(keys.Reply), env.Keys.Press(keys.Mark))
	}
	return pane.Say("This is not a proposal: its code is already written. %s asks the agent for a change.", env.Keys.Press(keys.Comment))
}

func accept(env *pane.Env, f Focus) pane.Effect {
	switch {
	case !isProposal(f):
		return notAProposal(env, f)
	case f.Is(store.StatusAccepted):
		return pane.Say("Already accepted: %s writes it, %s marks it applied.", env.Keys.Press(keys.Apply), env.Keys.Press(keys.MarkApplied))
	}
	return acceptance(f.Subject)
}

func acceptance(s Subject) pane.Save {
	return revise("Accepted "+s.quoted(), func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.Decide(s.Entry.ID, store.Decision{Accept: true})
	})
}

func reject(env *pane.Env, f Focus) pane.Effect {
	if !isProposal(f) {
		return notAProposal(env, f)
	}
	reason := ""
	if f.Is(store.StatusRejected) {
		reason = f.Entry.DecisionNote
	}
	return write(env, session.Target{Purpose: session.ForRejection, Label: f.quoted(), EntryID: f.Entry.ID}, reason)
}

func saveRejection(t session.Target, reason string) pane.Save {
	return revise("Rejected "+t.Label, func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.Decide(t.EntryID, store.Decision{Note: reason})
	})
}

func reopen(env *pane.Env, f Focus) pane.Effect {
	switch {
	case !isProposal(f):
		return notAProposal(env, f)
	case f.Is(store.StatusProposal):
		return pane.Say("This proposal is not decided yet.")
	}
	return revise("Reopened "+f.quoted(), func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.Reopen(f.Entry.ID)
	})
}

// unlessAccepted returns why the focus cannot be applied, or nil if it can.
func unlessAccepted(env *pane.Env, f Focus) pane.Effect {
	switch {
	case !isProposal(f):
		return notAProposal(env, f)
	case !f.Is(store.StatusAccepted):
		return pane.Say("Only an accepted proposal can be applied: %s accepts it.", env.Keys.Press(keys.Accept))
	}
	return nil
}

func markApplied(env *pane.Env, f Focus) pane.Effect {
	if refusal := unlessAccepted(env, f); refusal != nil {
		return refusal
	}
	notWritten := errors.New(f.quoted() + " is not in the working tree yet; " + env.Keys.Press(keys.Apply) + " writes it")
	save := revise("Applied "+f.quoted(), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		revision, err := w.MarkApplied(ctx, f.Entry.ID, capture.Applied{})
		if errors.Is(err, capture.ErrNotWritten) {
			err = notWritten
		}
		return revision, err
	})
	save.Survey = true
	return save
}

func note(env *pane.Env, f Focus) pane.Effect {
	switch {
	case f.Change != nil:
		return giveReason(env, f)
	case f.Entry == nil:
		return pane.Say("A note belongs to an entry, and none is selected.")
	}
	return write(env, session.Target{Purpose: session.ForNote, Label: f.quoted(), EntryID: f.Entry.ID}, f.Entry.Note)
}

func saveNote(t session.Target, note string) pane.Save {
	done := "Saved your note on "
	if note == "" {
		done = "Removed your note on "
	}
	return revise(done+t.Label, func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.SetNote(t.EntryID, note)
	})
}

func giveReason(env *pane.Env, f Focus) pane.Effect {
	return write(env, session.Target{Purpose: session.ForReason, Label: f.Title(), Span: f.Change.Span, ChangeKey: f.Change.Key()}, "")
}

func saveReason(t session.Target, answer string) pane.Save {
	title, reason := titleAndReason(answer)
	return pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		change, err := changeNow(ctx, w, t)
		if err == nil && change == nil {
			err = errors.New(t.Label + " is no longer unexplained: it was recorded or reverted while you typed")
		}
		if err != nil {
			return pane.Saved{}, err
		}
		request := change.Request()
		request.Title, request.Explanation = title, reason
		recorded, err := w.Record(ctx, request)
		if err != nil {
			return pane.Saved{}, err
		}
		saved := pane.Saved{Text: "Recorded " + quote(title), After: pane.Reveal{Key: recorded.Entry.ID}}
		if !recorded.Repeated {
			saved.Undo = func() error { return takeBack(w, recorded.Entry) }
		}
		return saved, nil
	}}
}

// changeNow finds the unexplained change that a draft was begun on: by its content, else by its lines. It is nil if gone.
func changeNow(ctx context.Context, w *capture.Workspace, t session.Target) (*capture.Unexplained, error) {
	survey, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	var overlapping []*capture.Unexplained
	gathered := slices.DeleteFunc(capture.Gather(survey.Unexplained), func(u capture.Unexplained) bool { return u.Parts == nil })
	for _, u := range slices.Concat(gathered, survey.Unexplained, survey.UnexplainedCommits) {
		if u.Key() == t.ChangeKey {
			return &u, nil
		}
		if u.Commit == nil && u.Path == t.Span.Path && u.LineStart <= t.Span.LineEnd && t.Span.LineStart <= u.LineEnd {
			overlapping = append(overlapping, &u)
		}
	}
	// Gathered hunks come first. They are what was meant if the lines reach over more than one of them.
	switch {
	case len(overlapping) == 0:
		return nil, nil
	case len(overlapping) > 2 && overlapping[0].Parts != nil:
		return overlapping[0], nil
	}
	return overlapping[len(overlapping)-1], nil
}

// takeBack removes an entry that the reviewer just recorded, unless someone has written on it since.
func takeBack(w *capture.Workspace, recorded *store.Entry) error {
	now, err := w.Timeline.Get(recorded.ID)
	if err != nil {
		return err
	}
	if len(now.VisibleThreads()) > 0 || now.Note != "" {
		return errors.New("it has gained a note or a comment; ct forget " + store.ShortID(now.ID) + " removes it with them")
	}
	_, err = w.Forget(context.Background(), now.ID)
	return err
}

const maxTitleWidth = 100

// titleAndReason takes the first line as the title and the rest as the reason. One line alone is both.
func titleAndReason(answer string) (title, reason string) {
	first, rest, _ := strings.Cut(answer, "\n")
	first, rest = strings.TrimSpace(first), strings.TrimSpace(rest)
	if title = text.Truncate(first, maxTitleWidth); title != first || rest == "" {
		return title, answer
	}
	return title, rest
}
