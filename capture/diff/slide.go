package diff

// maxSlide bounds the places tried for one edit in a file of repeated lines.
const maxSlide = 100

// Shifted returns the edit moved down by n lines.
func (e Edit) Shifted(n int) Edit {
	return Edit{e.OldStart + n, e.OldEnd + n, e.NewStart + n, e.NewEnd + n}
}

// Slack returns how many lines edits[i] can be moved up or down and still give the same result. Only a pure insertion
// or removal among repeated lines can move at all.
func Slack(before, after []string, edits []Edit, i int) (up, down int) {
	floor, ceiling := 0, len(before)
	if i > 0 {
		floor = edits[i-1].OldEnd
	}
	if i+1 < len(edits) {
		ceiling = edits[i+1].OldStart
	}
	return slack(before, after, edits[i], floor, ceiling)
}

func slack(before, after []string, e Edit, floor, ceiling int) (up, down int) {
	if e.Added() > 0 && e.Removed() > 0 {
		return 0, 0
	}
	lines, start, end := movingSide(before, after, e)
	for up < min(e.OldStart-floor, maxSlide) && lines[start-1-up] == lines[end-1-up] {
		up++
	}
	for down < min(ceiling-e.OldEnd, maxSlide) && lines[start+down] == lines[end+down] {
		down++
	}
	return up, down
}

func movingSide(before, after []string, e Edit) (lines []string, start, end int) {
	if e.Removed() == 0 {
		return after, e.NewStart, e.NewEnd
	}
	return before, e.OldStart, e.OldEnd
}

// run is the changed lines between two unchanged lines of one side, and may be empty. Both sides have the same number
// of runs, which pair up in order.
type run struct {
	*side
	start, end int
}

func (s *side) runFrom(start int) run {
	r := run{s, start, start}
	for s.changed[r.end] {
		r.end++
	}
	return r
}

func (s *side) runUpTo(end int) run {
	r := run{s, end, end}
	for r.start > 0 && s.changed[r.start-1] {
		r.start--
	}
	return r
}

func (r run) empty() bool   { return r.start == r.end }
func (r run) next() run     { return r.runFrom(r.end + 1) }
func (r run) previous() run { return r.runUpTo(r.start - 1) }

// runPair is a run that is being moved among repeated lines, and the other side's run in the same place.
type runPair struct{ run, opposite run }

// up moves the run up by one line if that gives the same result, and reports whether it did. If the run then touches
// another, the two are joined.
func (p *runPair) up() bool {
	r := p.run
	if r.start == 0 || r.lines[r.start-1] != r.lines[r.end-1] {
		return false
	}
	r.changed[r.start-1], r.changed[r.end-1] = true, false
	p.run.start, p.run.end, p.opposite = r.runUpTo(r.start-1).start, r.end-1, p.opposite.previous()
	return true
}

func (p *runPair) down() bool {
	r := p.run
	if r.end == len(r.lines) || r.lines[r.start] != r.lines[r.end] {
		return false
	}
	r.changed[r.start], r.changed[r.end] = false, true
	p.run.start, p.run.end, p.opposite = r.start+1, r.runFrom(r.end+1).end, p.opposite.next()
	return true
}

// placeRuns moves each run of one side to where a person would expect it. It first joins runs where it can. It then
// puts a run opposite a change on the other side if possible, and otherwise where its two boundaries score best.
func placeRuns(moving, other *side) {
	for p := (runPair{moving.runFrom(0), other.runFrom(0)}); ; p = (runPair{p.run.next(), p.opposite.next()}) {
		if !p.run.empty() {
			p.place()
		}
		if p.run.end == len(moving.lines) {
			return
		}
	}
}

func (p *runPair) place() {
	highestEnd, faces := 0, false
	for size := 0; size != p.run.end-p.run.start; {
		size = p.run.end - p.run.start
		for moved := true; moved; {
			moved = p.up()
		}
		highestEnd, faces = p.run.end, !p.opposite.empty()
		for p.down() {
			faces = faces || !p.opposite.empty()
		}
	}
	if faces {
		for p.opposite.empty() {
			p.up()
		}
		return
	}
	size, lines := p.run.end-p.run.start, p.run.lines
	best, least := p.run.end, boundary{}
	first := max(highestEnd, p.run.end-size-1, p.run.end-maxSlide)
	for end := first; end <= p.run.end && first < p.run.end; end++ {
		above, below := boundaryAt(lines, end-size), boundaryAt(lines, end)
		if both := (boundary{above.depth + below.depth, above.cost + below.cost}); end == first || !least.betterThan(both) {
			best, least = end, both
		}
	}
	for p.run.end > best {
		p.up()
	}
}
