package ledger

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/trace"
	"code-timeline/store"
)

// Hindrance is why some entries' deltas cannot be taken on their own.
type Hindrance int

const (
	// RestsOnLayer says that the delta rewrites an edit that belongs to no entry.
	RestsOnLayer Hindrance = iota
	// RestsOnEntry says that the delta rewrites one of an entry that was not selected.
	RestsOnEntry
	// RewrittenSince says that an unexplained edit has rewritten the delta's lines.
	RewrittenSince
	// Conflicted says that the delta does not fit the base.
	Conflicted
)

// Obstacle is a place that keeps a selection of entries from being extracted.
type Obstacle struct {
	Hindrance Hindrance
	Entry     *store.Summary
	Path      string
	// LineStart and LineEnd count today's lines, and are 0 for the file as a whole.
	LineStart, LineEnd int
}

// Extract returns the group's files with only the selected entries' live deltas
// made on the base, and what stands in the way of that being exact.
func (a *Account) Extract(selected func(*store.Summary) bool) ([]Named, []Obstacle) {
	chosen := func(owner int) bool {
		o := a.owned(owner)
		return o.Entry != nil && selected(o.Entry)
	}
	versions := map[string]*Version{}
	var obstacles []Obstacle
	for _, f := range a.files {
		if shape := f.shape(chosen); shape.mode != "" {
			versions[shape.path] = a.render(shape, func(s *trace.Stroke) bool { return chosen(s.Owner) }).Version
		}
		if slices.ContainsFunc(f.owners, chosen) {
			obstacles = slices.Concat(obstacles, a.foundations(f, chosen), a.rewrites(f, chosen))
		}
	}
	var files []Named
	for _, path := range a.Paths {
		v := versions[path]
		if v == nil {
			v = &Version{}
		}
		if v.Key() != a.InBase(path).Key() {
			files = append(files, Named{path, v})
		}
	}
	return files, slices.Compact(obstacles)
}

// foundations finds the chosen records that build on unchosen ones.
func (a *Account) foundations(f *wovenFile, chosen func(int) bool) []Obstacle {
	var obstacles []Obstacle
	add := func(owner int, hindrance Hindrance) {
		o := a.owned(owner)
		obstacle := Obstacle{Hindrance: hindrance, Entry: o.Entry, Path: o.Path()}
		if own := o.Own(); len(own) > 0 {
			obstacle.LineStart, obstacle.LineEnd = own[0], own[len(own)-1]
		}
		obstacles = append(obstacles, obstacle)
	}
	restsOn := func(owner, under int) {
		switch {
		case !chosen(owner) || under == noOwner || under >= owner || chosen(under):
		case a.owned(under).Layer != nil:
			add(owner, RestsOnLayer)
		default:
			add(owner, RestsOnEntry)
		}
	}
	for _, s := range f.strokes {
		for _, under := range s.Covers {
			restsOn(s.Owner, under.Owner)
		}
	}
	for _, step := range f.forms {
		for _, owner := range f.owners {
			if step.path != "" || step.body != nil || step.deleted {
				restsOn(owner, step.owner)
			}
			if step.owner != noOwner && (step.body != nil || step.deleted) {
				restsOn(step.owner, owner)
			}
		}
	}
	for _, owner := range f.conflicted {
		if chosen(owner) && owner == f.owners[len(f.owners)-1] {
			add(owner, Conflicted)
		}
	}
	return obstacles
}

// rewrites finds the unexplained edits that replace or remove what the chosen records wrote.
func (a *Account) rewrites(f *wovenFile, chosen func(int) bool) []Obstacle {
	shape := f.shape(everyOwner)
	if shape.mode == "" {
		return nil
	}
	baseline, top := a.render(shape, trace.Everything), a.OnTop(shape.path)
	if baseline.Opaque() || top.Opaque() || !top.Exists() {
		if last := f.owners[len(f.owners)-1]; chosen(last) && baseline.Hash != top.Hash {
			return []Obstacle{{Hindrance: RewrittenSince, Entry: a.owned(last).Entry, Path: shape.path}}
		}
		return nil
	}
	var obstacles []Obstacle
	for _, e := range diff.Edits(baseline.Lines, top.Lines) {
		for i := e.OldStart; i < e.OldEnd; i++ {
			o := baseline.owners[i]
			if o == nil || o.Entry == nil || !chosen(len(a.Outcomes)-1-slices.Index(a.Outcomes, o)) || keeps(top.Lines[e.NewStart:e.NewEnd], baseline.Lines[i]) {
				continue
			}
			start, end := e.Span(len(top.Lines))
			obstacles = append(obstacles, Obstacle{RewrittenSince, o.Entry, shape.path, start, end})
			break
		}
	}
	return obstacles
}

// keeps reports whether a line is among its replacements but for white space, as a last line is that gains a newline.
func keeps(replacements []string, line string) bool {
	squeezed := trace.Squeeze(line)
	return squeezed == "" || slices.ContainsFunc(replacements, func(r string) bool { return trace.Squeeze(r) == squeezed })
}
