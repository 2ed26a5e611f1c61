package netdiff

import (
	"context"
	"slices"
	"time"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// known returns a file as far as it has been read: the scope's first side with every change made that was marked or reviewed.
// What is unread is the diff from that to the second side. The version is set only if the file is PartlyRead.
func (r *reader) known(ctx context.Context, f *File) (journal.Named, State, error) {
	marks, reviewed := r.marksOf(f), len(r.reviewedIn(f)) > 0
	if len(marks) == 0 && !reviewed {
		return journal.Named{}, NotRead, nil
	}
	marks, start, exact := r.current(ctx, f, marks)
	if exact {
		return journal.Named{}, Read, nil
	}
	base, today, err := r.readBoth(ctx, f)
	if err != nil {
		return journal.Named{}, NotRead, err
	}
	k := &knowledge{reader: r, file: f, base: base, today: today, start: start}
	k.sortMarks(ctx, marks)
	var known journal.Named
	if reviewed {
		s, err := r.storyOf(ctx, f)
		if err != nil {
			return journal.Named{}, NotRead, err
		}
		steps := k.addEntries(s)
		known = k.withoutRemoved(k.sum(ctx), s, steps)
	} else {
		known = k.sum(ctx)
	}
	switch {
	case same(known, today):
		return journal.Named{}, Read, ctx.Err()
	case same(known, base):
		return journal.Named{}, NotRead, ctx.Err()
	default:
		return known, PartlyRead, ctx.Err()
	}
}

// current drops the marks that a later look at the whole file has replaced, and returns that look, if any, as start.
// exact says that a mark which still counts is on the very two versions that the scope has.
func (r *reader) current(ctx context.Context, f *File, marks []*mark) (_ []*mark, start *mark, exact bool) {
	sameStart := false
	for i, m := range slices.Backward(marks) {
		fromBase := m.source == f.before.path && r.is(ctx, m.Before, f.before)
		if !sameStart && fromBase && m.path == f.Path && r.is(ctx, m.After, f.after) && (start == nil || !start.Whole || !r.whole) {
			return nil, nil, true
		}
		if start == nil && m.own && (r.Scope.Kind == Topic || fromBase && (m.Latest || outgrows(m, marks[:i])) || m.Whole && (r.whole || !r.has(m.From))) {
			marks, start, sameStart = marks[i:], m, fromBase
		}
	}
	return marks, start, false
}

// outgrows reports whether a mark covers the entries of all the earlier ones on its work, and more.
func outgrows(m *mark, earlier []*mark) bool {
	return slices.ContainsFunc(earlier, func(other *mark) bool { return other.own }) && !slices.ContainsFunc(earlier, func(other *mark) bool {
		missed := func(id string) bool { return !slices.Contains(m.Entries, id) }
		return other.own && (len(other.Entries) == 0 || len(other.Entries) == len(m.Entries) || slices.ContainsFunc(other.Entries, missed))
	})
}

// is reports whether a mark's version is one side of a file. It reads the side only if git's ids cannot tell.
func (d *Diff) is(ctx context.Context, v store.ReadVersion, s side) bool {
	switch {
	case v.Mode != s.Mode || !s.exists():
		return v.Mode == s.Mode
	case v.Blob != "" && s.ID != "":
		return v.Blob == s.ID
	}
	n, err := d.read(ctx, s)
	return err == nil && n.Version.Hash == v.Hash
}

// knowledge adds up what has been read of one file.
type knowledge struct {
	*reader
	file        *File
	base, today journal.Named
	// start is the last look at the whole file, or nil.
	start *mark
	// followed holds the earlier looks at this very work. What they saw counts in full, so a line that has gone since is unread.
	followed []reading
	// others holds whatever else was read. It counts only as far as today's file has it.
	others []reading
}

// reading is a change that was read, by a mark or by the review of an entry.
type reading struct {
	change
	date time.Time
	mark *mark
}

func (k *knowledge) sortMarks(ctx context.Context, marks []*mark) {
	var landed []reading
	for _, m := range marks {
		read := reading{k.changeOf(m), m.Date, m}
		switch {
		case !m.own:
			k.others = append(k.others, read)
		case k.goesOn(read) || !k.landed(ctx, read):
			k.followed = append(k.followed, read)
		default:
			landed = append(landed, read)
		}
	}
	for at := slices.IndexFunc(landed, k.goesOn); at >= 0; at = slices.IndexFunc(landed, k.goesOn) {
		k.followed = append(k.followed, landed[at])
		landed = slices.Delete(landed, at, at+1)
	}
	if len(k.followed) > 0 || k.start != nil || !k.latest {
		return
	}
	// The work may have been read under another name, before the branch was made, renamed or checked out.
	for _, read := range slices.Backward(k.others) {
		ahead := !k.disk && read.mark.Uncommitted && read.mark.To == k.tip
		if read.mark.Whole && !ahead && !same(read.towards(k.base, k.today), k.base) && !k.landed(ctx, read) {
			k.followed, k.start = []reading{read}, read.mark
			k.others = slices.DeleteFunc(k.others, func(other reading) bool { return !other.date.After(read.date) })
			return
		}
	}
}

// goesOn reports whether a reading starts where a followed one ends. It has then not landed either,
// although the base would seem to have it if it only takes the other's lines out again.
func (k *knowledge) goesOn(read reading) bool {
	return slices.ContainsFunc(k.followed, func(earlier reading) bool { return same(earlier.after, read.before) })
}

// changeOf returns what a mark is on. Of a rename that the scope shows as two files, each gets its half.
func (k *knowledge) changeOf(m *mark) change {
	c := change{k.versionOf(m.source, m.Before), k.versionOf(m.path, m.After)}
	if other := k.named[m.source]; other != nil && other != k.file {
		c.before = absent(m.path)
	}
	if other := k.named[m.path]; other != nil && other != k.file {
		c.after = absent(m.source)
	}
	return c
}

// versionOf returns one side of a mark. A text that neither the store nor git has is known by its hash alone.
func (k *knowledge) versionOf(path string, v store.ReadVersion) journal.Named {
	for _, end := range []*journal.Version{k.base.Version, k.today.Version} {
		if v.Mode != "" && v.Hash == end.Hash {
			known := *end
			known.Mode = v.Mode
			return journal.Named{Path: path, Version: &known}
		}
	}
	version := &journal.Version{Mode: v.Mode, Content: v.Content, Hash: v.Hash}
	if v.Content == store.ContentText {
		if text, err := k.workspace().Timeline.ReadText(v.Hash); err == nil {
			version = journal.Text(v.Mode, diff.Lines(string(text)))
		} else if blob, err := k.look().Repo.ReadObject(repo.Object{Mode: v.Mode, ID: v.Blob}); err == nil {
			version = k.look().VersionOf(path, blob)
		} else {
			version.Content = contentLost
		}
	}
	return journal.Named{Path: path, Version: version}
}

// contentLost is the content of a version whose text is gone. Such a version is never shown.
const contentLost store.Content = "lost"

// maxLandingCommits bounds the versions of the base that are searched for a change that was read.
const maxLandingCommits = 50

// landed reports whether the base has taken in a change since it was read. What happened to its lines after that is not the scope's.
func (k *knowledge) landed(ctx context.Context, read reading) bool {
	switch from := read.mark.From; {
	case from == k.from || k.has(from) || same(read.before, k.base):
		return false
	case same(read.after, k.base):
		return true
	}
	l, paths := k.look(), slices.Compact([]string{read.before.Path, read.after.Path})
	// If git cannot say, the change counts as the scope's, which errs towards showing it.
	commits, _ := l.Repo.Touching(ctx, read.mark.From, k.from, maxLandingCommits, paths)
	return slices.ContainsFunc(commits, func(commit string) bool {
		blob, err := l.Repo.Tree(commit).Read(ctx, read.after.Path)
		then := journal.Named{Path: read.after.Path, Version: l.VersionOf(read.after.Path, blob)}
		hasLines := then.Version.Hash == read.after.Version.Hash || journal.ContentOf(then.Version, read.after.Version) == store.ContentText
		return err == nil && hasLines && same(read.onto(then), then)
	})
}

// sum makes all the readings on the base.
func (k *knowledge) sum(ctx context.Context) journal.Named {
	known, waiting := k.base, k.followed
	for len(waiting) > 0 {
		var next reading
		next, waiting = k.takeNext(known, waiting)
		switch {
		case next.after.Version.Content == contentLost || next.before.Version.Content == contentLost:
		case same(next.before, known):
			known = next.after
		case k.start != nil && next.mark != nil && next.mark != k.start && (!next.mark.Latest || next.mark.After == k.start.After && next.mark.Path == k.start.Path):
			// A part that was read after the whole says nothing of what has gone since.
			k.others = append(k.others, next)
		case len(waiting) == 0 && next.gives(known, k.today):
			known = k.today
		case k.whole && next.mark != nil && next.mark.From != k.from && !k.has(next.mark.From) && same(known, k.base):
			known = k.rebased(ctx, next.change, known)
		default:
			known = next.onto(known)
		}
	}
	for _, read := range k.others {
		if same(known, k.today) {
			break
		}
		if nearer := read.towards(known, k.today); !same(nearer, known) && (read.mark == nil || !k.landed(ctx, read)) {
			known = nearer
		}
	}
	return known
}

// takeNext picks the reading to make next, joined with those that go on from it, and returns the rest.
// Work may be read in any order, so the versions decide, and the dates only where they cannot.
func (k *knowledge) takeNext(known journal.Named, waiting []reading) (reading, []reading) {
	startsFrom := func(version journal.Named) int {
		return slices.IndexFunc(waiting, func(read reading) bool { return same(read.before, version) })
	}
	at := slices.IndexFunc(waiting, func(read reading) bool { return read.mark != nil && read.mark == k.start })
	if at < 0 {
		at = startsFrom(known)
	}
	if at < 0 {
		at = max(0, slices.IndexFunc(waiting, func(read reading) bool {
			return !slices.ContainsFunc(waiting, func(other reading) bool { return same(other.after, read.before) })
		}))
	}
	next := waiting[at]
	for ; at >= 0; at = startsFrom(next.after) {
		next.after = waiting[at].after
		waiting = slices.Delete(waiting, at, at+1)
	}
	return next, waiting
}
