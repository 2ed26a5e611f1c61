package why

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/origin"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// past follows lines back through the steps that made them. It serves one question.
type past struct {
	look     *journal.Look
	timeline *store.Timeline
	commits  *journal.Past
	// whole, if it is set, is the only commits that count. Each file is then traced through all of them at once.
	whole *journal.Range

	changes map[string]*recordedChange
	files   map[fileInCommit][]*pastFile
	layers  map[*journal.Layer]*pastFile
	steps   map[stepInFile]*stepChange
	entries map[string]*store.Entry
}

type stepInFile struct {
	step *weave.Step
	file *pastFile
}

// fileInCommit has no commit for the uncommitted work, or for a file that is traced whole.
type fileInCommit struct{ path, commit string }

// pastFile is every line that a file has had in a commit, in the uncommitted work, or in a range.
type pastFile struct {
	weave.Weave
	// layer leads to the commits below, and is nil where those do not count.
	layer *journal.Layer
}

// pastLine is a line by its index in a weave.
type pastLine struct {
	file *pastFile
	at   int
}

// step returns the step that added the line, or nil if the line is in the base of its weave.
func (l pastLine) step() *weave.Step { return l.file.Weave[l.at].Added }

func (l pastLine) text() string { return l.file.Weave[l.at].Text }

func newPast(timeline *store.Timeline, look *journal.Look) *past {
	return &past{
		look: look, timeline: timeline, commits: look.Past(), changes: map[string]*recordedChange{}, steps: map[stepInFile]*stepChange{},
		files: map[fileInCommit][]*pastFile{}, layers: map[*journal.Layer]*pastFile{}, entries: map[string]*store.Entry{},
	}
}

// entry returns nil for an entry that cannot be read, which is named when the index is checked.
func (p *past) entry(id string) *store.Entry {
	if _, read := p.entries[id]; !read {
		p.entries[id], _ = p.timeline.Get(id)
	}
	return p.entries[id]
}

// writer returns the entry that recorded a step, which may be nil, or nil.
func (p *past) writer(step *weave.Step) *store.Entry {
	if step != nil && step.Status == weave.Recorded {
		return p.entry(step.Owner.ID)
	}
	return nil
}

// filesAt returns the files that have had a path, with the steps of a commit or else the uncommitted ones.
func (p *past) filesAt(ctx context.Context, path, commit string) (files []*pastFile, err error) {
	if p.whole != nil {
		commit = ""
	}
	if files, known := p.files[fileInCommit{path, commit}]; known {
		return files, nil
	}
	switch {
	case p.whole != nil:
		trace, err := p.look.Trace(ctx, p.whole, []string{path})
		if err != nil {
			return nil, err
		}
		for _, w := range trace.Files {
			files = append(files, &pastFile{Weave: w})
		}
		p.keep(append(trace.Paths, path), "", files)
	case commit == "":
		states, err := p.look.OpenAll(ctx, []string{path})
		if err != nil {
			return nil, err
		}
		files = p.keepUncommitted(states[0])
	default:
		// Opening the file brings the accounts of its commits up to date.
		if _, err := p.filesAt(ctx, path, ""); err != nil {
			return nil, err
		}
		layers, err := p.commits.InCommit(ctx, commit, path)
		if err != nil {
			return nil, err
		}
		files = p.filesOf(layers...)
		p.keep([]string{path}, commit, files)
	}
	return files, nil
}

func (p *past) keep(paths []string, commit string, files []*pastFile) {
	for _, path := range paths {
		p.files[fileInCommit{path, commit}] = files
	}
}

func (p *past) keepUncommitted(s *journal.State) []*pastFile {
	files := p.filesOf(p.commits.Uncommitted(s)...)
	p.keep(s.Paths, "", files)
	return files
}

func (p *past) filesOf(layers ...*journal.Layer) (files []*pastFile) {
	for _, layer := range layers {
		if p.layers[layer] == nil {
			p.layers[layer] = &pastFile{Weave: layer.Weave, layer: layer}
		}
		files = append(files, p.layers[layer])
	}
	return files
}

// today returns the place of each line of a file on disk. It is the zero pastLine for one that git would not store.
func (p *past) today(f *capture.BlamedFile) []pastLine {
	lines := make([]pastLine, len(f.OnDisk.Lines))
	for _, file := range p.keepUncommitted(f.State) {
		if file.Name(weave.All) != f.Path {
			continue
		}
		top := file.Read(weave.All)
		stored := top.At[weave.Facts(top.Lines):]
		for i := range lines {
			if number := f.OnDisk.AsStored(i + 1); number > 0 && number <= len(stored) {
				lines[i] = pastLine{file, stored[number-1]}
			}
		}
	}
	return lines
}

// whereAdded returns a line in the weave that has the step which added it, or the zero pastLine if no step did.
// It reads a commit only if wanted picks that step, and otherwise returns the zero pastLine too.
func (p *past) whereAdded(ctx context.Context, l pastLine, wanted weave.Selection) (pastLine, error) {
	switch {
	case l.file == nil || l.step() == nil && l.file.layer == nil:
		return pastLine{}, nil
	case l.step() != nil:
		if !wanted(l.step()) {
			return pastLine{}, nil
		}
		return l, nil
	}
	addition, err := l.file.layer.Below(ctx, l.at)
	if addition == nil || !wanted(addition.Step) {
		return pastLine{}, err
	}
	layer, at, err := addition.Read(ctx)
	if layer == nil {
		return pastLine{}, err
	}
	return pastLine{p.filesOf(layer)[0], at}, nil
}

// walk visits a line and all that it came from, the later ones first, with what the step that added each did to it.
func (p *past) walk(ctx context.Context, start pastLine, visit func(pastLine, origin.Kind)) error {
	var waiting []pastLine
	seen := map[pastLine]bool{}
	for from := []pastLine{start}; ctx.Err() == nil; {
		for _, l := range from {
			if l, err := p.whereAdded(ctx, l, weave.All); err != nil {
				return err
			} else if l.file != nil && !seen[l] {
				waiting, seen[l] = append(waiting, l), true
			}
		}
		if len(waiting) == 0 {
			break
		}
		slices.SortStableFunc(waiting, func(a, b pastLine) int { return b.step().Seq - a.step().Seq })
		kind, earlier, err := p.before(ctx, waiting[0])
		if err != nil {
			return err
		}
		visit(waiting[0], kind)
		from, waiting = earlier, waiting[1:]
	}
	return ctx.Err()
}
