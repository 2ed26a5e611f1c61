package difftab

import (
	"context"
	"errors"
	"reflect"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/code"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// file is a file of the scope, with what is known of it so far.
type file struct {
	*netdiff.File
	state netdiff.State
	size  netdiff.Size
	// threads counts the open threads on the file, under its old or its new name.
	threads int
	// shown is what the viewer has of it, which may be of an earlier version. It is nil until the file is loaded.
	shown *section
}

func (f *file) unloaded() bool { return f.shown == nil }
func (f *file) read() bool     { return f.state == netdiff.Read }

// dataVersion is everything that can make a listing out of date.
type dataVersion struct {
	workspace     *capture.Workspace
	index         *store.Index
	looks, writes int
}

// reasonInputs is everything that the reasons of an unchanged file depend on.
type reasonInputs struct {
	index          *store.Index
	from, to, head string
}

// listing is the files of the scope on screen. It is replaced when the scope changes, and kept up to date until then.
type listing struct {
	scope netdiff.Scope
	asOf  dataVersion
	// diff is nil until the scope is listed, and if that failed.
	diff    *netdiff.Diff
	err     error
	files   []*file
	byPath  map[string]int
	threads []store.ThreadRef
	history reasonInputs
	// contents goes up when the files or their versions change. edition goes up when anything else that is drawn in a
	// file changes, such as its reasons, threads or folds.
	contents, edition int
	// measured is the value of contents for which the files' sizes were counted.
	measured int
	// changed is the last file version that could not be loaded because the file had changed on disk. Each such version
	// causes only one new listing.
	changed string
}

type listedMsg struct {
	pane    *Pane
	listing *listing
	asOf    dataVersion
	diff    *netdiff.Diff
	states  []netdiff.State
	threads []store.ThreadRef
	err     error
}

// switchScope starts an empty listing if the scope that should be on screen has changed.
func (p *Pane) switchScope() {
	if scope := p.steps.scope(p.whole); !scope.Equal(p.listing.scope) {
		p.listing, p.goal = &listing{scope: scope}, goal{}
		p.folds.drop()
		p.viewer.Show(nil)
		p.list.Filter("")
		p.list.setFiles(nil)
	}
}

func (p *Pane) now() dataVersion {
	return dataVersion{p.data.Workspace, p.data.Index, p.data.Surveys, p.writes}
}

// listed reports whether the listing is up to date.
func (p *Pane) listed() bool { return p.listing.asOf == p.now() }

func (p *Pane) open() pane.Load {
	p.opening = true
	msg, scope, earlier := listedMsg{pane: p, listing: p.listing, asOf: p.now()}, p.listing.scope, p.listing.diff
	return func(ctx context.Context) tea.Msg {
		w := msg.asOf.workspace
		if w.Repo == nil {
			msg.err = errors.New("the repository was not found, and a diff needs it")
			return msg
		}
		if earlier == nil {
			msg.diff, msg.err = netdiff.Open(ctx, w, scope)
		} else {
			msg.diff, msg.err = earlier.Reopen(ctx, w)
		}
		if msg.err == nil {
			msg.states, msg.err = msg.diff.Progress(ctx)
		}
		if msg.err == nil && w.Linked() {
			msg.threads, msg.err = w.AllThreads(ctx)
		}
		return msg
	}
}

func (p *Pane) takeListing(msg listedMsg) pane.Effect {
	l := p.listing
	if p.opening = false; msg.listing != l || msg.asOf.writes != p.writes {
		return nil
	}
	if l.asOf, l.err = msg.asOf, msg.err; msg.err != nil {
		*l = listing{scope: l.scope, asOf: l.asOf, err: l.err, contents: l.contents + 1, edition: l.edition + 1}
		p.viewer.Show(nil)
		p.list.setFiles(nil)
		return nil
	}
	now := reasonInputs{index: msg.asOf.index, from: msg.diff.From, to: msg.diff.To, head: l.history.head}
	if survey := p.data.Pending.Survey; survey != nil {
		if now.head = survey.Git.Commit; l.history.head == "" {
			l.history.head = now.head // It was not known before, which is no change.
		}
	}
	if now != l.history || !reflect.DeepEqual(msg.threads, l.threads) {
		l.history, l.threads = now, msg.threads
		l.edition++
	}
	first, before := l.diff == nil, l.files
	at, _ := p.current()
	if l.diff = msg.diff; l.update(msg.states) || first {
		l.contents++
		p.showFiles()
		p.list.setFiles(l.files)
		p.keepPlace(before, at)
	}
	for n, f := range l.files {
		p.viewer.SetRead(n, f.read(), f.state == netdiff.PartlyRead)
	}
	p.expireSections()
	return l.changedNotice(before)
}

// changedNotice returns a notice if files that were marked read have changed, since they may be far from the screen.
func (l *listing) changedNotice(before []*file) pane.Effect {
	changed := 0
	for _, was := range before {
		if n, listed := l.byPath[was.Path]; listed && was.read() && !l.files[n].read() && was.Version() != l.files[n].Version() {
			changed++
		}
	}
	if changed == 0 {
		return nil
	}
	return pane.Say("%s that you had read changed just now.", text.Count(changed, "file"))
}

// expireSections drops what a new listing has made out of date. A file on screen keeps its earlier version until the
// new one is loaded.
func (p *Pane) expireSections() {
	onScreen, _ := p.viewer.Wanted()
	for n, f := range p.listing.files {
		switch s := f.shown; {
		case s == nil:
		case s.content == nil:
			f.shown = nil // It may be readable now.
		case s.file.Version() != f.Version() && n != p.viewer.File() && !slices.Contains(onScreen, n):
			f.shown = nil
			p.viewer.Unload(n)
		case s.threads > 0:
			s.edition = -1 // Load it again: a thread may have been delivered, and a listing does not say so.
		}
	}
}

// update brings the files in line with the diff, and reports whether they or their versions changed.
func (l *listing) update(states []netdiff.State) (changed bool) {
	open := map[string]int{}
	for _, ref := range l.threads {
		if !ref.Thread.Resolved && ref.Thread.Anchor.Path != "" {
			open[ref.Thread.Anchor.Path]++
		}
	}
	files, byPath := make([]*file, len(l.diff.Files)), make(map[string]int, len(l.diff.Files))
	changed = len(files) != len(l.files)
	for n, listed := range l.diff.Files {
		f := &file{File: listed, state: states[n], threads: open[listed.Path]}
		if listed.OldPath != listed.Path {
			f.threads += open[listed.OldPath]
		}
		was, known := l.byPath[listed.Path]
		if known {
			f.size, f.shown = l.files[was].size, l.files[was].shown
		}
		if s := f.shown; s != nil && s.file.Version() == listed.Version() {
			s.diff, s.file = l.diff, listed // The earlier diff can then be freed.
		}
		changed = changed || !known || was != n || l.files[was].Version() != listed.Version()
		files[n], byPath[listed.Path] = f, n
	}
	l.files, l.byPath = files, byPath
	return changed
}

// keepPlace puts the cursor on the first unread file of a new listing, or on the next file if its own is gone.
func (p *Pane) keepPlace(before []*file, at int) {
	l := p.listing
	if len(l.files) == 0 {
		return
	}
	if len(before) == 0 {
		p.viewer.GoToFile(max(slices.IndexFunc(l.files, func(f *file) bool { return !f.read() }), 0))
		return
	}
	for i, f := range before[at:] {
		if n, stays := l.byPath[f.Path]; stays {
			if i > 0 {
				p.viewer.GoToFile(n)
			}
			return
		}
	}
	p.viewer.GoToFile(len(l.files) - 1)
}

// showFiles gives the viewer the files' headings. It keeps the sections that it has.
func (p *Pane) showFiles() {
	l := p.listing
	if len(l.files) == 0 {
		p.viewer.Show(nil)
		return
	}
	d := code.Document{Key: "diff", Net: true, Files: make([]code.File, len(l.files))}
	for n, f := range l.files {
		d.Files[n] = heading(f.File, f.size)
		d.Files[n].Read = f.read()
	}
	p.viewer.Show(code.Prepare(d))
}

// heading is a file without its lines.
func heading(f *netdiff.File, size netdiff.Size) code.File {
	return code.File{Unloaded: true, Generated: f.Generated, Delta: &store.File{
		Path: f.Path, OldPath: f.OldPath, Kind: f.Kind, OldMode: f.OldMode, Mode: f.Mode, Added: size.Added, Removed: size.Removed,
	}}
}
