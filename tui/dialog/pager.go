package dialog

import (
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const defaultPagerWidth = 72

// Text describes a Pager.
type Text struct {
	Title string
	Rows  code.Rows
	// Width is the widest that the dialog gets; 0 suits a few sentences.
	Width int
	// Each of the Choices closes the dialog. Enter takes the first.
	Choices []Choice
}

// Pager shows text that scrolls, and may ask a question about it.
type Pager struct {
	env           *pane.Env
	content       Text
	rows          []string
	drawn         *theme.Theme
	top           int
	width, height int
}

// Tell returns the effect that opens a pager.
func Tell(env *pane.Env, s Text) pane.Effect {
	if s.Width == 0 {
		s.Width = defaultPagerWidth
	}
	return pane.Show{Dialog: &Pager{env: env, content: s}}
}

// Confirm asks before yes is carried out. The command, if any, is shown whole below the explanation.
func Confirm(env *pane.Env, title, explanation, command, verb string, yes pane.Effect) pane.Effect {
	return Tell(env, Text{
		Title: title,
		Rows: func(width int, th *theme.Theme) []string {
			rows := pane.Paragraph(th.Text, explanation, width)
			if command != "" {
				rows = append(append(rows, ""), pane.Indent(th.Muted.Render("$ "), pane.Paragraph(th.Accent, command, width-2))...)
			}
			return rows
		},
		Choices: []Choice{{Key: "y", Label: verb, Effect: yes}, {Key: "n", Label: "no"}},
	})
}

// Layout implements pane.Dialog.
func (p *Pager) Layout(width, height int) int {
	if width = fitWidth(p.content.Width, width); width != p.width || p.drawn != p.env.Theme {
		p.width, p.drawn = width, p.env.Theme
		p.rows = pane.Indent(" ", p.content.Rows(max(width-4, 1), p.drawn))
	}
	p.height = min(len(p.rows)+2, height)
	p.scroll(0)
	return 0
}

func (p *Pager) scroll(rows int) {
	p.top = max(min(p.top+rows, len(p.rows)-max(p.height-2, 1)), 0)
}

// Typing implements pane.Dialog.
func (p *Pager) Typing() bool { return false }

// Key implements pane.Dialog.
func (p *Pager) Key(key tea.KeyMsg) (pane.Effect, bool) {
	if effect, closed := answer(p.env, p.content.Choices, key); closed {
		return effect, true
	}
	action, _ := p.env.Keys.Lookup(keys.ScopeGlobal, keys.Name(key))
	rows, _ := list.Distance(action, p.height-2, len(p.rows))
	p.scroll(rows)
	return nil, action == keys.Help
}

// answer handles the keys that close a pager or a preview.
func answer(env *pane.Env, choices []Choice, key tea.KeyMsg) (pane.Effect, bool) {
	name := keys.Name(key)
	for _, c := range choices {
		if c.Key == keys.Latin(name) {
			return c.Effect, true
		}
	}
	action, _ := env.Keys.Lookup(keys.ScopeGlobal, name)
	if action == keys.Open && len(choices) > 0 {
		return choices[0].Effect, true
	}
	return nil, action == keys.Open || action == keys.Back || action == keys.Quit
}

// Mouse implements pane.Dialog.
func (p *Pager) Mouse(event tea.MouseMsg) (pane.Effect, bool) {
	p.scroll(pane.Wheel(event))
	return nil, pane.Clicked(event) && outside(event, p.width, p.height)
}

// Hints implements pane.Dialog.
func (p *Pager) Hints() []keys.Hint { return choiceHints(p.content.Choices, len(p.rows) > p.height-2) }

func choiceHints(choices []Choice, scrolls bool) []keys.Hint {
	var hints []keys.Hint
	for _, c := range choices {
		hints = append(hints, keys.Hint{Key: c.Key, Label: c.Label})
	}
	if scrolls {
		hints = append(hints, keys.Hint{Key: "↑↓", Label: "scroll"})
	}
	return append(hints, keys.Offer(keys.Back, "close"))
}

// offer repeats the choices in a dialog's border, next to the question.
func offer(th *theme.Theme, choices []Choice, status string) string {
	var parts []string
	if status != "" {
		parts = append(parts, th.Muted.Render(status))
	}
	for _, c := range choices {
		parts = append(parts, th.Key.Render(c.Key)+" "+th.KeyHelp.Render(c.Label))
	}
	return strings.Join(parts, th.Faint.Render(" · "))
}

// View implements pane.Dialog.
func (p *Pager) View() []string {
	th := p.env.Theme
	end := min(p.top+max(p.height-2, 0), len(p.rows))
	more := ""
	if end < len(p.rows) {
		more = fmt.Sprintf("↓ %d more", len(p.rows)-end)
	}
	return th.Frame(theme.Frame{
		Title: th.Strong.Render(text.Line(p.content.Title)), Status: offer(th, p.content.Choices, more),
		Width: p.width, Height: p.height, Focused: true,
	}, p.rows[p.top:end])
}
