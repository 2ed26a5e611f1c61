package tui

import (
	"context"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

const (
	// slowAfter is how long input is held before the footer says why.
	slowAfter = 200 * time.Millisecond
	// quitGrace is how long ctrl+c lets the keys typed before it finish.
	quitGrace = 2 * time.Second
	maxHeld   = 4096
)

// slowMsg reports that input has been held for slowAfter.
type slowMsg struct{ hold int }

// input holds keys back while a write or a load that they depend on is under
// way, and replays them in order. Typing fast then does what typing slowly does.
type input struct {
	// held has key presses, clicks and pane.Press values.
	held []tea.Msg
	// waiting is the label of the running pane.Wait, and cancel ends it.
	waiting string
	cancel  context.CancelFunc
	// handedOver is set while another program has the terminal.
	handedOver bool
	// holds numbers the holds, so that a late slowMsg is not taken for the current one's.
	holds      int
	on, slow   bool
	interrupts int
}

func (in *input) label() string {
	if in.waiting == "" {
		return "Working…"
	}
	return in.waiting + "…"
}

func (m *model) busy() bool {
	return m.input.cancel != nil || m.input.handedOver || m.project != nil && m.project.busy()
}

func (m *model) holding() bool { return m.busy() || len(m.input.held) > 0 }

func (m *model) noteHold() {
	in := &m.input
	if holding := m.holding(); holding != in.on {
		in.holds++
		if in.on, in.slow = holding, false; holding {
			m.commands = append(m.commands, m.system.after(slowAfter, slowMsg{in.holds}))
		}
	}
}

func (m *model) key(key tea.KeyMsg) {
	in := &m.input
	switch {
	case key.Type == tea.KeyCtrlC && m.holding() && m.dialogs.Top() != pane.Dialog(m.job):
		if in.interrupts++; in.interrupts > 1 {
			m.commands = append(m.commands, tea.Quit)
		}
		m.commands = append(m.commands, m.system.after(quitGrace, tea.QuitMsg{}))
	case key.Type == tea.KeyEsc && in.slow && in.cancel != nil:
		in.cancel()
		in.held = nil
		return
	}
	m.hold(key)
}

func (m *model) hold(event tea.Msg) {
	if m.project != nil {
		m.project.untouched = false
	}
	if len(m.input.held) < maxHeld {
		m.input.held = append(m.input.held, event)
	}
}

// mouse scrolls at once, so that a fast wheel builds no backlog. A click waits its turn like a key.
func (m *model) mouse(event tea.MouseMsg) {
	if pane.Clicked(event) {
		m.hold(event)
	} else if event.Action != tea.MouseActionRelease {
		m.point(event)
	}
}

// replay handles the oldest held input, and reports whether it could.
func (m *model) replay() bool {
	if len(m.input.held) == 0 || m.busy() {
		return false
	}
	next := m.input.held[0]
	if key, ok := next.(tea.KeyMsg); ok {
		if presses := m.separate(key); len(presses) > 1 {
			m.input.held = slices.Concat(presses, m.input.held[1:])
			return true
		}
	}
	if action, ok := m.actionOf(next); ok && !isGlobal(action) && !m.active.Ready(action) {
		return false
	}
	m.input.held = m.input.held[1:]
	switch next := next.(type) {
	case tea.KeyMsg:
		m.footer.Clear()
		m.press(next)
	case tea.MouseMsg:
		m.point(next)
	case pane.Press:
		m.perform(m.do(keys.Action(next)))
	}
	return true
}

func (m *model) typing() bool { return m.dialogs.Top() != nil && m.dialogs.Top().Typing() }

// separate splits a message that holds several key presses. When keys arrive together, Bubble Tea reports letters as
// one run, and esc followed by a key as that key with alt.
func (m *model) separate(key tea.KeyMsg) []tea.Msg {
	scope := m.active.Scope()
	if m.typing() {
		scope = keys.ScopeText
	}
	var presses []tea.Msg
	_, bound := m.env.Keys.Lookup(scope, keys.Name(key))
	switch {
	case key.Alt && !bound && (!m.typing() || !keys.EditsWords(key)):
		key.Alt = false
		return []tea.Msg{tea.KeyMsg{Type: tea.KeyEsc}, key}
	case !m.typing():
		for _, press := range keys.Separate(key) {
			presses = append(presses, press)
		}
	}
	return presses
}

// actionOf returns the action that an input would perform on the pane.
func (m *model) actionOf(event tea.Msg) (keys.Action, bool) {
	switch event := event.(type) {
	case pane.Press:
		return keys.Action(event), true
	case tea.KeyMsg:
		if m.dialogs.Top() == nil && !event.Paste {
			return m.env.Keys.Lookup(m.active.Scope(), keys.Name(event))
		}
	}
	return "", false
}

// press gives a key to the top dialog. With no dialog open, it performs the key's action.
func (m *model) press(key tea.KeyMsg) {
	switch top := m.dialogs.Top(); {
	case key.Type == tea.KeyCtrlC && m.jobRunning() && top == pane.Dialog(m.job):
		m.job.Cancel()
	case key.Type == tea.KeyCtrlC:
		m.exit()
	case key.Paste && !m.typing():
		m.footer.Say(pane.Say("Pasted text is ignored here. Open a comment or a search first."))
	case top != nil:
		// Letters read at once are text, also when they spell a key's name, as "end" does.
		key.Paste = key.Paste || len(key.Runes) > 1
		m.perform(m.dialogs.Key(key))
	default:
		if action, ok := m.actionOf(key); ok {
			m.perform(m.do(action))
		}
	}
}

func (m *model) point(event tea.MouseMsg) {
	var action keys.Action
	switch {
	case m.dialogs.Top() != nil:
		event.Y--
		m.perform(m.dialogs.Mouse(event))
	case pane.Clicked(event) && event.Y == 0:
		action = m.header().At(event.X)
	case pane.Clicked(event) && event.Y == m.height-1:
		_, footer := m.footer.Draw(m.footerContents(), m.width)
		action = footer.At(event.X)
	default:
		event.Y--
		if pane.Clicked(event) {
			m.footer.Clear()
		}
		m.perform(m.active.Mouse(event))
	}
	if action != "" {
		m.footer.Clear()
		m.perform(pane.Press(action))
	}
}
