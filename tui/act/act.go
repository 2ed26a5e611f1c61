// Package act owns what the reviewer can do to an entry, an unexplained change or a thread. An action asks the user for
// what it needs, calls one function of the packages below tui, and says how to undo it. Where an action does not apply,
// it says why.
package act

import (
	"context"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// handler performs an action on any subject. An entryHandler is only ever given an entry.
type (
	handler      func(*pane.Env, Focus) pane.Effect
	entryHandler func(*pane.Env, Focus, Entry) pane.Effect
)

var handlers = map[keys.Action]handler{
	keys.Mark:        mark,
	keys.Accept:      onProposal(accept),
	keys.Reject:      reject,
	keys.Reopen:      reopen,
	keys.MarkApplied: onAccepted(markApplied),
	keys.Apply:       onAccepted(applyMenu),
	keys.Note:        note,
	keys.Test:        onEntry(testMenu, onlyChangesHaveTests),
	keys.Comment:     comment,
	keys.Reply:       reply,
	keys.Delete:      deleteMessage,
	keys.Explain:     onEntry(explainMenu, pane.Say("Explanations belong to an entry, and none is selected.")),
	keys.Revert:      revertFocused,
	keys.Restore:     restore,
	keys.Reword:      onEntry(Reword, pane.Say("Only an entry has a title and a reason to reword.")),
	keys.SplitOff:    onChange(splitOff, pane.Say("Only an entry whose code is written can be split.")),
	keys.RenameTopic: onChange(renameTopic, onlyChangesHaveTopics),
	keys.MoveToTopic: func(env *pane.Env, f Focus) pane.Effect { return MoveToTopic(env, []Focus{f}, nil) },
	keys.Squash:      func(env *pane.Env, f Focus) pane.Effect { return Squash(env, []Focus{f}, nil) },
}

// onEntry returns a handler that calls do if the subject is an entry, and otherwise shows the refusal.
func onEntry(do entryHandler, refusal pane.Notice) handler {
	return func(env *pane.Env, f Focus) pane.Effect {
		if e, ok := f.Subject.(Entry); ok {
			return do(env, f, e)
		}
		return refusal
	}
}

// onChange is onEntry for an entry whose code is written.
func onChange(do entryHandler, refusal pane.Notice) handler {
	return onEntry(func(env *pane.Env, f Focus, e Entry) pane.Effect {
		if !e.IsChange() {
			return refusal
		}
		return do(env, f, e)
	}, refusal)
}

// Do performs an action on the focus, and reports whether it is one of this package's.
func Do(env *pane.Env, action keys.Action, f Focus) (pane.Effect, bool) {
	do, ok := handlers[action]
	switch {
	case !ok:
		return nil, false
	case f.Subject.Key() == "" && f.At.Path == "":
		return pane.Say("Nothing is selected."), true
	}
	return do(env, f), true
}

// revise saves a change to one entry that the store can undo.
func revise(done string, change func(context.Context, *capture.Workspace) (store.Revision, error)) pane.Save {
	return pane.Save{Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		revision, err := change(ctx, w)
		return pane.Saved{Text: done, Undo: func() error { return w.Timeline.Undo(revision) }}, err
	}}
}
