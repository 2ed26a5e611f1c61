package code

import (
	"slices"

	"code-timeline/tui/text"
)

// glimpseCode is how many rows, from the first changed line on, a glimpse shows at the least.
const glimpseCode = 4

// Glimpse is Rows for a viewer that is short of room and has no focus. If the
// reason would keep the first change off the screen, it cuts the reason short.
// It also reports whether it did, since the rows are then not where Click expects them.
func (v *Viewer) Glimpse() (rows []string, cut bool) {
	shown := v.glimpse()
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

// glimpse returns the start of the head, a file's heading and its first change; nil if the screen will do as it is.
func (v *Viewer) glimpse() []position {
	if v.page == nil || v.focused || v.height <= glimpseCode+2 {
		return nil
	}
	n := slices.IndexFunc(v.page.files, func(f *file) bool { return !f.folded && len(f.changes) > 0 })
	screen := v.screen()
	if n < 0 || screen[0] != v.first() {
		return nil
	}
	change := position{spot: spot{n, v.page.files[n].changes[0]}}
	at := slices.IndexFunc(screen, func(p position) bool { return v.sameItem(p, change) })
	if _, more := v.step(screen[len(screen)-1], 1); !more || at >= 0 && at+glimpseCode <= v.height {
		return nil
	}
	shown := slices.DeleteFunc(screen[:v.height-glimpseCode-1], func(p position) bool { return p.file != head })
	shown = append(shown, position{spot: spot{n, heading}})
	for p, ok := change, true; ok && len(shown) < v.height; p, ok = v.step(p, 1) {
		shown = append(shown, p)
	}
	return shown
}
