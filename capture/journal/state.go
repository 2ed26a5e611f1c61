package journal

import (
	"maps"
	"slices"
	"time"

	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
)

// These select the steps that a new entry can take, from the narrowest choice to the widest.
var (
	// Unexplained picks every uncommitted edit that still needs a reason.
	Unexplained weave.Selection = func(s *weave.Step) bool { return s.Uncommitted() && s.Status == weave.Open }
	// Claimable also picks reformatting by an unknown actor, which would otherwise stay with the entry whose lines it
	// changed.
	Claimable weave.Selection = func(s *weave.Step) bool { return Unexplained(s) || unattributed(s) }
	// Unowned also picks the dismissed edits.
	Unowned weave.Selection = func(s *weave.Step) bool { return Claimable(s) || s.Uncommitted() && s.Status == weave.Dismissed }
)

// unattributed picks the uncommitted steps that no entry has recorded and whose actor is unknown. A look that finds the
// file changed replaces them with one new step.
func unattributed(s *weave.Step) bool {
	return s.Uncommitted() && s.Actor.Kind == weave.Unknown && (s.Status == weave.Open || s.Status == weave.Reformatted)
}

// State is a group's files as one look finds them: HEAD's version, and the steps that lead from it to what is on disk.
// Most questions need a state that is settled, which means that Settled has been called.
type State struct {
	*Look
	Paths   []string
	Parts   []*Part
	History *History
	// Unsure says that an entry had no step here and was found only by its lines, so it may have been placed wrongly.
	Unsure bool

	files files
	// base is the files before all uncommitted steps, and top is the files after them.
	base, top Tree
	// stats holds the stat that each path had on disk when it was read.
	stats   map[string]repo.Stat
	settled bool
	// elsewhere caches which parts the stashes and other branches have. It is nil until parked needs it.
	elsewhere map[weave.Owner]bool
	// indirect marks the paths whose top version is not the disk's, because of what the index says.
	indirect map[string]bool
	// filters holds the name of each path's clean filter.
	filters map[string]string
}

func (s *State) newStep(actor weave.Actor) *weave.Step {
	// One Seq is skipped, for any reformatting that is later split off from this step.
	return &weave.Step{Seq: s.files.nextSeq() + 1, Actor: actor}
}

// become adds one step that turns the state's files into those of a tree.
func (s *State) become(tree Tree, step *weave.Step) {
	for i, w := range s.files {
		if name := w.Name(weave.All); tree[name] == nil {
			s.files[i] = w.Become(nil, step)
		}
	}
	for _, path := range tree.paths() {
		at := s.files.slot(path)
		s.files[at] = s.files[at].Become(tree[path].woven(path), step)
	}
}

// Settled prepares the state for questions, and returns it. Each line from HEAD gets the committed step that added it,
// and each harmless change of white space goes to the entry whose lines it changed. Calling it again does nothing.
func (s *State) Settled() *State {
	if s.settled {
		return s
	}
	s.settled = true
	past, rest := maps.Clone(s.History.files), s.newStep(weave.Actor{})
	for i, w := range s.files {
		if name := w.Name(weave.None); name != "" {
			w = joinHistory(w, past[name])
			delete(past, name)
		}
		s.files[i] = withoutCancelledEdits(withReformatting(w, unattributed, rest))
	}
	for _, path := range slices.Sorted(maps.Keys(past)) {
		if gone := joinHistory(nil, past[path]); len(gone) > 0 {
			s.files = append(s.files, gone)
		}
	}
	return s
}

// Attribute gives an actor to all the uncommitted edits whose actor is unknown.
func (s *State) Attribute(actor weave.Actor) {
	for _, step := range s.Settled().files.steps() {
		if unattributed(step) {
			step.Actor = actor
		}
	}
}

// absorb makes another group's files part of the state.
func (s *State) absorb(other *State) {
	s.Paths, s.Parts, s.files = slices.Concat(s.Paths, other.Paths), slices.Concat(s.Parts, other.Parts), append(s.files, other.files...)
	slices.SortStableFunc(s.Parts, func(a, b *Part) int { return a.date().Compare(b.date()) })
	s.base, s.top, s.stats = union(s.base, other.base), union(s.top, other.top), union(s.stats, other.stats)
	a, b := s.History, other.History
	s.History = &History{Holds: union(a.Holds, b.Holds), files: union(a.files, b.files), openAbove: union(a.openAbove, b.openAbove), missing: union(a.missing, b.missing)}
	s.indirect, s.filters = union(s.indirect, other.indirect), union(s.filters, other.filters)
	s.Unsure = s.Unsure || other.Unsure
}

func union[M ~map[K]V, K comparable, V any](a, b M) M {
	both := make(M, len(a)+len(b))
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

// withoutCancelledEdits drops an edit that belongs to no entry, together with the later edits in the same place, if
// those have restored every line.
func withoutCancelledEdits(w weave.Weave) weave.Weave {
	var kept weave.Weave
	done := 0
	for start, end := range w.Runs((*weave.Step).Uncommitted) {
		run := w[start:end]
		steps := slices.DeleteFunc(run.Steps(), (*weave.Step).Committed)
		for _, first := range steps[:len(steps)-1] {
			since := weave.Selection(func(s *weave.Step) bool { return s.Seq >= first.Seq })
			// If the last of these edits undoes an entry's edit, it still needs a reason, so neither may be dropped.
			undoesEntry := steps[len(steps)-1].Unowned() && run.Has(func(s *weave.Step) bool { return since(s) && s.InEntry() })
			if first.Unowned() && !undoesEntry && run.Same(weave.All, since.Not()) {
				kept, done = slices.Concat(kept, w[done:start], run.Undo(since)), end
				break
			}
		}
	}
	if done == 0 {
		return w
	}
	return append(kept, w[done:]...)
}

// OnTop returns one of the group's files as it is on disk, or in the commit that the state is of.
func (s *State) OnTop(path string) *Version { return s.top.At(path) }

// Filter returns the name of the clean filter that one of the group's files was read through, or "".
func (s *State) Filter(path string) string { return s.filters[path] }

// InHead returns the group's files as HEAD has them.
func (s *State) InHead() Tree { return s.base }

// InBase returns one of the group's files as HEAD has it.
func (s *State) InBase(path string) *Version { return s.base.At(path) }

func (s *State) version(w weave.Weave, made weave.Selection) *Version {
	return s.unwoven(w.Read(made).Lines, s.top, s.base)
}

// Latest returns the date of the newest part that was recorded in this clone or has a step in the working tree.
func (s *State) Latest() (latest time.Time) {
	for _, p := range slices.Backward(s.Parts) {
		if p.Origin.Worktree != "" || s.files.has(func(step *weave.Step) bool { return step.Owner == p.Owner && step.Uncommitted() }) {
			return p.date()
		}
	}
	return latest
}

// LastOwner returns the part that owns the newest uncommitted step, skipping the steps that no part owns. It returns
// nil if there is none.
func (s *State) LastOwner() *Part {
	for _, step := range slices.Backward(s.files.steps()) {
		if at := slices.IndexFunc(s.Parts, func(p *Part) bool { return p.Owner == step.Owner }); at >= 0 && step.Uncommitted() {
			return s.Parts[at]
		}
	}
	return nil
}

// HasSteps reports whether any of the selected steps has a line in the state's files.
func (s *State) HasSteps(steps weave.Selection) bool { return s.files.has(steps) }
