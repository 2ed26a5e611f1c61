package netdiff

import (
	"cmp"
	"slices"
	"sync"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// addEntries adds the changes of the reviewed entries, because reviewing an entry counts as reading its lines. It
// returns their steps.
func (sum *readSum) addEntries(s fileHistory) weave.Selection {
	marked := map[string]bool{}
	for _, m := range sum.sameWorkMarks() {
		for _, id := range m.Entries {
			marked[id] = true
		}
	}
	// What a formatter did to an entry's lines is reviewed with the entry. But if a mark covers the entry, the mark
	// shows which bytes were seen, and any formatting since then is unread.
	reviewed := map[*weave.Step]bool{}
	for _, step := range slices.Concat(s.old.Steps(), s.new.Steps()) {
		reviewed[step] = step.InEntry() && sum.reviewed(step.Owner.ID) && (!marked[step.Owner.ID] || !sum.byFormatter(step))
	}
	isReviewed := func(step *weave.Step) bool { return reviewed[step] }
	sum.otherWork = append(sum.otherWork, readChange{change: change{sum.base, sum.withLines(s, isReviewed)}})
	w := s.new
	version := func(made weave.Selection) journal.Named {
		return s.trace.Version(w.Weave, func(step *weave.Step) bool { return w.before(step) || w.inScope(step) && made(step) })
	}
	if len(sum.sameWorkMarks()) == 0 && s.old == w && same(version(weave.None), sum.base) {
		// If the entry that created the file is not reviewed, the reviewed lines in that file count only through
		// withLines, above.
		if all := version(isReviewed); all.Version.Exists() || !sum.today.Version.Exists() {
			sum.sameWork = []readChange{{change: change{sum.base, all}}}
		}
		return isReviewed
	}
	for _, step := range w.Steps() {
		if w.inScope(step) && reviewed[step] && !marked[step.Owner.ID] {
			before := version(func(other *weave.Step) bool { return other.Seq < step.Seq })
			after := version(func(other *weave.Step) bool { return other.Seq < step.Seq || other == step })
			sum.sameWork = append(sum.sameWork, readChange{change: change{before, after}, date: sum.index.Find(step.Owner.ID).Date})
		}
	}
	// An early topic may have been read after a later entry was made, so a mark is ordered by the date of its last
	// entry instead of its own.
	for i, read := range sum.sameWork {
		if m := read.mark; m != nil && len(m.Entries) > 0 {
			if last := sum.index.Find(m.Entries[len(m.Entries)-1]); last != nil {
				sum.sameWork[i].date = last.Date
			}
		}
	}
	slices.SortStableFunc(sum.sameWork, func(a, b readChange) int { return a.date.Compare(b.date) })
	return isReviewed
}

// withoutRemoved takes out of the file as read the lines that today's file lacks because a reviewed entry removed them.
// Such lines can be left over if the changes that were read overlap, or if a commit has no trace of them.
func (sum *readSum) withoutRemoved(asRead journal.Named, s fileHistory, reviewed weave.Selection) journal.Named {
	if same(asRead, sum.today) || !asRead.Version.Exists() || journal.ContentOf(asRead.Version, sum.today.Version) != store.ContentText {
		return asRead
	}
	// ambiguous holds the lines whose text an unreviewed step removed too, so that it is unclear which of the two is
	// meant.
	ambiguous := map[string]bool{}
	for _, l := range s.old.Weave {
		if s.old.inScope(l.Removed) && !reviewed(l.Removed) && weave.HasWords(l.Text) {
			ambiguous[l.Text] = true
		}
	}
	w, recorded := s.writers(asRead, sum.today, true), sync.OnceValue(sum.recordedRemovals)
	var lines []string
	for i, line := range asRead.Version.Lines {
		switch step := w.removed[weave.Facts(w.before)+i]; {
		case step == takenBack && recorded()[line] > 0:
			recorded()[line]--
		case !reviewed.Picks(step) || ambiguous[line]:
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 && len(asRead.Version.Lines) > 0 && !sum.base.Version.Exists() && !sum.today.Version.Exists() {
		return sum.today
	}
	return journal.Named{Path: asRead.Path, Version: journal.Text(asRead.Version.Mode, lines)}
}

// recordedRemovals counts, by their text, the lines that reviewed entries have removed from the file since the start
// mark.
func (sum *readSum) recordedRemovals() map[string]int {
	removed := map[string]int{}
	for _, id := range sum.reviewedIn(sum.file) {
		e, err := sum.workspace().Timeline.Get(id)
		if err != nil || e.Origin.Branch != sum.branch && !sum.has(sum.held[id].Commit) || sum.start != nil && slices.Contains(sum.start.Entries, id) {
			continue
		}
		for _, f := range slices.DeleteFunc(e.Files, func(f store.File) bool { return !slices.Contains(sum.file.names(), f.Path) }) {
			for _, h := range f.Hunks {
				before, _, edits := diff.Split(h)
				for _, edit := range edits {
					for _, line := range before[edit.OldStart:edit.OldEnd] {
						removed[line]++
					}
				}
			}
		}
	}
	return removed
}

// sameWorkMarks returns the marks on earlier versions of this same work.
func (sum *readSum) sameWorkMarks() (marks []*mark) {
	if sum.start != nil {
		marks = append(marks, sum.start)
	}
	for _, read := range sum.sameWork {
		if read.mark != nil {
			marks = append(marks, read.mark)
		}
	}
	return marks
}

// byFormatter reports whether an entry's step is harmless white space, or what a commit hook made of its lines.
func (sum *readSum) byFormatter(step *weave.Step) bool {
	files, at := sum.index.Find(step.Owner.ID).Files, step.Owner.File
	if step.Status == weave.Reformatted || at >= len(files) {
		return true
	}
	// A hook's edit is added to the entry as a second item for the same path, so the first item cannot be one.
	if !slices.ContainsFunc(files[:at], func(f store.FileSummary) bool { return f.Path == files[at].Path }) {
		return false
	}
	e, err := sum.workspace().Timeline.Get(step.Owner.ID)
	return err != nil || at >= len(e.Files) || e.Files[at].Later.Hook
}

// withLines returns the scope's older side, with only those lines of the net diff applied that the selected steps added
// or removed.
func (sum *readSum) withLines(s fileHistory, made weave.Selection) journal.Named {
	w := s.writers(sum.base, sum.today, false)
	if !slices.ContainsFunc(w.steps(w.edits...), func(step *weave.Step) bool { return !made.Picks(step) }) {
		return sum.today
	}
	if journal.ContentOf(sum.base.Version, sum.today.Version) != store.ContentText {
		return sum.base
	}
	above, below := weave.Facts(w.before), weave.Facts(w.after)
	lines := weave.New(sum.base.Version.Lines)
	unknown := &weave.Step{}
	lines = lines.Change(lines.Read(weave.All), sum.today.Version.Lines, textEdits(sum.base.Version, sum.today.Version), weave.Labels{
		Added:   func(i int) *weave.Step { return cmp.Or(w.added[below+i], unknown) },
		Removed: func(i int) *weave.Step { return cmp.Or(w.removed[above+i], unknown) },
	})
	if !lines.Has(made) {
		return sum.base
	}
	return journal.Named{Path: sum.base.Path, Version: journal.Text(cmp.Or(sum.base.Version.Mode, sum.today.Version.Mode), lines.Read(made).Lines)}
}
