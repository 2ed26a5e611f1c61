package advisor

import (
	"context"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
)

const (
	// maxBriefStamps is how many entries each list of a brief result names.
	maxBriefStamps = 50
	// unsureState names the stored ids of the entries that could not be stamped.
	unsureState = "unsure-stamps"
)

// Stamped is what Stamp did, or in a dry run would do.
type Stamped struct {
	DryRun bool `json:"dryRun,omitempty"`
	// Stamped lists the entries whose commit was found, and Unsure those left without one.
	Stamped []StampResult `json:"stamped"`
	Unsure  []StampResult `json:"unsure"`
	// Omitted counts the entries that Brief left out of the lists.
	Omitted int `json:"omitted,omitempty"`
}

// StampResult is one entry's stamp.
type StampResult struct {
	ID     string `json:"id"`
	Title  string `json:"title,omitempty"`
	Commit string `json:"commit,omitempty"`
	// Previous is the stamp that an amend, rebase or the like made stale.
	Previous string `json:"previous,omitempty"`
	// Reason says why there is no Commit.
	Reason string `json:"reason,omitempty"`
}

// Stamp finds, by content, the commit of each change that has no stamp or a
// stale one, and unless dryRun saves it. It never changes the repository.
func Stamp(ctx context.Context, w *capture.Workspace, dryRun bool) (*Stamped, error) {
	stamps, err := w.FindStamps(ctx)
	if err != nil {
		return nil, err
	}
	result := &Stamped{DryRun: dryRun, Stamped: []StampResult{}, Unsure: []StampResult{}}
	for _, s := range stamps {
		list := &result.Stamped
		if s.Commit == "" {
			list = &result.Unsure
		}
		*list = append(*list, StampResult{ID: s.Entry.ID, Title: s.Entry.Title, Commit: s.Commit, Previous: s.Entry.Commit, Reason: s.Doubt})
	}
	if dryRun {
		return result, nil
	}
	if err := w.SaveStamps(slices.DeleteFunc(stamps, func(s capture.Stamp) bool { return s.Commit == s.Entry.Commit })); err != nil || len(result.Unsure) == 0 {
		return result, err
	}
	return result, noteUnsure(ctx, w)
}

// noteUnsure remembers the committed entries that stamping has just left
// without a commit, so that advice does not keep asking for it.
func noteUnsure(ctx context.Context, w *capture.Workspace) error {
	s, err := w.Survey(ctx)
	if err != nil {
		return err
	}
	return store.UpdateState(w.Timeline, unsureState, func(ids *[]string) {
		*ids = nil
		for _, e := range s.Unstamped {
			*ids = append(*ids, e.ID)
		}
	})
}

// stampable counts the recent committed entries whose stamp is missing or stale.
func stampable(ctx context.Context, w *capture.Workspace, s *capture.Survey) (int, error) {
	stale, err := s.Misstamped(ctx)
	if err != nil || len(s.Unstamped) == 0 {
		return len(stale), err
	}
	unsure, err := store.ReadState[[]string](w.Timeline, unsureState)
	return len(stale) + len(where(s.Unstamped, func(e *store.Summary) bool { return !slices.Contains(unsure, e.ID) })), err
}

// Summary says what happened in one sentence.
func (s *Stamped) Summary() string {
	line := "Stamped "
	if s.DryRun {
		line = "Would stamp "
	}
	if line += counted(len(s.Stamped), "entry", "entries"); len(s.Stamped) == 0 {
		line = "Nothing to stamp"
	}
	if len(s.Unsure) > 0 {
		line += "; unsure of " + counted(len(s.Unsure), "entry", "entries") + ", left without a commit"
	}
	return line + "."
}

// Brief is the result for an agent: short ids, no titles, and only the newest of a long list.
func (s *Stamped) Brief() *Stamped {
	brief := &Stamped{DryRun: s.DryRun}
	shorten := func(list []StampResult) []StampResult {
		skipped := max(0, len(list)-maxBriefStamps)
		brief.Omitted += skipped
		short := []StampResult{}
		for _, r := range list[skipped:] {
			short = append(short, StampResult{ID: store.ShortID(r.ID), Commit: r.Commit[:min(len(r.Commit), 12)], Reason: r.Reason})
		}
		return short
	}
	brief.Stamped, brief.Unsure = shorten(s.Stamped), shorten(s.Unsure)
	return brief
}
