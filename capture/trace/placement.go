package trace

import "slices"

// State is what has become of one edit in a target.
type State int

const (
	// Reverted says that the target has what was there before the edit.
	Reverted State = iota
	// Rewritten says that the target has something else in that place.
	Rewritten
	// Partial says that some of the edit's lines stand, or they stand somewhere else.
	Partial
	// Present says that the edit stands, white space aside.
	Present
)

// Placement is one edit as found in a target. Indexes count the target's lines from 0, and -1 means not there.
type Placement struct {
	State          State
	Added, Removed []string
	// OldStart and NewStart number the edit's first lines in the recorded file.
	OldStart, NewStart int
	// New and Old hold an index for each added and each removed line that is in its place.
	New, Old []int
	// Moved, if not nil, holds an index for each added line that stands elsewhere.
	Moved []int
	// At is the edit's place when none of its lines is there.
	At int
	// Lo and Hi bound the lines between the nearest unchanged ones around the edit.
	Lo, Hi int
	// Foreign says that among those is a line from neither side of the delta.
	Foreign bool
	// Rewrapped says that a formatter joined or split the added lines, so that New has gaps that mean nothing.
	Rewrapped bool

	// wrapped and unwrapped, on the first edit of a rewrapped stretch, are the
	// target lines that the formatter made and the stretch as it was before the delta.
	wrapped   []int
	unwrapped []string
	leads     bool
	// adrift says that the lines around the edit are gone too, so At is a guess.
	adrift bool
}

// Now returns where the i-th added line stands, in place or moved.
func (p *Placement) Now(i int) int {
	if p.New[i] < 0 && p.Moved != nil {
		return p.Moved[i]
	}
	return p.New[i]
}

// Standing returns, in order, the target lines that the edit wrote.
func (p *Placement) Standing() []int {
	standing := slices.Clone(p.wrapped)
	for i := range p.New {
		if at := p.Now(i); at >= 0 {
			standing = append(standing, at)
		}
	}
	slices.Sort(standing)
	return standing
}

// Evidence weighs how much of the edit is in the target, in lines that could not be there by chance.
func (p *Placement) Evidence() (found, total int) {
	if len(p.Added) == 0 {
		// Lines that went in some other edit of that place are gone too, but that is no sign of this one.
		if p.State == Present && p.Lo == p.Hi {
			found = len(p.Old)
		}
		return found, len(p.Old)
	}
	for i, line := range p.Added {
		if Substantive(line) {
			total++
			if p.Now(i) >= 0 {
				found++
			}
		}
	}
	if total = max(total, 1); p.State == Present {
		return total, total
	}
	return found, total
}

// Conflicts reports whether the edit cannot be made in the target without guessing.
func (p *Placement) Conflicts() bool {
	if p.State == Present || p.State == Reverted {
		return p.adrift
	}
	return p.adrift || p.Foreign && slices.Contains(p.Old, -1) && !slices.ContainsFunc(p.New, stands)
}

func stands(index int) bool { return index >= 0 }

// insertion puts a line above the target's line at.
type insertion struct {
	at   int
	line string
}

// missing returns the lines that the target lacks, each placed beside those it has, or else at fallback.
func missing(lines []string, indexes []int, fallback int) []insertion {
	at := fallback
	if first := slices.IndexFunc(indexes, stands); first >= 0 {
		at = indexes[first]
	}
	var insertions []insertion
	for i, line := range lines {
		if indexes[i] >= 0 {
			at = indexes[i] + 1
		} else {
			insertions = append(insertions, insertion{at, line})
		}
	}
	return insertions
}

// forward returns what making the edit would remove from the target and insert into it.
func (p *Placement) forward() (remove []int, insert []insertion) {
	if p.State == Present {
		return nil, nil
	}
	at := p.At
	for _, old := range p.Old {
		if old >= 0 {
			remove, at = append(remove, old), old+1
		}
	}
	return remove, missing(p.Added, p.New, at)
}

// backward returns what undoing the edit would remove from the target and insert into it.
func (p *Placement) backward() (remove []int, insert []insertion) {
	switch {
	case p.State == Reverted || p.adrift || p.Rewrapped && !p.leads:
		return nil, nil
	case p.Rewrapped:
		return consecutive(p.Lo, p.Hi-p.Lo), missing(p.unwrapped, none(len(p.unwrapped)), p.Lo)
	}
	at := p.At
	if first := slices.IndexFunc(p.New, stands); first >= 0 {
		at = p.New[first]
	}
	return p.Standing(), missing(p.Removed, p.Old, at)
}

// Undo returns target without the traced delta, and for each of its lines the
// index that it had in target, or -1 for a line that the delta had removed. A
// line that the delta only moved or indented keeps its index.
func (t Trace) Undo(target []string) (lines []string, from []int) {
	gone := make([]bool, len(target))
	var removed []int
	var inserts []insertion
	for i := range t.Edits {
		remove, insert := t.Edits[i].backward()
		for _, at := range remove {
			gone[at] = true
		}
		removed, inserts = append(removed, remove...), append(inserts, insert...)
	}
	slices.SortStableFunc(inserts, func(a, b insertion) int { return a.at - b.at })

	restored := make([]string, len(inserts))
	for i, in := range inserts {
		restored[i] = in.line
	}
	moves := matchMoves(restored, pick(target, removed))
	lines, from = make([]string, 0, len(target)+len(inserts)), make([]int, 0, len(target)+len(inserts))
	for at, next := 0, 0; at <= len(target); at++ {
		for ; next < len(inserts) && inserts[next].at <= at; next++ {
			origin := -1
			if moves[next] >= 0 {
				origin = removed[moves[next]]
			}
			lines, from = append(lines, restored[next]), append(from, origin)
		}
		if at < len(target) && !gone[at] {
			lines, from = append(lines, target[at]), append(from, at)
		}
	}
	return lines, from
}

func pick(lines []string, indexes []int) []string {
	picked := make([]string, len(indexes))
	for i, at := range indexes {
		picked[i] = lines[at]
	}
	return picked
}
