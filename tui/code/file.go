package code

import (
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
	"code-timeline/tui/text"
)

// mode says what a file's two columns of line numbers count.
type mode uint8

const (
	// In modeDiff, old and new count the two sides of the recorded delta.
	modeDiff mode = iota
	// In modeToday, new counts today's file, and old the recorded before side of removed lines.
	modeToday
	// In modeProposal, old counts today's file, and new the file as it would become.
	modeProposal
)

type lineKind uint8

const (
	context lineKind = iota
	added
	removed
	// unknown stands for the lines between two hunks when the whole file is not at hand.
	unknown
)

// none is the index of no line.
const none = -1

type line struct {
	raw  string // as in the file
	text string // as drawn
	// old and new are 0 on a side that lacks the line.
	old, new int32
	pair     int32 // index in file.pairs
	kind     lineKind
}

func (l *line) changed() bool { return l.kind == added || l.kind == removed }

// file is one section of a page. Its lines never change once it is prepared.
type file struct {
	key, path string
	mode      mode
	delta     *store.File
	blame     []capture.Blame
	tags      []tag // beside the path
	banners   []tag // under it

	lines   []line
	pairs   []pair
	changes []int  // the first line of each run of changed lines
	parts   []part // of a diff with folds
	digits  int    // of the highest line number
	// twoSided says that the file has both added and removed lines, so a split layout is useful.
	twoSided bool
	// renumber maps recorded line numbers to this section's. Nil keeps them.
	renumber map[store.Side]map[int]int

	// The attachments of each line, and of the heading.
	notes     map[int][]note
	threads   map[int][]*thread
	commented map[int]bool

	// reasonOf holds, for each line, its place in reasons counted from 1, or 0. It is nil if there are no reasons.
	reasons  []*reason
	reasonOf []int32
	hunks    []hunk
	whole    hunk

	// unloaded says that the lines have yet to come, and read that the reader has marked the file so.
	unloaded, read, partlyRead bool

	folded bool
	hidden []gap
	colors *coloring
}

func newDiff(source File, decoder Decoder) *file {
	f := &file{path: source.Delta.Path, delta: source.Delta, read: source.Read}
	if !f.layOutParts(source) {
		f.layOutDelta(source)
	}
	f.decode(decoder)
	f.index()
	f.describeDiff(source)
	return f
}

// layOutDelta lays out a delta's hunks within the whole file, or alone if that is not at hand.
func (f *file) layOutDelta(source File) {
	hunks := diff.FileHunks(source.Delta)
	if len(hunks) > 0 && (!f.fill(hunks, source.Before) || source.After != nil && !f.leaves(source.After)) {
		f.lines = nil
		f.join(hunks)
	}
}

func newWhole(source File, decoder Decoder) *file {
	view := source.View
	f := &file{path: view.Path, delta: source.Delta, blame: view.Blame, mode: modeToday}
	if len(view.Proposed) > 0 && f.delta != nil && f.fill(view.Proposed, view.Lines) {
		f.mode, f.renumber = modeProposal, renumberProposal(diff.FileHunks(f.delta), f.lines)
	} else {
		f.lines = nil
		f.overlay(view)
		f.renumber = map[store.Side]map[int]int{store.SideAfter: view.Now}
		if view.Now == nil {
			f.renumber[store.SideAfter] = map[int]int{}
		}
	}
	f.decode(decoder)
	f.index()
	f.describeWhole(source)
	return f
}

func (f *file) add(kind lineKind, raw string, oldLine, newLine int) {
	l := line{raw: raw, old: int32(oldLine), new: int32(newLine), kind: kind}
	l.text = text.Code(l.withoutBOM())
	f.lines = append(f.lines, l)
}

// addHunk returns the numbers of the lines that follow the hunk.
func (f *file) addHunk(h store.Hunk) (oldLine, newLine int) {
	h.OldStart, h.NewStart = max(h.OldStart, 1), max(h.NewStart, 1)
	oldLine, newLine = h.OldStart, h.NewStart
	for _, l := range h.Numbered() {
		switch l.Kind() {
		case store.LineAdded:
			f.add(added, l.Text(), 0, l.New)
			newLine++
		case store.LineRemoved:
			f.add(removed, l.Text(), l.Old, 0)
			oldLine++
		case store.LineContext:
			f.add(context, l.Text(), l.Old, l.New)
			oldLine, newLine = oldLine+1, newLine+1
		}
	}
	return oldLine, newLine
}

// join lays out the hunks without the rest of the file.
func (f *file) join(hunks []store.Hunk) {
	next := 0
	for i, h := range hunks {
		if i > 0 && h.OldStart != next {
			f.lines = append(f.lines, line{kind: unknown})
		}
		next, _ = f.addHunk(h)
	}
}

