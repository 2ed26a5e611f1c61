package netdiff

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// State is how much of a file's diff a person has read.
type State int

// A file is PartlyRead if some of it was read, or if it has changed since it was.
const (
	NotRead State = iota
	PartlyRead
	Read
)

// reader is one person's marks and reviews at one moment, or everybody's, as they bear on a diff. It serves one operation.
type reader struct {
	*Diff
	person    string
	everybody bool
	index     *store.Index
	// marks is oldest first, and byName lists them under each name that they give a file.
	marks  []*mark
	byName map[string][]*mark
}

// mark is a stored mark, with the names that its file has on the scope's base.
type mark struct {
	*store.ReadMark
	source, path string
	// own says that the mark is an earlier look at the same work, so that what it saw and is gone was taken back out.
	own bool
}

func (d *Diff) reader(ctx context.Context, everybody bool) (*reader, error) {
	w := d.workspace()
	stored, err := w.Timeline.ReadMarks()
	if err != nil {
		return nil, err
	}
	r := &reader{Diff: d, person: w.Person(ctx), everybody: everybody, byName: map[string][]*mark{}}
	if r.index, err = w.Timeline.Index(); err != nil {
		return nil, err
	}
	for i := range stored {
		if !everybody && !store.SamePerson(stored[i].By, r.person) {
			continue
		}
		m := &mark{ReadMark: &stored[i], source: stored[i].SourcePath(), path: stored[i].Path, own: d.follows(&stored[i])}
		if m.own {
			d.followRename(ctx, m)
		}
		r.marks, r.byName[m.path] = append(r.marks, m), append(r.byName[m.path], m)
		if m.source != m.path {
			r.byName[m.source] = append(r.byName[m.source], m)
		}
	}
	return r, ctx.Err()
}

// follows reports whether the scope shows a later state of the work that a mark was set on.
func (d *Diff) follows(m *store.ReadMark) bool {
	if d.Scope.Kind == Topic {
		return m.Topic == d.topicID()
	}
	ahead := !d.disk && m.Uncommitted && m.To == d.tip
	return d.latest && m.Branch == d.branch && !ahead
}

