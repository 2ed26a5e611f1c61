// Package dialog owns what sits over a pane: prompts, menus, pagers and
// previews, and the stack that gives the top one all input.
package dialog

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// Stack holds the open dialogs. The zero value is empty.
type Stack struct {
	open                  []pane.Dialog
	width, height, docked int
}

// Push puts a dialog on top.
func (s *Stack) Push(d pane.Dialog) {
	s.Remove(d)
	s.open = append(s.open, d)
}

// Remove closes a dialog wherever it is in the stack.
func (s *Stack) Remove(d pane.Dialog) {
	s.open = slices.DeleteFunc(s.open, func(other pane.Dialog) bool { return other == d })
}

// Top returns the dialog that takes input, or nil.
func (s *Stack) Top() pane.Dialog {
	if len(s.open) == 0 {
		return nil
	}
	return s.open[len(s.open)-1]
}

// Layout sizes the top dialog, and returns the height left for the pane.
func (s *Stack) Layout(width, height int) int {
	s.width, s.height, s.docked = width, height, 0
	if top := s.Top(); top != nil {
		s.docked = min(top.Layout(width, height), height)
	}
	return height - s.docked
}

// Update passes a message to the top dialog, if it does background work.
func (s *Stack) Update(msg tea.Msg) pane.Effect {
	if d, ok := s.Top().(interface{ Update(tea.Msg) pane.Effect }); ok {
		return d.Update(msg)
	}
	return nil
}

// Key gives a key to the top dialog, which must exist.
func (s *Stack) Key(key tea.KeyMsg) pane.Effect {
	return s.settle(s.Top().Key(key))
}

// Mouse gives an event to the top dialog, which must exist.
func (s *Stack) Mouse(event tea.MouseMsg) pane.Effect {
	x, y := s.origin(s.Top().View())
	event.X, event.Y = event.X-x, event.Y-y
	return s.settle(s.Top().Mouse(event))
}

func (s *Stack) settle(effect pane.Effect, closed bool) pane.Effect {
	if closed {
		s.Remove(s.Top())
	}
	return effect
}

// minMargin is the least of the pane that is worth showing on each side of a dialog.
const minMargin = 4

// fitWidth returns the width for a dialog: what it wants, or all the room if the margins would be too narrow.
func fitWidth(want, room int) int {
	if want+2*minMargin > room {
		return room
	}
	return want
}

func (s *Stack) origin(box []string) (x, y int) {
	if s.docked > 0 || len(box) == 0 {
		return 0, s.height - s.docked
	}
	return max(s.width-text.Width(box[0]), 0) / 2, max(s.height-len(box), 0) / 3
}

// Over draws the top dialog on the pane's rows. Behind a floating dialog, the pane is drawn faintly.
func (s *Stack) Over(rows []string, th *theme.Theme) []string {
	top := s.Top()
	if top == nil {
		return rows
	}
	box := top.View()
	if s.docked > 0 {
		return append(rows, box...)
	}
	for i, row := range rows {
		rows[i] = th.Faint.Render(ansi.Strip(row))
	}
	x, y := s.origin(box)
	for i, row := range box[:min(len(box), max(len(rows)-y, 0))] {
		rows[y+i] = splice(rows[y+i], row, x, s.width)
	}
	return rows
}

// splice lays part over row from column x. A wide character that an edge cuts becomes a space.
func splice(row, part string, x, width int) string {
	end := x + text.Width(part)
	right := ansi.TruncateLeft(row, end, "")
	if text.Width(right) > width-end {
		right = " " + ansi.TruncateLeft(row, end+1, "")
	}
	left := ansi.Truncate(row, x, "")
	return left + strings.Repeat(" ", x-text.Width(left)) + part + right
}

// Docked returns how many rows the top dialog takes from the pane.
func (s *Stack) Docked() int { return s.docked }
