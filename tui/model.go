package tui

import (
	"context"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/store"
	"code-timeline/tui/bar"
	"code-timeline/tui/config"
	"code-timeline/tui/dialog"
	"code-timeline/tui/job"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/projects"
	"code-timeline/tui/review"
	"code-timeline/tui/session"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
	"code-timeline/tui/watch"
)

// firstSurveyAfter delays the first survey, so that git does not compete with drawing the first frame.
const firstSurveyAfter = 15 * time.Millisecond

// system is what the model needs from the terminal and the process around it. Tests replace it.
type system struct {
	after func(d time.Duration, msg tea.Msg) tea.Cmd
	// handOver gives run the terminal in its ordinary mode, and then sends the message that run returns.
	handOver func(run func(pane.Terminal) tea.Msg) tea.Cmd
	// suspend gives the terminal back to the shell.
	suspend tea.Cmd
	copy    func(ctx context.Context, text string) error
	watch   func(watch.Target)
	// background asks the terminal whether it is dark. It may be nil.
	background tea.Cmd
}

// changedMsg reports that the store or the working tree may have changed.
type changedMsg struct{}

// model is the root. It holds the size, the focus and the dialogs, and routes; the panes do the rest.
type model struct {
	ctx      context.Context
	system   system
	store    *store.Store
	settings config.Config
	opening  Start
	env      *pane.Env
	dark     bool

	width, height int
	active        pane.Pane
	// project is nil until one is opened.
	project  *project
	projects *projects.Pane
	dialogs  dialog.Stack
	footer   *bar.Footer
	job      *job.Job
	input    input
	watched  watchedFor

	// commands gathers the background work that one Update starts.
	commands []tea.Cmd
	crash    error
}

// watchedFor is the data and the files on screen from which the watcher's target was last made.
type watchedFor struct {
	data  *pane.Data
	files []string
}

func (m *model) Init() tea.Cmd {
	m.commands = append(m.commands, m.system.background, m.system.after(firstSurveyAfter, changedMsg{}))
	return m.finish(nil)
}

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.resize(msg.Width, msg.Height)
	case tea.KeyMsg:
		m.key(msg)
	case tea.MouseMsg:
		m.mouse(msg)
	case changedMsg, tea.FocusMsg:
		m.perform(m.refresh())
	case tea.ResumeMsg:
		m.restoreMouse()
		m.perform(m.refresh())
	case theme.BackgroundMsg:
		m.setTheme(m.settings.Theme, msg.Dark)
	case waitedMsg:
		m.waited(msg)
	case slowMsg:
		m.input.slow = msg.hold == m.input.holds
	case handedBackMsg:
		m.handedBack(msg)
	case job.DoneMsg:
		m.jobDone(msg)
	case unreadBranchMsg:
		m.perform(m.showUnreadBranch(msg))
	case crashMsg:
		m.crash = msg.err
		return m, tea.Quit
	}
	return m, m.finish(msg)
}

// finish passes the message to the panes and dialogs, replays any held input that can now be handled, and returns the
// background work that this started.
func (m *model) finish(msg tea.Msg) tea.Cmd {
	m.broadcast(msg)
	for m.replay() {
		m.broadcast(nil)
	}
	if m.project != nil {
		m.perform(m.project.flush(m.place))
		m.updateWatcher()
	}
	m.noteHold()
	commands := m.commands
	m.commands = nil
	return tea.Batch(commands...)
}

func (m *model) broadcast(msg tea.Msg) {
	if p := m.project; p != nil {
		pending, surveys := p.shown.Counts.Pending, p.shown.Surveys
		if m.perform(p.update(msg)); m.active == m.projects && p.shown.Counts.Pending != pending {
			m.perform(m.showProjects())
		}
		if surveys == 0 && p.shown.Surveys > 0 {
			m.perform(m.lookForUnreadBranch())
		}
	}
	m.layout()
	for _, p := range m.panes() {
		m.perform(p.Update(msg))
	}
	if m.job != nil {
		m.perform(m.job.Progress(msg))
	}
	m.layout()
	m.perform(m.dialogs.Update(msg))
}

func (m *model) panes() []pane.Pane {
	if m.project == nil {
		return []pane.Pane{m.projects}
	}
	return []pane.Pane{m.projects, m.project.review, m.project.git, m.project.diff}
}

