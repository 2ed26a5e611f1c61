// Package pane is the contract between the reviewer's root and what it shows.
// Panes and dialogs do no I/O and know nothing of each other: they change their
// own state and return an Effect, which the root carries out.
package pane

import (
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/keys"
	"code-timeline/tui/session"
	"code-timeline/tui/theme"
)

// Env is what every pane and dialog is given. Nothing that runs in the background may read it.
type Env struct {
	Theme *theme.Theme
	Keys  *keys.Map
	Now   func() time.Time
	// Session is nil until a project is open.
	Session *session.Session
	// FoldMoves says that every diff folds its changes of white space and its moved code.
	FoldMoves bool
	Person    Person
}

// Pane fills the screen between the header and the footer.
type Pane interface {
	Scope() keys.Scope
	// Layout sets the size. It is called before every View, and is cheap when nothing changed.
	Layout(width, height int)
	// Update sees every message that is not input, and starts the loads that the pane's state calls for.
	Update(msg tea.Msg) Effect
	// Ready reports whether what the action needs has loaded. The root holds keys back until it has.
	Ready(action keys.Action) bool
	// Do performs an action, and reports whether it means anything here.
	Do(action keys.Action) (Effect, bool)
	// Mouse takes an event whose position is relative to the pane.
	Mouse(event tea.MouseMsg) Effect
	Hints() []keys.Hint
	// View returns exactly the rows and columns given to Layout.
	View() []string
}

// Dialog sits over the pane and takes all input.
type Dialog interface {
	// Layout gives the room available. It returns the number of rows that the
	// dialog takes from the bottom of the pane, or 0 if it floats.
	Layout(width, height int) (docked int)
	// Typing reports whether printable keys are text.
	Typing() bool
	Key(key tea.KeyMsg) (effect Effect, closed bool)
	// Mouse takes an event whose position is relative to the dialog.
	Mouse(event tea.MouseMsg) (effect Effect, closed bool)
	Hints() []keys.Hint
	View() []string
}

const wheelRows = 3

// Wheel returns how many rows an event scrolls down; 0 if it is not the wheel.
func Wheel(event tea.MouseMsg) int {
	switch event.Button {
	case tea.MouseButtonWheelDown:
		return wheelRows
	case tea.MouseButtonWheelUp:
		return -wheelRows
	}
	return 0
}

// Clicked reports whether an event is a press of the left button.
func Clicked(event tea.MouseMsg) bool {
	return event.Button == tea.MouseButtonLeft && event.Action == tea.MouseActionPress
}
