package review

import (
	"slices"

	"code-timeline/tui/act"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// selection is the selected rows of a list. A row joins it only when the cursor passes over it, so one that arrives
// later among them is not marked without being seen.
type selection struct {
	// anchor is the key of the first row chosen, and empty while there is no selection.
	anchor string
	// end is the key that the cursor was on when chosen was last worked out.
	end    string
	chosen map[string]bool
}

func (l *entryList) selecting() bool { return l.selection.anchor != "" }

// extendSelection grows or shrinks the selection to where the cursor is now.
func (l *entryList) extendSelection() {
	s, cursor := &l.selection, l.rows.CurrentKey()
	if !l.selecting() || s.end == cursor {
		return
	}
	anchor, from, to := l.rows.Index(s.anchor), l.rows.Index(s.end), l.rows.Index(cursor)
	for i := min(from, to); i <= max(from, to); i++ {
		if r := l.rows.Rows()[i]; r.kind == subjectRow && min(anchor, to) <= i && i <= max(anchor, to) {
			s.chosen[r.key] = true
		} else {
			delete(s.chosen, r.key)
		}
	}
	s.end = cursor
}

// keepSelection drops from the selection the rows that are no longer listed.
func (l *entryList) keepSelection() {
	if !l.selecting() {
		return
	}
	kept := selection{end: l.rows.CurrentKey(), chosen: map[string]bool{}}
	for _, r := range l.rows.Rows() {
		if !l.selection.chosen[r.key] {
			continue
		}
		kept.chosen[r.key] = true
		if kept.anchor == "" || kept.anchor == kept.end || r.key == l.selection.anchor {
			kept.anchor = r.key
		}
	}
	l.selection = kept
}

// chosen returns the selected rows from the top down, as an action needs them.
func (l *entryList) chosen() []act.Focus {
	var rows []act.Focus
	for _, r := range l.rows.Rows() {
		if l.selection.chosen[r.key] {
			f := act.Focus{Subject: r.subject, Workspace: l.data.Workspace, Index: l.data.Index}
			if e, ok := r.subject.(act.Entry); ok {
				f.Drift = driftOf(l.data, e.ID)
			}
			rows = append(rows, f)
		}
	}
	return rows
}

// oneRowOnly lists the actions that work on a single row. They are refused during a selection, where they would seem to
// apply to all of it.
var oneRowOnly = []keys.Action{
	keys.Reject, keys.Reopen, keys.MarkApplied, keys.Apply, keys.Note, keys.Test, keys.Comment, keys.Reply, keys.Explain,
	keys.Revert, keys.Restore, keys.Reword, keys.Edit, keys.SplitOff, keys.RenameTopic,
}

// doSelected handles the actions that begin, use or end a selection, and reports whether this was one.
func (l *entryList) doSelected(action keys.Action) (pane.Effect, bool) {
	switch {
	case !l.selecting() && action == keys.Select:
		if l.current().Key() == "" {
			return pane.Say("There is no row to select here."), true
		}
		key := l.rows.CurrentKey()
		l.selection = selection{anchor: key, end: key, chosen: map[string]bool{key: true}}
	case !l.selecting():
		return nil, false
	case action == keys.Select || action == keys.Back:
		l.selection = selection{}
	case action == keys.Mark:
		rows := l.chosen()
		return act.MarkAll(l.env, rows, pane.All{l.endSelection(), l.advanceFrom(rows[len(rows)-1].Subject.Key())}), true
	case action == keys.Accept:
		return act.AcceptAll(l.env, l.chosen(), l.endSelection()), true
	case action == keys.MoveToTopic:
		return act.MoveToTopic(l.env, l.chosen(), l.endSelection()), true
	case action == keys.Squash:
		return act.Squash(l.env, l.chosen(), l.endSelection()), true
	case slices.Contains(oneRowOnly, action):
		return pane.Say("That works on one row. %s drops the selection.", l.env.Keys.Press(keys.Back)), true
	default:
		return nil, false
	}
	return nil, true
}

func (l *entryList) endSelection() pane.Effect {
	return pane.Call(func() pane.Effect {
		l.selection = selection{}
		return nil
	})
}

// advanceFrom returns the effect that goes to the row that now follows key. The row is chosen before
// the write, because the list may lose or move the marked row before the write is reported as done.
func (l *entryList) advanceFrom(key string) pane.Effect {
	next := l.rows.After(key)
	return pane.Call(func() pane.Effect {
		l.rows.Select(next)
		return nil
	})
}

func selectionHints() []keys.Hint {
	return []keys.Hint{
		keys.Offer(keys.Mark, "mark them all"), keys.Offer(keys.MoveToTopic, "move"), keys.Offer(keys.Squash, "squash"),
		keys.Offer(keys.Back, "cancel"), {Key: "↑↓", Label: "select more"}, keys.Offer(keys.Accept, "accept the proposals"),
	}
}
