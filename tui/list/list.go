// Package list owns the cursor and the scrolling of a list of one-line rows.
// It draws only the rows on screen, and keeps the cursor on its row, at the
// same height, when the rows are replaced.
package list

import "code-timeline/tui/keys"

// margin is how many rows stay in sight beyond the cursor.
const margin = 2

// Row is one line of a list.
type Row interface {
	// Key identifies the row across changes. It is empty for a row that the cursor skips, such as a heading.
	Key() string
}

// List is a scrolling list. The zero value is empty and ready to use.
type List[R Row] struct {
	rows   []R
	cursor int
	top    int
	height int
}

// Rows returns every row, which callers must not change.
func (l *List[R]) Rows() []R { return l.rows }

// Current returns the row under the cursor.
func (l *List[R]) Current() (row R, ok bool) {
	if l.selectable(l.cursor) {
		return l.rows[l.cursor], true
	}
	return row, false
}

// CurrentKey returns the key under the cursor, or "".
func (l *List[R]) CurrentKey() string {
	if row, ok := l.Current(); ok {
		return row.Key()
	}
	return ""
}

// Visible returns the rows on screen.
func (l *List[R]) Visible() []R { return l.rows[l.top:min(l.top+l.height, len(l.rows))] }

// ShowTop scrolls to the first row, if the cursor then stays on screen.
func (l *List[R]) ShowTop() {
	if l.cursor < l.height {
		l.top = 0
	}
}

// After returns the key that follows this one, or "".
func (l *List[R]) After(key string) string {
	for i := l.Index(key) + 1; i > 0 && i < len(l.rows); i++ {
		if l.selectable(i) {
			return l.rows[i].Key()
		}
	}
	return ""
}

// Position returns the cursor's rank, from 1, among the rows that it can rest on, and their number.
func (l *List[R]) Position() (rank, total int) {
	for i := range l.rows {
		if l.selectable(i) {
			total++
			if i == l.cursor {
				rank = total
			}
		}
	}
	return rank, total
}

// SetHeight sets how many rows show.
func (l *List[R]) SetHeight(height int) {
	if height = max(height, 1); height != l.height {
		l.height = height
		l.reveal()
	}
}

// SetRows replaces the rows. If the cursor's row is gone, the cursor goes to the
// first row after it that remains, else to the last one before it.
func (l *List[R]) SetRows(rows []R) {
	old, oldCursor, screenRow := l.rows, l.cursor, l.cursor-l.top
	key := l.CurrentKey()
	l.rows = rows
	if l.cursor = l.Index(key); l.cursor < 0 {
		l.cursor = l.survivor(old, oldCursor)
	}
	l.top = l.cursor - screenRow
	l.reveal()
}

func (l *List[R]) survivor(old []R, from int) int {
	if len(old) == 0 {
		return l.nearest(0, 1)
	}
	remaining := make(map[string]int, len(l.rows))
	for i, row := range l.rows {
		remaining[row.Key()] = i
	}
	delete(remaining, "")
	for _, step := range []int{1, -1} {
		for i := from + step; i >= 0 && i < len(old); i += step {
			if at, ok := remaining[old[i].Key()]; ok {
				return at
			}
		}
	}
	return l.nearest(0, 1)
}

// Select puts the cursor on the row with this key, and reports whether there is one.
func (l *List[R]) Select(key string) bool {
	at := l.Index(key)
	if at >= 0 {
		l.cursor = at
		l.reveal()
	}
	return at >= 0
}

// Step moves to the next row, or the previous for a negative direction, and reports whether there was one.
func (l *List[R]) Step(direction int) bool {
	before := l.cursor
	l.Move(direction)
	return l.cursor != before
}

// Move moves the cursor by about this many rows.
func (l *List[R]) Move(rows int) {
	direction := 1
	if rows < 0 {
		direction = -1
	}
	l.cursor = l.nearest(max(0, min(l.cursor+rows, len(l.rows)-1)), direction)
	l.reveal()
}

// Do performs a movement, and reports whether the action was one.
func (l *List[R]) Do(action keys.Action) bool {
	rows, ok := Distance(action, l.height, len(l.rows))
	if ok {
		l.Move(rows)
	}
	return ok
}

// Distance returns how many rows a vertical movement covers in a window onto total rows.
func Distance(action keys.Action, height, total int) (rows int, ok bool) {
	switch action {
	case keys.Down:
		return 1, true
	case keys.Up:
		return -1, true
	case keys.HalfDown:
		return max(height/2, 1), true
	case keys.HalfUp:
		return -max(height/2, 1), true
	case keys.PageDown:
		return height, true
	case keys.PageUp:
		return -height, true
	case keys.Bottom:
		return total, true
	case keys.Top:
		return -total, true
	}
	return 0, false
}

// Click puts the cursor on a row of the screen without scrolling. It reports
// whether that row takes the cursor, and whether it had it already.
func (l *List[R]) Click(screenRow int) (hit, again bool) {
	at := l.top + screenRow
	if screenRow < 0 || screenRow >= l.height || !l.selectable(at) {
		return false, false
	}
	again, l.cursor = at == l.cursor, at
	return true, again
}

// View draws the visible rows.
func (l *List[R]) View(draw func(row R, selected bool) string) []string {
	end := min(l.top+l.height, len(l.rows))
	lines := make([]string, 0, l.height)
	for i := l.top; i < end; i++ {
		lines = append(lines, draw(l.rows[i], i == l.cursor && l.selectable(i)))
	}
	return lines
}

func (l *List[R]) selectable(i int) bool {
	return i >= 0 && i < len(l.rows) && l.rows[i].Key() != ""
}

// Index returns the place in Rows of the row with this key, or -1.
func (l *List[R]) Index(key string) int {
	for i := 0; key != "" && i < len(l.rows); i++ {
		if l.rows[i].Key() == key {
			return i
		}
	}
	return -1
}

// nearest finds a row for the cursor from start, looking in direction first.
func (l *List[R]) nearest(start, direction int) int {
	for _, step := range []int{direction, -direction} {
		for i := start; i >= 0 && i < len(l.rows); i += step {
			if l.selectable(i) {
				return i
			}
		}
	}
	return 0
}

func (l *List[R]) reveal() {
	gap := min(margin, (l.height-1)/2)
	l.top = max(min(l.top, l.cursor-gap), l.cursor+gap-l.height+1)
	l.top = max(0, min(l.top, len(l.rows)-l.height))
}
