package netdiff

import (
	"cmp"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// addEntries adds the reviewed entries, since reviewing an entry reads its lines.
func (k *knowledge) addEntries(s story) {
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
		return
	}
	for _, step := range w.Steps() {
		if w.own(step) && reviewed[step] && !marked[step.Owner.ID] {
			before := version(func(other *weave.Step) bool { return other.Seq < step.Seq })
			after := version(func(other *weave.Step) bool { return other.Seq < step.Seq || other == step })
			k.followed = append(k.followed, reading{change: change{before, after}, date: k.index.Find(step.Owner.ID).Date})
		}
	}
	slices.SortStableFunc(k.followed, func(a, b reading) int { return a.date.Compare(b.date) })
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
