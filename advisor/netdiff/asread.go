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

// fileAsRead returns a file as the person has read it: the scope's older side, with every change applied that they
// marked or reviewed. What is unread is the diff from that version to the newer side. The version is returned only if
// the state is PartlyRead.
func (r *reader) fileAsRead(ctx context.Context, f *File) (journal.Named, State, error) {
	marks, reviewed := r.marksOf(f), len(r.reviewedIn(f)) > 0
	if len(marks) == 0 && !reviewed {
		return journal.Named{}, NotRead, nil
	}
	marks, start, exact := r.currentMarks(ctx, f, marks)
	if exact {
		return journal.Named{}, Read, nil
	}
	base, today, err := r.readBoth(ctx, f)
	if err != nil {
		return journal.Named{}, NotRead, err
	}
	sum := &readSum{reader: r, file: f, base: base, today: today, start: start}
	sum.sortMarks(ctx, marks)
	var asRead journal.Named
	if reviewed {
		s, err := r.historyOf(ctx, f)
		if err != nil {
			return journal.Named{}, NotRead, err
		}
		steps := sum.addEntries(s)
		asRead = sum.withoutRemoved(sum.total(ctx), s, steps)
	} else {
		asRead = sum.total(ctx)
	}
	switch {
	case same(asRead, today):
		return journal.Named{}, Read, ctx.Err()
	case same(asRead, base):
		return journal.Named{}, NotRead, ctx.Err()
	default:
		return asRead, PartlyRead, ctx.Err()
	}
}

// currentMarks finds the latest mark that covered all of this work on the file, and returns it as start, or nil. That
// mark replaces all the earlier ones, which are dropped. exact says that a mark which still counts is on exactly the
// two versions that the scope has, so the file is read.
func (r *reader) currentMarks(ctx context.Context, f *File, marks []*mark) (_ []*mark, start *mark, exact bool) {
	sameStart := false
	for i, m := range slices.Backward(marks) {
		fromBase := m.source == f.before.path && r.isSide(ctx, m.Before, f.before)
		if !sameStart && fromBase && m.path == f.Path && r.isSide(ctx, m.After, f.after) && (start == nil || !start.Whole || !r.whole) {
			return nil, nil, true
		}
		if start == nil && m.sameWork && (r.Scope.Kind == Topic || fromBase && (m.Latest || coversMoreThan(m, marks[:i])) || m.Whole && (r.whole || !r.has(m.From))) {
			marks, start, sameStart = marks[i:], m, fromBase
		}
	}
	return marks, start, false
}

// coversMoreThan reports whether there are earlier marks on the same work, and m covers all the entries of each of
// them, and more.
func coversMoreThan(m *mark, earlier []*mark) bool {
	return slices.ContainsFunc(earlier, func(other *mark) bool { return other.sameWork }) && !slices.ContainsFunc(earlier, func(other *mark) bool {
		missed := func(id string) bool { return !slices.Contains(m.Entries, id) }
		return other.sameWork && (len(other.Entries) == 0 || len(other.Entries) == len(m.Entries) || slices.ContainsFunc(other.Entries, missed))
	})
}

// isSide reports whether a mark's version equals one side of a file. It reads that side only if git's object ids cannot
// tell.
func (d *Diff) isSide(ctx context.Context, v store.ReadVersion, s side) bool {
	switch {
	case v.Mode != s.Mode || !s.exists():
		return v.Mode == s.Mode
	case v.Blob != "" && s.ID != "":
		return v.Blob == s.ID
	}
	n, err := d.read(ctx, s)
	return err == nil && n.Version.Hash == v.Hash
}

// readSum adds up the changes that have been read of one file. base and today are the file's two sides in the scope.
type readSum struct {
	*reader
	file        *File
	base, today journal.Named
	// start is the latest mark that covered all of this work on the file, or nil.
	start *mark
	// sameWork holds what was read of earlier versions of this same work. It counts in full, so if a line that was read
	// has gone since, its removal is unread.
	sameWork []readChange
	// otherWork holds everything else that was read, such as a change on another branch. It counts only as far as
	// today's file has the same edits.
	otherWork []readChange
}

// readChange is a change that was read. mark is nil if it was read by reviewing an entry.
type readChange struct {
	change
	date time.Time
	mark *mark
}

// sortMarks divides the marks between sameWork and otherWork, and drops those on this work whose change has since
// reached the base.
func (sum *readSum) sortMarks(ctx context.Context, marks []*mark) {
	var inBase []readChange
	for _, m := range marks {
		read := readChange{sum.changeOf(m), m.Date, m}
		switch {
		case !m.sameWork:
			sum.otherWork = append(sum.otherWork, read)
		case sum.continuesSameWork(read) || !sum.reachedBase(ctx, read):
			sum.sameWork = append(sum.sameWork, read)
		default:
			inBase = append(inBase, read)
		}
	}
	for at := slices.IndexFunc(inBase, sum.continuesSameWork); at >= 0; at = slices.IndexFunc(inBase, sum.continuesSameWork) {
		sum.sameWork = append(sum.sameWork, inBase[at])
		inBase = slices.Delete(inBase, at, at+1)
	}
	if len(sum.sameWork) > 0 || sum.start != nil || !sum.latest {
		return
	}
	// The work may have been read under another name, before the branch was made, renamed or checked out.
	for _, read := range slices.Backward(sum.otherWork) {
		ahead := !sum.disk && read.mark.Uncommitted && read.mark.To == sum.tip
		if read.mark.Whole && !ahead && !same(read.towards(sum.base, sum.today), sum.base) && !sum.reachedBase(ctx, read) {
			sum.sameWork, sum.start = []readChange{read}, read.mark
			sum.otherWork = slices.DeleteFunc(sum.otherWork, func(other readChange) bool { return !other.date.After(read.date) })
			return
		}
	}
}

