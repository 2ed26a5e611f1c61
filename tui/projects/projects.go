// Package projects owns the pane that lists the linked projects with their counts.
package projects

import (
	"context"
	"fmt"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const maxNameWidth = 28

type project struct {
	store.Project
	pending, failing, changes int
	// problem is why the project cannot be fully used, or "".
	problem string
}

func (p project) Key() string { return p.ID }

type listedMsg struct {
	seq      int
	projects []project
	err      error
}

// Pane lists the projects.
type Pane struct {
	env           *pane.Env
	store         *store.Store
	all           []project
	rows          list.List[project]
	query, open   string
	err           error
	seq, shown    int
	width, height int
}

// New returns the pane. It is empty until Reload.
func New(env *pane.Env, st *store.Store) *Pane { return &Pane{env: env, store: st} }

// Reload reads the projects again. open is the project in use, or nil. Only that one has been surveyed, so only its
// count includes unexplained changes and drift.
func (p *Pane) Reload(open *pane.Data) pane.Effect {
	p.seq++
	if open != nil {
		p.open = open.Workspace.Project.ID
	}
	seq, st := p.seq, p.store
	return pane.Load(func(context.Context) tea.Msg {
		linked, err := st.Projects()
		msg := listedMsg{seq: seq, err: err}
		for _, l := range linked {
			counted := count(st, l)
			if open != nil && open.Workspace.Project.ID == l.ID {
				counted.pending = open.Counts.Pending + open.Counts.Elsewhere
			}
			msg.projects = append(msg.projects, counted)
		}
		return msg
	})
}

func count(st *store.Store, linked store.Project) project {
	p := project{Project: linked}
	var index *store.Index
	w, err := capture.Open(st, p.ID, "")
	if err == nil {
		index, err = w.Timeline.Index()
	}
	if err != nil {
		p.problem = "cannot be read"
		return p
	}
	if w.Repo == nil {
		p.problem = "repository not found"
	}
	data := pane.NewData(w, index)
	p.pending, p.failing, p.changes = data.Counts.Pending+data.Counts.Elsewhere, len(data.Pending.Failing), data.Counts.History
	return p
}

func (p *Pane) narrow(query string) string {
	p.query = strings.ToLower(query)
	var rows []project
	for _, row := range p.all {
		if strings.Contains(strings.ToLower(row.Name+"\n"+row.RepoPath), p.query) {
			rows = append(rows, row)
		}
	}
	p.rows.SetRows(rows)
	return text.Count(len(rows), "project")
}

// Scope implements pane.Pane.
func (p *Pane) Scope() keys.Scope { return keys.ScopeGlobal }

// Layout implements pane.Pane.
func (p *Pane) Layout(width, height int) {
	p.width, p.height = width, height
	p.rows.SetHeight(height - 2)
}

// Update implements pane.Pane.
func (p *Pane) Update(msg tea.Msg) pane.Effect {
	if msg, ok := msg.(listedMsg); ok && msg.seq > p.shown {
		first := p.shown == 0
		p.shown, p.all, p.err = msg.seq, msg.projects, msg.err
		p.narrow(p.query)
		if first {
			p.rows.Select(p.open)
		}
	}
	return nil
}

// Ready implements pane.Pane.
func (p *Pane) Ready(keys.Action) bool { return p.shown > 0 }

// Do implements pane.Pane.
func (p *Pane) Do(action keys.Action) (pane.Effect, bool) {
	switch id := p.rows.CurrentKey(); {
	case action == keys.Open && id != "":
		return pane.Switch{ProjectID: id}, true
	case action == keys.Search:
		return dialog.Find(p.env, dialog.Query{Subject: "names and paths", Change: p.narrow, Step: p.rows.Move}), true
	case action == keys.Back && p.query != "":
		p.narrow("")
		return nil, true
	}
	return nil, p.rows.Do(action)
}

// Mouse implements pane.Pane.
func (p *Pane) Mouse(event tea.MouseMsg) pane.Effect {
	p.rows.Move(min(max(pane.Wheel(event), -1), 1))
	if pane.Clicked(event) {
		if hit, _ := p.rows.Click(event.Y - 1); hit {
			return pane.Press(keys.Open)
		}
	}
	return nil
}

// Hints implements pane.Pane.
func (p *Pane) Hints() []keys.Hint {
	if len(p.all) == 0 {
		return []keys.Hint{keys.Offer(keys.Quit, "quit")}
	}
	return []keys.Hint{keys.Offer(keys.Open, "open"), keys.Offer(keys.Search, "search"), keys.Offer(keys.Quit, "quit")}
}

// View implements pane.Pane.
func (p *Pane) View() []string {
	th := p.env.Theme
	frame := theme.Frame{Title: th.Strong.Render("Projects"), Width: p.width, Height: p.height, Focused: true}
	switch {
	case p.err != nil && len(p.all) == 0:
		return th.Frame(frame, p.env.Empty(p.width-2, p.height-2, "The projects cannot be read", p.err.Error()))
	case p.shown > 0 && len(p.all) == 0:
		return th.Frame(frame, p.env.Empty(p.width-2, p.height-2, "No project is linked yet",
			"Run ct init inside a git repository to link it and connect your agent, or ct demo to look around an example."))
	}
	nameWidth := 0
	for _, row := range p.all {
		nameWidth = min(max(nameWidth, text.Width(text.Line(row.Name))), maxNameWidth)
	}
	return th.Frame(frame, p.rows.View(func(row project, selected bool) string {
		counts := p.counts(row)
		path := text.TruncateLeft(text.Line(row.RepoPath), max(p.width-nameWidth-text.Width(counts)-9, 0))
		left := " " + th.Strong.Render(text.Fit(text.Line(row.Name), nameWidth)) + "  " + th.Muted.Render(path)
		return p.env.Row(left, counts, p.width-2, selected, true)
	}))
}

func (p *Pane) counts(row project) string {
	th, warnings := p.env.Theme, ""
	if row.problem != "" {
		warnings += th.Warn.Render("⚠ "+row.problem) + "  "
	}
	if row.failing > 0 {
		warnings += th.Bad.Render(fmt.Sprintf("✗ %d failing", row.failing)) + "  "
	}
	pending := th.Muted
	if row.pending > 0 {
		pending = th.Accent
	}
	return warnings + pending.Render(fmt.Sprintf("%d pending", row.pending)) + th.Muted.Render(fmt.Sprintf(" %12s", text.Count(row.changes, "change")))
}
