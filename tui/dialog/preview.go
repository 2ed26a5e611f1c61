package dialog

import (
	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// Preview shows the diff that an action would write, and asks whether to go on.
type Preview struct {
	env           *pane.Env
	title         string
	viewer        *code.Viewer
	choices       []Choice
	width, height int
}

// Review returns the effect that opens a preview. Enter takes the first choice.
func Review(env *pane.Env, title string, page *code.Page, choices ...Choice) pane.Effect {
	viewer := code.New(env.Theme, env.ViewerOptions(code.Auto, true))
	viewer.Show(page)
	viewer.SetFocus(true)
	return pane.Show{Dialog: &Preview{env: env, title: text.Line(title), viewer: viewer, choices: choices}}
}

// Layout implements pane.Dialog.
func (p *Preview) Layout(width, height int) int {
	p.width, p.height = width, height
	p.viewer.SetTheme(p.env.Theme)
	p.viewer.SetSize(max(width-2, 1), max(height-2, 1))
	return 0
}

// Update colours the code in the background.
func (p *Preview) Update(msg tea.Msg) pane.Effect { return pane.Background(p.viewer.Update(msg)) }

// Typing implements pane.Dialog.
func (p *Preview) Typing() bool { return false }

// Key implements pane.Dialog.
func (p *Preview) Key(key tea.KeyMsg) (pane.Effect, bool) {
	if effect, closed := answer(p.env, p.choices, key); closed {
		return effect, true
	}
	action, _ := p.env.Keys.Lookup(keys.ScopeEntries, keys.Name(key))
	if move, ok := pane.ViewerAction(action); ok {
		p.viewer.Do(move)
	}
	return nil, false
}

// Mouse implements pane.Dialog.
func (p *Preview) Mouse(event tea.MouseMsg) (pane.Effect, bool) {
	pane.ViewerMouse(p.viewer, event, 1, 1)
	return nil, false
}

// Hints implements pane.Dialog.
func (p *Preview) Hints() []keys.Hint { return choiceHints(p.choices, true) }

// View implements pane.Dialog.
func (p *Preview) View() []string {
	th := p.env.Theme
	return th.Frame(theme.Frame{
		Title: th.Strong.Render(p.title), Status: offer(th, p.choices, p.viewer.Status()),
		Width: p.width, Height: p.height, Focused: true,
	}, p.viewer.Rows())
}
