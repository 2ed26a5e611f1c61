package diff

import (
	"strings"

	"code-timeline/store"
)

// Context is the number of unchanged lines kept on each side of a change.
const Context = 3

// Hunks groups the edits between before and after into hunks with context.
func Hunks(before, after []string, edits []Edit) []store.Hunk {
	var hunks []store.Hunk
	for first := 0; first < len(edits); {
		last := first
		for last+1 < len(edits) && edits[last+1].OldStart-edits[last].OldEnd <= 2*Context {
			last++
		}
		lead := min(Context, edits[first].OldStart)
		at := edits[first].OldStart - lead
		h := store.Hunk{OldStart: at + 1, NewStart: edits[first].NewStart - lead + 1}
		for _, e := range edits[first : last+1] {
			h.Lines = appendLines(h.Lines, store.LineContext, before[at:e.OldStart])
			h.Lines = appendLines(h.Lines, store.LineRemoved, before[e.OldStart:e.OldEnd])
			h.Lines = appendLines(h.Lines, store.LineAdded, after[e.NewStart:e.NewEnd])
			at = e.OldEnd
		}
		h.Lines = appendLines(h.Lines, store.LineContext, before[at:min(at+Context, len(before))])
		hunks = append(hunks, h)
		first = last + 1
	}
	return hunks
}

func appendLines(to []store.HunkLine, kind store.LineKind, lines []string) []store.HunkLine {
	for _, line := range lines {
		to = append(to, store.NewHunkLine(kind, line))
	}
	return to
}

// Split takes a hunk apart into its two sides and the edits between them, counted within the hunk.
func Split(h store.Hunk) (before, after []string, edits []Edit) {
	open := false
	for _, line := range h.Lines {
		changed := line.Changed()
		if changed && !open {
			edits = append(edits, Edit{OldStart: len(before), NewStart: len(after)})
		}
		if line.On(store.SideBefore) {
			before = append(before, line.Text())
		}
		if line.On(store.SideAfter) {
			after = append(after, line.Text())
		}
		if open = changed; open {
			edits[len(edits)-1].OldEnd, edits[len(edits)-1].NewEnd = len(before), len(after)
		}
	}
	return before, after, edits
}

// FileHunks returns the hunks to draw for a file. Those are the recorded ones or, for code that was typed in as a
// before and an after, a comparison of the two with every line kept.
func FileHunks(f *store.File) []store.Hunk {
	if len(f.Hunks) > 0 || f.Before == "" && f.After == "" {
		return f.Hunks
	}
	before, after := fragmentLines(f.Before), fragmentLines(f.After)
	oldLines, newLines, start := f.FragmentLines(store.SideBefore), f.FragmentLines(store.SideAfter), max(f.LineStart, 1)
	hunks := []store.Hunk{{OldStart: start, NewStart: start}}
	oldAt, newAt := 0, 0
	for _, e := range append(Edits(before, after), Edit{len(before), len(before), len(after), len(after)}) {
		for ; oldAt < e.OldStart; oldAt, newAt = oldAt+1, newAt+1 {
			if oldLines[oldAt] == 0 && newLines[newAt] == 0 {
				hunks = append(hunks, store.Hunk{OldStart: oldLines[oldAt+1], NewStart: newLines[newAt+1]})
				continue
			}
			h := &hunks[len(hunks)-1]
			h.Lines = append(h.Lines, store.NewHunkLine(store.LineContext, before[oldAt]))
		}
		h := &hunks[len(hunks)-1]
		h.Lines = appendLines(h.Lines, store.LineRemoved, before[e.OldStart:e.OldEnd])
		h.Lines = appendLines(h.Lines, store.LineAdded, after[e.NewStart:e.NewEnd])
		oldAt, newAt = e.OldEnd, e.NewEnd
	}
	return hunks
}

// fragmentLines reads typed code, where a missing final newline means nothing.
func fragmentLines(fragment store.Text) []string {
	if fragment == "" {
		return nil
	}
	return Lines(strings.TrimSuffix(string(fragment), "\n") + "\n")
}

// Count returns the number of lines that the hunks add and remove.
func Count(hunks []store.Hunk) (added, removed int) {
	for _, h := range hunks {
		for _, line := range h.Lines {
			switch line.Kind() {
			case store.LineAdded:
				added++
			case store.LineRemoved:
				removed++
			case store.LineContext:
			}
		}
	}
	return added, removed
}
