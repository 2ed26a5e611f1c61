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

// addEntries adds the reviewed entries, since reviewing an entry reads its lines, and returns their steps.
func (k *knowledge) addEntries(s story) weave.Selection {
	marked := map[string]bool{}
	for _, m := range k.ownMarks() {
		for _, id := range m.Entries {
			marked[id] = true
		}
	}
	// A formatter's work stays with the entry. But where a mark says which bytes were seen, it is news.
	reviewed := map[*weave.Step]bool{}
	for _, step := range slices.Concat(s.old.Steps(), s.new.Steps()) {
		reviewed[step] = step.InEntry() && k.reviewed(step.Owner.ID) && (!marked[step.Owner.ID] || !k.byFormatter(step))
	}
	isReviewed := func(step *weave.Step) bool { return reviewed[step] }
	k.others = append(k.others, reading{change: change{k.base, k.withLines(s, isReviewed)}})
	w := s.new
	version := func(made weave.Selection) journal.Named {
		return s.trace.Version(w.Weave, func(step *weave.Step) bool { return w.before(step) || w.own(step) && made(step) })
	}
	if len(k.ownMarks()) == 0 && s.old == w && same(version(weave.None), k.base) {
		// Lines in a file whose making nobody has read are left to withLines.
		if all := version(isReviewed); all.Version.Exists() || !k.today.Version.Exists() {
			k.followed = []reading{{change: change{k.base, all}}}
		}
		return isReviewed
	}
	for _, step := range w.Steps() {
		if w.own(step) && reviewed[step] && !marked[step.Owner.ID] {
			before := version(func(other *weave.Step) bool { return other.Seq < step.Seq })
			after := version(func(other *weave.Step) bool { return other.Seq < step.Seq || other == step })
			k.followed = append(k.followed, reading{change: change{before, after}, date: k.index.Find(step.Owner.ID).Date})
		}
	}
	// An early topic may have been read after a later entry was made, so a mark takes its place from its entries.
	for i, read := range k.followed {
		if m := read.mark; m != nil && len(m.Entries) > 0 {
			if last := k.index.Find(m.Entries[len(m.Entries)-1]); last != nil {
				k.followed[i].date = last.Date
			}
		}
	}
	slices.SortStableFunc(k.followed, func(a, b reading) int { return a.date.Compare(b.date) })
	return isReviewed
}

// withoutRemoved takes out of a version the lines that today's file lacks because a reviewed entry removed them.
// Readings that overlap can leave such lines in, as can a commit that has no trace of them.
func (k *knowledge) withoutRemoved(known journal.Named, s story, reviewed weave.Selection) journal.Named {
	if same(known, k.today) || !known.Version.Exists() || journal.ContentOf(known.Version, k.today.Version) != store.ContentText {
		return known
	}
	// doubted holds the lines that some other step removed too, so that it is unsure which is meant.
	doubted := map[string]bool{}
	for _, l := range s.old.Weave {
		if s.old.own(l.Removed) && !reviewed(l.Removed) && weave.HasWords(l.Text) {
			doubted[l.Text] = true
		}
	}
	w, recorded := s.writers(known, k.today, true), sync.OnceValue(k.recordedRemovals)
	var lines []string
	for i, line := range known.Version.Lines {
		switch step := w.removed[weave.Facts(w.before)+i]; {
		case step == takenBack && recorded()[line] > 0:
			recorded()[line]--
		case !reviewed.Picks(step) || doubted[line]:
			lines = append(lines, line)
		}
	}
	if len(lines) == 0 && len(known.Version.Lines) > 0 && !k.base.Version.Exists() && !k.today.Version.Exists() {
		return k.today
	}
	return journal.Named{Path: known.Path, Version: journal.Text(known.Version.Mode, lines)}
}

// recordedRemovals counts, by their text, the lines that reviewed entries have removed from the file since the last look at all of it.
func (k *knowledge) recordedRemovals() map[string]int {
	removed := map[string]int{}
	for _, id := range k.reviewedIn(k.file) {
		e, err := k.workspace().Timeline.Get(id)
		if err != nil || e.Origin.Branch != k.branch && !k.has(k.held[id].Commit) || k.start != nil && slices.Contains(k.start.Entries, id) {
			continue
		}
		for _, f := range slices.DeleteFunc(e.Files, func(f store.File) bool { return !slices.Contains(k.file.names(), f.Path) }) {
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

// ownMarks returns the marks among the earlier looks at this work.
func (k *knowledge) ownMarks() (marks []*mark) {
	if k.start != nil {
		marks = append(marks, k.start)
	}
	for _, read := range k.followed {
		if read.mark != nil {
			marks = append(marks, read.mark)
		}
	}
	return marks
}

// byFormatter reports whether an entry's step is harmless white space, or what a commit hook made of its lines.
func (k *knowledge) byFormatter(step *weave.Step) bool {
	files, at := k.index.Find(step.Owner.ID).Files, step.Owner.File
	if step.Status == weave.Reformatted || at >= len(files) {
		return true
	}
	// An edit that joined the entry later comes after the entry's own one to that file.
	if !slices.ContainsFunc(files[:at], func(f store.FileSummary) bool { return f.Path == files[at].Path }) {
		return false
	}
	e, err := k.workspace().Timeline.Get(step.Owner.ID)
	return err != nil || at >= len(e.Files) || e.Files[at].Later.Hook
}

// withLines returns the scope's first side with those lines of the net diff changed that the selected steps wrote.
func (k *knowledge) withLines(s story, made weave.Selection) journal.Named {
	w := s.writers(k.base, k.today, false)
	if !slices.ContainsFunc(w.steps(w.edits...), func(step *weave.Step) bool { return !made.Picks(step) }) {
		return k.today
	}
	if journal.ContentOf(k.base.Version, k.today.Version) != store.ContentText {
		return k.base
	}
	above, below := weave.Facts(w.before), weave.Facts(w.after)
	lines := weave.New(k.base.Version.Lines)
	unknown := &weave.Step{}
	lines = lines.Change(lines.Read(weave.All), k.today.Version.Lines, textEdits(k.base.Version, k.today.Version), weave.Labels{
		Added:   func(i int) *weave.Step { return cmp.Or(w.added[below+i], unknown) },
		Removed: func(i int) *weave.Step { return cmp.Or(w.removed[above+i], unknown) },
	})
	if !lines.Has(made) {
		return k.base
	}
	return journal.Named{Path: k.base.Path, Version: journal.Text(cmp.Or(k.base.Version.Mode, k.today.Version.Mode), lines.Read(made).Lines)}
}
