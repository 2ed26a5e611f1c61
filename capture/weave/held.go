package weave

import (
	"slices"

	"code-timeline/capture/diff"
)

// HeldEdits says which of a weave's additions and removals are present in some version of the file.
type HeldEdits struct {
	weave Weave
	// added and removed hold a flag for each line of the weave.
	added, removed []bool
}

// Together reports whether a version that has the earlier step would have the later one too. earlier is nil for the
// base. It is asked about steps that cancel out, such as adding a line and removing it again, because the content
// cannot show whether a version has those.
type Together func(earlier, later *Step) bool

// Always is the Together for a version that is known to be newer than all the steps.
func Always(_, _ *Step) bool { return true }

// HeldBy finds which of the weave's edits a version has. It tries three explanations in turn: that the version is the
// weave after its first few steps; that this is so in each changed place, with a different number of steps in each;
// and, failing both, whatever a comparison line by line shows.
func (w Weave) HeldBy(version []string, together Together) HeldEdits {
	m := w.matcher(version, together)
	if len(m.steps) == 0 {
		return m.HeldEdits
	}
	made, exact := m.nearestPrefix()
	switch {
	case exact:
		m.hold(0, len(w), made)
	case !m.placeByPlace():
		m.lineByLine(made)
	}
	return m.HeldEdits
}

// CancellingPrefixes returns, in rising order, each n for which the first n steps together leave the file as it was.
func (w Weave) CancellingPrefixes() (counts []int) {
	m := w.matcher(w.Read(None).Lines, Always)
	for made, distance := range m.distances() {
		if made > 0 && distance == 0 && w.Same(None, m.upTo(made)) {
			counts = append(counts, made)
		}
	}
	return counts
}

func (w Weave) matcher(version []string, together Together) matcher {
	m := matcher{HeldEdits{w, make([]bool, len(w)), make([]bool, len(w))}, version, w.Steps(), map[*Step]int{}, together}
	for i, step := range m.steps {
		m.rank[step] = i + 1
	}
	return m
}

// matcher fills in a HeldEdits. It refers to steps by rank: the first step has rank 1, and the base has rank 0.
type matcher struct {
	HeldEdits
	version  []string
	steps    []*Step
	rank     map[*Step]int
	together Together
}

func (m matcher) upTo(made int) Selection { return func(s *Step) bool { return m.rank[s] <= made } }

// hold marks the edits of the first made steps as held, for the weave's lines from start up to end.
func (m matcher) hold(start, end, made int) {
	for i := start; i < end; i++ {
		m.added[i], m.removed[i] = m.upTo(made).Picks(m.weave[i].Added), m.upTo(made).Picks(m.weave[i].Removed)
	}
}

// reach returns the highest rank that a version would have if it has the given one, going by together.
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

// nearestPrefix returns the number of first steps whose result is closest to the version, and whether that result is
// exactly the version.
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

// distances returns, for each n, how many lines the result of the first n steps has too many or too few compared with
// the version. The order of the lines is ignored.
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

// choice says how many steps to make in one run of changed lines, the run from start up to end. previous is the choice
// for the run above it.
type choice struct {
	start, end int
	// made lists the numbers of steps that all give the same lines in this run, lowest first.
	made     []int
	previous *choice
}

// placeByPlace chooses a number of steps for each run of changed lines, so that together the runs give exactly the
// version. It reports whether there is such a choice.
func (m matcher) placeByPlace() bool {
	// reached holds the choices that fit so far, by the number of the version's lines that they have produced.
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

// lineByLine compares the version with the result of the first made steps. It then looks for the version's other lines
// among those that the weave has in the same place and that this result lacks.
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
		m.flagRun(start, end, found, made)
	}
}

// flagRun sets the flags for one run of changed lines, given which of the weave's lines were found in the version. A
// line that one step added and another removed is missing both from a version with neither step and from one with both.
// The other lines of those two steps decide which it is.
func (m matcher) flagRun(start, end int, found []bool, made int) {
	present, absent := map[*Step]bool{}, map[*Step]bool{}
	var addedAndRemoved []int
	for i := start; i < end; i++ {
		switch l := m.weave[i]; {
		case found[i]:
			m.added[i], present[l.Added], absent[l.Removed] = l.Added != nil, true, true
		case l.Added == nil:
			m.removed[i] = true
		case l.Removed == nil:
			absent[l.Added] = true
		default:
			addedAndRemoved = append(addedAndRemoved, i)
		}
	}
	slices.SortStableFunc(addedAndRemoved, func(a, b int) int { return m.rank[m.weave[b].Removed] - m.rank[m.weave[a].Removed] })
	for _, i := range addedAndRemoved {
		l := m.weave[i]
		if present[l.Removed] || !absent[l.Removed] && (m.rank[l.Removed] <= made || present[l.Added]) {
			m.added[i], m.removed[i], present[l.Added] = true, true, true
		} else {
			absent[l.Added] = true
		}
	}
}

// Weave returns the weave with only the edits that are held.
func (h HeldEdits) Weave() Weave {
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
	// Distinctive and DistinctiveHeld count the same, but only among the lines that a version would not have by chance.
	// Where an edit adds lines with words, only those lines count. For any other edit all its lines do. Facts never
	// count.
	Distinctive, DistinctiveHeld int
}

// Plus returns the share of two steps together.
func (s Share) Plus(other Share) Share {
	return Share{s.Lines + other.Lines, s.Held + other.Held, s.Distinctive + other.Distinctive, s.DistinctiveHeld + other.DistinctiveHeld}
}

// Shares counts how much of each step is held, and adds the counts to those already in shares.
func (h HeldEdits) Shares(shares map[*Step]Share) {
	count := func(step *Step, held, distinctive bool) {
		if step == nil {
			return
		}
		s := shares[step]
		s.Lines, s.Held = s.Lines+1, s.Held+one(held)
		s.Distinctive, s.DistinctiveHeld = s.Distinctive+one(distinctive), s.DistinctiveHeld+one(distinctive && held)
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

// Rebase moves the weave onto another base, as after a commit or a checkout. The edits that the new base already has
// become part of the base, and the others keep their steps.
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
	rest = rest.Change(old, base, Edits(old.Lines, base), By(arrived)).Flatten(func(s *Step) bool { return s == arrived })
	// Read adds a missing newline to a line that is no longer the last. The base must store the line in that form.
	for i, at := range rest.Read(None).At {
		rest[at].Text = base[i]
	}
	return rest
}
