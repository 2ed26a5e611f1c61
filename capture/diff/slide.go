package diff

// maxSlide bounds the places tried for one edit in a file of repeated lines.
const maxSlide = 100

// Shifted returns the edit moved down by n lines.
func (e Edit) Shifted(n int) Edit {
	return Edit{e.OldStart + n, e.OldEnd + n, e.NewStart + n, e.NewEnd + n}
}

// Slack returns how far up and down edits[i] can move and still give the same
// result. Only a pure insertion or removal among repeated lines has any.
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

// run is the changed lines, which may be none, between two unchanged lines of one side.
// The sides have as many runs as each other, and they pair up in order.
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

// slider is a run that can move among repeated lines, and the other side's run in the same place.
type slider struct{ run, opposite run }

// up moves the run one line up if that gives the same result, and takes in a run that it then touches.
func (s *slider) up() bool {
	r := s.run
	if r.start == 0 || r.lines[r.start-1] != r.lines[r.end-1] {
		return false
	}
	r.changed[r.start-1], r.changed[r.end-1] = true, false
	s.run.start, s.run.end, s.opposite = r.runUpTo(r.start-1).start, r.end-1, s.opposite.previous()
	return true
}

func (s *slider) down() bool {
	r := s.run
	if r.end == len(r.lines) || r.lines[r.start] != r.lines[r.end] {
		return false
	}
	r.changed[r.start], r.changed[r.end] = false, true
	s.run.start, s.run.end, s.opposite = r.start+1, r.runFrom(r.end+1).end, s.opposite.next()
	return true
}

// settle moves each run of one side to where a person would draw it: joined to its
// neighbours, then facing a change on the other side, or else around a whole block.
func settle(moving, other *side) {
	for s := (slider{moving.runFrom(0), other.runFrom(0)}); ; s = (slider{s.run.next(), s.opposite.next()}) {
		if !s.run.empty() {
			s.place()
		}
		if s.run.end == len(moving.lines) {
			return
		}
	}
}

func (s *slider) place() {
	highestEnd, faces := 0, false
	for size := 0; size != s.run.end-s.run.start; {
		size = s.run.end - s.run.start
		for moved := true; moved; {
			moved = s.up()
		}
		highestEnd, faces = s.run.end, !s.opposite.empty()
		for s.down() {
			faces = faces || !s.opposite.empty()
		}
	}
	if faces {
		for s.opposite.empty() {
			s.up()
		}
		return
	}
	size, lines := s.run.end-s.run.start, s.run.lines
	best, least := s.run.end, cut{}
	first := max(highestEnd, s.run.end-size-1, s.run.end-maxSlide)
	for end := first; end <= s.run.end && first < s.run.end; end++ {
		above, below := cutAt(lines, end-size), cutAt(lines, end)
		if both := (cut{above.depth + below.depth, above.cost + below.cost}); end == first || !least.betterThan(both) {
			best, least = end, both
		}
	}
	for s.run.end > best {
		s.up()
	}
}
