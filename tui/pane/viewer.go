package pane

import (
	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/code"
	"code-timeline/tui/keys"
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

// ViewerOptions returns the options of a code viewer whose hints name this user's keys.
func (e *Env) ViewerOptions(layout code.Layout, wrap bool) code.Options {
	return code.Options{Layout: layout, NoWrap: !wrap, ToggleKey: e.Keys.Press(keys.Fold), NotesKey: e.Keys.Press(keys.Explanations)}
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
