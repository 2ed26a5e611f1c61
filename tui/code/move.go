package code

import (
	"maps"
	"slices"

	"code-timeline/store"
)

// margin is how many rows are kept in view beyond the cursor.
func (v *Viewer) margin() int { return min(3, v.height/4) }

// stepsByRow reports whether the cursor visits each row of an item: prose,
// and whatever is too tall to be read without scrolling through it.
func (v *Viewer) stepsByRow(it *item) bool {
	return it.kind == itemText || it.height() > max(v.height/2, 1)
}

// allowed reports whether the cursor may go to p. A selection keeps it on the code of its file.
func (v *Viewer) allowed(p position) bool {
	kind := v.item(p).kind
	if v.anchor != none {
		return p.file == v.cursor.file && (kind == itemCode || kind == itemGap)
	}
	return kind != itemBlank
}

func (v *Viewer) stepCursor(dir int) bool {
	_, y := v.top()
	for p, ok := v.step(v.at(), dir); ok; p, ok = v.step(p, dir) {
		y += dir
		if v.anchor != none && p.file != v.cursor.file {
			break
		}
		it := v.item(p)
		if !v.allowed(p) || p.row > 0 && !v.stepsByRow(it) {
			continue
		}
		below := v.margin()
		if !v.stepsByRow(it) {
			below = max(below, it.height()-1)
		}
		if dir > 0 {
			y = min(y, v.height-1-below)
		} else {
			y = max(y, v.margin())
		}
		v.cursor, v.cursorRow = p, max(y, 0)
		return true
	}
	return false
}

// moveCursor moves the cursor by about this many rows, and returns how many it moved. It skips blank rows, and stops
// early at the edge of the page.
func (v *Viewer) moveCursor(rows int) int {
	dir := sign(rows)
	best, moved := v.at(), 0
	for p, n := best, dir; moved*dir < rows*dir; n += dir {
		next, ok := v.step(p, dir)
		if !ok || v.anchor != none && next.file != v.cursor.file {
			break
		}
		if p = next; v.allowed(p) {
			best, moved = p, n
		}
	}
	v.cursor = best
	return moved
}

// turnPage moves the page and the cursor together. Without the focus the cursor is not drawn, so it only scrolls.
func (v *Viewer) turnPage(rows int) bool {
	top, y := v.top()
	if !v.focused {
		v.Scroll(rows)
		now, _ := v.top()
		return now != top
	}
	v.cursorRow = max(y, v.margin())
	return v.moveCursor(rows) != 0
}

// Scroll moves the page by rows, downwards if positive. The cursor moves only to stay on screen.
func (v *Viewer) Scroll(rows int) {
	if v.page == nil || v.height == 0 {
		return
	}
	top, y := v.top()
	if rows > 0 {
		_, below := v.walk(top, v.height-1+rows)
		rows = max(below-(v.height-1), 0)
	} else {
		_, rows = v.walk(top, rows)
	}
	y -= rows
	if lowest := v.height - 1 - v.margin(); rows < 0 && y > lowest {
		y += v.moveCursor(lowest - y)
	} else if rows > 0 && y < v.margin() {
		y += v.moveCursor(v.margin() - y)
	}
	v.cursorRow = max(y, 0)
}

func (v *Viewer) goToEdge(dir int) bool {
	was, p := v.at(), v.first()
	switch {
	case v.anchor != none && dir > 0:
		p = v.endOf(v.lastSpot(was.file))
	case v.anchor != none:
		p = position{spot: spot{was.file, heading}}
	case dir > 0:
		p = v.last()
	}
	for ok := true; ok && !v.allowed(p); {
		p, ok = v.step(p, -dir)
	}
	v.cursor, v.cursorRow = p, v.height
	return p != was
}

// jump puts the cursor on p, and scrolls only if p is not well within the screen.
func (v *Viewer) jump(p position) {
	if p.file != v.cursor.file {
		v.anchor = none
	}
	y := slices.IndexFunc(v.screen(), func(q position) bool { return q.row == p.row && v.sameItem(p, q) })
	if y < v.margin() || y > v.height*2/3 {
		y = upperThird
	}
	v.cursor, v.cursorRow = p, y
}