// continuesSameWork reports whether a change starts from the version that one in sameWork ends with. If so, it has not
// reached the base either, although it would seem to have if it only removes that one's lines again.
func (sum *readSum) continuesSameWork(read readChange) bool {
	return slices.ContainsFunc(sum.sameWork, func(earlier readChange) bool { return same(earlier.after, read.before) })
}

// changeOf returns the change that a mark is on. If the mark is on a rename that the scope shows as two files, each
// file gets its own half: the deletion or the creation.
func (sum *readSum) changeOf(m *mark) change {
	c := change{sum.versionOf(m.source, m.Before), sum.versionOf(m.path, m.After)}
	if other := sum.named[m.source]; other != nil && other != sum.file {
		c.before = absent(m.path)
	}
	if other := sum.named[m.path]; other != nil && other != sum.file {
		c.after = absent(m.source)
	}
	return c
}

// versionOf returns one side of a mark. If neither the store nor git still has its text, the version has only a hash.
func (sum *readSum) versionOf(path string, v store.ReadVersion) journal.Named {
	for _, end := range []*journal.Version{sum.base.Version, sum.today.Version} {
		if v.Mode != "" && v.Hash == end.Hash {
			known := *end
			known.Mode = v.Mode
			return journal.Named{Path: path, Version: &known}
		}
	}
	version := &journal.Version{Mode: v.Mode, Content: v.Content, Hash: v.Hash}
	if v.Content == store.ContentText {
		if text, err := sum.workspace().Timeline.ReadText(v.Hash); err == nil {
			version = journal.Text(v.Mode, diff.Lines(string(text)))
		} else if blob, err := sum.look().Repo.ReadObject(repo.Object{Mode: v.Mode, ID: v.Blob}); err == nil {
			version = sum.look().VersionOf(path, blob)
		} else {
			version.Content = contentLost
		}
	}
	return journal.Named{Path: path, Version: version}
}

// contentLost is the content of a version whose text is gone. Such a version is never shown.
const contentLost store.Content = "lost"

// maxBaseCommits bounds the versions of the base that are searched for a change that was read.
const maxBaseCommits = 50

// reachedBase reports whether a change has been merged into the base since it was read. Whatever happened to its lines
// after that is no longer part of the scope.
func (sum *readSum) reachedBase(ctx context.Context, read readChange) bool {
	switch from := read.mark.From; {
	case from == sum.from || sum.has(from) || same(read.before, sum.base):
		return false
	case same(read.after, sum.base):
		return true
	}
	l, paths := sum.look(), slices.Compact([]string{read.before.Path, read.after.Path})
	// If git cannot say, the change counts as the scope's, which errs towards showing it.
	commits, _ := l.Repo.Touching(ctx, read.mark.From, sum.from, maxBaseCommits, paths)
	return slices.ContainsFunc(commits, func(commit string) bool {
		blob, err := l.Repo.Tree(commit).Read(ctx, read.after.Path)
		then := journal.Named{Path: read.after.Path, Version: l.VersionOf(read.after.Path, blob)}
		hasLines := then.Version.Hash == read.after.Version.Hash || journal.ContentOf(then.Version, read.after.Version) == store.ContentText
		return err == nil && hasLines && same(read.onto(then), then)
	})
}

// total applies all the changes that were read to the base, and returns the file as read.
func (sum *readSum) total(ctx context.Context) journal.Named {
	asRead, waiting := sum.base, sum.sameWork
	for len(waiting) > 0 {
		var next readChange
		next, waiting = sum.takeNext(asRead, waiting)
		switch {
		case next.after.Version.Content == contentLost || next.before.Version.Content == contentLost:
		case same(next.before, asRead):
			asRead = next.after
		case sum.start != nil && next.mark != nil && next.mark != sum.start && (!next.mark.Latest || next.mark.After == sum.start.After && next.mark.Path == sum.start.Path):
			// A mark on only part of the work, set after the mark on all of it, does not show which lines have gone
			// since.
			sum.otherWork = append(sum.otherWork, next)
		case len(waiting) == 0 && next.gives(asRead, sum.today):
			asRead = sum.today
		case sum.whole && next.mark != nil && next.mark.From != sum.from && !sum.has(next.mark.From) && same(asRead, sum.base):
			asRead = sum.rebased(ctx, next.change, asRead)
		default:
			asRead = next.onto(asRead)
		}
	}
	for _, read := range sum.otherWork {
		if same(asRead, sum.today) {
			break
		}
		if nearer := read.towards(asRead, sum.today); !same(nearer, asRead) && (read.mark == nil || !sum.reachedBase(ctx, read)) {
			asRead = nearer
		}
	}
	return asRead
}

// takeNext picks the change to apply next, joins it with any that continue it, and returns it with the rest. Work may
// be read in any order, so the changes are ordered by their versions, and by date only where the versions do not
// decide.
func (sum *readSum) takeNext(asRead journal.Named, waiting []readChange) (readChange, []readChange) {
	startsFrom := func(version journal.Named) int {
		return slices.IndexFunc(waiting, func(read readChange) bool { return same(read.before, version) })
	}
	at := slices.IndexFunc(waiting, func(read readChange) bool { return read.mark != nil && read.mark == sum.start })
	if at < 0 {
		at = startsFrom(asRead)
	}
	if at < 0 {
		at = max(0, slices.IndexFunc(waiting, func(read readChange) bool {
			return !slices.ContainsFunc(waiting, func(other readChange) bool { return same(other.after, read.before) })
		}))
	}
	next := waiting[at]
	for ; at >= 0; at = startsFrom(next.after) {
		next.after = waiting[at].after
		waiting = slices.Delete(waiting, at, at+1)
	}
	return next, waiting
}
