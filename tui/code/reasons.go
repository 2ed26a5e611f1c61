package code

import (
	"cmp"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/tui/code/prose"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// ReasonKind is what a reason comes from.
type ReasonKind uint8

const (
	// FromEntry is the entry that made the edit.
	FromEntry ReasonKind = iota
	// FromCommit is a commit message, which stands in for an entry.
	FromCommit
	// Unexplained marks lines that have no reason.
	Unexplained
	// Rewritten is the later entry that replaced lines of an entry's own diff.
	Rewritten
)

// Run is some consecutive lines, by their first and last numbers.
type Run struct{ First, Last int }

// Reason says why some changed lines of a file are there. Its texts are untrusted.
type Reason struct {
	Kind ReasonKind
	// ID names the entry or the commit to the caller, and is not drawn.
	ID string
	// Source is a few words on where the reason comes from, in parts with " · " between. Text is Markdown in an entry.
	Title, Source, Text string
	Reviewed            bool
	// Removed holds line numbers of the before side, and Added of the after side.
	Removed, Added []Run
}

const (
	// maxGist is how many bytes of a reason's text are ever drawn beside its code.
	maxGist = 1200
	// gistRows is how many rows of a reason's text stand above a hunk.
	gistRows = 2
)

// reason is a Reason made ready to draw.
type reason struct {
	*Reason
	title, source string
	// gist is the start of the text, with a line for each paragraph.
	gist []prose.Line
	// firstHunk is the first hunk that the reason applies to. Later hunks show only its title.
	firstHunk int
}

// hunk is a range of changed lines with only a few unchanged ones between them. first and last index file.lines.
type hunk struct {
	first, last int
	// reasons are in the order in which the caller gave them.
	reasons []*reason
}

func newReason(r *Reason) *reason {
	said := strings.ToValidUTF8(r.Text[:min(len(r.Text), maxGist)], "")
	lines := prose.Verbatim(said)
	if r.Kind == FromEntry {
		lines = prose.Render(said)
	}
	gist, title := paragraphs(lines), text.Line(r.Title)
	if last := len(gist) - 1; last >= 0 && len(r.Text) > maxGist {
		gist[last].Text += "…"
	} else if last == 0 && gist[0].Text == title {
		gist = nil
	}
	return &reason{Reason: r, title: title, source: text.Line(r.Source), gist: gist, firstHunk: none}
}

// paragraphs joins the lines of each paragraph, so that they can be wrapped to a new width. A blank line or a list item
// starts a paragraph.
func paragraphs(lines []prose.Line) (joined []prose.Line) {
	open := false
	for _, line := range lines {
		words := strings.TrimSpace(line.Text)
		if words == "" {
			open = false
			continue
		}
		indent := strings.Index(line.Text, words)
		if !open || len(line.Hang()) > indent || strings.HasPrefix(words, "- ") || strings.HasPrefix(words, "* ") {
			joined, open = append(joined, prose.Line{}), true
		} else {
			joined[len(joined)-1].Text += " "
		}
		p := &joined[len(joined)-1]
		for _, m := range line.Marks {
			m.Start, m.End = max(m.Start-indent, 0)+len(p.Text), min(m.End-indent, len(words))+len(p.Text)
			p.Marks = append(p.Marks, m)
		}
		p.Text += words
	}
	return joined
}

// attachReasons finds the reason of each changed line, and groups the lines into hunks.
func (f *file) attachReasons(reasons []Reason) {
	if len(reasons) == 0 || f.mode != modeDiff {
		return
	}
	byOld, byNew := map[int32]int32{}, map[int32]int32{}
	for n := range reasons {
		r := &reasons[n]
		f.reasons = append(f.reasons, newReason(r))
		numberRuns(byOld, r.Removed, n+1)
		numberRuns(byNew, r.Added, n+1)
	}
	f.reasonOf = make([]int32, len(f.lines))
	apart := true
	for i := range f.lines {
		l := &f.lines[i]
		if !l.changed() {
			apart = apart || l.kind == unknown || i-f.hunks[len(f.hunks)-1].last > 2*diff.Context
			continue
		}
		if apart {
			f.hunks, apart = append(f.hunks, hunk{first: i}), false
		}
		h := &f.hunks[len(f.hunks)-1]
		h.last, f.reasonOf[i] = i, cmp.Or(byNew[l.new], byOld[l.old])
		if r := f.reasonAt(i); r != nil && !slices.Contains(h.reasons, r) {
			if h.reasons = append(h.reasons, r); r.firstHunk == none {
				r.firstHunk = len(f.hunks) - 1
			}
		}
	}
	// Reasons that have no line are about the file as a whole, and are a hunk of their own under its heading.
	for _, r := range f.reasons {
		if r.firstHunk == none && len(r.Added)+len(r.Removed) == 0 {
			f.whole.reasons = append(f.whole.reasons, r)
		}
	}
	for _, h := range f.hunks {
		slices.SortFunc(h.reasons, func(a, b *reason) int { return slices.Index(f.reasons, a) - slices.Index(f.reasons, b) })
	}
}

func numberRuns(byLine map[int32]int32, runs []Run, number int) {
	for _, run := range runs {
		for line := max(run.First, 1); line <= run.Last; line++ {
			byLine[int32(line)] = int32(number)
		}
	}
}

// reasonAt returns the reason of line i, or nil.
func (f *file) reasonAt(i int) *reason {
	if i < 0 || i >= len(f.reasonOf) || f.reasonOf[i] == 0 {
		return nil
	}
	return f.reasons[f.reasonOf[i]-1]
}

// hunkAt returns the last hunk that starts at or before line i, or none.
func (f *file) hunkAt(i int) int {
	after, _ := slices.BinarySearchFunc(f.hunks, i+1, func(h hunk, i int) int { return h.first - i })
	return after - 1
}

// cursorReason returns the reason that Target reports.
func (v *Viewer) cursorReason() *reason {
	f, i := v.file(), v.cursor.line
	switch r := cmp.Or(v.item(v.at()).reason, f.reasonAt(i)); {
	case r == nil && len(f.hunks) == 0 && len(f.whole.reasons) > 0:
		return f.whole.reasons[0]
	case r != nil || !v.page.net || len(f.hunks) == 0:
		return r
	}
	n := max(f.hunkAt(i), 0)
	if n+1 < len(f.hunks) && f.hunks[n+1].first-i < i-f.hunks[n].last {
		n++
	}
	if reasons := f.hunks[n].reasons; len(reasons) > 0 {
		return reasons[0]
	}
	return nil
}

var footnotes = [...]string{"¹", "²", "³", "⁴", "⁵", "⁶", "⁷", "⁸", "⁹", "⁺"}

// footnote returns the mark that ties lines to one of their hunk's reasons. The only reason of a hunk needs none.
func (h *hunk) footnote(r *reason) string {
	switch {
	case r.Kind == Unexplained:
		return "?"
	case len(h.reasons) > 1 && r.firstHunk != none:
		return footnotes[min(slices.Index(h.reasons, r), len(footnotes)-1)]
	case r.Kind == Rewritten:
		return "~"
	default:
		return ""
	}
}

func (f *file) footnoteAt(i int) string { return f.hunks[f.hunkAt(i)].footnote(f.reasonAt(i)) }

func (r *reason) pen(pens *theme.Pens) theme.Pen {
	switch {
	case r.Kind == Unexplained || r.Kind == Rewritten:
		return pens.Warn
	case r.Kind == FromCommit:
		return pens.Jump
	case r.Reviewed:
		return pens.Good
	default:
		return pens.Accent
	}
}

// lead returns what stands before a reason's title: its sign, and its footnote if it has one.
func (r *reason) lead(h *hunk) string {
	sign := [...]string{FromEntry: "○", FromCommit: "●", Unexplained: "?", Rewritten: "~"}[r.Kind]
	if r.Kind == FromEntry && r.Reviewed {
		sign = "✓"
	}
	if note := h.footnote(r); note != sign {
		sign += note
	}
	return sign + " "
}

func (r *reason) titlePen(pens *theme.Pens) theme.Pen {
	if r.Kind == Unexplained || r.Kind == Rewritten {
		return pens.Warn
	}
	return theme.Pen{Attr: theme.Bold}
}

// reasonItems lays out the reasons of the hunk that starts at line i, if one does and they have no column of their own.
func (v *Viewer) reasonItems(f *file, i int) []item {
	n := f.hunkAt(i)
	if n == none || f.hunks[n].first != i || f.folded || v.aside > 0 {
		return nil
	}
	return v.hunkItems(f, &f.hunks[n], n)
}

// keepReasonsInSight scrolls so that the reasons above the cursor's hunk are on screen, under the file's heading.
func (v *Viewer) keepReasonsInSight() {
	f, rows := v.file(), 1
	if n := f.hunkAt(v.cursor.line); n != none && v.order(f, f.hunks[n].first) >= v.order(f, v.cursor.line) {
		for _, it := range v.reasonItems(f, f.hunks[n].first) {
			rows += it.height()
		}
	}
	if _, y := v.top(); rows > 1 && y < rows {
		v.cursorRow = max(y, min(rows, v.height*2/3))
	}
}

// hunkItems lays out the reasons of hunk n of a file. If n is none, they are the reasons of the file as a whole.
func (v *Viewer) hunkItems(f *file, h *hunk, n int) []item {
	left := max(min(v.geometry(f).gutter-3, v.width-1-minCard), 0)
	width := max(v.width-3-left, 1)
	var items []item
	for _, r := range h.reasons {
		lead := r.lead(h)
		rows := v.titleRows(r, lead, width, r.firstHunk == n && !v.options.TitlesOnly)
		if r.firstHunk == n && !v.options.TitlesOnly {
			indent := text.Width(lead)
			gistWidth := max(min(width-indent, readingWidth), 1)
			for _, row := range firstRows(v.gistRows(r, gistWidth), gistRows, gistWidth) {
				rows = append(rows, textRow{text: text.Spaces(indent)}.join(row))
			}
		}
		items = append(items, item{kind: itemReason, reason: r, rows: rows, left: left, right: v.width})
	}
	return items
}

// titleRows draws a reason's title and as much of its source as fits. The first part of the source says what kind of
// reason it is, and is always drawn. To make room for it, a long title is cut, or with mayWrap takes a second row.
func (v *Viewer) titleRows(r *reason, lead string, width int, mayWrap bool) (rows []textRow) {
	pens, title, source := &v.theme.Pens, r.title, r.source
	room, row := width-text.Width(lead), textRow{}.plus(lead, r.pen(&v.theme.Pens))
	for text.Width(title+"  "+source) > room && strings.Contains(source, separator) {
		source = source[:strings.LastIndex(source, separator)]
	}
	titleRoom := max(room-text.Width(source)-2, width/2, 1)
	if mayWrap && text.Width(title) > titleRoom {
		// The source comes after the whole title. The break is put before the title's end, so that the source is not
		// left alone on the second row.
		end, next := text.Break(title, max(min(room, text.Width(title)-1), 1))
		rows = append(rows, row.plus(title[:end], r.titlePen(pens)).truncated(width))
		row, title = textRow{text: text.Spaces(text.Width(lead))}, title[next:]
	}
	return append(rows, row.plus(text.Truncate(title, titleRoom), r.titlePen(pens)).plus("  "+source, pens.Faint).truncated(width))
}

// gistRows wraps a reason's text, and mutes it.
func (v *Viewer) gistRows(r *reason, width int) []textRow {
	var rows []textRow
	for _, line := range r.gist {
		rows = append(rows, v.proseRows(line, width)...)
	}
	for i := range rows {
		rows[i].marks = slices.Insert(rows[i].marks, 0, mark{0, len(rows[i].text), v.theme.Pens.Muted})
	}
	return rows
}

// firstRows keeps at most n rows, and ends the last with an ellipsis if there were more.
func firstRows(rows []textRow, n, width int) []textRow {
	if len(rows) <= n {
		return rows
	}
	kept := slices.Clone(rows[:max(n, 0)])
	if n > 0 {
		last := &kept[n-1]
		*last = last.plus(" …", last.marks[0].pen).truncated(width)
	}
	return kept
}