// resize ignores the size of 0 that a terminal reports when it has none.
func (m *model) resize(width, height int) {
	if width > 0 && height > 0 {
		m.width, m.height = width, height
	}
}

func (m *model) layout() {
	if p := m.project; p != nil {
		p.diff.SetVisible(m.active == p.diff)
	}
	m.active.Layout(m.width, m.dialogs.Layout(m.width, max(m.height-2, 0)))
}

func (m *model) updateWatcher() {
	now := watchedFor{m.project.shown, m.project.review.Files()}
	if m.active == m.project.diff {
		now.files = m.project.diff.Files()
	}
	if now.data != m.watched.data || !slices.Equal(now.files, m.watched.files) {
		m.watched = now
		m.system.watch(m.project.target(now.files))
	}
}

func (m *model) place() session.Place {
	place := m.project.review.Place()
	place.Git = m.active == m.project.git
	return place
}

func (m *model) setTheme(name string, dark bool) {
	if name != m.settings.Theme || dark != m.dark {
		m.settings.Theme, m.dark = name, dark
		m.env.Theme = theme.New(name, dark, m.env.Theme.Depth)
	}
}

// restoreMouse turns the mouse on again after another program has had the terminal. Bubble Tea turns it off beforehand,
// and leaves it off.
func (m *model) restoreMouse() {
	if m.settings.Mouse {
		m.commands = append(m.commands, tea.EnableMouseCellMotion)
	}
}

func (m *model) View() string {
	rows := append([]string{text.Fit(m.header().String(), m.width)}, m.dialogs.Over(m.active.View(), m.env.Theme)...)
	above, footer := m.footer.Draw(m.footerContents(), m.width)
	// A long notice is drawn over the last rows of the pane, and above any prompt that is docked there.
	end := len(rows) - m.dialogs.Docked()
	above = above[:min(len(above), max(end-1, 0))]
	for i, row := range above {
		rows[end-len(above)+i] = text.Fit(row, m.width)
	}
	rows = append(rows, text.Fit(footer.String(), m.width))
	return strings.Join(rows[:min(len(rows), m.height)], "\n")
}

var tabActions = [...]keys.Action{review.Pending: keys.ShowPending, review.History: keys.ShowHistory, review.Rejected: keys.ShowRejected}

func (m *model) header() bar.Bar {
	h := bar.Header{Warnings: m.footer.Unseen()}
	if p := m.project; p != nil {
		h.Data = p.shown
		if p.review.OffersUnread() {
			data := *p.shown
			data.Counts.Pending, h.Data = data.Counts.Pending+1, &data
		}
		h.Advice, h.AdviceCount = p.git.Summary()
		switch m.active {
		case p.review:
			h.Active = tabActions[p.review.Tab()]
		case p.git:
			h.Active = keys.ShowGit
		case p.diff:
			h.Active = keys.ShowDiff
		}
	}
	if m.jobRunning() {
		h.Job = m.job.Clock()
	}
	return h.Draw(m.env, m.width)
}

func (m *model) footerContents() bar.Contents {
	if top := m.dialogs.Top(); top != nil {
		return bar.Contents{Hints: top.Hints()}
	}
	o := bar.Contents{Hints: m.active.Hints(), Pinned: []keys.Hint{keys.Offer(keys.Help, "keys")}}
	if m.project != nil && len(m.project.steps) > 0 {
		o.Pinned = slices.Insert(o.Pinned, 0, keys.Offer(keys.Undo, "undo"))
	}
	if m.visiting() {
		o.Hints = slices.DeleteFunc(o.Hints, func(h keys.Hint) bool { return h.Action == keys.Back })
		o.Hints = slices.Insert(o.Hints, 0, keys.Offer(keys.Back, "back to the diff"))
	}
	if m.jobRunning() {
		o.Activity = strings.TrimSuffix(m.job.Title()+": "+m.job.Latest(), ": ")
		o.Hints = slices.Insert(o.Hints, 0, keys.Offer(keys.Jobs, "watch or cancel"))
	}
	if m.input.slow && m.holding() {
		o.Activity = m.input.label()
	}
	return o
}
