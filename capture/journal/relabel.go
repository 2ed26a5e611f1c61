package journal

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// relabelled gives each line of the replaced steps to the part that has the same line, without moving any line. Unlike
// withParts, this works when the surrounding lines have changed since the parts were recorded, as after a revert. It
// returns nil if a line is in none of the parts.
func (fs files) relabelled(replaced weave.Selection, parts []loadedPart) files {
	fs = slices.Clone(fs)
	for i, w := range fs {
		own := slices.DeleteFunc(slices.Clone(parts), func(p loadedPart) bool { return !slices.Contains(w.Names(), p.Path) })
		var ok bool
		if fs[i], ok = relabel(slices.Clone(w), replaced, own); !ok {
			return nil
		}
	}
	return fs
}

func relabel(w weave.Weave, replaced weave.Selection, parts []loadedPart) (weave.Weave, bool) {
	old := slices.DeleteFunc(w.Steps(), replaced.Not())
	if len(old) == 0 {
		return w, true
	}
	steps := make([]*weave.Step, len(parts))
	for i, p := range parts {
		steps[i] = p.step(old[0].Seq)
	}
	added := func(l *weave.Line) **weave.Step { return &l.Added }
	removed := func(l *weave.Line) **weave.Step { return &l.Removed }
	// The first pass keeps lines within their own entry, so that equal lines in two entries are not swapped.
	for _, ownFirst := range []bool{true, false} {
		for i, p := range parts {
			from := weave.Selection(func(s *weave.Step) bool { return replaced(s) && (!ownFirst || s.Owner.ID == p.ID) })
			plus, minus := p.changedLines()
			takeLines(w, added, plus, from, steps[i])
			takeLines(w, removed, minus, from, steps[i])
		}
	}
	w = slices.DeleteFunc(w, func(l weave.Line) bool { return replaced.Picks(l.Added) && replaced.Picks(l.Removed) })
	for i := range w {
		for _, label := range [...]**weave.Step{&w[i].Added, &w[i].Removed} {
			if !replaced.Picks(*label) {
				continue
			}
			if !weave.IsFact(w[i].Text) || len(parts) == 0 {
				return nil, false
			}
			*label = steps[max(slices.IndexFunc(parts, func(p loadedPart) bool { return p.changesFacts() }), 0)]
		}
	}
	renumber(w)
	return w, true
}

// takeLines finds the given lines among those of the steps that from picks, and gives them to the step to. side says
// whether these are added or removed lines.
func takeLines(w weave.Weave, side func(*weave.Line) **weave.Step, lines []string, from weave.Selection, to *weave.Step) {
	var texts []string
	var labels []**weave.Step
	for i := range w {
		if label := side(&w[i]); *label == to || from.Picks(*label) {
			texts, labels = append(texts, w[i].Text), append(labels, label)
		}
	}
	if len(labels) == 0 {
		return
	}
	// The lines that it has already are not looked for again.
	missing := map[string]int{}
	for _, line := range lines {
		missing[line]++
	}
	for i, label := range labels {
		if *label == to {
			missing[texts[i]]--
		}
	}
	for _, at := range diff.Match(len(lines), diff.Edits(lines, texts)) {
		if at >= 0 && *labels[at] != to && missing[texts[at]] > 0 {
			*labels[at] = to
			missing[texts[at]]--
		}
	}
}

// renumber keeps the steps in their order, except that none comes before a step whose line it removes.
func renumber(w weave.Weave) {
	waiting, done := w.Steps(), map[*weave.Step]bool{nil: true}
	for len(waiting) > 0 {
		next := max(slices.IndexFunc(waiting, func(s *weave.Step) bool {
			return !slices.ContainsFunc(w, func(l weave.Line) bool { return l.Removed == s && l.Added != s && !done[l.Added] })
		}), 0)
		waiting[next].Seq, done[waiting[next]] = 2*len(done), true
		waiting = slices.Delete(waiting, next, next+1)
	}
}
