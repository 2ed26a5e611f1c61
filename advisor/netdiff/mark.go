package netdiff

import (
	"context"
	"errors"
	"slices"
	"time"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// maxMarkAge is how long a mark is kept.
const maxMarkAge = 180 * 24 * time.Hour

// Marked is what marking some files read, or unread, has done.
type Marked struct {
	// Workspace is linked, even if the one that the diff was opened in was not.
	Workspace *capture.Workspace
	Files     []*File
	// Entries lists the entries that became reviewed, or that are no longer reviewed.
	Entries []*store.Summary

	added, dropped []store.ReadMark
	revisions      []store.Revision
}

// Undo puts the marks and the reviews back as they were.
func (m *Marked) Undo() error {
	if len(m.added)+len(m.dropped)+len(m.revisions) == 0 {
		return nil
	}
	t, added := m.Workspace.Timeline, indexMarks(m.added)
	_, err := t.UpdateReadMarks(func(marks []store.ReadMark) []store.ReadMark {
		return append(slices.DeleteFunc(marks, added.has), m.dropped...)
	})
	for _, r := range slices.Backward(m.revisions) {
		err = errors.Join(err, t.Undo(r))
	}
	return err
}

// markIndex holds marks by their file.
type markIndex map[string][]*store.ReadMark

func indexMarks(marks []store.ReadMark) markIndex {
	index := markIndex{}
	for i := range marks {
		index[marks[i].Path] = append(index[marks[i].Path], &marks[i])
	}
	return index
}

func (x markIndex) has(m store.ReadMark) bool { return slices.ContainsFunc(x[m.Path], m.Is) }

// Mark marks some of the diff's files as read, in the versions that the diff has. It then marks as reviewed each entry
// that is now read in full. If the repository has no project yet, it links one.
func (d *Diff) Mark(ctx context.Context, files []*File) (*Marked, error) {
	sources := inScope(files)
	if len(sources) == 0 && len(d.Entries) == 0 && !d.workspace().Linked() {
		return &Marked{Workspace: d.workspace()}, nil
	}
	if err := d.link(ctx); err != nil {
		return nil, err
	}
	m := &Marked{Workspace: d.workspace(), Files: files}
	var err error
	if m.added, err = d.newMarks(ctx, sources); err != nil {
		return nil, err
	}
	added := indexMarks(m.added)
	m.dropped, err = m.Workspace.Timeline.UpdateReadMarks(func(marks []store.ReadMark) []store.ReadMark {
		return append(slices.DeleteFunc(marks, func(old store.ReadMark) bool {
			return time.Since(old.Date) > maxMarkAge || slices.ContainsFunc(added[old.Path], func(fresh *store.ReadMark) bool { return replaces(fresh, &old) })
		}), m.added...)
	})
	if err != nil {
		return nil, err
	}
	return m, d.reviewWhatIsRead(ctx, m)
}

// MarkAll marks all of the diff's files read, and with them the files that were read earlier and that the scope no
// longer changes.
func (d *Diff) MarkAll(ctx context.Context) (*Marked, error) {
	if d.Scope.Unread {
		return d.Mark(ctx, d.Files)
	}
	r, err := d.reader(ctx, false)
	if err != nil {
		return nil, err
	}
	former, err := r.formerFiles(ctx)
	if err != nil {
		return nil, err
	}
	return d.Mark(ctx, slices.Concat(d.Files, slices.DeleteFunc(former, func(f *File) bool { return !d.Scope.keeps(f) })))
}

func inScope(files []*File) (sources []*File) {
	for _, f := range files {
		sources = append(sources, f.inScope()...)
	}
	return sources
}

// replaces reports whether a new mark on a file makes an older one unnecessary. A mark on a file that the scope no
// longer changes replaces none, because the work that they are on may only have moved to another branch.
func replaces(fresh, old *store.ReadMark) bool {
	switch {
	case !store.SamePerson(fresh.By, old.By) || fresh.Branch != old.Branch || fresh.Topic != old.Topic:
		return false
	case fresh.Topic != "" || fresh.Before == old.Before && fresh.After == old.After && fresh.OldPath == old.OldPath && (fresh.Whole || !old.Whole):
		return true
	case fresh.Before == fresh.After && fresh.OldPath == "":
		return false
	}
	return fresh.Whole && old.Whole || fresh.Uncommitted && old.Uncommitted && fresh.From == old.From
}

func (d *Diff) link(ctx context.Context) error {
	w := d.workspace()
	if w.Linked() {
		return nil
	}
	linked, err := capture.Link(ctx, w.Store, store.Project{RepoPath: w.Repo.Root})
	if err != nil {
		return err
	}
	look, _, err := linked.Look(ctx)
	if err == nil {
		d.current.Store(&workspaceLook{linked, look})
	}
	return err
}

// newMarks returns a mark on each of the scope's own files, and keeps the texts that they need.
func (d *Diff) newMarks(ctx context.Context, files []*File) ([]store.ReadMark, error) {
	person, now := d.workspace().Person(ctx), time.Now().UTC()
	branch, err := d.branchForMarks(ctx)
	if err != nil {
		return nil, err
	}
	marks := make([]store.ReadMark, len(files))
	for i, f := range files {
		before, after, err := d.readBoth(ctx, f)
		if err != nil {
			return nil, err
		}
		m := &marks[i]
		*m = store.ReadMark{
			By: person, Date: now, Path: f.Path, OldPath: f.OldPath, Branch: branch, Topic: d.topicID(),
			From: d.from, To: d.tip, Uncommitted: d.disk && !f.committed, Latest: d.latest, Whole: d.whole,
		}
		if d.whole && d.Scope.Kind == Range {
			m.Range = d.baseBranch + ".." + branch
		}
		secret := journal.ContentOf(before.Version, after.Version) == store.ContentSecret
		if m.Before, err = d.keep(before.Version, f.before, secret); err != nil {
			return nil, err
		}
		if m.After, err = d.keep(after.Version, f.after, secret); err != nil {
			return nil, err
		}
		if d.Scope.Kind == Topic {
			onDisk, err := d.look().OnDisk(ctx, f.Path)
			m.Latest = err == nil && onDisk.Key() == after.Version.Key()
		}
		if m.Entries, err = d.entriesIn(ctx, f); err != nil {
			return nil, err
		}
	}
	return marks, nil
}

// keep returns one side of a mark, and stores its text unless either side of the file is secret.
func (d *Diff) keep(v *journal.Version, s side, secret bool) (store.ReadVersion, error) {
	kept := store.ReadVersion{Mode: v.Mode, Content: v.Content, Hash: v.Hash}
	if !v.Exists() || secret {
		return kept, nil
	}
	if kept.Blob = s.ID; v.Opaque() {
		return kept, nil
	}
	return kept, d.workspace().Timeline.KeepReadText(v.Bytes())
}

// entriesIn returns the ids of the entries that changed a file within the scope.
func (d *Diff) entriesIn(ctx context.Context, f *File) ([]string, error) {
	index := d.look().Index
	if !slices.ContainsFunc(f.names(), func(name string) bool { return slices.ContainsFunc(index.Touching(name), d.mayHold) }) {
		return nil, nil
	}
	s, err := d.historyOf(ctx, f)
	if err != nil {
		return nil, err
	}
	return s.entries(), nil
}

// Unmark makes some of the diff's files unread, and takes back the review of the entries that changed them. Other files
// of those entries that counted as read get marks of their own, so that they stay read.
func (d *Diff) Unmark(ctx context.Context, files []*File) (*Marked, error) {
	w := d.workspace()
	m := &Marked{Workspace: w, Files: files}
	if !w.Linked() {
		return m, nil
	}
	r, err := d.reader(ctx, false)
	if err != nil {
		return nil, err
	}
	sources, dropped := inScope(files), markIndex{}
	var entries []string
	for _, f := range sources {
		ids, err := d.entriesIn(ctx, f)
		if err != nil {
			return nil, err
		}
		marks, err := r.marksOn(ctx, f)
		if err != nil {
			return nil, err
		}
		for _, mark := range marks {
			dropped[mark.Path] = append(dropped[mark.Path], mark.ReadMark)
		}
		entries = append(entries, slices.DeleteFunc(ids, func(id string) bool { return !r.reviewed(id) || slices.Contains(entries, id) })...)
	}
	stillRead := slices.DeleteFunc(slices.Clone(d.all), func(f *File) bool {
		if slices.Contains(sources, f) || !slices.ContainsFunc(r.reviewedIn(f), func(id string) bool { return slices.Contains(entries, id) }) {
			return true
		}
		return r.state(ctx, f) != Read
	})
	if m.added, err = d.newMarks(ctx, stillRead); err != nil {
		return nil, err
	}
	m.dropped, err = w.Timeline.UpdateReadMarks(func(marks []store.ReadMark) []store.ReadMark {
		return append(slices.DeleteFunc(marks, dropped.has), m.added...)
	})
	for _, id := range entries {
		if err == nil {
			err = m.review(id, r.person, false)
		}
	}
	return m, err
}

// marksOn returns the marks that make any of a file's diff read.
func (r *reader) marksOn(ctx context.Context, f *File) ([]*mark, error) {
	base, today, err := r.readBoth(ctx, f)
	if err != nil {
		return nil, err
	}
	sum := &readSum{reader: r, file: f, base: base, today: today}
	return slices.DeleteFunc(r.marksOf(f), func(m *mark) bool {
		sameWork := m.sameWork && (r.whole || r.Scope.Kind == Topic || m.From == r.from)
		return !sameWork && same(sum.changeOf(m).towards(base, today), base)
	}), nil
}

func (m *Marked) review(id, person string, reviewed bool) error {
	revision, err := m.Workspace.Timeline.Mark(id, person, reviewed, nil)
	if err == nil {
		m.revisions, m.Entries = append(m.revisions, revision), append(m.Entries, revision.After.Summary())
	}
	return err
}
