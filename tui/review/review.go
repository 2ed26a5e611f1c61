// Package review owns the pane in which entries are read: Pending, History and
// Rejected beside the detail, and the full-file view. New data never moves the
// cursor off what it is on.
package review

import (
	"cmp"
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/config"
	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
	"code-timeline/tui/tree"
)

// Pane shows either the browser or the full-file view.
type Pane struct {
	env     *pane.Env
	data    *pane.Data
	browser browser
	files   fileView
	inFile  bool
	// unrestored is a saved place that cannot be found before the first survey, such as an unexplained change. Any
	// input drops it.
	unrestored *session.Place
}

// New returns the pane at a saved place.
func New(env *pane.Env, settings config.Config, data *pane.Data, place session.Place) *Pane {
	newReader := func() reader {
		viewer := code.New(env.Theme, env.ViewerOptions(settings.Layout, settings.Wrap))
		return reader{subject: act.Nothing{}, env: env, viewer: viewer, notesByDefault: settings.Explanations, data: data}
	}
	p := &Pane{
		env: env, data: data,
		browser: browser{env: env, detail: newReader()},
		files:   fileView{env: env, file: newReader(), tree: tree.New(env), treeWhenWide: settings.Tree},
	}
	for tab := range p.browser.lists {
		p.browser.lists[tab] = entryList{env: env, tab: Tab(tab), saved: place.Selected[tab]}
	}
	if !p.restore(place) {
		p.unrestored = &place
	}
	return p
}

// restore goes to a saved place, and reports whether all of it was found.
func (p *Pane) restore(place session.Place) bool {
	b := &p.browser
	b.tab = Tab(min(max(place.Tab, int(Pending)), int(Rejected)))
	b.list().use(p.data)
	found := b.list().rows.Select(place.Selected[b.tab])
	b.follow(p.data)
	if found {
		b.inDetail = place.InDetail
		b.detail.onArrival(func() { b.detail.viewer.Restore(place.Detail) })
	}
	if place.FileSubject == "" {
		return found
	}
	s := find(p.data, place.FileSubject)
	if p.inFile = s.Key() != ""; p.inFile {
		p.files.file.data = p.data
		p.files.open(s, place.FilePath)
		p.files.file.onArrival(func() { p.files.file.viewer.Restore(place.File) })
	}
	return found && p.inFile
}

// Place returns where the reviewer is.
func (p *Pane) Place() session.Place {
	if p.unrestored != nil {
		return *p.unrestored
	}
	b := &p.browser
	place := session.Place{Tab: int(b.tab), InDetail: b.inDetail}
	for tab := range b.lists {
		place.Selected[tab] = cmp.Or(b.lists[tab].rows.CurrentKey(), b.lists[tab].saved)
	}
	if b.detail.showing() {
		place.Detail = b.detail.viewer.Place()
	}
	if r := &p.files.file; p.inFile {
		place.FileSubject, place.FilePath, place.File = r.subject.Key(), r.path, r.viewer.Place()
	}
	return place
}

// Preload loads what is selected before the program starts, so that the first frame shows it. It blocks.
func (p *Pane) Preload(ctx context.Context) {
	if r := &p.browser.detail; !p.inFile && !r.blank() {
		r.update(r.load(r.wanted())(ctx))
	}
}

// SetData gives the pane newer data.
func (p *Pane) SetData(data *pane.Data) {
	p.data = data
	if p.unrestored != nil && data.Surveys > 0 {
		p.restore(*p.unrestored)
		p.unrestored = nil
	}
	p.follow()
}

func (p *Pane) follow() {
	p.browser.follow(p.data)
	if p.inFile {
		p.files.file.keepsMarks = p.browser.tab == Pending
		p.files.follow(p.data)
	}
}

func (p *Pane) reader() *reader {
	if p.inFile {
		return &p.files.file
	}
	return &p.browser.detail
}

// Tab returns the list in use.
func (p *Pane) Tab() Tab { return p.browser.tab }

// ShowTab shows a list.
func (p *Pane) ShowTab(tab Tab) {
	p.closeFile()
	p.browser.list().selection = selection{}
	// Files may have been read in the Diff tab meanwhile, which need not change any entry.
	p.browser.lists[Pending].unread.asked = nil
	p.unrestored, p.browser.tab, p.browser.inDetail = nil, tab, false
	p.follow()
}

