package code

import (
	"fmt"
	"path"
	"slices"

	"code-timeline/capture/fold"
	"code-timeline/tui/text"
)

// part is a fold.Part with its range in file.lines, where its removed lines come before its added ones.
type part struct {
	*fold.Part
	start, end int
}

// layOutParts lays out a diff that has folds, and reports false if it has none. Lines that were removed from a block as
// it moved are drawn at its new place, as removed lines with no number.
func (f *file) layOutParts(source File) bool {
	if source.Folds == nil || !source.Folds.Fits(source.Before, source.After) {
		return false
	}
	oldAt, newAt := 0, 0
	unchangedUpTo := func(oldEnd int) {
		for ; oldAt < oldEnd; oldAt, newAt = oldAt+1, newAt+1 {
			f.add(context, source.Before[oldAt], oldAt+1, newAt+1)
		}
	}
	for i := range source.Folds.Parts {
		p := &source.Folds.Parts[i]
		unchangedUpTo(p.Old.Start)
		start := len(f.lines)
		for _, raw := range p.Was {
			f.add(removed, raw, 0, 0)
		}
		for ; oldAt < p.Old.End; oldAt++ {
			f.add(removed, source.Before[oldAt], oldAt+1, 0)
		}
		for ; newAt < p.New.End; newAt++ {
			f.add(added, source.After[newAt], 0, newAt+1)
		}
		f.parts = append(f.parts, part{p, start, len(f.lines)})
	}
	unchangedUpTo(len(source.Before))
	return true
}

// lostInMove reports whether the line was removed from a block as it moved here. Such a line is on neither side of this
// file.
func (l *line) lostInMove() bool { return l.kind == removed && l.old == 0 }

// partAt returns the part that holds line i, or nil.
func (f *file) partAt(i int) *part {
	at, _ := slices.BinarySearchFunc(f.parts, i, func(p part, i int) int { return p.end - 1 - i })
	if at < len(f.parts) && f.parts[at].start <= i {
		return &f.parts[at]
	}
	return nil
}

func (f *file) startsPart(i int) bool {
	p := f.partAt(i)
	return p != nil && p.start == i
}

func (f *file) sameParts(other *file) bool {
	return slices.EqualFunc(f.parts, other.parts, func(a, b part) bool { return a.start == b.start && a.end == b.end && a.Kind == b.Kind })
}

// hideFolds adds a gap for each part that is folded.
func (f *file) hideFolds() {
	for _, p := range f.parts {
		if p.Kind.Folded() {
			f.hidden = append(f.hidden, gap{p.start, p.end})
		}
	}
	slices.SortFunc(f.hidden, func(a, b gap) int { return a.start - b.start })
}

// isFold reports whether a gap hides changed lines. Such a gap opens all at once.
func (f *file) isFold(g gap) bool { return f.lines[g.start].changed() }

// inFold reports whether line i is hidden in a fold.
func (f *file) inFold(i int) bool {
	g, hidden := f.gapAt(i)
	return hidden && f.isFold(g)
}

// needsContext reports whether the lines around line i are worth showing.
func (f *file) needsContext(i int) bool {
	p := f.partAt(i)
	return p == nil || p.Kind != fold.Spacing
}

// outermost returns the line of a gap that a split draws first (dir -1) or last (dir 1).
func (f *file) outermost(g gap, dir int) int {
	i := g.start
	if dir > 0 {
		i = g.end - 1
	}
	if p := f.partAt(i); p != nil && p.Old.Len() > 0 && p.New.Len() > 0 {
		// The first added line competes with the first removed one, and the last removed with the last added.
		if other := p.start + p.Old.Len() - max(dir, 0); int(f.lines[other].pair-f.lines[i].pair)*dir > 0 {
			return other
		}
	}
	return i
}

// showChange is showLine that leaves a fold closed.
func (v *Viewer) showChange(s spot) {
	if f := v.page.files[s.file]; f.inFold(s.line) && !f.folded {
		v.jump(position{spot: s})
	} else {
		v.showLine(s)
	}
}

// foldItem lays out the row that stands for a folded part.
func (v *Viewer) foldItem(f *file, p *part) item {
	pens := &v.theme.Pens
	row := textRow{}.plus(text.Spaces(v.geometry(f).gutter-3)+"⋯ ", pens.Accent)
	if n := p.Old.Len(); n > 0 {
		row = row.plus(fmt.Sprintf("−%d ", n), pens.Removed.Sign)
	}
	if n := p.New.Len(); n > 0 {
		row = row.plus(fmt.Sprintf("+%d ", n), v.changePens(f, &line{kind: added}).Sign)
	}
	place := func(lead, where string) {
		const leastRoom = 12
		row = row.plus(lead, pens.Muted)
		row = row.plus(text.TruncateLeft(where, max(v.width-2-text.Width(row.text), leastRoom)), pens.Jump)
	}
	ifRoom := func(s string) {
		if text.Width(row.text+s) < v.width-1 {
			row = row.plus(s, pens.Faint)
		}
	}
	switch p.Kind {
	case fold.MovedAway:
		lead := "moved to "
		if p.Move.Changed {
			lead = "moved, with changes, to "
		}
		place(lead, placeName(p.Move, p.Move.To.Path, p.Move.To.Start))
	case fold.MovedHere:
		place("moved here from ", placeName(p.Move, p.Move.From.Path, p.Origin))
	default:
		row = row.plus("white space only", pens.Muted)
	}
	if key := v.options.ToggleKey; key != "" {
		ifRoom(separator + key + " expands")
	}
	return item{kind: itemGap, rows: []textRow{row}, right: v.width}
}

// placeName names a line, counted from 0, at one end of a move.
func placeName(m *fold.Move, file string, line int) string {
	if m.From.File == m.To.File {
		return fmt.Sprintf("line %d", line+1)
	}
	return fmt.Sprintf("%s:%d", text.Line(file), line+1)
}

// origin returns a note such as "was cart/total.go:17" for the first line of a run that was removed from a moved block.
// It returns "" for any other line.
func (f *file) origin(i int) string {
	if !f.lines[i].lostInMove() || !f.startsPart(i) {
		return ""
	}
	p := f.partAt(i)
	from := p.Move.From.Path
	if p.Origin > p.Move.From.Start {
		from = path.Base(from) // The block's first row has the whole path.
	}
	said := "was " + placeName(p.Move, from, p.Origin)
	if p.Move.Reindented {
		said += ", moved and re-indented"
	}
	return said
}
