package journal

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"

	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
)

// The selections of steps that an entry can take, from the narrowest to the widest.
var (
	// Unexplained picks every uncommitted edit that waits for a reason.
	Unexplained weave.Selection = func(s *weave.Step) bool { return s.Uncommitted() && s.Status == weave.Open }
	// Claimable also picks white space that no entry has recorded.
	Claimable weave.Selection = func(s *weave.Step) bool { return Unexplained(s) || takeable(s) }
	// Unowned also picks the dismissed edits.
	Unowned weave.Selection = func(s *weave.Step) bool { return Claimable(s) || s.Uncommitted() && s.Status == weave.Dismissed }
)

func takeable(s *weave.Step) bool {
	return s.Uncommitted() && s.Actor.Kind == weave.Unknown && (s.Status == weave.Open || s.Status == weave.Reformatted)
}

// State is a group's files as a look finds them: HEAD's version, and the steps up to the disk.
type State struct {
	*Look
	Paths   []string
	Parts   []*Part
	History *History
	// Unsure says that an entry with no step was found here by its content alone.
	Unsure bool

	files     files
	base, top Tree
	stamps    map[string]repo.Stamp
	settled   bool
	// elsewhere holds the parts that stashes and other branches have, once that was asked.
	elsewhere map[weave.Owner]bool
	// indirect marks the paths whose top version is not the disk's, because of what the index says.
	indirect map[string]bool
	// filters holds the name of each path's clean filter.
	filters map[string]string
}

// Opening says how groups are opened.
type Opening struct {
	// Insist says that an edit is about to be recorded. A file that merely looks
	// like stashed or imported work was then written again.
	Insist bool
	// AllCommits asks for the history even of files that nothing is recorded of.
	AllCommits bool
	// Failed, if set, is told of each group that cannot be read, which is then left out.
	Failed func(*Group, error)
}

// OpenAll opens the group of each path.
func (l *Look) OpenAll(ctx context.Context, paths []string) ([]*State, error) {
	groups, err := l.Groups(ctx, paths, map[string]bool{})
	if err != nil {
		return nil, err
	}
	return l.Open(ctx, groups, Opening{})
}

// Open looks at the groups' files. It writes nothing into the journal until a state is saved.
func (l *Look) Open(ctx context.Context, groups []*Group, how Opening) ([]*State, error) {
	var paths []string
	for _, g := range groups {
		paths = append(paths, g.Paths...)
	}
	if len(paths) == 0 {
		return nil, nil
	}
	if err := l.Disk.Prepare(ctx, paths); err != nil {
		return nil, err
	}
	index := sync.OnceValues(func() (map[string]repo.Staged, error) { return l.Disk.Index(ctx, paths) })
	states := make([]*State, len(groups))
	err := inParallel(len(groups), func(i int) (err error) {
		states[i], err = l.open(ctx, groups[i], how, carrier{index: index, insist: how.Insist})
		if _, unreadable := errors.AsType[unreadableError](err); unreadable && how.Failed != nil && ctx.Err() == nil {
			how.Failed(groups[i], err)
			return nil
		}
		return err
	})
	return slices.DeleteFunc(states, func(s *State) bool { return s == nil }), err
}

// unreadableError is a failure to read a file from disk.
type unreadableError struct{ error }

func (e unreadableError) Unwrap() error { return e.error }

func (l *Look) open(ctx context.Context, g *Group, how Opening, c carrier) (s *State, err error) {
	s = &State{Look: l, Paths: g.Paths, Parts: g.Parts, stamps: map[string]repo.Stamp{}, indirect: map[string]bool{}, filters: map[string]string{}}
	for _, path := range g.Paths {
		s.stamps[path] = l.Repo.Stamp(path)
		if s.filters[path], err = l.Disk.Filter(ctx, path); err != nil {
			return nil, err
		}
	}
	if s.top, err = l.readAll(ctx, l.Disk, g.Paths); err != nil {
		if errors.As(err, new(*fs.PathError)) {
			err = unreadableError{err}
		}
		return nil, err
	}
	if s.base, err = l.readAll(ctx, l.Base, g.Paths); err != nil {
		return nil, err
	}
	if c.last, err = l.recall(ctx, g, s.base); err != nil {
		return nil, err
	}
	if s.History = (&History{}); len(g.Parts) > 0 || how.AllCommits {
		if s.History, err = l.historyOf(ctx, g, c.last); err != nil {
			return nil, err
		}
	}
	c.State = s
	if err := c.followIndex(ctx); err != nil {
		return nil, err
	}
	if err := c.carry(ctx); err != nil {
		return nil, err
	}
	s.observe()
	return s, nil
}