// Selected returns the key of the subject on screen, or "".
func (p *Pane) Selected() string { return p.reader().subject.Key() }

// Files returns the repository paths on screen.
func (p *Pane) Files() []string {
	if r := p.reader(); p.inFile && r.showing() {
		return []string{r.content.today(r.path)}
	}
	return p.reader().subject.Paths()
}

// Reveal goes to the subject with this key, changing list if it has to.
func (p *Pane) Reveal(key string) {
	s := find(p.data, key)
	key = s.Key() // The id of a squashed entry finds the one that has its code.
	switch b := &p.browser; {
	case s.Key() == "" || key == p.Selected():
	case p.inFile:
		p.files.open(s, p.files.file.path)
	case !b.list().rows.Select(key):
		b.tab = Pending
		if e, ok := s.(act.Entry); ok && e.IsChange() {
			b.tab = History
		} else if ok && e.Status == store.StatusRejected {
			b.tab = Rejected
		}
		b.list().filter, b.list().data = filter{}, nil
		b.list().use(p.data)
		if !b.list().rows.Select(key) && b.tab == Pending {
			b.list().unfolded = true
			b.list().rebuild()
			b.list().rows.Select(key)
		}
	}
	p.follow()
}

// Scope implements pane.Pane.
func (p *Pane) Scope() keys.Scope { return keys.ScopeEntries }

// Layout implements pane.Pane.
func (p *Pane) Layout(width, height int) {
	if p.inFile {
		p.files.layout(width, height)
	} else {
		p.browser.layout(width, height)
	}
}

// Update implements pane.Pane.
func (p *Pane) Update(msg tea.Msg) pane.Effect {
	effects := pane.All{p.browser.detail.update(msg), p.files.update(msg), p.browser.lists[Pending].syncUnread(msg, p.data)}
	p.follow()
	effects = append(effects, p.browser.lists[History].syncSubjects(msg))
	if p.inFile {
		return append(effects, p.files.sync())
	}
	return append(effects, p.browser.detail.sync())
}

// Ready implements pane.Pane.
func (p *Pane) Ready(action keys.Action) bool {
	switch {
	case p.data.Surveys == 0 && p.needsFirstSurvey(action):
		return false
	case p.inFile:
		return p.files.ready(action)
	}
	return p.browser.ready(action)
}

// needsFirstSurvey reports whether an action must wait for the first survey, because it could land on a row that only
// the survey adds.
func (p *Pane) needsFirstSurvey(action keys.Action) bool {
	b := &p.browser
	if p.unrestored != nil && cmp.Or(p.unrestored.FileSubject, p.unrestored.Selected[b.tab]) != "" {
		return true
	}
	// Whose mark an entry has is known only once git has said who the person is.
	if e, ok := p.reader().subject.(act.Entry); action == keys.Mark && (ok && e.Verified || b.list().selecting()) {
		return true
	}
	if p.inFile || b.tab != Pending {
		return false
	}
	rank, total := b.list().rows.Position()
	rows, _ := list.Distance(action, b.listRows, total)
	if b.inDetail {
		rows = 0
	}
	if action == keys.NextEntry || action == keys.Mark {
		rows = 1
	}
	return total == 0 || rank+rows > total
}

// Do implements pane.Pane.
func (p *Pane) Do(action keys.Action) (pane.Effect, bool) {
	p.unrestored = nil
	defer p.follow()
	switch {
	case action == keys.CopyComments:
		return act.CopyComments(p.data.Workspace), true
	case action == keys.Send:
		return act.Send(p.env, p.data.Workspace), true
	case action == keys.Filter:
		p.ShowTab(History)
		return p.browser.list().filterMenu(pane.Call(func() pane.Effect {
			p.ShowTab(Pending)
			return p.browser.list().pickActor()
		})), true
	case action == keys.Elsewhere:
		return p.toggleElsewhere(), true
	case action == keys.Why:
		return p.why(), true
	case action == keys.NetDiff:
		return p.netDiff(), true
	case p.inFile:
		return p.doInFile(action)
	case p.browser.list().onUnread() && (action == keys.Open || action == keys.Mark) && !p.browser.list().selecting():
		return p.netDiff(), true
	case action == keys.Open && unfolds(p.browser.detail.focus(p.browser.inDetail).At):
		return p.browser.do(keys.Fold)
	case action == keys.Open:
		return p.openFile(), true
	case action == keys.Tree:
		effect := p.openFile()
		p.files.inTree = true
		return effect, true
	}
	return p.browser.do(action)
}

