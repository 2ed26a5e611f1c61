package dialog

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/cursor"
	"github.com/charmbracelet/bubbles/textarea"
	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	maxPromptRows = 10
	// tabSign stands for a tab while it is in the text area, which would turn it into spaces.
	tabSign = "␉"
)

// Question describes a Prompt.
type Question struct {
	Title, Placeholder string
	// Warning, if set, stands above the text.
	Warning string
	// Verb says in the footer what submitting does.
	Verb    string
	Initial string
	// Titled says that the first line is a title. The cursor then starts at its end.
	Titled bool
	// Draft, if set, is where the text is kept from the first key until it is saved.
	Draft session.Target
	// Required refuses an empty answer.
	Required bool
	// Closed, if set, is carried out when the prompt is closed without an answer.
	Closed pane.Effect
	// Submit is given the answer, and the effect that brings the prompt back should saving it fail.
	Submit func(answer string, reopen pane.Effect) pane.Effect
}

// Prompt asks for text. It docks under the pane, so what is being written about stays in view.
type Prompt struct {
	env           *pane.Env
	question      Question
	area          textarea.Model
	styled        *theme.Theme
	initial       string
	restored      bool
	width, height int
	// warning holds the rows of the question's warning.
	warning []string
}

// Ask returns the effect that opens a prompt.
func Ask(env *pane.Env, q Question) pane.Effect {
	p := &Prompt{env: env, question: q, area: textarea.New()}
	p.area.Prompt, p.area.ShowLineNumbers, p.area.Placeholder = "", false, q.Placeholder
	p.area.CharLimit, p.area.MaxHeight, p.area.MaxWidth = 0, 0, 0
	p.area.KeyMap.Paste.SetEnabled(false) // It would run a clipboard tool; the terminal's own paste arrives as text.
	p.area.KeyMap.InsertNewline.SetEnabled(false)
	p.area.Cursor.SetMode(cursor.CursorStatic)
	p.insert(q.Initial)
	p.initial = p.value()
	if p.hasDraft() {
		if draft := env.Session.Draft(q.Draft); draft != "" {
			p.area.Reset()
			p.insert(draft)
			p.restored = true
		}
	}
	if q.Titled && !p.restored {
		for p.area.Line() > 0 {
			p.area.CursorStart()
			p.area.CursorUp()
		}
		p.area.CursorEnd()
	}
	return p.open()
}

func (p *Prompt) open() pane.Effect {
	p.setWriting(p.question.Draft)
	return pane.Show{Dialog: p}
}

func (p *Prompt) insert(s string) {
	p.area.InsertString(strings.NewReplacer("\r\n", "\n", "\t", tabSign).Replace(s))
}

func (p *Prompt) value() string { return strings.ReplaceAll(p.area.Value(), tabSign, "\t") }

func (p *Prompt) hasDraft() bool { return p.question.Draft != session.Target{} }

func (p *Prompt) setWriting(t session.Target) {
	if p.hasDraft() {
		p.env.Session.SetWriting(t)
	}
}

// Layout implements pane.Dialog.
func (p *Prompt) Layout(width, height int) int {
	if th := p.env.Theme; th != p.styled {
		p.styled = th
		p.area.FocusedStyle = textarea.Style{Text: th.Text, CursorLine: th.Text, Placeholder: th.Muted, EndOfBuffer: th.Faint}
		p.area.Cursor.Style, p.area.Cursor.TextStyle = th.Cursor, th.Text
		p.area.Focus()
	}
	inner := max(width-4, 2)
	// The spare row takes the cursor when a line wraps, so the text does not scroll before the box grows.
	rows := len(text.Wrap(text.Block(p.area.Value()), inner-1)) + 1
	rows = max(min(rows, maxPromptRows, height/2-1), 1)
	if p.question.Warning != "" {
		p.warning = pane.Paragraph(p.env.Theme.Warn, p.question.Warning, inner)
		p.warning = p.warning[:min(len(p.warning), max(height/2-rows-1, 0))]
	}
	if total := rows + len(p.warning) + 2; width != p.width || total != p.height {
		p.width, p.height = width, total
		p.area.SetWidth(inner)
		p.area.SetHeight(rows)
		p.follow()
	}
	return p.height
}

// follow scrolls to the cursor. The text area scrolls only within what it last drew.
func (p *Prompt) follow() {
	p.area.View()
	p.area, _ = p.area.Update(nil)
}

// Typing implements pane.Dialog.
func (p *Prompt) Typing() bool { return true }

// Key implements pane.Dialog.
func (p *Prompt) Key(key tea.KeyMsg) (pane.Effect, bool) {
	switch action, _ := p.env.Keys.Lookup(keys.ScopeText, keys.Name(key)); {
	case action == keys.Submit:
		return p.submit()
	case action == keys.Cancel:
		p.setWriting(session.Target{})
		if p.question.Closed == nil && p.hasDraft() && p.env.Session.Draft(p.question.Draft) != "" {
			return pane.Say("Not saved. The draft is kept: the same key brings it back."), true
		}
		return p.question.Closed, true
	case action == keys.InEditor:
		return p.inEditor(), false
	case action == keys.NewLine:
		p.area.InsertRune('\n')
	case key.Type == tea.KeyCtrlX:
		p.area.Reset()
	case key.Type == tea.KeyTab:
		p.insert("\t")
	case key.Paste:
		p.insert(string(key.Runes))
	default:
		p.area, _ = p.area.Update(key)
	}
	p.follow()
	p.keepDraft()
	return nil, false
}

// inEditor opens the text in the user's editor, and replaces it with what was saved there.
func (p *Prompt) inEditor() pane.Effect {
	return pane.EditProse("message.md", p.value(), func(edited string) pane.Effect {
		p.area.Reset()
		p.insert(edited)
		p.follow()
		p.keepDraft()
		return nil
	})
}

func (p *Prompt) keepDraft() {
	if !p.hasDraft() {
		return
	}
	draft := p.value()
	if draft == p.initial {
		draft = ""
	}
	p.env.Session.SetDraft(p.question.Draft, draft)
}

func (p *Prompt) submit() (pane.Effect, bool) {
	answer := strings.TrimSpace(p.value())
	if answer == "" && p.question.Required {
		return pane.Say("Type something first, or close with %s.", p.env.Keys.Press(keys.Cancel)), false
	}
	p.setWriting(session.Target{})
	return p.question.Submit(answer, pane.Call(p.open)), true
}

// Mouse implements pane.Dialog.
func (p *Prompt) Mouse(tea.MouseMsg) (pane.Effect, bool) { return nil, false }

// Hints implements pane.Dialog.
func (p *Prompt) Hints() []keys.Hint {
	return []keys.Hint{
		keys.Offer(keys.Submit, p.question.Verb), keys.Offer(keys.NewLine, "new line"),
		keys.Offer(keys.Cancel, "close"), {Key: "ctrl+x", Label: "clear"}, keys.Offer(keys.InEditor, "editor"),
	}
}

// View implements pane.Dialog.
func (p *Prompt) View() []string {
	th := p.env.Theme
	frame := theme.Frame{Title: th.Strong.Render(text.Line(p.question.Title)), Width: p.width, Height: p.height, Focused: true}
	if p.restored {
		frame.Status = th.Warn.Render("draft restored")
	}
	return th.Frame(frame, pane.Indent(" ", slices.Concat(p.warning, strings.Split(p.area.View(), "\n"))))
}
