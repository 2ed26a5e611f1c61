package capture

import (
	"context"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Stamp is the commit that holds an entry.
type Stamp struct {
	Entry *store.Summary
	// Commit is empty if none can be named with certainty; Doubt then says why.
	Commit string
	Doubt  string
}

// FindStamps finds the commit of each change that has no stamp, or whose stamp is no longer under HEAD. It also lists
// the changes that it is unsure of, and returns the survey that it made. It writes nothing.
func (w *Workspace) FindStamps(ctx context.Context) ([]Stamp, *Survey, error) {
	s, err := w.survey(ctx, w.Refresh, true)
	if err != nil {
		return nil, nil, err
	}
	cancelled, err := s.cancelledStamps(ctx)
	return append(s.Stamps(), cancelled...), s, err
}

// Stamps returns, oldest first, the stamps that should change and the changes that the survey is unsure of.
func (s *Survey) Stamps() []Stamp {
	var stamps []Stamp
	for _, e := range s.Index.All() {
		switch st := s.entries[e.ID]; {
		case st == nil || st.Stamped:
		case st.complete():
			stamps = append(stamps, Stamp{Entry: e, Commit: st.Commit})
		case st.live && e.Commit != "":
			stamps = append(stamps, Stamp{Entry: e, Doubt: "its commit was undone, and its lines are uncommitted again"})
		case !st.live && st.Commit != "":
			stamps = append(stamps, Stamp{Entry: e, Doubt: "no commit holds all of its lines as they were recorded"})
		}
	}
	return stamps
}

// cancelledStamps returns the stamps of the entries that cancel out with others, so that no commit's diff shows them.
// Such an entry gets a commit if the entries before and after it are both in that commit, unless the nearest work in
// its own files is outside it. Otherwise it gets none, and loses its old stamp if no branch has that commit.
func (s *Survey) cancelledStamps(ctx context.Context) ([]Stamp, error) {
	var stamps, between, stale []Stamp
	var last *entryState
	flush := func(next *entryState) {
		for _, stamp := range between {
			branch := stamp.Entry.Origin.Branch
			if last != nil && next != nil && last.Commit == next.Commit && last.entry.Origin.Branch == branch && next.entry.Origin.Branch == branch &&
				!s.nextToOtherWork(stamp.Entry, next.Commit) {
				stamps = append(stamps, Stamp{Entry: stamp.Entry, Commit: next.Commit})
			} else if repo.IsObjectID(stamp.Entry.Commit) {
				stale = append(stale, stamp)
			}
		}
		last, between = next, nil
	}
	for _, e := range s.Index.All() {
		switch st := s.entries[e.ID]; {
		case st == nil:
		case st.Commit != "":
			flush(st)
		case st.cancelled():
			between = append(between, Stamp{Entry: e, Doubt: "it cancels out with other entries, so no commit shows its lines"})
		}
	}
	flush(nil)
	for _, stamp := range stale {
		onBranch, err := s.Look.Repo.OnSomeBranch(ctx, stamp.Entry.Commit)
		if err != nil {
			return nil, err
		}
		if !onBranch {
			stamps = append(stamps, stamp)
		}
	}
	return stamps, nil
}

// cancelled reports whether an entry cancels out with others, and has no commit.
func (st *entryState) cancelled() bool {
	return st.Commit == "" && !st.Stamped && !st.live && (st.Begun || len(st.Waiting) > 0) &&
		!slices.ContainsFunc(st.partStates(), func(f journal.PartState) bool { return f != journal.Cancelled })
}

// nextToOtherWork reports whether the entry just before or just after e in one of its files is outside a commit. Only
// entries that were recorded on the same base as e count.
func (s *Survey) nextToOtherWork(e *store.Summary, commit string) bool {
	for _, f := range e.Files {
		work := slices.DeleteFunc(slices.Clone(s.Index.Touching(f.Path)), func(other *store.Summary) bool {
			st := s.entries[other.ID]
			return other.ID != e.ID && (st == nil || st.cancelled() || other.Origin.Base != e.Origin.Base)
		})
		at := slices.IndexFunc(work, func(other *store.Summary) bool { return other.ID == e.ID })
		for _, other := range work[max(at-1, 0):min(at+2, len(work))] {
			if other.ID != e.ID && s.entries[other.ID].Commit != commit {
				return true
			}
		}
	}
	return false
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