func unfolds(at code.Target) bool { return at.Kind == code.OnGap || at.Folded }

func (p *Pane) doInFile(action keys.Action) (pane.Effect, bool) {
	switch action {
	case keys.Back:
		if !p.files.back() {
			p.closeFile()
		}
		return nil, true
	case keys.NextEntry:
		return p.walk(1), true
	case keys.PrevEntry:
		return p.walk(-1), true
	}
	return p.files.do(action, p.advanceInFile())
}

// advanceInFile returns the effect that opens the row after the file's subject. Like advanceFrom, it chooses that row before the write.
func (p *Pane) advanceInFile() pane.Effect {
	l, key := p.browser.list(), p.files.file.subject.Key()
	next := l.rows.After(key)
	if l.rows.Index(key) < 0 {
		next = l.rows.CurrentKey()
	}
	return pane.Call(func() pane.Effect {
		if next != unreadKey && l.rows.Select(next) {
			p.files.open(l.current(), p.files.file.path)
		}
		return nil
	})
}

func (p *Pane) openFile() pane.Effect {
	detail, file := &p.browser.detail, &p.files.file
	if len(detail.subject.Paths()) == 0 {
		return pane.Say("There is no file to open.")
	}
	at := detail.focus(p.browser.inDetail).At
	p.browser.list().selection = selection{}
	p.inFile, p.files.inTree, file.data = true, false, p.data
	file.viewer.SetOptions(detail.viewer.Options())
	file.forget()
	p.files.open(detail.subject, at.Path)
	if at.Line > 0 && at.Kind != code.OnFile {
		file.onArrival(func() {
			if view := file.content.view(); !file.viewer.GoTo(view.Path, act.LineToday(view, at.Line)) {
				file.viewer.GoTo(view.Path, 0)
			}
		})
	}
	return nil
}

func (p *Pane) closeFile() {
	if !p.inFile {
		return
	}
	p.inFile = false
	p.browser.detail.viewer.SetOptions(p.files.file.viewer.Options())
	p.browser.list().rows.Select(p.files.file.subject.Key())
}

// walk opens the next or the previous subject in the full-file view. From a change it follows History. From anything
// else, or if History is filtered, it follows the list.
func (p *Pane) walk(direction int) pane.Effect {
	end := map[int]string{1: "last", -1: "first"}[direction]
	e, isEntry := p.files.file.subject.(act.Entry)
	if !isEntry || !e.IsChange() || p.browser.tab == History && p.browser.list().filter.String() != "" {
		return stepped(p.stepList(direction), end, p.browser.tab)
	}
	all := p.data.Index.All()
	for i := slices.Index(all, e.Summary) + direction; i >= 0 && i < len(all); i += direction {
		if all[i].Status == store.StatusChange && len(all[i].Files) > 0 {
			p.files.open(act.Entry{Summary: all[i]}, p.files.file.path)
			return nil
		}
	}
	return stepped(false, end, History)
}

// stepList opens the row next to the file's subject in the list, or the list's own row if the subject is not in it.
func (p *Pane) stepList(direction int) bool {
	l := p.browser.list()
	if l.rows.Select(p.files.file.subject.Key()) && !l.rows.Step(direction) || l.current().Key() == "" {
		return false
	}
	p.files.open(l.current(), p.files.file.path)
	return true
}

// Mouse implements pane.Pane.
func (p *Pane) Mouse(event tea.MouseMsg) pane.Effect {
	p.unrestored = nil
	defer p.follow()
	if !p.inFile {
		return p.browser.mouse(event)
	}
	p.files.mouse(event)
	return nil
}

// Hints implements pane.Pane.
func (p *Pane) Hints() []keys.Hint {
	if p.inFile {
		return p.files.hints()
	}
	return p.browser.hints()
}

// View implements pane.Pane.
func (p *Pane) View() []string {
	if p.inFile {
		return p.files.view()
	}
	return p.browser.view()
}
