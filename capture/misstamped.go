package capture

import (
	"context"
	"slices"

	"code-timeline/capture/ledger"
	"code-timeline/store"
)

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
