package tui

import (
	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/act"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/review"
	"code-timeline/tui/theme"
)

// anywhere holds the root's actions that need no project, and inProject those that do.
var (
	anywhere = map[keys.Action]func(*model) pane.Effect{
		keys.Quit: (*model).quit, keys.Suspend: (*model).suspend, keys.Refresh: (*model).refresh,
		keys.Palette: (*model).palette, keys.Theme: (*model).themeMenu, keys.ShowProjects: (*model).showProjects,
		keys.Jobs:     (*model).showJob,
		keys.Help:     func(m *model) pane.Effect { return dialog.Help(m.env, m.active.Scope()) },
		keys.Messages: func(m *model) pane.Effect { return m.footer.Messages() },
	}
	inProject = map[keys.Action]func(*model) pane.Effect{
		keys.ShowPending:  func(m *model) pane.Effect { return m.showTab(review.Pending) },
		keys.ShowHistory:  func(m *model) pane.Effect { return m.showTab(review.History) },
		keys.ShowRejected: func(m *model) pane.Effect { return m.showTab(review.Rejected) },
		keys.ShowGit:      (*model).showGit,
		keys.ShowDiff:     (*model).showDiff,
		keys.Undo:         func(m *model) pane.Effect { return m.project.undo() },
		keys.ShowRuns:     func(m *model) pane.Effect { return act.ShowRuns(m.env, m.project.shown.Runs) },
		keys.Link:         func(m *model) pane.Effect { return act.Link(m.env, m.project.workspace()) },
		keys.Export:       func(m *model) pane.Effect { return act.Export(m.env, m.project.workspace()) },
		keys.Import:       func(m *model) pane.Effect { return act.Import(m.env, m.project.workspace()) },
	}
)

func isGlobal(action keys.Action) bool { return anywhere[action] != nil || inProject[action] != nil }

// do gives an action to the pane, and then to the root.
func (m *model) do(action keys.Action) pane.Effect {
	if action == keys.Back && m.visiting() {
		return m.showDiff()
	}
	if effect, ok := m.active.Do(action); ok {
		return effect
	}
	switch {
	case anywhere[action] != nil:
		return anywhere[action](m)
	case m.project == nil:
		return pane.Say("Open a project first.")
	case inProject[action] != nil:
		return inProject[action](m)
	case action == keys.Back:
		m.active = m.project.review
		return nil
	}
	// The palette offers every action, also those of a pane that is not on screen.
	for _, p := range m.panes() {
		if scope := m.env.Keys.ScopeOf(action); !m.active.Scope().Includes(scope) && p.Scope() == scope {
			m.active = p
			return pane.Press(action)
		}
	}
	return pane.Say("That does nothing here. %s shows the keys that do.", m.env.Keys.Press(keys.Help))
}

func (m *model) showTab(tab review.Tab) pane.Effect {
	m.project.review.ShowTab(tab)
	m.active, m.project.visited = m.project.review, false
	return nil
}

func (m *model) showDiff() pane.Effect {
	m.active, m.project.visited = m.project.diff, false
	return nil
}

// visiting reports whether going back leads from an entry to the Diff tab.
func (m *model) visiting() bool {
	p := m.project
	return p != nil && p.visited && m.active == p.review && p.review.AtRest()
}

func (m *model) showGit() pane.Effect {
	m.active = m.project.git
	return nil
}

func (m *model) showProjects() pane.Effect {
	m.active = m.projects
	if m.project == nil {
		return m.projects.Reload(nil)
	}
	return m.projects.Reload(m.project.shown)
}

func (m *model) showJob() pane.Effect {
	if m.job == nil {
		return pane.Say("No job has run yet.")
	}
	return pane.Show{Dialog: m.job}
}

func (m *model) refresh() pane.Effect {
	var effects pane.All
	if m.active == m.projects {
		effects = append(effects, m.showProjects())
	}
	if m.project != nil {
		effects = append(effects, m.project.loader.refresh())
	}
	return effects
}

func (m *model) palette() pane.Effect {
	var drafts []dialog.Choice
	if m.project != nil {
		drafts = act.Drafts(m.env)
	}
	return dialog.Palette(m.env, m.active.Scope(), drafts)
}

func (m *model) themeMenu() pane.Effect {
	choices, current := make([]dialog.Choice, len(theme.Names)), 0
	for i, name := range theme.Names {
		choices[i] = dialog.Choice{Label: name, Effect: pane.Call(func() pane.Effect {
			m.setTheme(name, m.dark)
			return pane.Say("To keep it, put theme = %q in the settings file.", name)
		})}
		if name == m.settings.Theme {
			current = i
		}
	}
	return dialog.Choose(m.env, "Theme", current, choices...)
}

func (m *model) suspend() pane.Effect {
	m.commands = append(m.commands, m.system.suspend)
	return nil
}

func (m *model) quit() pane.Effect {
	if !m.jobRunning() {
		return m.exit()
	}
	return dialog.Confirm(m.env, "Quit?", "“"+m.job.Title()+"” is still running. Quitting cancels it.", "", "quit", pane.Call(m.exit))
}

func (m *model) exit() pane.Effect {
	m.input.held = nil
	m.commands = append(m.commands, tea.Quit)
	return nil
}
