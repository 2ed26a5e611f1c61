package code

import (
	"slices"
	"sync/atomic"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/code/syntax"
	"code-timeline/tui/theme"
)

const (
	// sliceLines is how many lines one background job classifies, and so how
	// long newly visible rows can be kept waiting.
	sliceLines = 400
	// lookAround is how far beyond the screen the visible rows are coloured.
	lookAround = 16
	// sweepAhead is how many lines past the screen the sweep goes. Chroma takes a second for 20,000 lines, which is
	// wasted on those that are never scrolled to.
	sweepAhead = 400
	// sweepMargin is how many lines beyond that Chroma is given at least, so that it finds the end of a long comment.
	// It is not given the whole file, because it keeps four bytes for each character.
	sweepMargin = 1500
)

// accuracy says how a line was coloured.
type accuracy uint8

const (
	uncolored accuracy = iota
	// guessed lines were read without what comes before them, so may be wrong inside a long comment.
	guessed
	exact
)

// coloring holds a file's syntax colours. The rows on screen are guessed
// first, and then a sweep reads both sides from the top, a slice at a time,
// until it is well past the screen.
type coloring struct {
	path  string
	lines []line

	spans    [][]syntax.Span
	accuracy []accuracy
	// started and finished count jobs, of which one runs at a time.
	started  atomic.Int64
	finished int64
	// sweep is the work that is left. The running job owns it, and it is nil before the first job. The lines before
	// swept are exact.
	sweep []*pass
	swept int
	// sweepEnd is the number of lines that the sweep was given.
	sweepEnd int
}

// pass reads consecutive lines of one side.
type pass struct {
	lines   []int
	before  bool
	scanner *syntax.Scanner
}

type coloredLine struct {
	index int
	spans []syntax.Span
}

// coloredMsg carries the result of one job.
type coloredMsg struct {
	of       *coloring
	job      int64
	lines    []coloredLine
	accuracy accuracy
	sweep    []*pass
	swept    int
	sweepEnd int
}

func newColoring(f *file) *coloring {
	return &coloring{path: f.path, lines: f.lines, spans: make([][]syntax.Span, len(f.lines)), accuracy: make([]accuracy, len(f.lines))}
}

// SetSkimming says that the reader is moving quickly from file to file. Only the rows on screen of a long file are then
// coloured.
func (v *Viewer) SetSkimming(on bool) { v.skimming = on }

// Update takes the viewer's own messages and ignores the rest. It returns the
// next job of colouring, if any, so call it after anything that may have
// changed what is on screen.
func (v *Viewer) Update(msg tea.Msg) tea.Cmd {
	if done, ok := msg.(coloredMsg); ok {
		done.apply()
	}
	if v.page == nil || v.theme.Depth < theme.Colors16 {
		return nil
	}
	var unswept *coloring
	var goal int
	visible := v.visibleLines()
	for _, in := range visible {
		if c := in.file.colors; c.started.Load() > c.finished {
			return nil
		}
	}
	for _, in := range visible {
		c := in.file.colors
		if len(c.lines) > sliceLines/4 && slices.ContainsFunc(in.lines, func(i int) bool { return c.accuracy[i] == uncolored }) {
			return c.guess(in.file.surroundings(in.lines))
		}
		if v.skimming && len(c.lines) > sliceLines/4 {
			continue
		}
		if wanted := min(slices.Max(in.lines)+sweepAhead, len(c.lines)); unswept == nil && c.swept < wanted {
			unswept, goal = c, wanted
		}
	}
	if unswept == nil {
		return nil
	}
	return unswept.advance(goal)
}

func (m coloredMsg) apply() {
	c := m.of
	if m.job <= c.finished {
		return // Another viewer was given the message first.
	}
	c.finished = m.job
	for _, l := range m.lines {
		if m.accuracy == exact || m.accuracy > c.accuracy[l.index] {
			c.spans[l.index], c.accuracy[l.index] = l.spans, m.accuracy
		}
	}
	if m.accuracy == exact {
		c.sweep, c.swept, c.sweepEnd = m.sweep, m.swept, m.sweepEnd
	}
}

type visibleIn struct {
	file  *file
	lines []int
}

func (v *Viewer) visibleLines() []visibleIn {
	var visible []visibleIn
	for _, p := range append(v.screen(), v.compactScreen()...) {
		it := v.item(p)
		if it.kind != itemCode {
			continue
		}
		if f := v.page.files[p.file]; len(visible) == 0 || visible[len(visible)-1].file != f {
			visible = append(visible, visibleIn{file: f})
		}
		for _, c := range it.cells {
			if in := &visible[len(visible)-1]; c.line != none {
				in.lines = append(in.lines, c.line)
			}
		}
	}
	return visible
}

