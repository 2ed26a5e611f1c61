package advisor

import (
	"context"
	"slices"

	"code-timeline/advisor/markup"
	"code-timeline/capture"
	"code-timeline/store"
)

// maxBriefStamps is how many entries each list of a brief result names.
const maxBriefStamps = 50

// Stamped is what Stamp did, or in a dry run would do.
type Stamped struct {
	DryRun bool `json:"dryRun,omitempty"`
	// Stamped lists the entries whose commit was found, and Unsure those left without one.
	Stamped []StampResult `json:"stamped"`
	Unsure  []StampResult `json:"unsure"`
	// Uncommitted counts the entries that no commit holds in full yet.
	Uncommitted int `json:"uncommitted,omitempty"`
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

// Stamp finds the commit of each change that has no stamp or a
// stale one, and unless dryRun saves it. It never changes the repository.
func Stamp(ctx context.Context, w *capture.Workspace, dryRun bool) (*Stamped, error) {
	stamps, survey, err := w.FindStamps(ctx)
	if err != nil {
		return nil, err
	}
	if !dryRun {
		if err := w.SaveStamps(slices.DeleteFunc(slices.Clone(stamps), func(s capture.Stamp) bool { return s.Commit == s.Entry.Commit })); err != nil {
			return nil, err
		}
	}
	result := &Stamped{DryRun: dryRun, Stamped: []StampResult{}, Unsure: []StampResult{}, Uncommitted: len(survey.Live)}
	listed := map[string]bool{}
	for _, s := range append(stamps, lostChanges(survey)...) {
		list := &result.Stamped
		if s.Commit == "" {
			list = &result.Unsure
		}
		if !listed[s.Entry.ID] {
			*list = append(*list, StampResult{ID: s.Entry.ID, Title: s.Entry.Title, Commit: s.Commit, Previous: s.Entry.Commit, Reason: s.Doubt})
		}
		listed[s.Entry.ID] = true
	}
	return result, nil
}

// lostChanges returns the changes that will never get a stamp, because their lines were removed before
// any commit held them.
func lostChanges(s *capture.Survey) []capture.Stamp {
	var stamps []capture.Stamp
	for _, d := range s.Drifted {
		if d.Entry.Commit == "" && !slices.Contains(s.Live, d.Entry) {
			stamps = append(stamps, capture.Stamp{Entry: d.Entry, Doubt: "its lines were reverted or rewritten, and no commit holds them"})
		}
	}
	return stamps
}

// sureStamps returns the stamps that are missing or stale, and whose commit is beyond doubt.
func sureStamps(s *capture.Survey) []capture.Stamp {
	return slices.DeleteFunc(s.Stamps(), func(stamp capture.Stamp) bool { return stamp.Commit == "" })
}

// StampWhatIsSure saves the stamps that a survey has no doubt of, and returns how many there were. It
// saves none while a rebase or the like is under way, since those commits may not last.
func StampWhatIsSure(w *capture.Workspace, s *capture.Survey) (int, error) {
	if s.Git.Operation != "" {
		return 0, nil
	}
	stamps := sureStamps(s)
	return len(stamps), w.SaveStamps(stamps)
}

// Summary says what happened in one sentence.
func (s *Stamped) Summary() string {
	line := "Stamped "
	if s.DryRun {
		line = "Would stamp "
	}
	if line += markup.Count(len(s.Stamped), "entry", "entries"); len(s.Stamped) == 0 {
		line = "Nothing to stamp"
	}
	if len(s.Unsure) > 0 {
		line += "; unsure of " + markup.Count(len(s.Unsure), "entry", "entries") + ", left without a commit"
	}
	if s.Uncommitted > 0 {
		line += "; " + markup.Count(s.Uncommitted, "entry is", "entries are") + " not fully committed"
	}
	return line + "."
}

// Brief is the result for an agent: short ids, no titles, and only the newest of a long list.
func (s *Stamped) Brief() *Stamped {
	brief := &Stamped{DryRun: s.DryRun, Uncommitted: s.Uncommitted}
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
