package capture

import (
	"context"

	"code-timeline/store"
)

// Stamp is the commit that holds an entry.
type Stamp struct {
	Entry *store.Summary
	// Commit is empty if none can be named with certainty; Doubt then says why.
	Commit string
	Doubt  string
}

// FindStamps returns the commit of each change that has no stamp or one that is no longer
// under HEAD, and the changes that it is unsure of. It writes nothing, and returns the survey that it made.
func (w *Workspace) FindStamps(ctx context.Context) ([]Stamp, *Survey, error) {
	s, err := w.survey(ctx, w.Refresh, true)
	if err != nil {
		return nil, nil, err
	}
	return s.Stamps(), s, nil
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
