package journal

import (
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/spacing"
	"code-timeline/capture/weave"
)

// reformat finds the edits between the weave's newest version and target that change only harmless white space in an
// entry's lines, and adds them to the weave. Each gets a copy of the step like, with the status Reformatted and that
// entry as its owner.
func reformat(w weave.Weave, target []string, like weave.Step) weave.Weave {
	if !w.Has((*weave.Step).InEntry) {
		return w
	}
	view := w.Read(weave.All)
	above := weave.Facts(view.Lines)
	before, after := view.Lines[above:], target[weave.Facts(target):]
	var edits []diff.Edit
	var owners []weave.Owner
	for _, block := range diff.Edits(before, after) {
		if weave.Squeeze(before[block.OldStart:block.OldEnd]...) != weave.Squeeze(after[block.NewStart:block.NewEnd]...) {
			continue
		}
		for _, e := range splitAtSharedBreaks(before, after, block) {
			if writer := lastWriter(w, view.At[above:], e); writer != nil {
				edits, owners = append(edits, e), append(owners, writer.Owner)
			}
		}
	}
	if len(edits) == 0 {
		return w
	}
	harmless := spacing.Harmless(weave.Fact(target, weave.FactName), before, after, edits)
	var made []diff.Edit
	added, removed := map[int]*weave.Step{}, map[int]*weave.Step{}
	for i, e := range edits {
		if !harmless[i] {
			continue
		}
		step := like
		step.Status, step.Owner = weave.Reformatted, owners[i]
		e.OldStart, e.OldEnd = e.OldStart+above, e.OldEnd+above
		for at := e.OldStart; at < e.OldEnd; at++ {
			removed[at] = &step
		}
		for at := e.NewStart; at < e.NewEnd; at++ {
			added[at] = &step
		}
		made = append(made, e)
	}
	return w.Change(view, after, made, weave.Labels{
		Added:   func(at int) *weave.Step { return added[at] },
		Removed: func(at int) *weave.Step { return removed[at] },
	})
}

// lastWriter returns the newest entry's step among those that added the lines which an edit removes, or nil. For an
// edit that only inserts, it looks at the two lines around it. at holds the index in the weave of each old line.
func lastWriter(w weave.Weave, at []int, e diff.Edit) *weave.Step {
	touched := at[e.OldStart:e.OldEnd]
	if e.Removed() == 0 {
		touched = at[max(e.OldStart-1, 0):min(e.OldEnd+1, len(at))]
	}
	var last *weave.Step
	for _, i := range touched {
		if step := w[i].Added; step.InEntry() && (last == nil || step.Seq > last.Seq) {
			last = step
		}
	}
	return last
}

// splitAtSharedBreaks cuts a change of white space at every line break that both sides share.
func splitAtSharedBreaks(before, after []string, block diff.Edit) []diff.Edit {
	var parts []diff.Edit
	for oldAt, newAt := block.OldStart, block.NewStart; oldAt < block.OldEnd || newAt < block.NewEnd; {
		part := diff.Edit{OldStart: oldAt, NewStart: newAt}
		oldBlank := oldAt < block.OldEnd && weave.Squeeze(before[oldAt]) == ""
		newBlank := newAt < block.NewEnd && weave.Squeeze(after[newAt]) == ""
		if oldBlank {
			oldAt++
		}
		if newBlank {
			newAt++
		}
		for lead := 0; !oldBlank && !newBlank && (oldAt == part.OldStart || lead != 0); {
			if lead <= 0 {
				lead, oldAt = lead+len(weave.Squeeze(before[oldAt])), oldAt+1
			} else {
				lead, newAt = lead-len(weave.Squeeze(after[newAt])), newAt+1
			}
		}
		part.OldEnd, part.NewEnd = oldAt, newAt
		parts = append(parts, part)
	}
	return parts
}

// withReformatting splits the edits of the selected steps in two. Harmless white space in an entry's lines goes to that
// entry, and all other edits go to the step rest.
func withReformatting(w weave.Weave, steps weave.Selection, rest *weave.Step) weave.Weave {
	if !w.Has(steps) {
		return w
	}
	top, like := w.Read(weave.All).Lines, *rest
	like.Seq--
	before := w.Undo(steps)
	return reformat(before, top, like).Become(slices.Clip(top), rest)
}
