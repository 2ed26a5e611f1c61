package review

import (
	"cmp"
	"slices"

	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// focus describes the subject for an action. If inCode is set, it includes the cursor's place in the code.
func (r *reader) focus(inCode bool) act.Focus {
	f := act.Focus{Subject: r.subject, Workspace: r.data.Workspace, Index: r.data.Index, Drift: r.drift(), KeepsMarks: r.keepsMarks}
	f.RevertedBy = r.data.Reverts[f.Subject.Key()]
	if r.showing() {
		f.Threads = r.content.threads
		if inCode {
			f.At, f.Edits = r.viewer.Target(), r.viewer.Edits()
		}
		if r.content.entry != nil {
			f.Files = r.content.entry.Files
		}
	}
	return f
}

// do performs the actions that the detail and the full-file view have in common.
func (r *reader) do(action keys.Action, inCode bool, advance pane.Effect) (pane.Effect, bool) {
	f := r.focus(inCode)
	f.Advance = advance
	if f.At.Kind == code.OnLine {
		f.Lines = r.viewer.Copy()
	}
	if effect, ok := act.Do(r.env, action, f); ok {
		if f.At.Selecting && slices.Contains([]keys.Action{keys.Comment, keys.Reject, keys.Revert, keys.SplitOff}, action) {
			r.viewer.Cancel()
		}
		return effect, true
	}
	_, moves := pane.ViewerAction(action)
	handler := readerActions[action]
	switch {
	case !moves && handler == nil:
		return nil, false
	case !r.showing():
		return pane.Say("Nothing is selected."), true
	case moves:
		return pane.Move(r.viewer, action), true
	}
	return handler(r, f), true
}

var readerActions = map[keys.Action]func(*reader, act.Focus) pane.Effect{
	keys.Explanations: (*reader).toggleExplanations, keys.Search: (*reader).search,
	keys.Edit: (*reader).edit, keys.Copy: (*reader).copy,
	keys.FoldMoves: func(r *reader, _ act.Focus) pane.Effect { return r.env.ToggleFoldMoves() },
}

func (r *reader) toggleExplanations(f act.Focus) pane.Effect {
	if r.viewer.NoteCount() == 0 {
		return pane.Say("No per-line explanations here. Press %s to generate them for an entry.", r.env.Keys.Press(keys.Explain))
	}
	r.env.Session.SetExplained(f.Subject.Key(), !r.viewer.NotesShown())
	return nil
}

func (r *reader) search(act.Focus) pane.Effect {
	start := r.viewer.Place()
	return dialog.Find(r.env, dialog.Query{
		Subject: "the code",
		Change: func(query string) string {
			r.viewer.Restore(start)
			return text.Count(r.viewer.Search(query), "result")
		},
		Step: func(direction int) { pane.StepMatch(r.viewer, direction) },
	})
}

// location returns the cursor's file and line, or else the subject's first change.
func (r *reader) location(f act.Focus) (path string, line int) {
	if f.At.Path != "" && f.At.Line > 0 {
		return f.At.Path, f.At.Line
	}
	for _, file := range r.content.files {
		if file.Delta != nil && (f.At.Path == "" || f.At.Path == file.Delta.Path) {
			return file.Delta.Path, file.Delta.LineStart
		}
	}
	if t, ok := f.Subject.(act.Thread); ok {
		return t.Now.Path, t.Now.LineStart
	}
	return cmp.Or(f.At.Path, r.path), 0
}

func (r *reader) edit(f act.Focus) pane.Effect {
	if f.OnOwnMessage() {
		return act.EditMessage(r.env, f)
	}
	if e, ok := f.Subject.(act.Entry); ok {
		switch {
		case r.onWording(f.At):
			return act.Reword(r.env, f, e)
		case hasEditableCode(e) && f.At.Delta != nil:
			return act.EditProposal(r.env, f, e)
		}
	}
	path, line := r.location(f)
	if path == "" {
		return pane.Say("This entry has no file to edit.")
	}
	recorded := r.path == "" || f.At.Line == 0
	return act.OpenEditor(r.data.Workspace, r.content.entry, cmp.Or(r.path, path), line, recorded)
}

// onWording reports whether the cursor is on the title or the reason, which only the detail shows.
func (r *reader) onWording(at code.Target) bool { return at.Kind == code.OnText && r.path == "" }

// hasEditableCode reports whether an entry is a proposal that may still be written.
func hasEditableCode(e act.Entry) bool {
	return e.Status == store.StatusProposal || e.Status == store.StatusAccepted
}

func (r *reader) copy(f act.Focus) pane.Effect {
	switch e, isEntry := f.Subject.(act.Entry); {
	case f.At.Kind != code.OnText || f.At.Selecting:
		return pane.CopyFrom(r.viewer)
	case !isEntry:
		return pane.Copy{Text: f.Subject.Label(), What: "the place"}
	case e.Status == store.StatusAccepted:
		return act.CopyOrder(f.Workspace, e)
	default:
		return pane.Copy{Text: e.Title + " (" + store.ShortID(e.ID) + ")\n\n" + e.Explanation + "\n", What: "the title and the reason"}
	}
}

// hints lists the keys for the subject, with own, the keys of the enclosing view, among them.
func (r *reader) hints(inCode bool, own ...keys.Hint) []keys.Hint {
	f := r.focus(inCode)
	hints := act.Hints(r.env, f)
	if f.At.Selecting {
		return hints
	}
	if f.At.Kind == code.OnGap {
		hints = append(hints, keys.Offer(keys.Fold, "expand"))
	}
	hints = append(hints, own...)
	if _, isThread := f.Subject.(act.Thread); !isThread && f.At.Thread == nil {
		hints = append(hints, keys.Offer(keys.Comment, "comment"))
	}
	if r.showing() && r.viewer.NoteCount() > 0 {
		hints = append(hints, keys.Offer(keys.Explanations, "explanations"))
	}
	e, isEntry := f.Subject.(act.Entry)
	isChange := isEntry && e.IsChange()
	switch {
	case isEntry && r.onWording(f.At):
		hints = append(hints, keys.Offer(keys.Edit, "reword"))
	case f.At.Kind == code.OnLine && isEntry && hasEditableCode(e):
		hints = append(hints, keys.Offer(keys.Select, "select"), keys.Offer(keys.Edit, "edit the code"))
	case f.At.Kind == code.OnLine:
		hints = append(hints, keys.Offer(keys.Select, "select"), keys.Offer(keys.Edit, "editor"))
	}
	if isChange && f.Edits != nil {
		hints = append(hints, keys.Offer(keys.SplitOff, "split off"))
	}
	if f.At.Kind == code.OnLine && r.path == "" {
		hints = append(hints, keys.Offer(keys.Why, "history"))
	}
	if isChange {
		hints = append(hints, keys.Offer(keys.MoveToTopic, "move"), keys.Offer(keys.Test, "test"))
	}
	if isEntry {
		hints = append(hints, keys.Offer(keys.Note, "note"))
	}
	return hints
}
