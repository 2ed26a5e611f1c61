package journal

import (
	"cmp"
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

const (
	// renameSimilarity is git's own threshold for calling two files one.
	renameSimilarity = 0.5
	// maxComparedLines bounds the work of pairing files that are not identical.
	maxComparedLines = 5_000_000
)

// PairRenames finds the renames among the selected steps: a deleted file and a new file with similar content. It
// replaces each such deletion and creation with one step that renames the file, merges the two files' states, and
// returns the states that remain. A new file is considered only if wanted accepts its path.
func PairRenames(states []*State, steps weave.Selection, wanted func(path string) bool) []*State {
	var gone, arrived []Named
	home := map[string]*State{}
	for _, s := range states {
		for _, w := range s.files {
			switch before, now := w.Name(steps.Not()), w.Name(weave.All); {
			case before != "" && now == "":
				gone, home[before] = append(gone, Named{before, s.version(w, steps.Not())}), s
			case before == "" && now != "" && wanted(now):
				arrived, home[now] = append(arrived, Named{now, s.top.At(now)}), s
			}
		}
	}
	pairs := pairSimilar(gone, arrived)
	joined := map[*State]*State{}
	final := func(s *State) *State {
		for joined[s] != nil {
			s = joined[s]
		}
		return s
	}
	for _, file := range arrived {
		if from := pairs[file.Path]; from != "" {
			s := final(home[file.Path])
			if source := final(home[from]); source != s {
				s.absorb(source)
				joined[source] = s
			}
			s.rename(from, file.Path, steps)
		}
	}
	return slices.DeleteFunc(slices.Clone(states), func(s *State) bool { return joined[s] != nil })
}

func (s *State) rename(from, to string, steps weave.Selection) {
	source, target := s.files.named(from, steps.Not()), s.files.named(to, weave.All)
	step := s.newStep(weave.Actor{})
	// The rename is by whoever made the new file, unless some of it has no known actor.
	made := slices.DeleteFunc(slices.Concat(s.files[target].Steps(), s.files[source].Steps()), steps.Not())
	if len(made) > 0 && !slices.ContainsFunc(made, unattributed) {
		step.Actor = made[0].Actor
	}
	s.files[source] = s.files[source].Undo(steps).Become(s.top.At(to).woven(to), step)
	s.files[target] = s.files[target].Undo(steps)
}

// Vanished returns the paths that a new file may have been renamed from. Those are the files that are missing on disk
// although HEAD has them or an uncommitted entry left them there.
func (l *Look) Vanished(ctx context.Context) ([]string, error) {
	paths, err := l.Repo.Deleted(ctx, l.Head.Commit)
	seen := map[string]bool{}
	for _, e := range slices.Backward(l.Index.All()) {
		if e.Status != store.StatusChange || e.Commit != "" || !l.Local(e.Origin) {
			continue
		}
		for _, f := range e.Files {
			if !seen[f.Path] && f.Kind != store.FileDeleted && f.Content != store.ContentIgnored && !l.Repo.Stat(f.Path).Exists() {
				paths = append(paths, f.Path)
			}
			seen[f.Path], seen[f.OldPath] = true, true
		}
	}
	return paths[:min(len(paths), store.MaxFiles)], err
}

// Follow opens a file for reading, and follows it through a rename on disk that nothing has recorded.
func (l *Look) Follow(ctx context.Context, path string) (*State, error) {
	states, err := l.FollowAll(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	return states[0], nil
}

// FollowAll is Follow for several files. It returns their states, settled, each once.
func (l *Look) FollowAll(ctx context.Context, paths []string) ([]*State, error) {
	opened := map[string]bool{}
	var states []*State
	open := func(paths []string, err error) error {
		var groups []*Group
		if err == nil {
			groups, err = l.Groups(ctx, paths, opened)
		}
		var more []*State
		if err == nil {
			more, err = l.Open(ctx, groups, Opening{})
		}
		states = append(states, more...)
		return err
	}
	err := open(paths, nil)
	created, deleted := false, false
	for _, s := range states {
		for _, w := range s.files {
			before, now := w.Name(Unexplained.Not()), w.Name(weave.All)
			created, deleted = created || before == "" && now != "", deleted || before != "" && now == ""
		}
	}
	if err == nil && created {
		err = open(l.Vanished(ctx))
	}
	if err == nil && deleted {
		err = open(l.arrived(ctx))
	}
	if err != nil {
		return nil, err
	}
	states = slices.DeleteFunc(PairRenames(states, Unexplained, func(string) bool { return true }), func(s *State) bool {
		return !slices.ContainsFunc(s.Paths, func(path string) bool { return slices.Contains(paths, path) })
	})
	for _, s := range states {
		s.Settled()
	}
	return states, nil
}

// arrived returns the files on disk that HEAD does not have.
func (l *Look) arrived(ctx context.Context) ([]string, error) {
	status, err := l.Repo.Status(ctx)
	var paths []string
	for _, change := range status.Changes {
		if change.New && l.Repo.Stat(change.Path).Size <= store.MaxFileBytes && len(paths) < store.MaxFiles {
			paths = append(paths, change.Path)
		}
	}
	return paths, err
}

// pairSimilar finds the renames between files that are gone and files that have arrived, by their content. It returns
// the old path of each renamed file, keyed by its new path.
func pairSimilar(gone, arrived []Named) map[string]string {
	type candidate struct {
		from, to   string
		similarity float64
	}
	var candidates []candidate
	budget := maxComparedLines
	for _, from := range gone {
		for _, to := range arrived {
			a, b := from.Version, to.Version
			switch {
			case !a.Exists() || !b.Exists() || a.Content != b.Content || a.Size == 0 && !a.Opaque():
			case a.Hash == b.Hash:
				candidates = append(candidates, candidate{from.Path, to.Path, 2})
			case !a.Opaque() && budget > 0 && min(a.Size, b.Size)*2 >= max(a.Size, b.Size):
				budget -= len(a.Lines) + len(b.Lines)
				if similarity := diff.Similarity(a.Lines, b.Lines); similarity >= renameSimilarity {
					candidates = append(candidates, candidate{from.Path, to.Path, similarity})
				}
			}
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.similarity, a.similarity), cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
	})
	pairs, used := map[string]string{}, map[string]bool{}
	for _, c := range candidates {
		if pairs[c.to] == "" && !used[c.from] {
			pairs[c.to], used[c.from] = c.from, true
		}
	}
	return pairs
}

// PairSimilar returns, for each arrived file that continues a gone one, that one's path.
func PairSimilar(gone, arrived []Named) map[string]string { return pairSimilar(gone, arrived) }
