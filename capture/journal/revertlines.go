package journal

import (
	"cmp"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// DiffLines is a run of lines on one side of an entry's diff, numbered as in its hunks. Zeros stand for the whole file.
type DiffLines struct {
	// File is an index into the entry's files.
	File               int
	Side               store.Side
	LineStart, LineEnd int
}

// separate moves the lines that the target names into steps of their own, so that they can be reverted alone. If they
// are all of the entry's lines, it marks the whole entry as reverted instead.
func (v *Reversal) separate() {
	v.separated, v.Partial = map[*weave.Step]bool{}, false
	if len(v.Places)+len(v.InDiff) == 0 || v.Entry != nil && v.wholeEntries[v.Entry.ID] {
		v.wholeEntries[v.Entry.ID] = true
		return
	}
	original := slices.Clone(v.weaves)
	rest := weave.Selection(func(s *weave.Step) bool { return v.owns(s) && !v.separated[s] })
	for i, w := range v.weaves {
		if !w.Has(v.owns) {
			continue
		}
		wanted, whole := v.wantedIn(w)
		var steps map[*weave.Step]bool
		v.weaves[i], steps = w.Separate(v.owns, wanted, whole)
		v.separated = union(v.separated, steps)
		// A line that the entry both added and removed does not count as something that is left of it.
		v.Partial = v.Partial || slices.ContainsFunc(v.weaves[i], func(l weave.Line) bool { return rest.Picks(l.Added) != rest.Picks(l.Removed) })
	}
	if v.Entry == nil {
		v.Partial = false
		return
	}
	unseen := slices.ContainsFunc(v.Entry.Summary().Files, func(f store.FileSummary) bool { return !Tracked(f) || f.Content == store.ContentTyped })
	if v.Partial = v.Partial || unseen; !v.Partial && len(v.separated) > 0 {
		v.weaves, v.separated, v.wholeEntries[v.Entry.ID] = original, nil, true
	}
}

// wantedIn returns which lines of a file the target names, and whether it names the whole file.
func (v *Reversal) wantedIn(w weave.Weave) (wanted weave.Wanted, whole bool) {
	names := w.Names()
	places := slices.DeleteFunc(slices.Clone(v.Places), func(p Place) bool {
		return p.Path != w.Name(weave.All) && (p.LineStart > 0 || !slices.Contains(names, p.Path))
	})
	whole = slices.ContainsFunc(places, func(p Place) bool { return p.LineStart == 0 })
	named := map[int]bool{}
	for _, lines := range v.InDiff {
		own := weave.Selection(func(s *weave.Step) bool { return v.owns(s) && s.Owner.File == lines.File })
		if w.Has(own) {
			whole = whole || lines.LineStart == 0
			markDiffLines(named, w, own, &v.Entry.Files[lines.File], lines)
		}
	}
	today, last := numbersToday(w), len(v.top.At(w.Name(weave.All)).Lines)
	return func(at int, replaced bool) bool {
		return named[at] || !replaced && slices.ContainsFunc(places, func(p Place) bool {
			// Lines that were removed at the end of a file may be named by the line after its last.
			return p.LineStart <= today[at] && today[at] <= p.LineEnd || p.LineStart == last+1 && !slices.ContainsFunc(w[at:], notRemoved)
		})
	}, whole
}

func notRemoved(l weave.Line) bool { return l.Removed == nil }

// markDiffLines finds in a weave the lines that run names in an entry's diff, and adds their indexes to marks. own
// picks the steps of that file of the entry.
func markDiffLines(marks map[int]bool, w weave.Weave, own weave.Selection, f *store.File, run DiffLines) {
	side := cmp.Or(run.Side, store.SideAfter)
	var shown, woven []string
	var numbers, places []int
	for _, h := range f.Hunks {
		for _, line := range h.Numbered() {
			if line.Changed() && line.On(side) {
				shown, numbers = append(shown, line.Text()), append(numbers, line.Number(side))
			}
		}
	}
	for i, l := range w {
		step := l.Added
		if side == store.SideBefore {
			step = l.Removed
		}
		if own.Picks(step) && step.Status == weave.Recorded && !weave.IsFact(l.Text) {
			woven, places = append(woven, l.Text), append(places, i)
		}
	}
	for i, match := range diff.Match(len(shown), diff.Edits(shown, woven)) {
		if match < 0 || numbers[i] < run.LineStart || numbers[i] > max(run.LineStart, run.LineEnd) {
			continue
		}
		at := places[match]
		marks[at] = true
		// If the line was reformatted later, its present form is marked too.
		if by := w[at].Removed; by != nil && by.Status == weave.Reformatted {
			for ; at < len(w) && (w[at].Removed == by || w[at].Added == by); at++ {
				marks[at] = true
			}
		}
	}
}
