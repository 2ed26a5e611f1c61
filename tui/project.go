package tui

import (
	"context"
	"fmt"
	"path/filepath"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture"
	"code-timeline/tui/act"
	"code-timeline/tui/config"
	"code-timeline/tui/difftab"
	"code-timeline/tui/gitpane"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/review"
	"code-timeline/tui/session"
	"code-timeline/tui/watch"
)

// project is the open project: its data, its panes, and the writes made to it.
type project struct {
	env     *pane.Env
	loader  *loader
	session *session.Session
	review  *review.Pane
	git     *gitpane.Pane
	diff    *difftab.Pane
	// untouched is set while the reviewer is still where it was left and has had no input. visited is set while an
	// entry that was opened from the Diff tab is on screen.
	untouched, visited bool
	// shown is the data that the panes were last given.
	shown *pane.Data

	steps  []undoStep
	saving bool
	// after holds the effects that wait until the lists show the last write.
	after pane.All

	flushing, flushFailed bool
}

// opened is what opening a project reads from disk.
type opened struct {
	loader  *loader
	session *session.Session
	warning error
}

func readProject(w *capture.Workspace) (opened, error) {
	var o opened
	var err error
	o.loader, err = newLoader(w)
	o.session, o.warning = session.Load(w.Store, w.Project)
	return o, err
}

func newProject(env *pane.Env, settings config.Config, o opened) *project {
	env.Session, env.Person = o.session, o.loader.data.Person()
	return &project{
		env: env, loader: o.loader, session: o.session, shown: o.loader.data,
		review: review.New(env, settings, o.loader.data, o.session.Place()), git: gitpane.New(env, o.loader.data),
		diff: difftab.New(env, settings, o.loader.data),
	}
}

// openingEffects warns about anything wrong with the project, and reopens the prompt that was open when the last run
// ended.
func (p *project) openingEffects(warning error) pane.Effect {
	var effects pane.All
	if warning != nil {
		effects = append(effects, pane.Notice{Level: pane.Warning, Text: "Your place and drafts could not be read: " + warning.Error()})
	}
	if w := p.workspace(); w.Repo == nil {
		effects = append(effects, pane.Notice{Level: pane.Warning, Text: fmt.Sprintf(
			"The repository is no longer at %s. The history still opens; to relink it press %s, or run: ct link %s --path NEW",
			w.Project.RepoPath, p.env.Keys.Press(keys.Link), w.Project.ID)})
	}
	if t := p.session.Writing(); p.session.Draft(t) != "" {
		effects = append(effects, act.Resume(p.env, t))
	}
	return effects
}

func (p *project) workspace() *capture.Workspace { return p.loader.data.Workspace }

// busy reports whether a write is under way, or not yet on screen.
func (p *project) busy() bool { return p.saving || p.loader.behind() }

func (p *project) update(msg tea.Msg) pane.Effect {
	effects := pane.All{p.loader.update(msg)}
	switch msg := msg.(type) {
	case savedMsg:
		effects = append(effects, p.saved(msg))
	case sessionSavedMsg:
		effects = append(effects, p.flushed(msg.err))
	}
	if data := p.loader.data; data != p.shown {
		if data.Workspace != p.shown.Workspace {
			p.session.Adopt(data.Workspace.Project)
		}
		p.shown, p.env.Person = data, data.Person()
		p.review.SetData(data)
		p.git.SetData(data)
		p.diff.SetData(data)
	}
	if !p.busy() {
		effects, p.after = append(effects, p.after), nil
	}
	return effects
}

// target returns what the watcher should look at: the store, git's own files, and the files most likely to be edited next.
func (p *project) target(onScreen []string) watch.Target {
	w, pending := p.workspace(), p.loader.data.Pending
	t := watch.Target{Cost: p.loader.cost}
	if w.Linked() {
		t.StoreDir = w.Timeline.Dir()
	} else {
		t.Files = append(t.Files, filepath.Join(w.Store.Dir(), "projects")) // An agent may link the repository.
	}
	if w.Repo == nil {
		return t
	}
	t.GitDir = w.Repo.GitDir
	add := func(path string) {
		if len(t.Files) < watch.MaxFiles && filepath.IsLocal(path) {
			t.Files = append(t.Files, w.Repo.Abs(path))
		}
	}
	for _, path := range onScreen {
		add(path)
	}
	if pending.Survey != nil {
		changes := pending.Survey.Git.Changes
		for _, change := range changes[:min(len(changes), watch.MaxFiles)] {
			add(change.Path)
		}
	}
	return t
}

func (m *model) switchTo(id string) pane.Effect {
	current, st := m.project, m.store
	closeCurrent := func() error { return nil }
	switch {
	case current != nil && current.workspace().Project.ID == id:
		m.active = current.review
		return nil
	case m.jobRunning():
		return m.stillRunning()
	case current != nil:
		closeCurrent = m.sessionSaver()
	}
	return pane.Wait{Label: "Opening the project", Do: func(context.Context) pane.Effect {
		if err := closeCurrent(); err != nil {
			return pane.Fail(err)
		}
		w, err := capture.Open(st, id, "")
		if err != nil {
			return pane.Fail(err)
		}
		o, err := readProject(w)
		if err != nil {
			return pane.Fail(err)
		}
		return pane.Call(func() pane.Effect { return pane.All{m.open(o), m.project.loader.refresh()} })
	}}
}

func (m *model) open(o opened) pane.Effect {
	m.project, m.job = newProject(m.env, m.settings, o), nil
	m.active = m.project.review
	if o.session.Place().Git {
		m.active = m.project.git
	}
	return m.project.openingEffects(o.warning)
}
