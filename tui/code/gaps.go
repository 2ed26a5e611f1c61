package code

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"code-timeline/capture/diff"
	"code-timeline/tui/text"
)

// gap is a half-open run of unchanged lines, or a fold of changed ones, that is drawn as one row.
type gap struct{ start, end int }

const (
	// expandStep is how many lines one expansion shows.
	expandStep = 20
	// minGap is the fewest lines that are worth a row to hide.
	minGap = 3
)

// collapse hides the lines of a diff that are far from any change, explanation or comment.
func (f *file) collapse() {
	f.hidden = nil
	if f.mode != modeDiff || len(f.delta.Hunks) == 0 {
		return
	}
	start := 0
	hide := func(end int) {
		if end-start >= minGap {
			f.hidden = append(f.hidden, gap{start, end})
		}
	}
	for i := range f.lines {
		switch {
		case f.lines[i].kind == context:
		case f.needsContext(i):
			hide(i - diff.Context)
			start = i + 1 + diff.Context
		default:
			hide(i)
			start = max(start, i+1)
		}
	}
	hide(len(f.lines))
	f.hideFolds()
	f.revealAttachments()
}

func (f *file) revealAttachments() {
	for i := range f.notes {
		f.reveal(i, i+1)
	}
	for i := range f.threads {
		f.reveal(i, i+1)
	}
	for i := range f.commented {
		f.reveal(i, i+1)
	}
}

// gapAt returns the gap that hides line i.
func (f *file) gapAt(i int) (gap, bool) {
	at, _ := slices.BinarySearchFunc(f.hidden, i, func(g gap, i int) int { return g.end - 1 - i })
	if at < len(f.hidden) && f.hidden[at].start <= i {
		return f.hidden[at], true
	}
	return gap{}, false
}

// reveal shows the lines from start up to end.
func (f *file) reveal(start, end int) {
	var kept []gap
	for _, g := range f.hidden {
		if g.end <= start || g.start >= end {
			kept = append(kept, g)
			continue
		}
		for _, rest := range [...]gap{{g.start, start}, {end, g.end}} {
			if rest.end-rest.start >= minGap && !f.isFold(g) {
				kept = append(kept, rest)
			}
		}
	}
	f.hidden = kept
}

// expand shows more of a gap, next to the code that borders it, and returns a line of what is left.
func (f *file) expand(g gap) int {
	fromTop := expandStep / 2
	switch {
	case g.start == 0:
		fromTop = 0
	case g.end == len(f.lines):
		fromTop = expandStep
	}
	if g.end-g.start < expandStep+minGap || f.isFold(g) {
		f.reveal(g.start, g.end)
		return g.start
	}
	f.reveal(g.start, g.start+fromTop)
	f.reveal(g.end-(expandStep-fromTop), g.end)
	return g.start + fromTop
}

// enclosing returns the hidden declaration that the lines after a gap belong
// to, by git's rule that it starts in the first column.
func (f *file) enclosing(g gap) string {
	const lookBack = 500
	for i := g.end; i >= max(g.start, g.end-lookBack) && g.end < len(f.lines); i-- {
		switch first, _ := utf8.DecodeRuneInString(f.lines[i].text); {
		case first == ' ' || f.lines[i].text == "":
		case i < g.end && (unicode.IsLetter(first) || first == '_'):
			return f.lines[i].text
		case i < g.end || first != '}':
			return ""
		}
	}
	return ""
}

func (v *Viewer) gapItem(f *file, lines int, enclosing string, expands bool) item {
	pens := &v.theme.Pens
	row := textRow{}.plus(text.Spaces(v.geometry(f).gutter-3)+"⋯ ", pens.Accent)
	if lines > 0 {
		row = row.plus(text.Count(lines, "unchanged line"), pens.Faint)
	}
	if key := v.options.ToggleKey; expands && key != "" {
		row = row.plus(separator+key+" expands", pens.Faint)
	}
	if enclosing != "" {
		row = row.plus("   "+text.Truncate(strings.TrimRight(enclosing, " {"), v.width-5-text.Width(row.text)), pens.Muted)
	}
	return item{kind: itemGap, rows: []textRow{row}, right: v.width}
}

// unknownLines counts the lines between two hunks that line i stands for. It returns 0 for code that was typed by hand,
// whose line numbers are made up.
func (f *file) unknownLines(i int) int {
	if i == 0 || i+1 == len(f.lines) || len(f.delta.Hunks) == 0 {
		return 0
	}
	above, below := &f.lines[i-1], &f.lines[i+1]
	if above.new == 0 || below.new == 0 {
		return 0
	}
	return int(below.new - above.new - 1)
}
