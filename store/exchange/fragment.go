package exchange

import (
	"fmt"
	"strings"

	"code-timeline/store"
)

// fillFromNode keeps the Node tool's fragments as they are. They are cut short
// and carry no exact line numbers, so they cannot stand for a captured delta.
func (w *wireFile) fillFromNode(f *store.File, status store.Status, captured string) {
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

// placeholder is the Node tool's "after", which may not be empty, for a file with no code on that side.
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

// lineNumber makes a line of whatever number the Node tool's caller gave.
func lineNumber(n float64) int { return int(max(0, min(n, 1e9))) }

// countChanges compares two fragments by their longest common run of lines.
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
