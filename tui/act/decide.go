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

// onProposal returns a handler that calls do if the subject is a proposal, and otherwise says what can be done instead.
func onProposal(do entryHandler) handler {
	return func(env *pane.Env, f Focus) pane.Effect {
		if e, ok := f.Subject.(Entry); ok && e.isProposal() {
			return do(env, f, e)
		}
		return notAProposal(env, f)
	}
}

// onAccepted is onProposal for a proposal that has been accepted.
func onAccepted(do entryHandler) handler {
	return onProposal(func(env *pane.Env, f Focus, e Entry) pane.Effect {
		if e.Status != store.StatusAccepted {
			return pane.Say("Only an accepted proposal can be applied: %s accepts it.", env.Keys.Press(keys.Accept))
		}
		return do(env, f, e)
	})
}

func notAProposal(env *pane.Env, f Focus) pane.Effect {
	press := env.Keys.Press
	switch s := f.Subject.(type) {
	case Unexplained:
		if s.Keepable {
			return pane.Say("This is not a proposal: %s gives it a reason, %s keeps it with its entry.", press(keys.Reply), press(keys.Mark))
		}
		return pane.Say("This is not a proposal: %s gives it a reason, %s dismisses it.", press(keys.Reply), press(keys.Mark))
	case Entry:
		if f.isReverted(s) {
			return pane.Say("This is not a proposal: its code was reverted. %s restores it.", press(keys.Reopen))
		}
		return pane.Say("This is not a proposal: its code is already written. %s asks the agent for a change, and %s reverts it.",
			press(keys.Comment), press(keys.Reject))
	}
	return pane.Say("That key works on a proposal, and none is selected.")
}

func accept(env *pane.Env, _ Focus, e Entry) pane.Effect {
	if e.Status == store.StatusAccepted {
		return pane.Say("Already accepted: %s writes it, %s marks it applied.", env.Keys.Press(keys.Apply), env.Keys.Press(keys.MarkApplied))
	}
	return acceptance(e)
}

func acceptance(e Entry) pane.Save {
	return revise("Accepted "+quoted(e), func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.Decide(e.ID, store.Decision{Accept: true})
	})
}

// reject rejects a proposal. On anything else, the same key reverts.
func reject(env *pane.Env, f Focus) pane.Effect {
	e, ok := f.Subject.(Entry)
	if !ok || !e.isProposal() {
		return revertFocused(env, f)
	}
	reason := ""
	if e.Status == store.StatusRejected {
		reason = e.DecisionNote
	}
	return write(env, session.Target{Purpose: session.ForRejection, Label: quoted(e), EntryID: e.ID}, reason)
}

func saveRejection(t session.Target, reason string) pane.Save {
	return revise("Rejected "+t.Label, func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.Decide(t.EntryID, store.Decision{Note: reason})
	})
}

// reopen takes back the decision on a proposal. On a reverted entry, the same key restores its code.
func reopen(env *pane.Env, f Focus) pane.Effect {
	e, ok := f.Subject.(Entry)
	switch {
	case ok && f.isReverted(e):
		return restore(env, f)
	case !ok || !e.isProposal():
		return notAProposal(env, f)
	case e.Status == store.StatusProposal:
		return pane.Say("This proposal is not decided yet.")
	}
	return revise("Reopened "+quoted(e), func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.Reopen(e.ID)
	})
}

func markApplied(env *pane.Env, _ Focus, e Entry) pane.Effect {
	notWritten := errors.New(quoted(e) + " is not in the working tree yet; " + env.Keys.Press(keys.Apply) + " writes it")
	save := revise("Applied "+quoted(e), func(ctx context.Context, w *capture.Workspace) (store.Revision, error) {
		revision, err := w.MarkApplied(ctx, e.ID, capture.Applied{})
		if errors.Is(err, capture.ErrNotWritten) {
			err = notWritten
		}
		return revision, err
	})
	save.Survey = true
	return save
}
