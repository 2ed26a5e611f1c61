package code

import (
	"slices"

	"code-timeline/tui/text"
)

// compactCodeRows is the fewest rows that CompactRows shows from the first changed line on.
const compactCodeRows = 4

// CompactRows is Rows for a viewer that has few rows and no focus. If the reason would keep the first change off the
// screen, it cuts the reason short. It also reports whether it did, since the rows are then not where Click expects
// them.
func (v *Viewer) CompactRows() (rows []string, cut bool) {
	shown := v.compactScreen()
	if shown == nil {
		return v.Rows(), false
	}
	fr := frame{Viewer: v, pens: &v.theme.Pens, cursor: v.at()}
	fr.on = v.item(fr.cursor)
	for i, p := range shown {
		if p.file == head && shown[i+1].file != head && v.item(p).kind != itemBlank {
			rows = append(rows, text.Fit(v.theme.Muted.Render(" ⋯"), v.width))
		} else {
			rows = append(rows, fr.row(p))
		}
	}
	for len(rows) < v.height {
		rows = append(rows, text.Spaces(v.width))
	}
	return rows, true
}

// compactScreen returns the first rows of the head, a file's heading and its first change. It returns nil if the
// ordinary screen already shows that change.
func (v *Viewer) compactScreen() []position {
	if v.page == nil || v.focused || v.height <= compactCodeRows+2 {
		return nil
	}
	n := slices.IndexFunc(v.page.files, func(f *file) bool { return !f.folded && len(f.changes) > 0 })
	screen := v.screen()
	if n < 0 || screen[0] != v.first() {
		return nil
	}
	change := position{spot: spot{n, v.page.files[n].changes[0]}}
	at := slices.IndexFunc(screen, func(p position) bool { return v.sameItem(p, change) })
	if _, more := v.step(screen[len(screen)-1], 1); !more || at >= 0 && at+compactCodeRows <= v.height {
		return nil
	}
	shown := slices.DeleteFunc(screen[:v.height-compactCodeRows-1], func(p position) bool { return p.file != head })
	shown = append(shown, position{spot: spot{n, heading}})
	for p, ok := change, true; ok && len(shown) < v.height; p, ok = v.step(p, 1) {
		shown = append(shown, p)
	}
	return shown
}
