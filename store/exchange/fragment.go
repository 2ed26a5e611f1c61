package exchange

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"code-timeline/store"
)

// fillFromNode fills in f from a file that the Node tool wrote. Its fragments are kept as typed code: they are cut
// short and have no exact line numbers, so they cannot be turned into hunks.
func (w *backupFile) fillFromNode(f *store.File, status store.Status, captured string) {
	f.Kind, f.Content = store.FileModified, store.ContentTyped
	if status != store.StatusChange {
		f.Content = store.ContentProposed
	}
	f.LineStart = lineNumber(orZero(w.LineStart))
	if f.LineStart > 0 {
		f.LineEnd = max(f.LineStart, lineNumber(orZero(w.LineEnd)))
	}
	f.Before, f.After = store.Text(orZero(w.Before)), store.Text(w.After)
	_, notBinary := fmt.Sscanf(w.After, nodeBinary, &f.Size)
	switch {
	case w.After == nodeDeleted:
		f.Kind, f.After = store.FileDeleted, ""
	case w.After == nodeBinaryDeleted:
		f.Kind, f.Content, f.After = store.FileDeleted, store.ContentBinary, ""
	case notBinary == nil && w.After == fmt.Sprintf(nodeBinary, f.Size):
		f.Content, f.After = store.ContentBinary, ""
	case captured == "archivo nuevo", f.Before == "" && f.LineStart == 0:
		f.Kind = store.FileAdded
	}
	f.Added, f.Removed = countChanges(string(f.Before), string(f.After))
	f.Explanations = store.Explanations{Before: w.Explicaciones.Before.explanation(f, store.SideBefore), After: w.Explicaciones.After.explanation(f, store.SideAfter)}
}

// placeholder returns what to write as "after" for a file with no code on that side, since the Node tool refuses an
// empty one.
func placeholder(f *store.File) string {
	binary := f.Content == store.ContentBinary
	switch {
	case binary && f.Kind == store.FileDeleted:
		return nodeBinaryDeleted
	case binary:
		return fmt.Sprintf(nodeBinary, f.Size)
	case f.Kind == store.FileDeleted:
		return nodeDeleted
	}
	return "(no lines recorded)"
}

// lineNumber turns any number that the Node tool accepted into a valid line number.
func lineNumber(n float64) int { return int(max(0, min(n, 1e9))) }

// countChanges counts the lines added and removed between two fragments, by their longest common subsequence.
func countChanges(before, after string) (added, removed int) {
	split := func(s string) []string {
		if s == "" {
			return nil
		}
		return strings.Split(strings.TrimSuffix(s, "\n"), "\n")
	}
	a, b := split(before), split(after)
	for len(a) > 0 && len(b) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for len(a) > 0 && len(b) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	// The Node tool cuts what it captures at 400 lines; far beyond that, all lines count as changed.
	if len(a)*len(b) > 1<<20 {
		return len(b), len(a)
	}
	common := make([]int, len(b)+1)
	for _, line := range a {
		diagonal := 0
		for j := range b {
			best := max(common[j], common[j+1])
			if line == b[j] {
				best = diagonal + 1
			}
			diagonal, common[j+1] = common[j+1], best
		}
	}
	return len(b) - common[len(b)], len(a) - common[len(b)]
}

// fragment is one side of a file as the Node tool shows it.
type fragment struct {
	text string
	// lines holds the line number of each row of text; a gap is 0.
	lines []int
}

func fragmentOf(f *store.File, side store.Side) fragment {
	typed := f.After
	if side == store.SideBefore {
		typed = f.Before
	}
	var frag fragment
	var rows []string
	for _, h := range f.Hunks {
		if len(rows) > 0 {
			rows, frag.lines = append(rows, store.FragmentGap), append(frag.lines, 0)
		}
		for _, line := range h.Numbered() {
			if line.On(side) {
				rows, frag.lines = append(rows, strings.TrimSuffix(line.Text(), "\n")), append(frag.lines, line.Number(side))
			}
		}
	}
	frag.text = strings.Join(rows, "\n")
	if holdsFragments(f) && (f.Before != "" || f.After != "") {
		frag = fragment{text: string(typed), lines: f.FragmentLines(side)}
	}
	frag.text = strings.ToValidUTF8(frag.text, string(utf8.RuneError))
	return frag
}

// row returns the row of the fragment, from 1, that shows a line, or 0.
func (f fragment) row(line int) int {
	if line < 1 {
		return 0
	}
	return slices.Index(f.lines, line) + 1
}
