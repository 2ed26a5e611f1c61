package capture

import (
	"context"
	"slices"

	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// maxCommitsSearched bounds the commits to an entry's files that are searched for it.
const maxCommitsSearched = 1000

// Stamp is the commit that holds an entry.
type Stamp struct {
	Entry *store.Summary
	// Commit is empty if none can be named with certainty; Doubt then says why.
	Commit string
	Doubt  string
}

// FindStamps looks, by content, for the commit of each change that has no
// stamp or one that is no longer under HEAD. It returns the stamps that should
// change and the changes that it is unsure of, and writes nothing.
func (w *Workspace) FindStamps(ctx context.Context) ([]Stamp, error) {
	survey, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	m := survey.moment
	var stamps []string
	for _, s := range survey.Index.All() {
		stamps = append(stamps, s.Commit)
	}
	reachable, err := m.Reachable(ctx, m.Head.Commit, stamps)
	if err != nil {
		return nil, err
	}
	finder := stampFinder{survey: survey, then: m.Between(m.Head.Commit, m.Head.Commit), holdings: map[string]ledger.Holdings{}}
	var found []Stamp
	for _, s := range survey.Index.All() {
		if s.Status != store.StatusChange || reachable[s.Commit] {
			continue
		}
		stamp, err := finder.find(ctx, s)
		if err != nil {
			return nil, err
		}
		if stamp != nil {
			found = append(found, *stamp)
		}
	}
	return found, nil
}

// Misstamped returns the recent changes that are committed under HEAD while
// their stamp names a commit that is not, as after an amend or a rebase.
func (s *Survey) Misstamped(ctx context.Context) ([]*store.Summary, error) {
	var stamped []*store.Summary
	var stamps []string
	for _, e := range s.moment.RecentChanges() {
		if st := s.entries[e.ID]; e.Commit != "" && st != nil && st.fate == ledger.Committed {
			stamped, stamps = append(stamped, e), append(stamps, e.Commit)
		}
	}
	reachable, err := s.moment.Reachable(ctx, s.moment.Head.Commit, stamps)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(stamped, func(e *store.Summary) bool { return reachable[e.Commit] }), nil
}

// SaveStamps writes the stamps, and clears the stale stamp of an entry that has none now.
func (w *Workspace) SaveStamps(stamps []Stamp) error {
	for _, stamp := range stamps {
		if _, err := w.Timeline.Update(stamp.Entry.ID, func(e *store.Entry) error {
			e.Commit = stamp.Commit
			return nil
		}); err != nil {
			return err
		}
	}
	return nil
}

// stampFinder searches history for entries, reading each version of a file once.
type stampFinder struct {
	survey *Survey
	// then knows files by the names that the entries gave them, as the commits that hold them do.
	then     *ledger.Moment
	holdings map[string]ledger.Holdings
}

func (f *stampFinder) find(ctx context.Context, s *store.Summary) (*Stamp, error) {
	st := f.survey.entries[s.ID]
	if st != nil && st.fate == ledger.Live {
		if s.Commit == "" {
			return nil, nil
		}
		return &Stamp{Entry: s, Doubt: "its commit was undone, and its lines are uncommitted again"}, nil
	}
	paths, searched := f.committable(ctx, s, st)
	if len(paths) == 0 || s.Origin.Base == f.then.Head.Commit {
		return nil, nil
	}
	commits, err := f.then.Repo.Touching(ctx, s.Origin.Base, f.then.Head.Commit, maxCommitsSearched, searched)
	if err != nil {
		return nil, err
	}
	// arrived notes the files that a commit has brought in; one may be rewritten before the last follows.
	arrived, inPart := map[string]bool{}, false
	for _, commit := range slices.Backward(commits) {
		for _, path := range paths {
			most, all, err := f.holdings[path].Holds(commit, s.ID, path)
			if err != nil {
				return nil, err
			}
			if inPart = inPart || most; all {
				arrived[path] = true
			}
		}
		if len(arrived) == len(paths) {
			return f.confirm(ctx, s, commit, paths)
		}
	}
	if inPart || st != nil && st.fate == ledger.Committed {
		return &Stamp{Entry: s, Doubt: "no commit holds all of its lines as they were recorded"}, nil
	}
	return nil, nil
}

// committable returns the entry's paths that a commit could hold, and every name that their files have had.
func (f *stampFinder) committable(ctx context.Context, s *store.Summary, st *standing) (paths, names []string) {
	for _, file := range s.Files {
		cancelled := st != nil && slices.ContainsFunc(st.verdicts, func(v verdict) bool { return v.recorded == file.Path && v.fate == ledger.Void })
		if cancelled || file.Content == store.ContentIgnored || slices.Contains(paths, file.Path) ||
			file.Content == store.ContentSecret && file.Kind == store.FileAdded {
			continue
		}
		g := f.then.Group(file.Path)
		if _, known := f.holdings[file.Path]; !known {
			f.holdings[file.Path] = f.then.Holdings(ctx, g)
		}
		// A file inside a submodule arrives with the commit that moves the submodule.
		submodule, _ := f.then.Base.Submodule(file.Path)
		paths, names = append(paths, file.Path), append(append(names, submodule), g.Paths...)
	}
	return paths, names
}

// confirm checks that the commit brought the entry in, and did not merely inherit lines that look like it.
func (f *stampFinder) confirm(ctx context.Context, s *store.Summary, id string, paths []string) (*Stamp, error) {
	commit, err := f.then.Repo.Resolve(ctx, id)
	if err != nil {
		return nil, err
	}
	for _, path := range paths {
		if _, all, err := f.holdings[path].Holds(commit.Parent, s.ID, path); err != nil || !all {
			return &Stamp{Entry: s, Commit: id}, err
		}
	}
	return &Stamp{Entry: s, Doubt: "its lines are older than the commits that were searched"}, nil
}
