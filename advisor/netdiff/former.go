package netdiff

import (
	"context"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// settledPage caches which marks are settled. A mark is settled if its file is no longer in the branch's diff and
// nothing of it is left to read, because the work reached the base or its removal was read too. On a long-lived branch
// that is nearly all marks. Each is stored with the newest mark on its file, and stays settled only while that mark
// exists.
type settledPage struct{ Marks map[markKey]markKey }

type markKey struct {
	Path string
	Date int64
}

func keyOf(m *store.ReadMark) markKey { return markKey{m.Path, m.Date.UnixNano()} }

func (d *Diff) settledPage() store.JournalPage {
	return store.JournalPage{Folder: "read", Key: d.branch}
}

// settledAmong returns those of the marks that the cache knows to be settled.
func (d *Diff) settledAmong(marks []store.ReadMark) map[markKey]markKey {
	if !d.whole || len(marks) == 0 {
		return nil
	}
	page := store.ReadJournal[settledPage](d.workspace().Timeline, d.settledPage())
	if page == nil {
		return nil
	}
	standing := map[markKey]bool{}
	for i := range marks {
		standing[keyOf(&marks[i])] = true
	}
	maps.DeleteFunc(page.Marks, func(key, newest markKey) bool { return !standing[key] || !standing[newest] })
	return page.Marks
}

// formerFiles returns the files that the scope no longer changes, but that still have something unread: lines that were
// read and have been taken out since. Both sides of each file are the base's version.
func (r *reader) formerFiles(ctx context.Context) ([]*File, error) {
	placed := map[*mark]bool{}
	place := func(f *File) {
		for _, m := range r.marksOf(f) {
			placed[m] = true
		}
	}
	for _, f := range r.all {
		place(f)
	}
	former, settled := map[string]*File{}, maps.Collect(maps.All(r.settled))
	for _, m := range r.marks {
		if _, done := r.settled[keyOf(m.ReadMark)]; done || placed[m] || !m.sameWork || !r.whole && m.From != r.from && r.Scope.Kind != Topic {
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
		if place(f); r.state(ctx, f) != Read {
			former[f.Path] = f
			continue
		}
		marks := r.marksOf(f)
		for _, m := range marks {
			settled[keyOf(m.ReadMark)] = keyOf(marks[len(marks)-1].ReadMark)
		}
	}
	if r.whole && !r.everybody && len(settled) > len(r.settled) {
		_ = store.WriteJournal(r.workspace().Timeline, r.settledPage(), &settledPage{settled}) // The page is only a cache.
	}
	return slices.SortedFunc(maps.Values(former), func(a, b *File) int { return strings.Compare(a.Path, b.Path) }), nil
}

// unchanged returns the version that a file has on both sides of the scope.
func (d *Diff) unchanged(ctx context.Context, path string) (side, error) {
	if d.Scope.Kind == Topic {
		s, err := d.historyOf(ctx, &File{Path: path, before: side{path: path}})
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
