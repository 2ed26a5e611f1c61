// Package difftab owns the Diff tab: the net diff of a scope, each hunk with its reasons, and which files are read.
//
// Only the list of files is read up front. Lines and reasons are loaded for the files around
// the screen and given back further away, so the size of a scope does not slow the tab down.
// New data never moves the cursor off what it is on, and a file is marked read in the version that is on screen.
package difftab

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/netdiff"
	"code-timeline/tui/code"
	"code-timeline/tui/config"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/tree"
)

// Pane is the tab. It does no work while it is not visible.
type Pane struct {
	env     *pane.Env
	data    *pane.Data
	visible bool

	viewer *code.Viewer
	list   fileList
	// whole is the scope that was chosen. steps holds its commits, one of which may be on screen instead of it.
	whole netdiff.Scope
	steps steps

	listing *listing
	// goal is where the cursor goes once that file is listed and loaded.
	goal goal
	// writes counts the marks that the tab has written, and the files that it found changed on disk. A listing that was
	// started before the latest of these is discarded.
	writes int

	opening, sizing bool
	loads           loads
	folds           folds
	rest            restedMsg

	width, height int
}

// goal is a file to go to. If line is not 0, it is a line of the file's newer side.
type goal struct {
	path string
	line int
}

// New returns the tab, set to show the branch.
func New(env *pane.Env, settings config.Config, data *pane.Data) *Pane {
	p := &Pane{
		env: env, data: data, listing: &listing{},
		viewer: code.New(env.Theme, env.ViewerOptions(settings.Layout, settings.Wrap)),
		list:   fileList{Tree: tree.New(env), hidden: !settings.Tree},
	}
	p.list.Flat, p.list.Describe = true, p.describeFile
	return p
}

// Open shows a scope, and goes to a file in it if path is set.
func (p *Pane) Open(scope netdiff.Scope, path string, line int) {
	if !scope.Equal(p.whole) {
		p.whole, p.steps = scope, steps{}
	}
	p.steps.at = 0
	p.switchScope()
	p.goal, p.list.focused = goal{path, line}, false
}

// SetData gives the tab newer data.
func (p *Pane) SetData(data *pane.Data) { p.data = data }

// SetVisible says whether the tab is on screen.
func (p *Pane) SetVisible(visible bool) { p.visible = visible }

// Preload lists the scope and loads the first screen before the program starts. It blocks.
func (p *Pane) Preload(ctx context.Context) error {
	p.take(p.open()(ctx))
	for p.listing.err == nil {
		p.arrive()
		onScreen, _ := p.viewer.Wanted()
		n, missing := p.firstOf(onScreen, (*file).unloaded)
		if !missing {
			break
		}
		p.take(p.loadLines(n)(ctx))
	}
	return p.listing.err
}

// Files returns the paths on screen, where the working tree is one side of the diff.
func (p *Pane) Files() []string {
	l := p.listing
	if l.diff == nil || l.diff.To != "" {
		return nil
	}
	var paths []string
	onScreen, _ := p.viewer.Wanted()
	for _, n := range onScreen {
		paths = append(paths, l.files[n].Path)
	}
	return paths
}

// Scope implements pane.Pane.
func (p *Pane) Scope() keys.Scope { return keys.ScopeEntries }

// Update implements pane.Pane.
func (p *Pane) Update(msg tea.Msg) pane.Effect {
	effects := pane.All{p.take(msg)}
	if !p.visible {
		p.viewer.Update(msg)
		return effects
	}
	p.arrive()
	p.follow()
	effects = append(effects, p.noteSkimming())
	if !p.opening && !p.listed() {
		effects = append(effects, p.open())
	}
	if p.listing.diff != nil {
		effects = append(effects, p.load(), p.findFolds(), p.measure())
	}
	return append(effects, pane.Background(p.viewer.Update(msg)))
}

// take applies the result of background work that the tab started.
func (p *Pane) take(msg tea.Msg) pane.Effect {
	switch msg := msg.(type) {
	case listedMsg:
		if msg.pane == p {
			return p.takeListing(msg)
		}
	case measuredMsg:
		if msg.pane == p {
			return p.takeSizes(msg)
		}
	case loadedMsg:
		if msg.pane == p {
			return p.takeSection(msg)
		}
	case restedMsg:
		if msg == p.rest {
			p.viewer.SetSkimming(false)
		}
	case foldedMsg:
		if msg.pane == p {
			return p.takeFolds(msg)
		}
	}
	return nil
}

// restAfter is how long the cursor stays in a file before the reader is taken to be reading it.
const restAfter = 250 * time.Millisecond

// restedMsg reports that restAfter has passed since the cursor came to a file.
type restedMsg struct {
	listing *listing
	path    string
}

// noteSkimming puts off the colouring of whole files until the cursor has stayed in one for restAfter. Colouring would
// otherwise slow down keys that move from file to file.
func (p *Pane) noteSkimming() pane.Effect {
	n, ok := p.current()
	if !ok || p.rest == (restedMsg{p.listing, p.listing.files[n].Path}) {
		return nil
	}
	p.rest = restedMsg{p.listing, p.listing.files[n].Path}
	p.viewer.SetSkimming(true)
	return pane.Later{Delay: restAfter, Msg: p.rest}
}

// arrive moves the cursor to the goal, as far as what is loaded allows.
func (p *Pane) arrive() {
	if p.goal.path == "" || !p.listed() {
		return
	}
	n, found := p.listing.byPath[p.goal.path]
	if found {
		p.viewer.GoToFile(n)
	}
	if found && p.goal.line > 0 {
		if p.listing.files[n].unloaded() {
			p.viewer.Unfold(n)
			return
		}
		p.viewer.GoTo(p.goal.path, p.goal.line)
	}
	p.goal = goal{}
}

// current returns the place of the cursor's file in the listing, and whether there is one.
func (p *Pane) current() (int, bool) {
	if len(p.listing.files) == 0 {
		return 0, false
	}
	return p.viewer.File(), true
}

// follow keeps the list's cursor on the file being read.
func (p *Pane) follow() {
	if n, ok := p.current(); ok {
		p.list.SetOpen(p.listing.files[n].Path, "")
	}
}
