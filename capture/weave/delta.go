package weave

import (
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/store"
)

// Delta is a recorded change to one file. It may have been recorded on a different version of the file from the one
// that it is applied to.
type Delta struct {
	// Facts lists the facts that the change sets.
	Facts []string
	// Replaces says that the change first removes all of the file's content, text or not. Deletes says that it removes
	// the name and the mode too.
	Replaces, Deletes bool
	Hunks             []store.Hunk
	// Before returns the whole text that the hunks were recorded on, or nil if that is not known. It is called only if
	// the hunks do not fit where they say.
	Before func() []string
}

// Placing says how to apply a delta in a place where the file has gained lines since the delta was recorded.
type Placing struct {
	// Begun says that the file already has some of the delta's lines, which are then not added a second time.
	Begun bool
	// Above puts the delta's new lines above the lines that the file has gained there, instead of below them.
	Above bool
}

// Apply applies a delta to the newest version, as one step. It leaves out any edit that the file already has, and any
// hunk whose place cannot be found.
func (w Weave) Apply(d Delta, step *Step, how Placing) Weave {
	top := w.Read(All)
	facts := Facts(top.Lines)
	var s splice
	for i, line := range top.Lines {
		if i >= facts && !d.Replaces {
			break
		}
		gone := d.Deletes || d.Replaces && (i >= facts || strings.HasPrefix(line, FactContent))
		replaced := i < facts && slices.ContainsFunc(d.Facts, func(fact string) bool { return sameKind(fact, line) })
		if (gone || replaced) && !slices.Contains(d.Facts, line) {
			s.remove(i, step)
		}
	}
	for _, fact := range d.Facts {
		if !slices.Contains(top.Lines[:facts], fact) {
			at := slices.IndexFunc(top.Lines[:facts], func(line string) bool { return sameKind(fact, line) }) + 1
			if at == 0 {
				at = facts
			}
			s.insert(at, fact, step)
		}
	}
	p := placer{splice: &s, text: top.Lines[facts:], offset: facts, step: step, Placing: how}
	if d.Replaces {
		p.text, p.offset = nil, len(top.Lines)
	}
	if !d.Deletes {
		p.place(d)
	}
	return s.apply(w, top)
}

// sameKind reports whether two facts are of one kind, such as two names. The prefixes of all kinds have the same
// length.
func sameKind(a, b string) bool { return a[:len(FactName)] == b[:len(FactName)] }

// placer works out which lines a delta's hunks remove from a text and insert into it. offset is the index of the text's
// first line in the view that the splice applies to.
type placer struct {
	*splice
	Placing
	text   []string
	offset int
	step   *Step
}

func (p placer) place(d Delta) {
	var whole []int
	if !fits(d.Hunks, p.text) && d.Before != nil {
		if before := d.Before(); before != nil && fits(d.Hunks, before) {
			whole = Align(before, p.text)
		}
	}
	shift := 0
	for _, h := range d.Hunks {
		before, after, edits := diff.Split(h)
		start, match := h.OldStart-1, whole
		if whole == nil {
			start, match = 0, Locate(before, h.OldStart-1+shift, p.text)
			if len(before) > 0 && !slices.ContainsFunc(match, func(at int) bool { return at >= 0 }) {
				continue
			}
			if len(match) > 0 && match[0] >= 0 {
				shift = match[0] - (h.OldStart - 1)
			}
		}
		for _, e := range edits {
			p.edit(match, start+e.OldStart, start+e.OldEnd, after[e.NewStart:e.NewEnd])
		}
	}
}

// fits reports whether the text has every hunk's old lines at exactly the line numbers that the hunk gives.
func fits(hunks []store.Hunk, text []string) bool {
	return !slices.ContainsFunc(hunks, func(h store.Hunk) bool {
		before, _, _ := diff.Split(h)
		start := h.OldStart - 1
		return start < 0 || start > len(text)-len(before) || !slices.Equal(before, text[start:start+len(before)])
	})
}

// edit replaces the delta's old lines from oldStart up to oldEnd with added. match gives the index in the text of each
// old line, or -1 if it is gone.
func (p placer) edit(match []int, oldStart, oldEnd int, added []string) {
	lo, hi := p.gap(match, oldStart, oldEnd, len(added))
	at := hi
	if anchored := oldStart == 0 || match[oldStart-1] >= 0; anchored && (p.Above || oldEnd < len(match) && match[oldEnd] < 0) {
		at = lo
	}
	removed := map[int]bool{}
	for _, index := range match[oldStart:oldEnd] {
		if index >= 0 {
			removed[index], at = true, index+1
			p.remove(p.offset+index, p.step)
		}
	}
	var unknown View
	for index := lo; index < hi; index++ {
		if !removed[index] {
			unknown.Lines, unknown.At = append(unknown.Lines, p.text[index]), append(unknown.At, index)
		}
	}
	there := diff.Match(len(added), diff.Edits(added, unknown.Lines))
	if slices.Contains(there, -1) && !p.Begun {
		there = slices.Repeat([]int{-1}, len(added))
	}
	if first := slices.IndexFunc(there, func(i int) bool { return i >= 0 }); first >= 0 {
		at = unknown.At[there[first]]
	}
	for i, line := range added {
		if there[i] >= 0 {
			at = unknown.At[there[i]] + 1
		} else {
			p.insert(p.offset+at, line, p.step)
		}
	}
}

// gap returns the stretch of the text in which an edit belongs: between the nearest lines above and below it that the
// text still has. If there is no such line on one side, the stretch reaches as far on that side as the edit could.
func (p placer) gap(match []int, oldStart, oldEnd, added int) (lo, hi int) {
	lo, hi = -1, -1
	first, last := -1, -1
	for i, at := range match {
		switch {
		case at < 0:
		case i < oldStart:
			lo = at + 1
		case i >= oldEnd && hi < 0:
			hi = at
		case i < oldEnd && first < 0:
			first, last = at, at
		case i < oldEnd:
			last = at
		}
	}
	switch {
	case lo < 0 && hi < 0 && first < 0:
		return 0, min(added, len(p.text))
	case lo < 0 && hi < 0:
		return first, last + 1
	case lo < 0 && first >= 0:
		return first, hi
	case lo < 0:
		return max(hi-added, 0), hi
	case hi < 0:
		return lo, min(max(lo+added, last+1), len(p.text))
	}
	return lo, hi
}