// fill lays out hunks within the whole before side, and reports whether they really apply to it.
func (f *file) fill(hunks []store.Hunk, before []string) bool {
	size := len(before)
	for _, h := range hunks {
		size += len(h.Lines)
	}
	f.lines = make([]line, 0, size)
	oldLine, newLine := 1, 1
	upTo := func(end int) {
		for ; oldLine < end && oldLine <= len(before); oldLine, newLine = oldLine+1, newLine+1 {
			f.add(context, before[oldLine-1], oldLine, newLine)
		}
	}
	for _, h := range hunks {
		if upTo(h.OldStart); h.OldStart != oldLine || h.NewStart != newLine {
			return false
		}
		oldLine, newLine = f.addHunk(h)
	}
	upTo(len(before) + 1)
	return f.sideEquals(added, before)
}

func (f *file) leaves(after []string) bool { return f.sideEquals(removed, after) }

// sideEquals reports whether the lines, less those of one kind, are exactly want.
func (f *file) sideEquals(without lineKind, want []string) bool {
	for i := range f.lines {
		if l := &f.lines[i]; l.kind != without {
			if len(want) == 0 || want[0] != l.raw {
				return false
			}
			want = want[1:]
		}
	}
	return len(want) == 0
}

// overlay lays out today's file with the entry's own lines marked and its removed lines in place.
func (f *file) overlay(view *capture.FileView) {
	runs := slices.SortedStableFunc(slices.Values(view.Removed), func(a, b capture.RemovedRun) int { return a.Above - b.Above })
	f.lines = make([]line, 0, len(view.Lines)+len(runs))
	for n := 1; ; n++ {
		atEnd := n > len(view.Lines)
		for ; len(runs) > 0 && (runs[0].Above <= n || atEnd); runs = runs[1:] {
			for i, raw := range runs[0].Lines {
				f.add(removed, raw, runs[0].OldStart+i, 0)
			}
		}
		if atEnd {
			return
		}
		kind := context
		if _, own := slices.BinarySearch(view.Own, n); own {
			kind = added
		}
		f.add(kind, view.Lines[n-1], 0, n)
	}
}

// renumberProposal maps a proposal's recorded line numbers to those that the lines have when it is fitted to today's
// file. It matches the changed lines in order, and then the unchanged lines that still surround each.
func renumberProposal(recorded []store.Hunk, today []line) map[store.Side]map[int]int {
	var then file
	then.join(recorded)
	numbers := map[store.Side]map[int]int{store.SideBefore: {}, store.SideAfter: {}}
	follow := func(from, to int) bool {
		same := from >= 0 && from < len(then.lines) && to >= 0 && to < len(today) &&
			then.lines[from].kind == today[to].kind && then.lines[from].text == today[to].text
		for side := range numbers {
			if same && then.lines[from].number(side) > 0 {
				numbers[side][then.lines[from].number(side)] = today[to].number(side)
			}
		}
		return same
	}
	to := 0
	for from := range then.lines {
		if !then.lines[from].changed() {
			continue
		}
		for to < len(today) && !follow(from, to) {
			to++
		}
		for _, dir := range [...]int{-1, 1} {
			for d := dir; from+d >= 0 && from+d < len(then.lines) && !then.lines[from+d].changed() && follow(from+d, to+d); {
				d += dir
			}
		}
		to++
	}
	return numbers
}

func (l *line) number(side store.Side) int {
	if side == store.SideBefore {
		return int(l.old)
	}
	return int(l.new)
}

// todaySide is the side whose numbers are those of the file on disk, or the nearest thing to them.
func (f *file) todaySide() store.Side {
	if f.mode == modeProposal {
		return store.SideBefore
	}
	return store.SideAfter
}

// find returns the index of the line that has a number on a side, or none.
func (f *file) find(side store.Side, number int) int {
	for i := range f.lines {
		if number > 0 && f.lines[i].number(side) == number {
			return i
		}
	}
	return none
}

// findRecorded is find for a number as the entry recorded it.
func (f *file) findRecorded(side store.Side, number int) int {
	if numbers := f.renumber[side]; numbers != nil {
		number = numbers[number]
	}
	return f.find(side, number)
}

// recordedNumber undoes the renumbering of findRecorded, or returns 0.
func (f *file) recordedNumber(side store.Side, number int) int {
	if f.renumber[side] == nil {
		return number
	}
	for recorded, now := range f.renumber[side] {
		if now == number {
			return recorded
		}
	}
	return 0
}

// author returns the entry that wrote a line of today's file, or nil.
func (f *file) author(l *line) *store.Summary {
	number := l.number(f.todaySide())
	i, _ := slices.BinarySearchFunc(f.blame, number, func(b capture.Blame, n int) int { return b.LineEnd - n })
	if i < len(f.blame) && f.blame[i].LineStart <= number {
		return f.blame[i].Entry
	}
	return nil
}

func (f *file) proposed() bool {
	return f.delta != nil && f.delta.Content == store.ContentProposed
}
