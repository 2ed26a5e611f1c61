package dialog

import (
	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// field is a one-line input.
type field struct{ input textinput.Model }

func newField(env *pane.Env, prompt string) field {
	input := textinput.New()
	th := env.Theme
	input.Prompt, input.PromptStyle, input.TextStyle, input.Cursor.Style = prompt, th.Accent, th.Text, th.Cursor
	input.KeyMap.Paste.SetEnabled(false)
	input.Cursor.SetMode(cursor.CursorStatic)
	input.Focus()
	return field{input}
}

// key reports whether the key changed the text.
func (f *field) key(key tea.KeyMsg) bool {
	before := f.input.Value()
	f.input, _ = f.input.Update(key)
	return f.input.Value() != before
}

func (f *field) setWidth(width int) {
	f.input.Width = max(width-text.Width(f.input.Prompt)-1, 1)
}

// Search is a one-line query whose results show as it is typed.
type Search struct {
	env   *pane.Env
	field field
	query Query
	found string
	width int
}

// Query describes a Search.
type Query struct {
	// Subject says what is searched.
	Subject string
	// Change applies the text, "" to clear it, and says what was found.
	Change func(query string) string
	// Step moves among the results with the arrow keys.
	Step func(direction int)
	// Done, if set, is carried out when the query is submitted.
	Done pane.Effect
}

// Find returns the effect that opens a search.
func Find(env *pane.Env, q Query) pane.Effect {
	q.Change("")
	return pane.Show{Dialog: &Search{env: env, field: newField(env, " / "), query: q}}
}

func (s *Search) aside() string {
	if s.field.input.Value() == "" {
		return s.query.Subject + " "
	}
	return s.found + " "
}

// Layout implements pane.Dialog.
func (s *Search) Layout(width, _ int) int {
	s.width = width
	s.field.setWidth(max(width-text.Width(s.aside())-1, width/2))
	return 1
}

// Typing implements pane.Dialog.
func (s *Search) Typing() bool { return true }

// Key implements pane.Dialog.
func (s *Search) Key(key tea.KeyMsg) (pane.Effect, bool) {
	switch action, _ := s.env.Keys.Lookup(keys.ScopeText, keys.Name(key)); {
	case action == keys.Submit:
		return s.query.Done, true
	case action == keys.Cancel:
		s.query.Change("")
		return nil, true
	case arrow(key) != 0:
		s.query.Step(arrow(key))
	case s.field.key(key):
		s.found = s.query.Change(s.field.input.Value())
	}
	return nil, false
}

// arrow returns the direction of a key that moves through results while typing, or 0.
func arrow(key tea.KeyMsg) int {
	switch key.Type {
	case tea.KeyDown, tea.KeyCtrlN, tea.KeyTab:
		return 1
	case tea.KeyUp, tea.KeyCtrlP, tea.KeyShiftTab:
		return -1
	}
	return 0
}

// Mouse implements pane.Dialog.
func (s *Search) Mouse(tea.MouseMsg) (pane.Effect, bool) { return nil, false }

// Hints implements pane.Dialog.
func (s *Search) Hints() []keys.Hint {
	return []keys.Hint{keys.Offer(keys.Submit, "done"), {Key: "↑↓", Label: "results"}, keys.Offer(keys.Cancel, "clear")}
}

// View implements pane.Dialog.
func (s *Search) View() []string {
	return []string{text.Spread(s.field.input.View(), s.env.Theme.Muted.Render(text.Truncate(s.aside(), s.width/2-1)), s.width)}
}