// followRename gives a mark the name that its file has on a base that has moved.
func (d *Diff) followRename(ctx context.Context, m *mark) {
	if m.From == d.from || d.has(m.From) || m.Before.Mode == "" || d.named[m.source] != nil || d.named[m.path] != nil {
		return
	}
	if inBase, err := d.base.Object(m.source); err != nil || inBase.Mode != "" {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.renames[m.From] == nil && repo.IsObjectID(m.From) && d.from != "" {
		d.renames[m.From] = map[string]string{}
		// If git has pruned the mark's base, the file is read again under its new name.
		differences, _ := d.look().Repo.Differences(ctx, m.From, d.from)
		for _, difference := range differences {
			d.renames[m.From][difference.OldPath] = difference.Path
		}
	}
	if to := d.renames[m.From][m.source]; to != "" && m.source == m.path {
		m.source, m.path = to, to
	}
}

func (r *reader) reviewed(id string) bool {
	e := r.index.Find(id)
	return e != nil && (r.everybody && e.Verified || e.HasMarkOf(r.person))
}

// marksOf returns, oldest first, the marks on a file under any name that it has had.
func (r *reader) marksOf(f *File) []*mark {
	var marks []*mark
	names := f.names()
	for i := 0; i < len(names); i++ {
		for _, m := range r.byName[names[i]] {
			if slices.Contains(marks, m) {
				continue
			}
			marks = append(marks, m)
			for _, name := range []string{m.source, m.path} {
				if r.named[name] == nil && !slices.Contains(names, name) {
					names = append(names, name)
				}
			}
		}
	}
	slices.SortStableFunc(marks, func(a, b *mark) int { return a.Date.Compare(b.Date) })
	return marks
}

// reviewedIn returns the ids of the reviewed entries that may have changed a file within the scope.
func (r *reader) reviewedIn(f *File) (ids []string) {
	for _, name := range f.names() {
		for _, e := range r.index.Touching(name) {
			if r.reviewed(e.ID) && r.mayHold(e) {
				ids = append(ids, e.ID)
			}
		}
	}
	return ids
}

// cachedState is a file's state, and the marks and reviews that it follows from.
type cachedState struct {
	basis string
	state State
}

func (r *reader) state(ctx context.Context, f *File) (State, error) {
	basis := r.reviewedIn(f)
	for _, m := range r.marksOf(f) {
		basis = append(basis, fmt.Sprint(m.Path, m.Date.UnixNano()))
	}
	if len(basis) == 0 {
		return NotRead, nil
	}
	now := cachedState{basis: strings.Join(basis, " ")}
	r.mu.Lock()
	cached := r.states[f]
	r.mu.Unlock()
	if cached.basis == now.basis {
		return cached.state, nil
	}
	var err error
	if _, now.state, err = r.known(ctx, f); err == nil {
		r.mu.Lock()
		r.states[f] = now
		r.mu.Unlock()
	}
	return now.state, err
}

// Progress returns how much this person has read of each of the diff's files, by the marks as they are now.
// A file that cannot be read has not been.
func (d *Diff) Progress(ctx context.Context) ([]State, error) {
	r, err := d.reader(ctx, false)
	if err != nil {
		return nil, err
	}
	states := make([]State, len(d.Files))
	for i, f := range d.Files {
		states[i] = Read
		for _, source := range f.inScope() {
			state, _ := r.state(ctx, source)
			states[i] = min(states[i], state)
		}
		// Of a file's unread part, nothing is read until all is.
		if f.sources != nil && states[i] != Read {
			states[i] = NotRead
		}
	}
	return states, ctx.Err()
}

// unread returns the part of each file that is left to read.
func (r *reader) unread(ctx context.Context) ([]*File, error) {
	left, err := r.leftFiles(ctx)
	if err != nil {
		return nil, err
	}
	var files []*File
	for _, f := range slices.Concat(r.all, left) {
		known, state, err := r.known(ctx, f)
		part := *f
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil: // The file is listed whole, and gives its error when it is loaded.
		case state == Read:
			continue
		case state == PartlyRead:
			part = *newFile(sideOf(known), f.after)
		}
		if part.Generated, part.sources = f.Generated, []*File{f}; part.before.exists() || part.after.exists() {
			files = append(files, &part)
		}
	}
	slices.SortStableFunc(files, func(a, b *File) int { return falseFirst(a.Generated, b.Generated) })
	return r.pairRenames(ctx, files, func(f *File) bool { return f.before.version != nil })
}

// leftFiles returns the files that were read and that the scope no longer changes. Both sides of each are the base's.
func (r *reader) leftFiles(ctx context.Context) ([]*File, error) {
	placed := map[*mark]bool{}
	place := func(f *File) {
		for _, m := range r.marksOf(f) {
			placed[m] = true
		}
	}
	for _, f := range r.all {
		place(f)
	}
	left := map[string]*File{}
	for _, m := range r.marks {
		if placed[m] || !m.own || !r.whole && m.From != r.from && r.Scope.Kind != Topic {
			continue
		}
		unchanged, err := r.unchanged(ctx, m.source)
		if err == nil && !unchanged.exists() {
			unchanged, err = r.unchanged(ctx, m.path)
		}
		if err != nil {
			return nil, err
		}
		f := &File{Path: unchanged.path, Kind: store.FileModified, before: unchanged, after: unchanged, Generated: capture.GeneratedKind(unchanged.path) != ""}
		place(f)
		left[f.Path] = f
	}
	return slices.SortedFunc(maps.Values(left), func(a, b *File) int { return strings.Compare(a.Path, b.Path) }), nil
}

// unchanged returns the version that a file has on both sides of the scope.
func (d *Diff) unchanged(ctx context.Context, path string) (side, error) {
	if d.Scope.Kind == Topic {
		s, err := d.storyOf(ctx, &File{Path: path, before: side{path: path}})
		if err != nil {
			return side{}, err
		}
		return sideOf(journal.Named{Path: path, Version: s.trace.Version(s.new.Weave, s.new.after).Version}), nil
	}
	if d.disk && d.look().Disk.Nested(path) {
		return d.inHead(ctx, path)
	}
	object, err := d.base.Object(path)
	return side{path: path, Object: object}, err
}
