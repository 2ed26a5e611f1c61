package weave

import (
	"slices"

	"code-timeline/capture/diff"
)

// Holding says which of a weave's additions and removals another version of the file has.
type Holding struct {
	weave Weave
	// added and removed hold a flag for each line of the weave.
	added, removed []bool
}

// Together reports whether a later step would be in any version that has an earlier one, which may be nil.
// It decides about steps that cancel out, since content cannot.
type Together func(earlier, later *Step) bool

// Always is the Together of steps that were all made before the version was.
func Always(_, _ *Step) bool { return true }

// HeldBy finds which of the weave's edits a version has. It tries, in turn: the
// first few steps; in each place, the first few steps that touch it; and line by line.
func (w Weave) HeldBy(version []string, together Together) Holding {
	m := w.matcher(version, together)
	if len(m.steps) == 0 {
		return m.Holding
	}
	made, exact := m.nearestPrefix()
	switch {
	case exact:
		m.hold(0, len(w), made)
	case !m.placeByPlace():
		m.lineByLine(made)
	}
	return m.Holding
}

// Cancelling returns each number of first steps that together change nothing.
func (w Weave) Cancelling() (counts []int) {
	m := w.matcher(w.Read(None).Lines, Always)
	for made, distance := range m.distances() {
		if made > 0 && distance == 0 && w.Same(None, m.upTo(made)) {
			counts = append(counts, made)
		}
	}
	return counts
}

func (w Weave) matcher(version []string, together Together) matcher {
	m := matcher{Holding{w, make([]bool, len(w)), make([]bool, len(w))}, version, w.Steps(), map[*Step]int{}, together}
	for i, step := range m.steps {
		m.rank[step] = i + 1
	}
	return m
}

// matcher fills in a Holding. It counts steps by rank: the first is 1, and the base is 0.
type matcher struct {
	Holding
	version  []string
	steps    []*Step
	rank     map[*Step]int
	together Together
}

func (m matcher) upTo(made int) Selection { return func(s *Step) bool { return m.rank[s] <= made } }

func (m matcher) hold(start, end, made int) {
	for i := start; i < end; i++ {
		m.added[i], m.removed[i] = m.upTo(made).Picks(m.weave[i].Added), m.upTo(made).Picks(m.weave[i].Removed)
	}
}

// reach returns the last rank that goes together with the given one.
func (m matcher) reach(made int) int {
	var earlier *Step
	if made > 0 {
		earlier = m.steps[made-1]
	}
	for made < len(m.steps) && m.together(earlier, m.steps[made]) {
		made++
	}
	return made
}

// nearestPrefix returns how many of the first steps come nearest to the version, and whether they give it exactly.
func (m matcher) nearestPrefix() (made int, exact bool) {
	distances := m.distances()
	least, limit := slices.Min(distances), len(m.steps)
	for k := 0; k <= limit; k++ {
		switch {
		case distances[k] != least:
		case least == 0 && slices.Equal(m.weave.Read(m.upTo(k)).Lines, m.version):
			if !exact {
				limit = m.reach(k)
			}
			made, exact = k, true
		case !exact:
			made = k
		}
	}
	return made, exact
}

// distances counts, for each number of first steps, the lines that are too many or too few, in whatever order.
func (m matcher) distances() []int {
	type event struct {
		text  string
		count int
	}
	events := make([][]event, len(m.steps)+1)
	for _, l := range m.weave {
		added, removed := m.rank[l.Added], m.rank[l.Removed]
		if l.Removed != nil && removed <= added {
			continue
		}
		if events[added] = append(events[added], event{l.Text, 1}); l.Removed != nil {
			events[removed] = append(events[removed], event{l.Text, -1})
		}
	}
	surplus := make(map[string]int, len(m.version))
	for _, text := range m.version {
		surplus[text]--
	}
	distances, distance := make([]int, len(events)), len(m.version)
	for k := range events {
		for _, e := range events[k] {
			was := surplus[e.text]
			surplus[e.text] = was + e.count
			distance += abs(was+e.count) - abs(was)
		}
		distances[k] = distance
	}
	return distances
}

func abs(n int) int { return max(n, -n) }

// choice is a way to read the weave up to the end of a run: how many steps are made in that run, and the choice before.
type choice struct {
	start, end int
	// made lists the ranks that all give the same lines, lowest first.
	made     []int
	previous *choice
}

// placeByPlace looks for a number of steps in each run that together give the version exactly.
func (m matcher) placeByPlace() bool {
	// reached maps how many of the version's lines are accounted for to the choices that did it.
	reached, done := map[int]*choice{0: nil}, 0
	for start, end := range m.weave.Runs(All) {
		between, next := m.weave[done:start].Read(All).Lines, map[int]*choice{}
		run := m.weave[start:end]
		for _, made := range m.ranksIn(run) {
			lines := slices.Concat(between, run.Read(m.upTo(made)).Lines)
			for _, at := range sortedKeys(reached) {
				after := at + len(lines)
				switch {
				case after > len(m.version) || !slices.Equal(lines, m.version[at:after]):
				case next[after] == nil:
					next[after] = &choice{start, end, []int{made}, reached[at]}
				case next[after].previous == reached[at]:
					next[after].made = append(next[after].made, made)
				}
			}
		}
		if reached, done = next, end; len(reached) == 0 {
			return false
		}
	}
	rest := m.weave[done:].Read(All).Lines
	last, found := reached[len(m.version)-len(rest)]
	if !found || !slices.Equal(rest, m.version[len(m.version)-len(rest):]) {
		return false
	}
	needed := 0
	for c := last; c != nil; c = c.previous {
		needed = max(needed, c.made[0])
	}
	for c, limit := last, m.reach(needed); c != nil; c = c.previous {
		beyond, _ := slices.BinarySearch(c.made, limit+1)
		m.hold(c.start, c.end, c.made[beyond-1])
	}
	return true
}