// surroundings returns the lines, sorted, with up to lookAround more on each side that are not hidden.
func (f *file) surroundings(lines []int) []int {
	for _, edge := range [...]struct{ from, step int }{{slices.Min(lines), -1}, {slices.Max(lines), 1}} {
		for n := 1; n <= lookAround; n++ {
			i := edge.from + n*edge.step
			if _, hidden := f.gapAt(i); hidden || i < 0 || i >= len(f.lines) {
				break
			}
			lines = append(lines, i)
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// job returns a command that runs work as the next job. The job counts as started only once it runs, so a command that
// is dropped, or returned twice, does no harm.
func (c *coloring) job(work func() coloredMsg) tea.Cmd {
	number := c.finished + 1
	return func() tea.Msg {
		if !c.started.CompareAndSwap(number-1, number) {
			return nil
		}
		done := work()
		done.of, done.job = c, number
		return done
	}
}

func (c *coloring) guess(lines []int) tea.Cmd {
	return c.job(func() coloredMsg {
		colored, _ := c.run(c.passes(lines), 2*len(lines))
		return coloredMsg{lines: colored, accuracy: guessed}
	})
}

// advance sweeps one more slice towards the line goal. A sweep that was given too few lines to get there starts again
// from the top with at least twice as many.
func (c *coloring) advance(goal int) tea.Cmd {
	sweep, end := c.sweep, c.sweepEnd
	if end < min(goal+sweepMargin, len(c.lines)) {
		sweep, end = nil, min(max(2*goal+sweepMargin, 2*end), len(c.lines))
	}
	return c.job(func() coloredMsg {
		if sweep == nil {
			all := make([]int, end)
			for i := range all {
				all[i] = i
			}
			sweep = c.passes(all)
		}
		colored, rest := c.run(sweep, sliceLines)
		done := coloredMsg{lines: colored, accuracy: exact, sweep: rest, swept: end, sweepEnd: end}
		if len(rest) > 0 {
			done.swept = rest[0].lines[0]
		}
		return done
	})
}

// passes splits sorted lines into unbroken runs, and returns a pass for each side of each run. A before side ends at
// its last removed line, since unchanged lines take their colours from the after side.
func (c *coloring) passes(lines []int) []*pass {
	passes := []*pass{}
	before, after, needed := []int(nil), []int(nil), 0
	for n, i := range lines {
		kind := c.lines[i].kind
		if kind == context || kind == added {
			after = append(after, i)
		}
		if kind == context || kind == removed {
			before = append(before, i)
		}
		if kind == removed {
			needed = len(before)
		}
		if kind == unknown || n+1 == len(lines) || lines[n+1] != i+1 {
			passes = append(passes, &pass{lines: after}, &pass{lines: before[:needed], before: true})
			before, after, needed = nil, nil, 0
		}
	}
	return slices.DeleteFunc(passes, func(p *pass) bool { return len(p.lines) == 0 })
}

// run classifies up to budget lines and returns the passes that are left. It
// reads only what never changes, and so may run beside the viewer.
func (c *coloring) run(passes []*pass, budget int) (colored []coloredLine, rest []*pass) {
	language := syntax.ForFile(c.path, c.lines[0].text)
	for passes = earliestFirst(passes); len(passes) > 0 && budget > 0; passes = earliestFirst(passes) {
		p := passes[0]
		if p.scanner == nil {
			texts := make([]string, len(p.lines))
			for n, i := range p.lines {
				texts[n] = c.lines[i].text
			}
			p.scanner = language.Scan(texts)
		}
		if i, spans := p.lines[0], p.scanner.Next(); !p.before || c.lines[i].kind == removed {
			colored = append(colored, coloredLine{i, spans})
		}
		p.lines, budget = p.lines[1:], budget-1
	}
	return colored, passes
}

// earliestFirst drops the first pass if it is finished, and puts first whichever of the next two is further up the
// file. Both sides of a run then advance together.
func earliestFirst(passes []*pass) []*pass {
	if len(passes) > 0 && len(passes[0].lines) == 0 {
		passes[0], passes = nil, passes[1:]
	}
	if len(passes) > 1 && passes[1].lines[0] < passes[0].lines[0] {
		passes[0], passes[1] = passes[1], passes[0]
	}
	return passes
}
