package trace

import (
	"slices"
	"strings"

	"code-timeline/capture/diff"
)

// Stroke is one edit woven into a file.
type Stroke struct {
	// Owner is the caller's number for whoever made the edit.
	Owner int
	// Covers lists the earlier strokes whose lines this one removed.
	Covers        []*Stroke
	added, buried int
}

// Buried reports whether later strokes removed every line that this one added.
func (s *Stroke) Buried() bool { return s.added > 0 && s.buried == s.added }

type strand struct {
	line       string
	born, died *Stroke
}

// Weave is every line that a file has had since a base version, each with the
// stroke that added it and the one that removed it. Any selection of strokes
// can be read out of it as a file.
type Weave struct {
	strands []strand
}

// NewWeave starts from a base version.
func NewWeave(base []string) *Weave {
	w := &Weave{strands: make([]strand, len(base))}
	for i, line := range base {
		w.strands[i].line = line
	}
	return w
}

// Everything selects every stroke.
func Everything(*Stroke) bool { return true }

// Read returns the file with only the selected strokes made, and the stroke behind each line, nil for the base.
func (w *Weave) Read(selected func(*Stroke) bool) (lines []string, strokes []*Stroke) {
	lines, strokes = make([]string, 0, len(w.strands)), make([]*Stroke, 0, len(w.strands))
	for _, s := range w.strands {
		if s.born != nil && !selected(s.born) || s.died != nil && selected(s.died) {
			continue
		}
		// A line that ended the file in one selection may have a successor in another.
		if last := len(lines) - 1; last >= 0 && !strings.HasSuffix(lines[last], "\n") {
			lines[last] += "\n"
		}
		lines, strokes = append(lines, s.line), append(strokes, s.born)
	}
	return lines, strokes
}

// change is a stroke's work on the lines of Read(Everything).
type change struct {
	stroke *Stroke
	remove []int
	insert []insertion
}

// Make weaves in edits that were found in Read(Everything). It returns a
// stroke for each that was not there already.
func (w *Weave) Make(owner int, edits []*Placement) []*Stroke {
	var strokes []*Stroke
	var changes []change
	for _, pl := range edits {
		if remove, insert := pl.forward(); len(remove)+len(insert) > 0 {
			stroke := &Stroke{Owner: owner}
			strokes, changes = append(strokes, stroke), append(changes, change{stroke, remove, insert})
		}
	}
	w.apply(changes)
	return strokes
}

func (w *Weave) apply(changes []change) {
	if len(changes) == 0 {
		return
	}
	type birth struct {
		insertion
		stroke *Stroke
	}
	var births []birth
	deaths := map[int]*Stroke{}
	for _, c := range changes {
		for _, at := range c.remove {
			deaths[at] = c.stroke
		}
		for _, in := range c.insert {
			births = append(births, birth{in, c.stroke})
		}
		c.stroke.added += len(c.insert)
	}
	slices.SortStableFunc(births, func(a, b birth) int { return a.at - b.at })

	woven := make([]strand, 0, len(w.strands)+len(births))
	living := 0
	// New lines go straight after the living line above them, ahead of any dead
	// ones, so that they keep their place when those are read back in.
	addBirths := func() {
		for ; len(births) > 0 && births[0].at <= living; births = births[1:] {
			woven = append(woven, strand{line: births[0].line, born: births[0].stroke})
		}
	}
	addBirths()
	for _, s := range w.strands {
		if s.died != nil {
			woven = append(woven, s)
			continue
		}
		if s.died = deaths[living]; s.died != nil && s.born != nil {
			s.born.buried++
			if s.born != s.died && !slices.Contains(s.died.Covers, s.born) {
				s.died.Covers = append(s.died.Covers, s.born)
			}
		}
		woven = append(woven, s)
		living++
		addBirths()
	}
	w.strands = woven
}

// Reformat takes over from target the changes of white space alone that fall
// in the lines of strokes, as those strokes' own work.
// With onlyIfFormatted it does so only if a formatter has evidently run: blank
// lines and a final newline come and go in ordinary edits too.
func (w *Weave) Reformat(target []string, onlyIfFormatted bool) {
	lines, strokes := w.Read(Everything)
	var changes []change
	formatted := false
	for _, block := range diff.Edits(lines, target) {
		if Squeeze(lines[block.OldStart:block.OldEnd]...) != Squeeze(target[block.NewStart:block.NewEnd]...) {
			continue
		}
		for _, e := range splitReformatting(lines, target, block) {
			touched := strokes[e.OldStart:e.OldEnd]
			if e.Removed() == 0 {
				touched = strokes[max(e.OldStart-1, 0):min(e.OldEnd+1, len(strokes))]
			}
			var newest *Stroke
			for _, s := range touched {
				if s != nil && (newest == nil || s.Owner > newest.Owner) {
					newest = s
				}
			}
			if newest != nil {
				added := target[e.NewStart:e.NewEnd]
				formatted = formatted || e.Added() > 0 && e.Removed() > 0 && strings.TrimSuffix(lines[e.OldStart], "\n") != strings.TrimSuffix(added[0], "\n")
				changes = append(changes, change{newest, consecutive(e.OldStart, e.Removed()), missing(added, none(len(added)), e.OldEnd)})
			}
		}
	}
	if formatted || !onlyIfFormatted {
		w.apply(changes)
	}
}

// splitReformatting cuts a change of white space at every line break that both sides share.
func splitReformatting(before, after []string, block diff.Edit) []diff.Edit {
	var parts []diff.Edit
	for oldAt, newAt := block.OldStart, block.NewStart; oldAt < block.OldEnd || newAt < block.NewEnd; {
		part := diff.Edit{OldStart: oldAt, NewStart: newAt}
		oldBlank := oldAt < block.OldEnd && Squeeze(before[oldAt]) == ""
		newBlank := newAt < block.NewEnd && Squeeze(after[newAt]) == ""
		if oldBlank {
			oldAt++
		}
		if newBlank {
			newAt++
		}
		for lead := 0; !oldBlank && !newBlank && (oldAt == part.OldStart || lead != 0); {
			if lead <= 0 {
				lead, oldAt = lead+len(Squeeze(before[oldAt])), oldAt+1
			} else {
				lead, newAt = lead-len(Squeeze(after[newAt])), newAt+1
			}
		}
		part.OldEnd, part.NewEnd = oldAt, newAt
		parts = append(parts, part)
	}
	return parts
}