func (m matcher) ranksIn(run Weave) []int {
	ranks := []int{0}
	for _, step := range run.Steps() {
		ranks = append(ranks, m.rank[step])
	}
	slices.Sort(ranks)
	return ranks
}

func sortedKeys(reached map[int]*choice) []int {
	keys := make([]int, 0, len(reached))
	for at := range reached {
		keys = append(keys, at)
	}
	slices.Sort(keys)
	return keys
}

// lineByLine pairs the version's lines with those of the first few steps, and what is left with the lines hidden there.
func (m matcher) lineByLine(made int) {
	view := m.weave.Read(m.upTo(made))
	edits := Edits(view.Lines, m.version)
	found := make([]bool, len(m.weave))
	for i, at := range diff.Match(len(view.Lines), edits) {
		found[view.At[i]] = at >= 0
	}
	for _, e := range edits {
		start, end := 0, len(m.weave)
		if e.OldStart > 0 {
			start = view.At[e.OldStart-1] + 1
		}
		if e.OldEnd < len(view.At) {
			end = view.At[e.OldEnd]
		}
		var hidden View
		for i := start; i < end && e.Added() > 0; i++ {
			if !m.weave[i].In(m.upTo(made)) {
				hidden.Lines, hidden.At = append(hidden.Lines, m.weave[i].Text), append(hidden.At, i)
			}
		}
		for i, at := range diff.Match(len(hidden.Lines), diff.Edits(hidden.Lines, m.version[e.NewStart:e.NewEnd])) {
			found[hidden.At[i]] = found[hidden.At[i]] || at >= 0
		}
	}
	for start, end := range m.weave.Runs(All) {
		m.settleRun(start, end, found, made)
	}
}

// settleRun works out a run's flags from the lines that were found. A line that
// one step added and another removed is absent either way, so it goes by the
// other lines of the step that removed it.
func (m matcher) settleRun(start, end int, found []bool, made int) {
	present, absent := map[*Step]bool{}, map[*Step]bool{}
	var buried []int
	for i := start; i < end; i++ {
		switch l := m.weave[i]; {
		case found[i]:
			m.added[i], present[l.Added], absent[l.Removed] = l.Added != nil, true, true
		case l.Added == nil:
			m.removed[i] = true
		case l.Removed == nil:
			absent[l.Added] = true
		default:
			buried = append(buried, i)
		}
	}
	slices.SortStableFunc(buried, func(a, b int) int { return m.rank[m.weave[b].Removed] - m.rank[m.weave[a].Removed] })
	for _, i := range buried {
		l := m.weave[i]
		if present[l.Removed] || !absent[l.Removed] && (m.rank[l.Removed] <= made || present[l.Added]) {
			m.added[i], m.removed[i], present[l.Added] = true, true, true
		} else {
			absent[l.Added] = true
		}
	}
}

// Weave returns the weave with only the edits that are held.
func (h Holding) Weave() Weave {
	held := make(Weave, 0, len(h.weave))
	for i, l := range h.weave {
		if !h.removed[i] {
			l.Removed = nil
		}
		if l.Added == nil || h.added[i] || h.removed[i] {
			held = append(held, l)
		}
	}
	return held
}

// Share is how much of one step a version has.
type Share struct {
	// Lines counts the step's additions and removals, and Held those that the version has.
	Lines, Held int
	// Telling and Shown count the same, among the lines that would not be there by chance:
	// of an edit that adds words, the lines with words; of any other, all. Facts are left out.
	Telling, Shown int
}

// Shares adds up, into shares, how much of each step is held.
func (h Holding) Shares(shares map[*Step]Share) {
	count := func(step *Step, held, telling bool) {
		if step == nil {
			return
		}
		s := shares[step]
		s.Lines, s.Held = s.Lines+1, s.Held+one(held)
		s.Telling, s.Shown = s.Telling+one(telling), s.Shown+one(telling && held)
		shares[step] = s
	}
	for start, end := range h.weave.Runs(All) {
		worded := map[*Step]bool{}
		for _, l := range h.weave[start:end] {
			worded[l.Added] = worded[l.Added] || HasWords(l.Text)
		}
		for i := start; i < end; i++ {
			l := h.weave[i]
			count(l.Added, h.added[i], !IsFact(l.Text) && (!worded[l.Added] || HasWords(l.Text)))
			count(l.Removed, h.removed[i], !IsFact(l.Text) && !worded[l.Removed])
		}
	}
}

func one(yes bool) int {
	if yes {
		return 1
	}
	return 0
}

// Rebase carries the weave onto another base. The edits that the new base has become part of it, and the others stay.
func (w Weave) Rebase(base []string) Weave {
	if slices.Equal(w.Read(None).Lines, base) {
		return w
	}
	h, rest := w.HeldBy(base, Always), make(Weave, 0, len(w))
	for i, l := range w {
		if h.added[i] {
			l.Added = nil
		}
		if !h.removed[i] {
			rest = append(rest, l)
		}
	}
	arrived, old := &Step{}, rest.Read(None)
	rest = rest.Change(old, base, Edits(old.Lines, base), By(arrived)).Fix(func(s *Step) bool { return s == arrived })
	// Read gives a line the newline that it needs, and the base has it for good.
	for i, at := range rest.Read(None).At {
		rest[at].Text = base[i]
	}
	return rest
}
