package difftab

import (
	"context"
	"errors"
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/delivery"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/tui/code"
	"code-timeline/tui/pane"
)

const (
	// maxLoadedLines is how many lines are kept in memory, beyond those of the files that are needed now.
	maxLoadedLines = 12_000
	// smallScope is the number of files up to which all are loaded, so that a search finds everything as it is typed.
	smallScope = 40
)

// section is a file as the viewer has it.
type section struct {
	// diff and file are the version that it shows, which is the one that a mark goes on.
	diff *netdiff.Diff
	file *netdiff.File
	// content is nil if the file could not be read.
	content *netdiff.Content
	edition int
	// threads counts the open threads that it draws.
	threads int
	// explained says that the reasons were looked for, and history what they were worked out from. reasons is nil if
	// that failed.
	explained bool
	reasons   *netdiff.Reasons
	history   reasonInputs
}

func (s *section) lines() int {
	if s == nil || s.content == nil {
		return 0
	}
	return len(s.content.After) + s.content.Delta.Removed
}

// loads tracks the running loads. Reasons take longer to load than lines, so the two run separately.
type loads struct {
	lines bool
	// explaining is the path of the file whose reasons are being read, and cancel stops that. cancel is nil if none are
	// being read.
	explaining string
	cancel     context.CancelFunc
}

type loadedMsg struct {
	pane    *Pane
	listing *listing
	section *section
	// page is nil if the load was cancelled.
	page *code.Page
	// warning is why the reasons are missing, and changed says that the file no longer is as it was listed.
	warning error
	changed bool
}

// outdated reports whether a loaded file has changed, or lacks its reasons.
func (p *Pane) outdated(f *file) bool {
	s := f.shown
	return s != nil && (!s.explained || s.edition != p.listing.edition || s.file.Version() != f.Version())
}

func (p *Pane) firstOf(places []int, is func(*file) bool) (int, bool) {
	for _, n := range places {
		if is(p.listing.files[n]) {
			return n, true
		}
	}
	return 0, false
}

// needed returns the files that must be in memory: those around the screen, those with open threads, and the cursor's once it is loaded.
func (p *Pane) needed() []int {
	onScreen, near := p.viewer.Wanted()
	needed := slices.Concat(onScreen, near)
	for n, f := range p.listing.files {
		if f.threads > 0 || f.shown != nil && n == p.viewer.File() {
			needed = append(needed, n)
		}
	}
	return needed
}

// load starts the most pressing loads of lines and of reasons.
func (p *Pane) load() pane.Effect {
	if l := p.listing; l.changed != "" && l.asOf.writes != p.writes {
		return nil // Only a new listing can load a file that was found changed.
	}
	var effects pane.All
	needed := p.needed()
	if p.loads.cancel == nil {
		if n, ok := p.firstOf(needed, p.outdated); ok {
			effects = append(effects, p.loadReasons(n))
		}
	} else if n, listed := p.listing.byPath[p.loads.explaining]; !listed || !slices.Contains(needed, n) {
		p.loads.cancel()
	}
	if p.loads.lines {
		return effects
	}
	n, ok := p.firstOf(needed, (*file).unloaded)
	if l := p.listing; !ok && len(l.files) <= smallScope && l.measured == l.contents && p.loadedLines() < maxLoadedLines/2 {
		n = slices.IndexFunc(l.files, func(f *file) bool { return f.unloaded() && !f.Generated })
		ok = n >= 0
	}
	if ok {
		effects = append(effects, p.loadLines(n))
	}
	return effects
}

func (p *Pane) loadLines(n int) pane.Load {
	p.loads.lines = true
	return p.loadSection(n, false)
}

// loadReasons loads a file again, this time with its reasons. The load is cancelled if the reader moves far from the
// file.
func (p *Pane) loadReasons(n int) pane.Load {
	var load pane.Load
	load, p.loads.cancel = p.loadSection(n, true).Cancellable()
	p.loads.explaining = p.listing.files[n].Path
	return load
}

