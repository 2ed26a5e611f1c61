package journal

import (
	"cmp"
	"slices"

	"code-timeline/capture/weave"
)

// Cause is why some entries cannot be committed on their own.
type Cause int

const (
	// RestsOnUnowned says that the entry rewrites an edit that belongs to no entry.
	RestsOnUnowned Cause = iota
	// RestsOnEntry says that the entry rewrites lines of another entry that was not selected.
	RestsOnEntry
	// RewrittenSince says that an edit with no entry has since rewritten the entry's lines.
	RewrittenSince
)

// Obstacle is a place that keeps an entry from being committed.
type Obstacle struct {
	Place
	Cause   Cause
	EntryID string
	// Needs is the id of the other entry, if the cause is RestsOnEntry and that entry is known.
	Needs string
}

// Compose returns the group's files for a commit of the selected entries: HEAD's version with only their steps made.
// The obstacles are the places where that commit would not hold what the reviewer was shown. The state must be settled.
func (s *State) Compose(selected func(entryID string) bool) (Tree, []Obstacle) {
	tree := Tree{}
	var obstacles []Obstacle
	for _, w := range s.files {
		chosen := weave.Selection(func(step *weave.Step) bool { return step.Uncommitted() && step.InEntry() && selected(step.Owner.ID) })
		// If a chosen entry rewrites a line that had been reformatted, the reformatting is committed with it, even if
		// it belongs to another entry.
		along := map[*weave.Step]bool{}
		for _, l := range w {
			if l.Added.Uncommitted() && l.Added.Status == weave.Reformatted && chosen.Picks(l.Removed) {
				along[l.Added] = true
			}
		}
		made := weave.Selection(func(step *weave.Step) bool { return step.Committed() || chosen(step) || along[step] })
		name := w.Name(made)
		if w.Has(chosen) {
			obstacles = append(obstacles, obstaclesIn(w, chosen, made, tree[name] != nil)...)
		}
		if name != "" {
			tree.set(name, s.version(w, made))
		}
	}
	return tree, slices.Compact(obstacles)
}

// obstaclesIn lists what keeps the chosen steps of one file from being committed. made picks all the steps that the
// commit would have, and nameTaken says that another file in the commit already has this one's name.
func obstaclesIn(w weave.Weave, chosen, made weave.Selection, nameTaken bool) []Obstacle {
	path, today, undone := cmp.Or(w.Name(weave.All), w.Name(made), w.Name((*weave.Step).Committed)), numbersToday(w), undoneLines(w)
	var obstacles []Obstacle
	for start, end := range w.Runs((*weave.Step).Uncommitted) {
		run := w[start:end]
		add := func(cause Cause, entry *weave.Step, lines weave.Selection, needs string) {
			o := Obstacle{Place{Path: path}, cause, entry.Owner.ID, needs}
			for i, l := range run {
				if l.Touched(lines) && !weave.IsFact(l.Text) && (l.Removed == nil || o.LineStart == 0) {
					o.LineStart, o.LineEnd = cmp.Or(o.LineStart, today[start+i]), today[start+i]
				}
			}
			if !slices.ContainsFunc(obstacles, func(known Obstacle) bool {
				return known.Place == o.Place && known.Cause == cause && known.EntryID == o.EntryID
			}) {
				obstacles = append(obstacles, o)
			}
		}
		is := func(step *weave.Step) weave.Selection { return func(s *weave.Step) bool { return s == step } }
		for i, l := range run {
			switch {
			case chosen.Picks(l.Added) && l.Removed.Unowned() && !gainedNewline(w, start+i):
				add(RewrittenSince, l.Added, is(l.Removed), "")
			case chosen.Picks(l.Removed) && undone[start+i] && !run.Has(func(s *weave.Step) bool { return s.InEntry() && s.Seq > l.Removed.Seq }) && !slices.ContainsFunc(run, func(l weave.Line) bool { return chosen.Picks(l.Added) }):
				add(RewrittenSince, l.Removed, weave.All, "")
			case !chosen.Picks(l.Removed) || l.Added == nil || made(l.Added):
			case l.Added.InEntry():
				add(RestsOnEntry, l.Removed, is(l.Removed), l.Added.Owner.ID)
			case stillShows(run, l.Added):
				add(RestsOnUnowned, l.Removed, is(l.Removed), "")
			}
		}
	}
	// An edit cannot be committed without its file. A step that was not chosen may have created the file, or may have
	// freed its name.
	if first := slices.IndexFunc(w, func(l weave.Line) bool { return chosen.Picks(l.Added) && l.In(made) }); first >= 0 && (w.Name(made) == "" || nameTaken) {
		o := Obstacle{Place: Place{Path: path}, Cause: RestsOnEntry, EntryID: w[first].Added.Owner.ID}
		switch creator := w[0].Added; {
		case creator.Unowned():
			o.Cause = RestsOnUnowned
		case creator.Uncommitted():
			o.Needs = creator.Owner.ID
		}
		obstacles = append(obstacles, o)
	}
	return obstacles
}

// stillShows reports whether a step with no entry still makes a difference to a run of lines.
func stillShows(run weave.Weave, step *weave.Step) bool {
	return slices.ContainsFunc(run, func(l weave.Line) bool {
		if l.Removed == step && l.Added.Uncommitted() && l.Added.Unowned() && l.Added.Seq < step.Seq {
			// The line came from another step with no entry, so no commit would have it. Its removal matters only if
			// that step does.
			return stillShows(run, l.Added)
		}
		return l.Added == step && l.Removed == nil || l.Removed == step
	})
}
