package netdiff

import (
	"cmp"
	"context"
	"slices"
	"time"

	"code-timeline/store"
)

func (d *Diff) findGenerated(ctx context.Context) error {
	paths := make([]string, len(d.all))
	for i, f := range d.all {
		paths[i] = f.Path
	}
	generated, err := d.workspace().Generated(ctx, paths)
	for _, f := range d.all {
		f.Generated = generated[f.Path]
	}
	return err
}

// rank is when the work on a file began.
type rank struct {
	// commit is the index of the first commit that changed the file, or the number of commits if none did.
	commit int
	// entry is the date of the first entry that changed the file, or zero if none did. place is the file's index in
	// that entry.
	entry time.Time
	place int
}

// sort puts the files in the order of the work: by commit, then by entry, and then by name. Generated files come last.
func (d *Diff) sort() {
	ranks := make(map[*File]rank, len(d.all))
	for _, f := range d.all {
		ranks[f] = d.rankOf(f)
	}
	slices.SortFunc(d.all, func(a, b *File) int {
		x, y := ranks[a], ranks[b]
		return cmp.Or(falseFirst(a.Generated, b.Generated), cmp.Compare(x.commit, y.commit),
			falseFirst(x.entry.IsZero(), y.entry.IsZero()), x.entry.Compare(y.entry), cmp.Compare(x.place, y.place), cmp.Compare(a.Path, b.Path))
	})
}

func (d *Diff) rankOf(f *File) rank {
	l, r := d.look(), rank{commit: len(d.commits)}
	for _, name := range f.names() {
		if first, changed := d.firstChanges[name]; changed {
			r.commit = min(r.commit, first)
		}
		for _, e := range l.Index.Touching(name) {
			elsewhere := d.held[e.ID].Commit == "" && !d.has(e.Commit) && e.Origin.Branch != d.branch && !l.Ours(e.Origin)
			if (r.entry.IsZero() || e.Date.Before(r.entry)) && d.mayHold(e) && !elsewhere {
				r.entry, r.place = e.Date, slices.IndexFunc(e.Files, func(file store.FileSummary) bool { return file.Path == name || file.OldPath == name })
			}
		}
	}
	return r
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
