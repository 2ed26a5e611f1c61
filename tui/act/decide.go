package act

import (
	"context"
	"errors"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
)

func isProposal(f Focus) bool {
	return f.Entry != nil && f.Entry.Status != store.StatusChange && !f.Entry.Reverted()
}

func notAProposal(env *pane.Env, f Focus) pane.Effect {
	if f.Change != nil && f.Change.Keepable {
		return pane.Say("This is not a proposal: %s gives it a reason, %s keeps it with its entry.", env.Keys.Press(keys.Reply), env.Keys.Press(keys.Mark))
	}
	if f.Change != nil {
		return pane.Say("This is not a proposal: %s gives it a reason, %s dismisses it.", env.Keys.Press(keys.Reply), env.Keys.Press(keys.Mark))
	}
	if f.isReverted() {
		return pane.Say("This is not a proposal: its code was reverted. %s restores it.", env.Keys.Press(keys.Reopen))
	}
	return pane.Say("This is not a proposal: its code is already written. %s asks the agent for a change, and %s reverts it.",
		env.Keys.Press(keys.Comment), env.Keys.Press(keys.Reject))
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
		return revertFocused(env, f)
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
	case f.isReverted():
		return restore(env, f)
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
