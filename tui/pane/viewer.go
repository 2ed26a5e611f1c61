package pane

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/text"
)

var viewerActions = map[keys.Action]code.Action{
	keys.Down: code.Down, keys.Up: code.Up, keys.Left: code.Left, keys.Right: code.Right,
	keys.HalfDown: code.HalfPageDown, keys.HalfUp: code.HalfPageUp, keys.PageDown: code.PageDown, keys.PageUp: code.PageUp,
	keys.Top: code.Top, keys.Bottom: code.Bottom,
	keys.NextHunk: code.NextHunk, keys.PrevHunk: code.PrevHunk, keys.NextFile: code.NextFile, keys.PrevFile: code.PrevFile,
	keys.NextThread: code.NextThread, keys.PrevThread: code.PrevThread, keys.NextMatch: code.NextMatch, keys.PrevMatch: code.PrevMatch,
	keys.Fold: code.Toggle, keys.Expand: code.ExpandAll, keys.Split: code.ToggleSplit, keys.Wrap: code.ToggleWrap,
	keys.Select: code.ToggleSelect,
}

// ViewerAction returns what an action means to a code viewer.
func ViewerAction(action keys.Action) (code.Action, bool) {
	a, ok := viewerActions[action]
	return a, ok
}

var noEffectNotices = map[keys.Action]string{
	keys.NextHunk: "No further hunk.", keys.PrevHunk: "No earlier hunk.", keys.NextFile: "No further file.", keys.PrevFile: "No earlier file.",
	keys.NextThread: "No further comment.", keys.PrevThread: "No earlier comment.", keys.NextMatch: "No match.", keys.PrevMatch: "No match.",
	keys.Select: "Move onto a line of code to select from it.", keys.Fold: "Nothing to fold or expand here.", keys.Expand: "No more context to show.",
}

// Move performs an action on a viewer. If it has no effect, as at the last hunk, the returned notice says why.
func Move(v *code.Viewer, action keys.Action) Effect {
	if !v.Do(viewerActions[action]) && noEffectNotices[action] != "" {
		return Say("%s", noEffectNotices[action])
	}
	return nil
}

// StepMatch goes to a viewer's next match, or to the previous for a negative direction.
func StepMatch(v *code.Viewer, direction int) {
	if direction > 0 {
		v.Do(code.NextMatch)
	} else {
		v.Do(code.PrevMatch)
	}
}

// CopyFrom copies a viewer's selection and ends it, or else copies what its cursor is on.
func CopyFrom(v *code.Viewer) Effect {
	copied := v.Copy()
	if v.Target().Selecting {
		v.Cancel()
	}
	return Copy{Text: copied, What: text.Count(strings.Count(strings.TrimSuffix(copied, "\n"), "\n")+1, "line")}
}

// ToggleFoldMoves folds the white space and the moved code of every diff, or shows them again.
func (e *Env) ToggleFoldMoves() Effect {
	if e.FoldMoves = !e.FoldMoves; e.FoldMoves {
		return Say("Diffs now fold their white space and moved code.")
	}
	return Say("Every changed line is shown.")
}

// ViewerOptions returns the options of a code viewer whose hints name this user's keys.
func (e *Env) ViewerOptions(layout code.Layout, wrap bool) code.Options {
	return code.Options{
		Layout: layout, NoWrap: !wrap,
		ToggleKey: e.Keys.Press(keys.Fold), NotesKey: e.Keys.Press(keys.Explanations), UnreadKey: e.Keys.Press(keys.Filter),
	}
}

// ViewerMouse gives an event to a viewer whose first cell is at x, y.
func ViewerMouse(v *code.Viewer, event tea.MouseMsg, x, y int) {
	switch {
	case Wheel(event) != 0:
		v.Scroll(Wheel(event))
	case event.Button == tea.MouseButtonWheelLeft:
		v.Do(code.Left)
	case event.Button == tea.MouseButtonWheelRight:
		v.Do(code.Right)
	case Clicked(event):
		v.Click(event.X-x, event.Y-y)
	case event.Button == tea.MouseButtonLeft && event.Action == tea.MouseActionMotion:
		v.Drag(event.X-x, event.Y-y)
	}
}
