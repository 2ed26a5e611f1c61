package netdiff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
)

// maxKeptTraces bounds the files whose history a diff keeps in memory.
const maxKeptTraces = 32

// trace returns the history, within the scope, of the files that have had some names.
func (d *Diff) trace(ctx context.Context, names []string) (*journal.Trace, error) {
	key := strings.Join(names, "\x00")
	d.mu.Lock()
	t := d.traces[key]
	d.mu.Unlock()
	if t != nil {
		return t, nil
	}
	history, err := d.history.get(func() (*journal.Range, error) { return d.look().Range(ctx, d.commits, d.tip, d.disk) })
	if err != nil {
		return nil, err
	}
	if _, err := d.prepared.get(func() (bool, error) { return true, d.prepare(ctx) }); err != nil {
		return nil, err
	}
	if t, err = d.look().Trace(ctx, history, names); err != nil {
		return nil, err
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.traces) == maxKeptTraces {
		clear(d.traces)
	}
	d.traces[key] = t
	return t, nil
}

// prepare asks git about all the files at once, which saves starting a process for each file's trace.
func (d *Diff) prepare(ctx context.Context) error {
	l := d.look()
	var paths []string
	for _, f := range d.all {
		if d.disk || len(l.Index.Touching(f.Path)) > 0 {
			paths = append(paths, f.names()...)
		}
	}
	for _, e := range d.Entries {
		for _, f := range e.Files {
			paths = append(paths, f.Path)
		}
	}
	if len(paths) == 0 {
		return nil
	}
	_, err := l.Disk.Index(ctx, paths)
	return cmp.Or(err, l.Disk.Prepare(ctx, paths))
}

// fileHistory is how one of a scope's files got from its older side to its newer.
type fileHistory struct {
	trace *journal.Trace
	// old and new are the weaves that hold the two sides. They are one and the same
	// unless the journal and the net diff disagree on whether the file was renamed.
	old, new *scopedWeave
}

// scopedWeave is a weave with the selections of steps that give its older and its newer side in the scope.
type scopedWeave struct {
	weave.Weave
	before, after weave.Selection
}

// inScope picks the steps that the scope shows: those that its newer side has and its older side lacks.
func (s *scopedWeave) inScope(step *weave.Step) bool {
	return step != nil && s.after(step) && !s.before(step)
}

// historyOf traces one of the diff's files through the scope.
func (d *Diff) historyOf(ctx context.Context, f *File) (fileHistory, error) {
	names := f.names()
	for _, source := range f.sources {
		names = append(names, source.names()...)
	}
	slices.Sort(names)
	t, err := d.trace(ctx, slices.Compact(names))
	if err != nil {
		return fileHistory{}, err
	}
	s, oldName := fileHistory{trace: t}, f.inScope()[0].before.path
	var passing *scopedWeave
	for _, w := range t.Files {
		next := &scopedWeave{Weave: w}
		next.before, next.after = d.selections(w)
		if w.Name(next.before) == oldName {
			s.old = next
		}
		if w.Name(next.after) == f.Path {
			s.new = next
		}
		if slices.Contains(w.Names(), f.Path) {
			passing = next
		}
	}
	none := &scopedWeave{before: weave.None, after: weave.All}
	s.old, s.new = cmp.Or(s.old, s.new, passing, none), cmp.Or(s.new, s.old, passing, none)
	return s, nil
}

// entries returns the ids of the entries that have a step in the scope, in the order of their steps.
func (s fileHistory) entries() (ids []string) {
	for _, w := range []*scopedWeave{s.old, s.new} {
		for _, step := range w.Steps() {
			if w.inScope(step) && step.InEntry() && !slices.Contains(ids, step.Owner.ID) {
				ids = append(ids, step.Owner.ID)
			}
		}
	}
	return ids
}
