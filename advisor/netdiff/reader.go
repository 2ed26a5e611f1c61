package netdiff

import (
	"context"
	"fmt"
	"slices"
	"strings"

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

// reader answers how much of a diff has been read, from one person's marks and reviews or from everybody's. Each
// operation takes a new one.
type reader struct {
	*Diff
	person    string
	everybody bool
	index     *store.Index
	// marks is oldest first. byName lists the same marks under their file's old and new names.
	marks  []*mark
	byName map[string][]*mark
	// settled holds the marks that the settledPage says need no further look.
	settled map[markKey]markKey
}

// mark is a stored mark. source and path are its file's names before and after the change, updated if the base has
// since renamed the file.
type mark struct {
	*store.ReadMark
	source, path string
	// sameWork says that the mark is on an earlier version of the work that the scope shows. If a line that it covered
	// is gone, that line was taken back out.
	sameWork bool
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
	r.settled = d.settledAmong(stored)
	for i := range stored {
		if !everybody && !store.SamePerson(stored[i].By, r.person) {
			continue
		}
		m := &mark{ReadMark: &stored[i], source: stored[i].SourcePath(), path: stored[i].Path, sameWork: d.follows(&stored[i])}
		if _, done := r.settled[keyOf(m.ReadMark)]; m.sameWork && !done {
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

// followRename updates a mark's names if the base has renamed its file since the mark was set.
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

// cachedState is how much of a file has been read. basis identifies the versions, marks and reviews that this was
// worked out from.
type cachedState struct {
	basis string
	state State
	// asRead is set if the file is PartlyRead.
	asRead journal.Named
}

// lookUp is fileAsRead, with the last answer for each file cached.
func (r *reader) lookUp(ctx context.Context, f *File) (journal.Named, State, error) {
	basis := r.reviewedIn(f)
	for _, m := range r.marksOf(f) {
		basis = append(basis, fmt.Sprint(m.Path, m.Date.UnixNano()))
	}
	if len(basis) == 0 {
		return journal.Named{}, NotRead, nil
	}
	now := cachedState{basis: f.Version() + strings.Join(basis, " ")}
	r.mu.Lock()
	cached := r.states[f.Path]
	r.mu.Unlock()
	if cached.basis == now.basis {
		return cached.asRead, cached.state, nil
	}
	var err error
	if now.asRead, now.state, err = r.fileAsRead(ctx, f); err == nil {
		r.mu.Lock()
		r.states[f.Path] = now
		r.mu.Unlock()
	}
	return now.asRead, now.state, err
}

// state returns how much of a file has been read. A file that cannot be loaded counts as not read, and gives its error
// when it is shown or marked.
func (r *reader) state(ctx context.Context, f *File) State {
	if _, state, err := r.lookUp(ctx, f); err == nil {
		return state
	}
	return NotRead
}

// Progress returns how much this person has read of each of the diff's files, by the marks as they are now.
func (d *Diff) Progress(ctx context.Context) ([]State, error) {
	r, err := d.reader(ctx, false)
	if err != nil {
		return nil, err
	}
	states := make([]State, len(d.Files))
	for i, f := range d.Files {
		states[i] = Read
		for _, source := range f.inScope() {
			states[i] = min(states[i], r.state(ctx, source))
		}
		// A File that is only the unread part of a diff is never PartlyRead.
		if f.sources != nil && states[i] != Read {
			states[i] = NotRead
		}
	}
	return states, ctx.Err()
}