func (l *Look) historyOf(ctx context.Context, g *Group, last lastLook) (*History, error) {
	line, err := l.lineageOf(ctx, l.Head.Commit)
	if err != nil {
		return nil, err
	}
	return (&historian{Look: l, Group: g, line: line, seen: last.files, seenAbove: last.git.Head}).history(ctx)
}

// InCommit returns the state that one commit's edits to each path's group make above its parent.
// Those that no entry explains are open. The look must reach the parent.
func (l *Look) InCommit(ctx context.Context, commit string, paths []string) ([]*State, error) {
	line, err := l.lineageOf(ctx, commit)
	if err != nil {
		return nil, err
	}
	var states []*State
	for _, g := range l.groupsIn(line, paths, map[string]bool{}) {
		h := &historian{Look: l, Group: g, line: line, again: commit}
		if _, err := h.history(ctx); err != nil {
			return nil, err
		}
		if h.found != nil {
			states = append(states, h.found)
		}
	}
	return states, nil
}

func (s *State) newStep(actor weave.Actor) *weave.Step {
	// A gap is left for the steps of reformatting that may be found inside this one.
	return &weave.Step{Seq: s.files.nextSeq() + 1, Actor: actor}
}

// observe adds a step for what has changed on disk. It takes the place of the
// last one if nobody is known to have made either, so that edits which came and went leave no trace.
func (s *State) observe() {
	if s.files.are(s.top) {
		return
	}
	s.files = s.files.undo(takeable)
	s.become(s.top, s.newStep(weave.Actor{}))
}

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

// Settled returns the state, made ready for questions: each line has its writer from
// the commits under HEAD, and harmless white space stays with the entry whose lines it is in.
func (s *State) Settled() *State {
	if s.settled {
		return s
	}
	s.settled = true
	past, rest := maps.Clone(s.History.files), s.newStep(weave.Actor{})
	for i, w := range s.files {
		if name := w.Name(weave.None); name != "" {
			w = join(w, past[name])
			delete(past, name)
		}
		s.files[i] = withoutReverted(withReformatting(w, takeable, rest))
	}
	for _, path := range slices.Sorted(maps.Keys(past)) {
		if gone := join(nil, past[path]); len(gone) > 0 {
			s.files = append(s.files, gone)
		}
	}
	return s
}

// Attribute names the actor of the edits whose actor is unknown.
func (s *State) Attribute(actor weave.Actor) {
	for _, step := range s.Settled().files.steps() {
		if takeable(step) {
			step.Actor = actor
		}
	}
}

// absorb makes another group's files part of the state.
func (s *State) absorb(other *State) {
	s.Paths, s.Parts, s.files = slices.Concat(s.Paths, other.Paths), slices.Concat(s.Parts, other.Parts), append(s.files, other.files...)
	slices.SortStableFunc(s.Parts, func(a, b *Part) int { return a.date().Compare(b.date()) })
	s.base, s.top, s.stamps = union(s.base, other.base), union(s.top, other.top), union(s.stamps, other.stamps)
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

// withoutReverted forgets an edit that belongs to no entry,
// once what came after it in the same place has put every line back.
func withoutReverted(w weave.Weave) weave.Weave {
	var kept weave.Weave
	done := 0
	for start, end := range w.Runs((*weave.Step).Uncommitted) {
		run := w[start:end]
		steps := slices.DeleteFunc(run.Steps(), (*weave.Step).Committed)
		for _, first := range steps[:len(steps)-1] {
			since := weave.Selection(func(s *weave.Step) bool { return s.Seq >= first.Seq })
			// An edit that takes back an entry's is still to be explained, so it must not vanish along with it.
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

// LastOwner returns the part that made the newest of the uncommitted steps that have one, or nil.
func (s *State) LastOwner() *Part {
	for _, step := range slices.Backward(s.files.steps()) {
		if at := slices.IndexFunc(s.Parts, func(p *Part) bool { return p.Owner == step.Owner }); at >= 0 && step.Uncommitted() {
			return s.Parts[at]
		}
	}
	return nil
}
