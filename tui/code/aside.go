package code

import (
	"fmt"

	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	// asideFrom is the width from which the reasons of a net diff get a column beside the code.
	asideFrom          = 132
	minAside, maxAside = 40, 60
	// asideIndent is what the column's rule, a reason's sign and its footnote take of each row.
	asideIndent = 5
)

func (v *Viewer) asideWidth(width int) int {
	if v.page == nil || !v.page.net || v.options.TitlesOnly || width < asideFrom {
		return 0
	}
	return min(max(width*3/10, minAside), maxAside)
}

// wrappedReason is a reason cut into rows of the column.
type wrappedReason struct{ title, source, gist []textRow }

func (v *Viewer) wrapped(r *reason) *wrappedReason {
	w := v.asides[r]
	if w == nil {
		pens, width := &v.theme.Pens, v.aside-asideIndent-1
		w = &wrappedReason{gist: v.gistRows(r, width)}
		for _, row := range text.Wrap(text.Truncate(r.title, 2*width), width) {
			w.title = append(w.title, textRow{}.plus(row, r.titlePen(pens)))
		}
		if r.source != "" {
			w.source = []textRow{textRow{}.plus(text.Truncate(r.source, width), pens.Faint)}
		}
		v.asides[r] = w
	}
	return w
}

// hunkBeside returns the hunk whose reasons may fill the column at a row: the last to start at or above it in its file.
func (fr *frame) hunkBeside(p position) *hunk {
	if p.file == head || p.line == heading {
		return nil
	}
	f := fr.page.files[p.file]
	if n := f.hunkAt(fr.home(p.spot).line); n != none {
		return &f.hunks[n]
	}
	return nil
}

// drawAside adds the column of reasons to the rows of a screen. A hunk's reasons start at its first
// row on screen, so they stay in sight as it scrolls, and may run on to the start of the next.
func (fr *frame) drawAside(screen []position, rows []string) []string {
	var current *reason
	if fr.focused && fr.cursor.file != head {
		current = fr.cursorReason()
	}
	told := map[string]bool{}
	for y := 0; y < len(screen); {
		h, end := fr.hunkBeside(screen[y]), y+1
		for end < len(screen) && fr.hunkBeside(screen[end]) == h {
			end++
		}
		room := end - y
		if end == len(screen) {
			// The last hunk on screen may go on below it, so its reasons are laid out as if they had a whole screen.
			room = fr.height
		}
		var beside []asideRow
		if h != nil && (y > 1 || fr.home(screen[y].spot).line <= h.last) {
			beside = fr.asideRows(h, room, told)
		}
		for i := y; i < end || end == len(screen) && i < min(y+len(beside), fr.height); i++ {
			var row asideRow
			if i-y < len(beside) {
				row = beside[i-y]
			}
			if i >= len(screen) {
				rows = append(rows, text.Spaces(fr.width))
			}
			rows[i] += fr.asideRow(row, row.reason == current, i < len(screen) && fr.item(screen[i]).kind == itemHeading)
		}
		y = end
	}
	return rows
}

// asideRow is a row of the column of reasons. Only a reason's first row has a lead, which is its sign and footnote.
type asideRow struct {
	reason *reason
	lead   string
	textRow
}

// asideRows fits a hunk's reasons into room rows. Every title gets a row before any text does. A reason's text is drawn
// only once on a screen; told holds the ids of those already drawn.
func (fr *frame) asideRows(h *hunk, room int, told map[string]bool) []asideRow {
	reasons, width := h.reasons, fr.aside-asideIndent-1
	if len(reasons) > room {
		reasons = reasons[:max(room-1, 1)]
	}
	// heights holds how many rows each reason gets. Spare rows go to each reason in turn.
	heights, parts := make([]int, len(reasons)), make([][]textRow, len(reasons))
	for i, r := range reasons {
		w := fr.wrapped(r)
		if parts[i] = append(parts[i], w.title...); !told[r.ID] {
			parts[i] = append(append(parts[i], w.source...), w.gist...)
		} else if r.Kind == FromCommit {
			parts[i] = append(parts[i], w.source...)
		}
		heights[i] = 1
	}
	spare := room - len(h.reasons)
	spaced := spare >= 4*len(reasons)
	if spaced {
		spare -= len(reasons)
	}
	for dealt := true; dealt; {
		dealt = false
		for i := range reasons {
			if spare > 0 && heights[i] < len(parts[i]) {
				heights[i], spare, dealt = heights[i]+1, spare-1, true
			}
		}
	}
	var rows []asideRow
	for i, r := range reasons {
		w := fr.wrapped(r)
		told[r.ID] = told[r.ID] || heights[i] >= min(len(parts[i]), len(w.title)+len(w.source)+gistRows)
		lead := r.lead(h)
		for _, row := range firstRows(parts[i], heights[i], width) {
			rows, lead = append(rows, asideRow{r, lead, row}), ""
		}
		if spaced {
			rows = append(rows, asideRow{})
		}
	}
	if more := len(h.reasons) - len(reasons); more > 0 && room > 1 {
		rows = append(rows, asideRow{textRow: textRow{}.plus(fmt.Sprintf("and %d more", more), fr.pens.Faint)})
	}
	return rows
}

func (fr *frame) asideRow(row asideRow, current, besideHeading bool) string {
	c := &fr.canvas
	c.begin(fr.aside, fr.theme.Depth == theme.Plain)
	switch {
	case besideHeading:
		c.fill(fr.aside, fr.pens.Surface)
	case row.reason != nil && current:
		c.put("┃ ", row.reason.pen(fr.pens))
	default:
		c.put("│ ", fr.pens.Border)
	}
	if row.lead != "" {
		c.put(row.lead, row.reason.pen(fr.pens))
	}
	c.fill(asideIndent, theme.Pen{})
	c.putMarked(row.text, extent{0, len(row.text)}, theme.Pen{}, row.marks)
	return c.end()
}
