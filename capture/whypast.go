package capture

import (
	"context"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/capture/origin"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// past follows lines back through the steps that made them. It serves one question.
type past struct {
	look     *journal.Look
	timeline *store.Timeline
	// detailed holds the commits whose lines are read, and is nil if all are. Files must be traced again when it grows.
	detailed map[string]bool

	changes map[string]*recordedChange
	files   map[string][]*pastFile
	entries map[string]*store.Entry
}

// pastFile is every line that a file has had since recording began.
type pastFile struct {
	weave.Weave
	changes map[*weave.Step]*stepChange
}

// pastLine is a line by its index in a weave.
type pastLine struct {
	file *pastFile
	at   int
}

// step returns the step that added the line, or nil if the line is older than the journal.
func (l pastLine) step() *weave.Step { return l.file.Weave[l.at].Added }

func (l pastLine) text() string { return l.file.Weave[l.at].Text }

func newPast(timeline *store.Timeline, look *journal.Look, detailed map[string]bool) *past {
	return &past{
		look: look, timeline: timeline, detailed: detailed,
		changes: map[string]*recordedChange{}, files: map[string][]*pastFile{}, entries: map[string]*store.Entry{},
	}
}

// entry returns nil for an entry that cannot be read, which is named when the index is checked.
func (p *past) entry(id string) *store.Entry {
	if _, read := p.entries[id]; !read {
		p.entries[id], _ = p.timeline.Get(id)
	}
	return p.entries[id]
}

// writer returns the entry that recorded the step which added a line, or nil.
func (p *past) writer(l pastLine) *store.Entry {
	if step := l.step(); step != nil && step.Status == weave.Recorded {
		return p.entry(step.Owner.ID)
	}
	return nil
}

// trace returns the files that have had any of the paths, which must be names that renames tie together.
func (p *past) trace(ctx context.Context, paths ...string) ([]*pastFile, error) {
	if files, traced := p.files[paths[0]]; traced {
		return files, nil
	}
	trace, err := p.look.TracePast(ctx, paths, p.detailed)
	if err != nil {
		return nil, err
	}
	return p.keep(slices.Concat(paths, trace.Paths), trace.Files), nil
}

// keep takes some weaves for the past of the paths.
func (p *past) keep(paths []string, weaves []weave.Weave) (files []*pastFile) {
	for _, w := range weaves {
		files = append(files, &pastFile{w, map[*weave.Step]*stepChange{}})
	}
	for _, path := range paths {
		p.files[path] = files
	}
	return files
}

// today returns the place in the past of each line of a file on disk. It is the zero pastLine for one that git would not store.
func (p *past) today(ctx context.Context, f *askedFile) ([]pastLine, error) {
	lines := make([]pastLine, len(f.disk.Lines))
	files, err := p.trace(ctx, f.Paths...)
	at := slices.IndexFunc(files, func(file *pastFile) bool { return file.Name(weave.All) == f.path })
	if at < 0 {
		return lines, err
	}
	top := files[at].Read(weave.All)
	stored := top.At[weave.Facts(top.Lines):]
	for i := range lines {
		if number := f.disk.AsStored(i + 1); number > 0 && number <= len(stored) {
			lines[i] = pastLine{files[at], stored[number-1]}
		}
	}
	return lines, nil
}

// walk visits a line and all that it came from, the later ones first, with what the step that added each did to it.
func (p *past) walk(ctx context.Context, start pastLine, visit func(pastLine, origin.Kind)) error {
	var waiting []pastLine
	seen := map[pastLine]bool{}
	for from := []pastLine{start}; ctx.Err() == nil; {
		for _, l := range from {
			if l.file != nil && l.step() != nil && !seen[l] {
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

// before returns what the step that added a line did to it, and the lines that it was until then.
func (p *past) before(ctx context.Context, l pastLine) (origin.Kind, []pastLine, error) {
	step := l.step()
	own := l.file.changes[step]
	if own == nil {
		own = newStepChange(editsOf(l.file, step))
		l.file.changes[step] = own
	}
	kind, from := own.of(l)
	if kind.Cosmetic() {
		return kind, from, nil
	}
	elsewhere, err := p.editsElsewhere(ctx, l)
	if len(elsewhere) > 0 {
		kind, from = newStepChange(slices.Concat(own.edits, elsewhere)).of(l)
	}
	return kind, from, err
}

// pastEdit is one edit of a step.
type pastEdit struct {
	file *pastFile
	weave.Replacement
}

func editsOf(file *pastFile, step *weave.Step) (edits []pastEdit) {
	for _, r := range file.Replacements(step) {
		edits = append(edits, pastEdit{file, r})
	}
	return edits
}

// stepChange is edits that were made together.
type stepChange struct {
	edits  []pastEdit
	origin *origin.Change
	places map[pastLine]origin.Place
}

func newStepChange(edits []pastEdit) *stepChange {
	c, texts := &stepChange{edits: edits, places: map[pastLine]origin.Place{}}, make([]origin.Edit, len(edits))
	for i, e := range edits {
		for _, at := range e.Removed {
			texts[i].Old = append(texts[i].Old, e.file.Weave[at].Text)
		}
		for n, at := range e.Added {
			texts[i].New, c.places[pastLine{e.file, at}] = append(texts[i].New, e.file.Weave[at].Text), origin.Place{Edit: i, Line: n}
		}
	}
	c.origin = origin.New(texts)
	return c
}

func (c *stepChange) of(l pastLine) (kind origin.Kind, from []pastLine) {
	at, added := c.places[l]
	if !added {
		return origin.Added, nil
	}
	kind, places := c.origin.Of(at)
	for _, place := range places {
		e := c.edits[place.Edit]
		from = append(from, pastLine{e.file, e.Removed[place.Line]})
	}
	return kind, from
}