// loadSection reads a file and prepares it for the viewer, with its reasons if explain is set.
func (p *Pane) loadSection(n int, explain bool) pane.Load {
	l, f := p.listing, p.listing.files[n]
	s := &section{diff: l.diff, file: f.File, edition: l.edition, explained: explain, history: l.history}
	if was := f.shown; was != nil && was.history == l.history && was.file.Version() == f.Version() {
		s.reasons = was.reasons
	}
	w, bound, threads, folds, size := p.data.Workspace, p.env.Keys, l.threads, p.folds.byPath[f.Path], f.size
	formatter, stepping := reasonFormatter{now: p.env.Now(), person: p.data.Pending.Person}, p.steps.at > 0
	return func(ctx context.Context) tea.Msg {
		msg := loadedMsg{pane: p, listing: l, section: s}
		source := heading(s.file, size)
		d := code.Document{Net: true, Decoder: pane.Decoder(ctx, w)}
		var err error
		if s.content, err = s.diff.Load(ctx, s.file); err != nil {
			s.content, source.Problem, msg.changed = nil, err.Error(), errors.Is(err, netdiff.ErrChanged)
		} else {
			if explain && s.reasons == nil {
				s.reasons, msg.warning = s.diff.Reasons(ctx, s.content)
			}
			source = lines(s.content)
			source.Reasons, source.Folds = formatter.reasons(s.content, s.reasons), folds
			d.Threads, d.Fixes = placeThreads(w, threads, s.content)
			// In one step of a scope, a thread whose lines are missing is about another step.
			d.Threads = slices.DeleteFunc(d.Threads, func(t capture.PlacedThread) bool { return t.Outdated && stepping })
			unreachable, _ := delivery.Unreachable(ctx, w, d.Threads) // The threads are worth showing without it.
			d.Undeliverable = pane.Undeliverable(bound, unreachable)
			for _, t := range d.Threads {
				if !t.Thread.Resolved {
					s.threads++
				}
			}
		}
		if d.Files = []code.File{source}; ctx.Err() == nil {
			msg.page = code.Prepare(d)
		}
		return msg
	}
}

func lines(c *netdiff.Content) code.File {
	return code.File{Delta: &c.Delta, Before: c.Before, After: c.After, Generated: c.File.Generated}
}

func (p *Pane) takeSection(msg loadedMsg) pane.Effect {
	l, s := p.listing, msg.section
	if s.explained {
		p.loads.cancel = nil
	} else {
		p.loads.lines = false
	}
	n, listed := l.byPath[s.file.Path]
	if msg.page == nil || msg.listing != l || !listed || l.files[n].Version() != s.file.Version() {
		return nil
	}
	if msg.changed && l.changed != s.file.Version() {
		l.changed = s.file.Version()
		p.writes++
		return nil
	}
	if l.files[n].shown = s; s.content != nil {
		l.files[n].size = netdiff.Size{Added: s.content.Delta.Added, Removed: s.content.Delta.Removed}
	}
	p.viewer.Fill(n, msg.page)
	p.unloadFarFiles()
	if msg.warning != nil && !errors.Is(msg.warning, netdiff.ErrChanged) {
		return pane.Notice{Level: pane.Warning, Text: fmt.Sprintf("The reasons for %s could not be read: %v", s.file.Path, msg.warning)}
	}
	return nil
}

func (p *Pane) loadedLines() (lines int) {
	for _, f := range p.listing.files {
		lines += f.shown.lines()
	}
	return lines
}

// unloadFarFiles unloads the files furthest from the cursor until the rest fit in maxLoadedLines.
func (p *Pane) unloadFarFiles() {
	files, excess := p.listing.files, p.loadedLines()-maxLoadedLines
	if excess <= 0 {
		return
	}
	cursor, needed := p.viewer.File(), p.needed()
	for first, last := 0, len(files)-1; excess > 0 && first < last; {
		n := last
		if cursor-first > last-cursor {
			n, first = first, first+1
		} else {
			last--
		}
		if f := files[n]; f.shown != nil && !slices.Contains(needed, n) {
			excess, f.shown = excess-f.shown.lines(), nil
			p.viewer.Unload(n)
		}
	}
}
