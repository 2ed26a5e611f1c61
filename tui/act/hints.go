package act

import (
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// Hints returns the actions that matter most for the focus, worded for it.
func Hints(env *pane.Env, f Focus) []keys.Hint {
	if f.At.Selecting {
		return selectionHints(f)
	}
	var hints []keys.Hint
	if meaning, _ := planMark(env, f); meaning != markNothing {
		hints = append(hints, keys.Offer(keys.Mark, string(meaning)))
	}
	hints = append(hints, subjectHints(f)...)
	if slices.ContainsFunc(f.Threads, func(t capture.PlacedThread) bool { return !t.Delivered && len(t.Thread.Unanswered()) > 0 }) {
		hints = append(hints, keys.Offer(keys.Send, "send"))
	}
	return hints
}

// selectionHints lists the actions for selected lines of code.
func selectionHints(f Focus) []keys.Hint {
	hints := []keys.Hint{keys.Offer(keys.Comment, "comment")}
	if f.Edits != nil {
		switch e, isEntry := f.Subject.(Entry); {
		case isEntry && e.IsChange():
			hints = append(hints, keys.Offer(keys.Reject, "revert"), keys.Offer(keys.SplitOff, "split off"))
		case !isEntry || e.Reverted():
			hints = append(hints, keys.Offer(keys.Reject, "revert"))
		}
	}
	return append(hints, keys.Offer(keys.Copy, "copy"), keys.Offer(keys.Back, "cancel"))
}

func subjectHints(f Focus) []keys.Hint {
	if _, onThread := f.thread(); onThread {
		hints := []keys.Hint{keys.Offer(keys.Reply, "reply")}
		if f.OnOwnMessage() {
			hints = append(hints, keys.Offer(keys.Edit, "edit"), keys.Offer(keys.Delete, "delete"))
		}
		return hints
	}
	switch s := f.Subject.(type) {
	case Entry:
		return entryHints(f, s)
	case Unexplained:
		return []keys.Hint{keys.Offer(keys.Reply, "give a reason"), keys.Offer(keys.Reject, "revert")}
	}
	return answerHints(f)
}

func entryHints(f Focus, e Entry) []keys.Hint {
	switch {
	case f.isReverted(e):
		return []keys.Hint{keys.Offer(keys.Reopen, "restore")}
	case e.Status == store.StatusProposal:
		return []keys.Hint{keys.Offer(keys.Accept, "accept"), keys.Offer(keys.Reject, "reject")}
	case e.Status == store.StatusAccepted:
		hints := []keys.Hint{keys.Offer(keys.Apply, "apply"), keys.Offer(keys.MarkApplied, "mark applied")}
		if f.At.Kind == code.OnText {
			hints = append(hints, keys.Offer(keys.Copy, "copy the order"))
		}
		return hints
	case e.Status == store.StatusRejected:
		return []keys.Hint{keys.Offer(keys.Reopen, "reopen"), keys.Offer(keys.Accept, "accept")}
	}
	return append(answerHints(f), keys.Offer(keys.Reject, "revert"+f.extent()))
}

// answerHints offers a reply if an agent has answered one of the threads on screen.
func answerHints(f Focus) []keys.Hint {
	if len(answered(f.Threads)) == 0 {
		return nil
	}
	return []keys.Hint{keys.Offer(keys.Reply, "reply")}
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
