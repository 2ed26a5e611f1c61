package weave

// Replacement is one edit of a step: the lines that it removed in one place and those that it added there, by their
// index in the weave.
type Replacement struct{ Removed, Added []int }

// sameAs reports whether other, which may be nil, counts as the same step as s. Two steps do if they were recorded for
// the same file of the same entry, and are in the same commit or both uncommitted.
func (s *Step) sameAs(other *Step) bool {
	return s == other || other != nil && s.Status == Recorded && other.Status == Recorded && s.Owner == other.Owner && s.Commit == other.Commit
}

// Until picks the step and those that were made before it.
func (s *Step) Until() Selection {
	return func(other *Step) bool { return other.Seq <= s.Seq || s.sameAs(other) }
}

// Replacements returns a step's edits to the file's text, in order.
func (w Weave) Replacements(step *Step) []Replacement { return w.replacementsIn(step, 0, len(w)) }

// ReplacementFinder returns a function that does what Replacements does, for a caller that asks about many steps.
// It reads only the stretch of the weave between each step's first and last line.
func (w Weave) ReplacementFinder() func(*Step) []Replacement {
	type stretch struct{ start, end int }
	// Steps that count as the same have the same owner, so one stretch covers them all.
	stretches := map[Owner]stretch{}
	for i, l := range w {
		for _, step := range [...]*Step{l.Added, l.Removed} {
			if step == nil {
				continue
			}
			s, seen := stretches[step.Owner]
			if !seen {
				s.start = i
			}
			stretches[step.Owner] = stretch{s.start, i + 1}
		}
	}
	return func(step *Step) []Replacement {
		s := stretches[step.Owner]
		return w.replacementsIn(step, s.start, s.end)
	}
}

func (w Weave) replacementsIn(step *Step, start, end int) []Replacement {
	var all []Replacement
	until, within := step.Until(), false
	for i := start; i < end; i++ {
		l := w[i]
		added, removed := step.sameAs(l.Added), step.sameAs(l.Removed)
		if IsFact(l.Text) || added == removed {
			within = within && !l.In(until)
			continue
		}
		if !within {
			all, within = append(all, Replacement{}), true
		}
		if last := &all[len(all)-1]; added {
			last.Added = append(last.Added, i)
		} else {
			last.Removed = append(last.Removed, i)
		}
	}
	return all
}

// Number returns the number, from 1, that the line at an index has in the version with the selected steps made.
func (w Weave) Number(index int, made Selection) int {
	number := 1
	for _, l := range w[:index] {
		if l.In(made) && !IsFact(l.Text) {
			number++
		}
	}
	return number
}
