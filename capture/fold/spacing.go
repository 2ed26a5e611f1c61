package fold

import (
	"slices"
	"sort"

	"code-timeline/capture/diff"
	"code-timeline/capture/spacing"
)

// spacingParts finds the changes of white space alone. It first tries each stretch as a whole, which recognises lines
// that were wrapped differently. It then tries the other stretches in pieces, which finds the lines that were only
// indented among real changes.
func (s Source) spacingParts(stretches []stretch) []Part {
	var wholes, pieces, folded []diff.Edit
	for _, st := range stretches {
		wholes = append(wholes, st.whole())
	}
	for i, ok := range s.harmless(wholes) {
		if ok {
			folded = append(folded, wholes[i])
		} else {
			pieces = append(pieces, s.pieces(stretches[i])...)
		}
	}
	for i, ok := range s.harmless(pieces) {
		switch last := len(folded) - 1; {
		case !ok:
		case last >= 0 && folded[last].OldEnd == pieces[i].OldStart && folded[last].NewEnd == pieces[i].NewStart:
			folded[last].OldEnd, folded[last].NewEnd = pieces[i].OldEnd, pieces[i].NewEnd
		default:
			folded = append(folded, pieces[i])
		}
	}
	slices.SortFunc(folded, func(a, b diff.Edit) int { return a.OldStart + a.NewStart - b.OldStart - b.NewStart })
	edits := slices.Concat(stretches...)
	var parts []Part
	for _, e := range folded {
		// A blank line or a brace among real changes is easier to read than a row that stands for it.
		if cut, wholeEdits := cutToEdits(e, edits); wholeEdits || hasWords(s.Before[e.OldStart:e.OldEnd]) {
			parts = append(parts, cut...)
		}
	}
	return parts
}

// harmless checks edits against both versions of the file, because another edit may have put their lines inside a
// string.
func (s Source) harmless(edits []diff.Edit) []bool {
	ok := spacing.Harmless(s.oldPath(), s.Before, s.After, edits)
	undone := make([]diff.Edit, len(edits))
	for i, e := range edits {
		undone[i] = diff.Edit{OldStart: e.NewStart, OldEnd: e.NewEnd, NewStart: e.OldStart, NewEnd: e.OldEnd}
	}
	for i, back := range spacing.Harmless(s.Delta.Path, s.After, s.Before, undone) {
		ok[i] = ok[i] && back
	}
	return ok
}

// pieces cuts a stretch around each line that is the same but for white space, and returns the pieces that differ in
// nothing else. It cuts only where both sides have passed the same unchanged lines: a line that crossed one has moved.
func (s Source) pieces(st stretch) []diff.Edit {
	whole := st.whole()
	if whole.Removed() == 0 || whole.Added() == 0 {
		return nil
	}
	before, after := squeezed(s.Before[whole.OldStart:whole.OldEnd]), squeezed(s.After[whole.NewStart:whole.NewEnd])
	oldPassed, newPassed := st.unchangedBefore()
	var pieces []diff.Edit
	oldStart, newStart := 0, 0
	cut := func(oldEnd, newEnd int) {
		if oldPassed[oldEnd] != newPassed[newEnd] {
			return
		}
		unchanged := oldPassed[oldEnd] - oldPassed[oldStart]
		if max(oldEnd-oldStart, newEnd-newStart) > unchanged && sameWhenJoined(before[oldStart:oldEnd], after[newStart:newEnd]) {
			piece := diff.Edit{OldStart: oldStart, OldEnd: oldEnd, NewStart: newStart, NewEnd: newEnd}
			pieces = append(pieces, shifted(piece, whole.OldStart, whole.NewStart))
		}
		oldStart, newStart = oldEnd, newEnd
	}
	for i, j := range diff.Match(len(before), diff.Edits(before, after)) {
		if j >= 0 {
			cut(i, j)
			cut(i+1, j+1)
		}
	}
	cut(len(before), len(after))
	return pieces
}

// unchangedBefore returns, for each line of the stretch on each side and for its end, how many unchanged lines precede
// it.
func (s stretch) unchangedBefore() (onOld, onNew []int) {
	passed, at := 0, s[0].OldStart
	for _, e := range s {
		for ; at < e.OldStart; at, passed = at+1, passed+1 {
			onOld, onNew = append(onOld, passed), append(onNew, passed)
		}
		onOld = append(onOld, slices.Repeat([]int{passed}, e.Removed())...)
		onNew = append(onNew, slices.Repeat([]int{passed}, e.Added())...)
		at = e.OldEnd
	}
	return append(onOld, passed), append(onNew, passed)
}

// cutToEdits returns a Spacing part for each edit that a piece reaches, and whether it covers each of them whole.
func cutToEdits(piece diff.Edit, edits []diff.Edit) (parts []Part, wholeEdits bool) {
	wholeEdits = true
	first := sort.Search(len(edits), func(i int) bool { return edits[i].OldEnd >= piece.OldStart })
	for _, e := range edits[first:] {
		if e.OldStart > piece.OldEnd {
			break
		}
		p := Part{
			Kind: Spacing,
			Old:  Range{piece.OldStart, piece.OldEnd}.within(e.OldStart, e.OldEnd),
			New:  Range{piece.NewStart, piece.NewEnd}.within(e.NewStart, e.NewEnd),
		}
		if lines := p.Old.Len() + p.New.Len(); lines > 0 {
			parts, wholeEdits = append(parts, p), wholeEdits && lines == e.Removed()+e.Added()
		}
	}
	return parts, wholeEdits
}

// within returns the part of r from start up to end, which is empty at the nearer of the two if r lies outside.
func (r Range) within(start, end int) Range {
	return Range{min(max(r.Start, start), end), min(max(r.End, start), end)}
}
