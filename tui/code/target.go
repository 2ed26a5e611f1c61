package code

import (
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
)

// Kind is the kind of thing that the cursor is on.
type Kind int

// OnText is anything above the first file; OnFile is a heading or a label under it.
const (
	OnText Kind = iota
	OnFile
	OnGap
	OnLine
	OnNote
	OnThread
	OnReason
)

// Target is what the cursor is on.
type Target struct {
	Kind Kind
	// Path is the file's name: today's in a whole file, else as recorded.
	Path   string
	Delta  *store.File
	Folded bool
	// Side, LineStart and LineEnd are the selected lines, or the cursor's line. The numbers are 0 if the cursor is on
	// no line. They are numbers in the entry's diff if Recorded is set, and otherwise in today's file.
	Side               store.Side
	LineStart, LineEnd int
	Recorded           bool
	// Line is the nearest line on the after side of a diff, or in today's file.
	Line      int
	Selecting bool
	// Reason is the one under the cursor, or that of its line, or else the first of the nearest hunk of a net diff.
	Reason  *Reason
	Thread  *capture.PlacedThread
	Message *store.Message
}

// Target returns what the cursor is on.
func (v *Viewer) Target() Target {
	if v.page == nil {
		return Target{}
	}
	it, f := v.item(v.at()), v.file()
	t := Target{Selecting: v.anchor != none}
	if f != nil {
		t.Kind, t.Path, t.Delta, t.Folded, t.Line = OnFile, f.path, f.delta, f.folded, f.nearestNumber(v.cursor.line)
		if r := v.cursorReason(); r != nil {
			t.Reason = r.Reason
		}
		if lines := v.selection(); len(lines) > 0 {
			t.span(f, lines)
		}
	}
	switch {
	case it.kind == itemCode || t.Selecting:
		t.Kind = OnLine
	case it.kind == itemGap:
		t.Kind = OnGap
	case it.kind == itemNote:
		t.Kind = OnNote
	case it.kind == itemReason:
		t.Kind = OnReason
	case it.kind == itemMessage:
		t.Kind, t.Thread, t.Message = OnThread, it.thread.PlacedThread, &it.thread.Thread.Messages[it.message]
	}
	return t
}

// span sets the target's side and line numbers. It uses today's file or the after side if any of the lines is there,
// and otherwise the before side.
func (t *Target) span(f *file, lines []int) {
	side, other := store.SideAfter, store.SideBefore
	if f.mode == modeProposal && !slices.ContainsFunc(lines, func(i int) bool { return f.lines[i].kind == added }) {
		side = store.SideBefore
	}
	numbers := f.numbers(lines, side)
	if len(numbers) == 0 {
		side, numbers = other, f.numbers(lines, other)
	}
	if len(numbers) == 0 && f.lines[lines[0]].lostInMove() {
		side, numbers = store.SideAfter, []int{f.nearestNumber(lines[0])}
	}
	t.Side, t.Recorded = side, f.mode == modeDiff || side != f.todaySide()
	if !t.Recorded {
		t.Side = store.SideAfter
	} else if f.mode == modeProposal {
		numbers = f.numbers(slices.DeleteFunc(lines, func(i int) bool { return f.lines[i].kind != added }), side)
	}
	if len(numbers) == 0 {
		return
	}
	t.LineStart, t.LineEnd = numbers[0], numbers[len(numbers)-1]
	if t.Recorded {
		t.LineStart, t.LineEnd = f.recordedNumber(side, t.LineStart), f.recordedNumber(side, t.LineEnd)
	}
}

func (f *file) numbers(lines []int, side store.Side) []int {
	var numbers []int
	for _, i := range lines {
		if n := f.lines[i].number(side); n > 0 {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// nearestNumber returns today's number for line i, or for the closest line that has one.
func (f *file) nearestNumber(i int) int {
	if i == heading && len(f.changes) > 0 && f.mode == modeDiff {
		i = f.changes[0]
	}
	for _, dir := range [...]int{1, -1} {
		for k := max(min(i, len(f.lines)-1), 0); k >= 0 && k < len(f.lines); k += dir {
			if n := f.lines[k].number(f.todaySide()); n > 0 {
				return n
			}
		}
	}
	return 0
}

// cursorLine is the cursor's line, or the line that its note or message belongs to.
func (v *Viewer) cursorLine() int {
	if it := v.item(v.at()); it.kind == itemNote || it.kind == itemMessage {
		return it.line
	}
	return v.cursor.line
}

// isSelected reports whether line i of the cursor's file is selected. A split selects on one side.
func (v *Viewer) isSelected(f *file, i int) bool {
	if v.anchor == none {
		return false
	}
	a, b, at := v.order(f, v.anchor), v.order(f, v.cursor.line), v.order(f, i)
	kind := f.lines[i].kind
	onSide := !v.isSplit(f) || kind == context || i == v.anchor || (kind == removed) == (v.side == store.SideBefore)
	return min(a, b) <= at && at <= max(a, b) && onSide && kind != unknown
}

// selection returns the selected lines, or else the cursor's if it is on one.
func (v *Viewer) selection() []int {
	f := v.file()
	if v.anchor == none {
		if i, kind := v.cursorLine(), v.item(v.at()).kind; i != heading && i < len(f.lines) && kind != itemGap && kind != itemReason {
			return []int{i}
		}
		return nil
	}
	var lines []int
	// In a split, a run of changes at either end may have selected lines beyond it.
	first, last := max(min(v.anchor, v.cursor.line), 0), min(max(v.anchor, v.cursor.line), len(f.lines)-1)
	for first > 0 && f.lines[first-1].changed() {
		first--
	}
	for last+1 < len(f.lines) && f.lines[last+1].changed() {
		last++
	}
	for i := first; i <= last; i++ {
		if v.isSelected(f, i) {
			lines = append(lines, i)
		}
	}
	return lines
}

// Copy returns the selected lines as they are in the file, or else what the
// cursor is on: a line, an explanation, a message or a path. A selection of
// both removed and present lines gives the present ones.
func (v *Viewer) Copy() string {
	switch t := v.Target(); t.Kind {
	case OnThread:
		return t.Message.Text
	case OnNote:
		return v.item(v.at()).note.text
	case OnReason:
		return strings.TrimSpace(t.Reason.Title + "\n\n" + t.Reason.Text)
	case OnLine:
		f, lines := v.file(), v.selection()
		anyPresent := len(f.numbers(lines, store.SideAfter)) > 0
		var out strings.Builder
		for _, i := range lines {
			if f.lines[i].kind != removed || !anyPresent {
				out.WriteString(f.lines[i].raw)
			}
		}
		return out.String()
	default:
		return t.Path
	}
}
