package tui

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture"
	"code-timeline/store"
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

const maxUndo = 200

type savedMsg struct {
	save      pane.Save
	workspace *capture.Workspace
	// subject is the key of what was selected.
	subject string
	saved   pane.Saved
	err     error
}

type sessionSavedMsg struct{ err error }

// step is a write that can be undone.
type step struct {
	text   string
	undo   func() error
	undone pane.Effect
	survey bool
}

// project is the open project: its data, its panes, and the writes made to it.
type project struct {
	env     *pane.Env
	feed    *feed
	session *session.Session
	review  *review.Pane
	git     *gitpane.Pane
	diff    *difftab.Pane
	// untouched says that the reviewer opened where it was left and has had no input. visited says that the Diff tab led to an entry.
	untouched, visited bool
	// shown is the data that the panes were last given.
	shown *pane.Data

	steps  []step
	saving bool
	// after waits for the lists to show the last write.
	after pane.All

	flushing, flushFailed bool
}

// opened is what opening a project reads from disk.
type opened struct {
	feed    *feed
	session *session.Session
	warning error
}

func readProject(w *capture.Workspace) (opened, error) {
	var o opened
	var err error
	o.feed, err = newFeed(w)
	o.session, o.warning = session.Load(w.Store, w.Project)
	return o, err
}

func newProject(env *pane.Env, settings config.Config, o opened) *project {
	env.Session, env.Person = o.session, o.feed.data.Person()
	return &project{
		env: env, feed: o.feed, session: o.session, shown: o.feed.data,
		review: review.New(env, settings, o.feed.data, o.session.Place()), git: gitpane.New(env, o.feed.data),
		diff: difftab.New(env, settings, o.feed.data),
	}
}

// greet says what is wrong with the project, and reopens the prompt that was open when the last run ended.
func (p *project) greet(warning error) pane.Effect {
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

func (p *project) workspace() *capture.Workspace { return p.feed.data.Workspace }

// busy reports whether a write is under way, or not yet on screen.
func (p *project) busy() bool { return p.saving || p.feed.behind() }

func (p *project) update(msg tea.Msg) pane.Effect {
	effects := pane.All{p.feed.update(msg)}
	switch msg := msg.(type) {
	case savedMsg:
		effects = append(effects, p.saved(msg))
	case sessionSavedMsg:
		effects = append(effects, p.flushed(msg.err))
	}
	if data := p.feed.data; data != p.shown {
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

func (p *project) save(s pane.Save) pane.Effect {
	p.saving = true
	msg := savedMsg{save: s, workspace: p.workspace(), subject: p.review.Selected()}
	return pane.Load(func(ctx context.Context) tea.Msg {
		if w := msg.workspace; !w.Linked() {
			linked, err := capture.Link(ctx, w.Store, store.Project{RepoPath: w.Repo.Root})
			if err != nil {
				msg.err = err
				return msg
			}
			msg.workspace = linked
		}
		msg.saved, msg.err = s.Do(ctx, msg.workspace)
		return msg
	})
}

func (p *project) saved(msg savedMsg) pane.Effect {
	p.saving = false
	linked := msg.workspace.Linked() && !p.workspace().Linked()
	if msg.saved.Workspace != nil {
		msg.workspace = msg.saved.Workspace
	}
	reload := p.feed.wrote(msg.workspace, msg.save.Survey)
	if msg.err != nil {
		return pane.All{reload, msg.save.Else, pane.Fail(msg.err)}
	}
	p.remember(msg.saved, msg.subject, msg.save.Survey)
	if linked {
		msg.saved.Text = strings.TrimSuffix("Linked this repository. "+msg.saved.Text, " ")
	}
	return pane.All{reload, pane.Notice{Level: pane.Success, Text: msg.saved.Text}, msg.save.Then}
}

// finished takes in the result of a job or a handover, which may have changed anything.
func (p *project) finished(saved pane.Saved) pane.Effect {
	p.remember(saved, "", true)
	return p.feed.wrote(p.workspace(), true)
}

// remember keeps what a write leaves to do: its undo, and what follows once it shows.
func (p *project) remember(saved pane.Saved, subject string, survey bool) {
	p.after = append(p.after, saved.After)
	if saved.Undo != nil {
		if saved.Undone == nil {
			saved.Undone = pane.Reveal{Key: subject}
		}
		p.steps = append(p.steps[max(len(p.steps)-maxUndo, 0):], step{saved.Text, saved.Undo, saved.Undone, survey})
	}
}

func (p *project) undo() pane.Effect {
	if len(p.steps) == 0 {
		return pane.Say("Nothing to undo.")
	}
	last := p.steps[len(p.steps)-1]
	p.steps = p.steps[:len(p.steps)-1]
	return pane.Save{Survey: last.survey, Do: func(context.Context, *capture.Workspace) (pane.Saved, error) {
		if err := last.undo(); err != nil {
			return pane.Saved{}, fmt.Errorf("not undone: %w", err)
		}
		return pane.Saved{Text: "Undone: " + last.text, After: last.undone}, nil
	}}
}

// flush saves drafts as they are typed, one write at a time, so that even a kill loses none.
func (p *project) flush(place func() session.Place) pane.Effect {
	if p.flushing || !p.session.Dirty() {
		return nil
	}
	p.flushing = true
	s, at := p.session, place()
	return pane.Load(func(context.Context) tea.Msg { return sessionSavedMsg{s.Save(at)} })
}

func (p *project) flushed(err error) pane.Effect {
	failedBefore := p.flushFailed
	if p.flushing, p.flushFailed = false, err != nil; err == nil || failedBefore {
		return nil
	}
	return pane.Notice{Level: pane.Warning, Text: "Drafts cannot be saved: " + err.Error()}
}

// leave saves the session a last time. If drafts cannot be saved, the error carries their text.
func leave(s *session.Session, linked bool, place session.Place) error {
	drafts := s.Drafts()
	if !linked && len(drafts) == 0 && !s.Dirty() {
		return nil
	}
	err := s.Save(place)
	if err == nil || len(drafts) == 0 {
		return nil // A lost place is not worth an error.
	}
	for _, t := range drafts {
		err = errors.Join(err, fmt.Errorf("unsaved %s on %s:\n%s", t.Purpose, t.Label, s.Draft(t)))
	}
	return err
}

// target returns what the watcher should look at: the store, git's own files, and the files most likely to be edited next.
func (p *project) target(onScreen []string) watch.Target {
	w, pending := p.workspace(), p.feed.data.Pending
	t := watch.Target{Cost: p.feed.cost}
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
