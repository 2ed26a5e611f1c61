package code

import (
	"strconv"
	"strings"

	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const separator = " · "

func (v *Viewer) layOutHeading(f *file) []item {
	row, overflow := v.headingRow(f)
	items := []item{{kind: itemHeading, rows: []textRow{row}, right: v.width}}
	banners := overflow
	if !f.folded {
		banners = append(banners, f.banners...)
	}
	for _, b := range banners {
		it := item{kind: itemText}
		for _, s := range text.Wrap(b.text, min(v.width-4, readingWidth)) {
			it.rows = append(it.rows, textRow{}.plus("  "+s, v.tagPen(b)))
		}
		items = append(items, it)
	}
	if f.folded {
		return items
	}
	items = append(items, v.hunkItems(f, &f.whole, none)...)
	if f.unloaded && len(f.banners) == 0 {
		items = append(items, item{kind: itemText, rows: []textRow{textRow{}.plus("  loading…", v.theme.Pens.Faint)}})
	}
	for n := range f.notes[heading] {
		if v.notes {
			items = append(items, v.noteItem(&f.notes[heading][n], heading, 2, v.width-1))
		}
	}
	return append(items, v.threadItems(f.threads[heading], heading, 2)...)
}

// headingRow draws a file's path, tags and counts, and returns what did not fit, for rows of its own.
func (v *Viewer) headingRow(f *file) (row textRow, overflow []tag) {
	pens := &v.theme.Pens
	arrow := "▾ "
	if f.folded {
		arrow = "▸ "
	}
	counts := v.counts(f)
	room := v.width - 3 - text.Width(counts.text)
	name := text.Line(f.path)
	if whole := name; text.Width(name) > room-2 {
		name = text.TruncateLeft(name, room-2)
		overflow = append(overflow, tag{text: whole})
	}
	folder := strings.LastIndexByte(name, '/') + 1
	row = row.plus(arrow, pens.Faint).plus(name[:folder], pens.Muted).plus(name[folder:], theme.Pen{Attr: theme.Bold})

	lead := "  "
	add := func(s string, pen theme.Pen) bool {
		fits := text.Width(row.text+lead+s) <= room
		if fits {
			row, lead = row.plus(lead, pens.Faint).plus(s, pen), separator
		}
		return fits
	}
	if f.read {
		add("✓ read", pens.Good)
	} else if f.partlyRead {
		add("◐ partly read", pens.Warn)
	}
	for _, t := range f.tags {
		if !add(t.text, v.tagPen(t)) {
			overflow = append(overflow, t)
		}
	}
	if hint := v.hint(f); hint != "" {
		add(hint, pens.Faint)
	}
	return row.plus(text.Spaces(room+1-text.Width(row.text)), theme.Pen{}).join(counts), overflow
}

func (v *Viewer) hint(f *file) string {
	count := 0
	for _, notes := range f.notes {
		count += len(notes)
	}
	switch {
	case f.folded && !f.read && v.options.ToggleKey != "":
		return v.options.ToggleKey + " unfolds"
	case f.partlyRead && v.options.UnreadKey != "":
		return v.options.UnreadKey + " shows what is new"
	case count == 0 || v.notes || f.folded:
		return ""
	case v.options.NotesKey != "":
		return v.options.NotesKey + " shows " + text.Count(count, "explanation")
	default:
		return text.Count(count, "explanation")
	}
}

func (v *Viewer) counts(f *file) (row textRow) {
	if f.delta == nil {
		return row
	}
	if f.delta.Added > 0 {
		row = row.plus(" +"+strconv.Itoa(f.delta.Added), v.changePens(f, &line{kind: added}).Sign)
	}
	if f.delta.Removed > 0 {
		row = row.plus(" −"+strconv.Itoa(f.delta.Removed), v.theme.Pens.Removed.Sign)
	}
	return row
}

func (v *Viewer) tagPen(t tag) theme.Pen {
	if t.warn {
		return v.theme.Pens.Warn
	}
	return v.theme.Pens.Muted
}
