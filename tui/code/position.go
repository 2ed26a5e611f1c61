package code

import "code-timeline/store"

// spot is a place with rows of its own: the head of the page, or in a file its
// heading, a line, a gap, or (one past its last line) the space after it.
type spot struct{ file, line int }

const (
	head    = -1 // as a spot's file
	heading = -1 // as a spot's line
)

// position is one row on the page. Nothing counts rows from the top of the
// page, so no change of layout needs more than the rows around the cursor.
type position struct {
	spot
	item, row int
}

func (v *Viewer) first() position {
	if v.page.hasHead() {
		return position{spot: spot{head, heading}}
	}
	return position{spot: spot{0, heading}}
}

func (v *Viewer) last() position {
	return v.endOf(v.lastSpot(len(v.page.files) - 1))
}

func (v *Viewer) endOf(s spot) position {
	items := v.items(s)
	return position{s, len(items) - 1, items[len(items)-1].height() - 1}
}

func (v *Viewer) lastSpot(file int) spot {
	if file == head || v.page.files[file].folded {
		return spot{file, heading}
	}
	end := spot{file, len(v.page.files[file].lines)}
	if file == len(v.page.files)-1 {
		end.line = v.neighbor(v.page.files[file], end.line, -1)
	}
	return end
}

// home returns the same spot for all the spots that are drawn on the same rows, such as the lines hidden in one gap.
func (v *Viewer) home(s spot) spot {
	if s.file == head {
		return s
	}
	f := v.page.files[s.file]
	if s.line == heading || s.line == len(f.lines) {
		return s
	}
	if g, ok := f.gapAt(s.line); ok {
		s.line = g.start
	} else if v.isSplit(f) {
		s.line = f.pairs[f.lines[s.line].pair].line(store.SideAfter)
	}
	return s
}

// line returns the pair's line on a side, or else its only one.
func (p pair) line(side store.Side) int {
	if p.right == none || side == store.SideBefore && p.left != none {
		return p.left
	}
	return p.right
}

// neighbor returns the line drawn after (dir 1) or before (dir -1) line i of an unfolded file.
func (v *Viewer) neighbor(f *file, i, dir int) int {
	if g, ok := f.gapAt(i); ok {
		if v.isSplit(f) {
			i = f.outermost(g, dir)
		} else if i = g.start; dir > 0 {
			i = g.end - 1
		}
	}
	if !v.isSplit(f) {
		return i + dir
	}
	at := len(f.pairs)
	if i == heading {
		at = heading
	} else if i < len(f.lines) {
		at = int(f.lines[i].pair)
	}
	switch at += dir; at {
	case heading:
		return heading
	case len(f.pairs):
		return len(f.lines)
	default:
		return f.pairs[at].line(v.side)
	}
}

func (v *Viewer) nextSpot(s spot) (spot, bool) {
	if v.home(s) != v.home(v.lastSpot(s.file)) {
		return spot{s.file, v.neighbor(v.page.files[s.file], s.line, 1)}, true
	}
	return spot{s.file + 1, heading}, s.file+1 < len(v.page.files)
}

func (v *Viewer) previousSpot(s spot) (spot, bool) {
	switch {
	case s.line != heading:
		return spot{s.file, v.neighbor(v.page.files[s.file], s.line, -1)}, true
	case s == v.first().spot:
		return s, false
	default:
		return v.lastSpot(s.file - 1), true
	}
}

// step returns the row below (dir 1) or above (dir -1), or p itself at the page's edge.
func (v *Viewer) step(p position, dir int) (position, bool) {
	items := v.items(p.spot)
	switch {
	case p.row+dir >= 0 && p.row+dir < items[p.item].height():
		p.row += dir
	case dir > 0 && p.item+1 < len(items):
		p.item, p.row = p.item+1, 0
	case dir < 0 && p.item > 0:
		p.item, p.row = p.item-1, items[p.item-1].height()-1
	case dir > 0:
		if s, ok := v.nextSpot(p.spot); ok {
			return position{spot: s}, true
		}
		return p, false
	default:
		if s, ok := v.previousSpot(p.spot); ok {
			return v.endOf(s), true
		}
		return p, false
	}
	return p, true
}

// walk goes down by rows, or up if negative, and returns how far it got.
func (v *Viewer) walk(p position, rows int) (position, int) {
	dir, moved := sign(rows), 0
	for ; moved != rows; moved += dir {
		next, ok := v.step(p, dir)
		if !ok {
			break
		}
		p = next
	}
	return p, moved
}

func sign(n int) int {
	if n < 0 {
		return -1
	}
	return 1
}

func (v *Viewer) item(p position) *item { return &v.items(p.spot)[p.item] }

func (v *Viewer) sameItem(a, b position) bool {
	return a.item == b.item && v.home(a.spot) == v.home(b.spot)
}

// at returns the cursor, fitted to the present layout. The stored cursor is left
// alone, so that it is where it was when an earlier size comes back.
func (v *Viewer) at() position {
	p := v.cursor
	items := v.items(p.spot)
	p.item = min(p.item, len(items)-1)
	p.row = min(p.row, items[p.item].height()-1)
	return p
}

// top returns the first row on screen, and the cursor's distance from it. That
// is the wanted distance, unless the page would then not fill the screen.
func (v *Viewer) top() (position, int) {
	y, cursor := v.cursorRow, v.at()
	if y == upperThird {
		// If the start of the page is near, the cursor goes lower so that the labels there stay on screen.
		y = v.height / 3
		if _, toStart := v.walk(cursor, -2*y); -toStart < 2*y {
			y = -toStart
		}
	}
	y = max(min(y, v.height-1), 0)
	_, below := v.walk(cursor, max(v.height-1-y, 0))
	top, above := v.walk(cursor, -max(v.height-1-below, 0))
	return top, -above
}

// screen returns the rows on screen.
func (v *Viewer) screen() []position {
	rows := make([]position, 0, v.height)
	p, _ := v.top()
	for ok := true; ok && len(rows) < v.height; p, ok = v.step(p, 1) {
		rows = append(rows, p)
	}
	return rows
}
