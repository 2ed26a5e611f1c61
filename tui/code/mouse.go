package code

import "code-timeline/store"

// Click puts the cursor on what is drawn at a cell of the viewer. A heading, a
// gap or a closed thread is also toggled.
func (v *Viewer) Click(x, y int) {
	if v.page == nil {
		return
	}
	rows := v.screenWithHeading()
	if y < 0 || y >= len(rows) || v.item(rows[y]).kind == itemBlank {
		return
	}
	v.anchor = none
	v.cursor, v.cursorRow = rows[y], y
	switch it := v.item(v.cursor); {
	case it.kind == itemHeading, it.kind == itemGap, it.kind == itemMessage && !it.thread.shownWhole():
		v.toggle()
	case it.kind == itemCode && x < v.geometry(v.file()).second:
		v.switchSide(store.SideBefore)
	case it.kind == itemCode:
		v.switchSide(store.SideAfter)
	}
}

// Drag extends a selection from the clicked line to a row, scrolling at the viewer's edges.
func (v *Viewer) Drag(_, y int) {
	if v.page == nil {
		return
	}
	_, from := v.top()
	to := max(min(y, v.height), -1)
	if to == from || v.anchor == none && !v.toggleSelect() {
		return
	}
	v.cursorRow = max(from+v.moveCursor(to-from), 0)
}