// showLine puts the cursor on a line, unfolding and expanding what hides it.
func (v *Viewer) showLine(s spot) {
	f := v.page.files[s.file]
	if _, hidden := f.gapAt(s.line); hidden || f.folded {
		const around = 2
		f.folded = false
		f.reveal(s.line-around, s.line+around+1)
		v.relayout()
	}
	v.jump(position{spot: s})
	v.followSide()
}

// GoTo puts the cursor on a line of a file, counted on the after side or in
// today's file, or with 0 on its first change. It reports whether it could.
func (v *Viewer) GoTo(path string, line int) bool {
	if v.page == nil {
		return false
	}
	// Where a file is shown both as recorded and as it is today, a number means today's.
	for n, f := range slices.Backward(v.page.files) {
		if i := f.find(f.todaySide(), line); f.path == path && i != none {
			v.showLine(spot{n, i})
			return true
		}
	}
	n := slices.IndexFunc(v.page.files, func(f *file) bool { return f.path == path })
	switch {
	case n < 0 || line > 0:
		return false
	case len(v.page.files[n].changes) > 0 && !v.page.files[n].folded:
		v.showChange(spot{n, v.page.files[n].firstChange()})
	default:
		v.jump(position{spot: spot{n, heading}})
	}
	return true
}

// order returns a number by which the lines of a file sort as they are drawn. Lines side by side in a split have the
// same one.
func (v *Viewer) order(f *file, i int) int {
	if i == heading || i == len(f.lines) || !v.isSplit(f) {
		return i
	}
	return int(f.lines[i].pair)
}

// nearest returns the closest line past the cursor, in the direction dir, among those that stops returns for each file.
// They must be sorted.
func (v *Viewer) nearest(dir int, stops func(*file) []int) (spot, bool) {
	for n := v.cursor.file; n >= head && n < len(v.page.files); n += dir {
		if n == head {
			continue
		}
		f := v.page.files[n]
		lines := stops(f)
		for k := range lines {
			if dir < 0 {
				k = len(lines) - 1 - k
			}
			if n != v.cursor.file || (v.order(f, lines[k])-v.order(f, v.cursor.line))*dir > 0 {
				return spot{n, lines[k]}, true
			}
		}
	}
	return spot{}, false
}

func (v *Viewer) goToHunk(dir int) bool {
	s, ok := v.nearest(dir, func(f *file) []int {
		if f.folded {
			return nil
		}
		if f.unloaded {
			return []int{heading}
		}
		if !v.isSplit(f) {
			return f.changes
		}
		// The first row of a split run may hold an added line alone.
		firsts := make([]int, len(f.changes))
		for k, i := range f.changes {
			row := 0
			if i > 0 {
				row = int(f.lines[i-1].pair) + 1
			}
			firsts[k] = f.pairs[row].line(store.SideAfter)
		}
		return firsts
	})
	if ok {
		v.showChange(s)
		v.keepReasonsInSight()
	}
	return ok
}

func (v *Viewer) goToFile(dir int) bool {
	n := v.cursor.file + dir
	if dir < 0 && v.cursor.line != heading {
		n = v.cursor.file
	}
	if n < 0 || n >= len(v.page.files) {
		return false
	}
	v.cursor, v.cursorRow, v.anchor = position{spot: spot{n, heading}}, 0, none
	return true
}

func (v *Viewer) goToThread(dir int) bool {
	// inSpot finds a thread's first message among a spot's items, past from.
	inSpot := func(s spot, from int) bool {
		items := v.items(s)
		for i := from + dir; i >= 0 && i < len(items); i += dir {
			if items[i].kind == itemMessage && items[i].message == 0 {
				v.anchor = none
				v.jump(position{spot: s, item: i})
				return true
			}
		}
		return false
	}
	if at := v.at(); inSpot(at.spot, at.item) {
		return true
	}
	s, ok := v.nearest(dir, func(f *file) []int {
		if f.folded && !slices.ContainsFunc(f.allThreads(), (*thread).shownWhole) {
			return nil
		}
		return slices.SortedFunc(maps.Keys(f.threads), func(a, b int) int { return v.order(f, a) - v.order(f, b) })
	})
	if !ok {
		if s = v.first().spot; dir > 0 || s.file != head || v.cursor.file == head {
			return false
		}
	} else {
		v.Unfold(s.file)
	}
	if dir > 0 {
		return inSpot(s, -1)
	}
	return inSpot(s, len(v.items(s)))
}
