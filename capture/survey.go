package capture

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"code-timeline/capture/ledger"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// mirrorFolder holds the shared copy of the timeline, which is never anyone's change.
const mirrorFolder = ".code-timeline/"

// State is what has become of a change in this working tree.
type State int

const (
	// StateUnknown says that the survey did not look, as for an old change, or git cannot see its code.
	StateUnknown State = iota
	// StateDropped says that its lines are nowhere.
	StateDropped
	// StateParked says that it is on another branch, in another working tree or in a stash.
	StateParked
	// StateSuperseded says that later entries rewrote it, and it shares their fate.
	StateSuperseded
	// StateCommitted says that it is in a commit under HEAD.
	StateCommitted
	// StateLive says that some of it is in the working tree and not in HEAD.
	StateLive
)

func (s State) String() string {
	return [...]string{"unknown", "dropped", "parked", "superseded", "committed", "live"}[s]
}

// Survey is a working tree accounted for, line by line.
type Survey struct {
	Index *store.Index
	Git   repo.Status
	// Unexplained is in order of path and line.
	Unexplained []Unexplained
	// Live lists the changes that are here and not committed, oldest first, superseded ones included.
	Live []*store.Summary
	// Unstamped lists the recent changes that are committed and have no stamp, oldest first.
	Unstamped []*store.Summary
	// Drifted lists the recent changes with drift that the reviewer has not acknowledged, oldest first.
	Drifted []Drift

	moment  *ledger.Moment
	entries map[string]*standing
}

// standing adds up the verdicts on one entry's files.
type standing struct {
	fate       ledger.Fate
	superseded bool
	verdicts   []verdict
}

// State returns what has become of a change.
func (s *Survey) State(id string) State {
	st := s.entries[id]
	switch {
	case st == nil:
		if summary := s.Index.Find(id); summary != nil && summary.Commit != "" {
			return StateCommitted
		}
		return StateUnknown
	case st.superseded:
		return StateSuperseded
	case st.fate == ledger.Live:
		return StateLive
	case st.fate == ledger.Committed:
		return StateCommitted
	case st.fate == ledger.Parked:
		return StateParked
	}
	return StateDropped
}

// Survey refreshes the index and accounts for the working tree against HEAD.
func (w *Workspace) Survey(ctx context.Context) (*Survey, error) {
	return w.survey(ctx, w.Refresh, atHead)
}

// SurveyKnown is Survey without the look for hand edits to entries, which costs a stat of each.
func (w *Workspace) SurveyKnown(ctx context.Context) (*Survey, error) {
	return w.survey(ctx, w.TakeIn, atHead)
}

func atHead(m *ledger.Moment) (*ledger.Moment, []repo.Change, error) { return m, nil, nil }

// SurveySince is Survey against an earlier commit, given by its whole id:
// Live is then the changes made since, and Unexplained the other lines that were.
func (w *Workspace) SurveySince(ctx context.Context, base string) (*Survey, error) {
	return w.survey(ctx, w.Refresh, func(m *ledger.Moment) (*ledger.Moment, []repo.Change, error) {
		if m.Head.Commit == "" {
			return m, nil, nil
		}
		changes, err := m.Repo.Changes(ctx, base, m.Head.Commit)
		return m.Between(base, ""), changes, err
	})
}

func (w *Workspace) survey(ctx context.Context, refresh func(context.Context) (*store.Index, error), rebase func(*ledger.Moment) (*ledger.Moment, []repo.Change, error)) (*Survey, error) {
	if err := w.NeedRepo(); err != nil {
		return nil, err
	}
	s := &Survey{entries: map[string]*standing{}}
	// git status is the slowest step, and the recent changes can be accounted for without it.
	var status errgroup.Group
	status.Go(func() (err error) {
		s.Git, err = w.Repo.Status(ctx)
		return err
	})
	v, changes, err := w.startSurvey(ctx, refresh, rebase)
	if err = cmp.Or(err, status.Wait()); err != nil {
		return nil, err
	}
	s.moment, s.Index = v.Moment, v.Index

	var paths []string
	for _, c := range append(changes, s.Git.Changes...) {
		if !strings.HasPrefix(c.Path, mirrorFolder) {
			paths = append(paths, c.Path)
		}
	}
	if err := v.coverDirty(ctx, paths); err != nil {
		return nil, err
	}
	for _, r := range v.reports {
		for _, u := range r.unexplained {
			if v.dirty[u.Path] {
				s.Unexplained = append(s.Unexplained, u)
			}
		}
		s.addVerdicts(r.verdicts)
	}
	slices.SortStableFunc(s.Unexplained, func(a, b Unexplained) int { return cmp.Compare(a.Path, b.Path) })
	if s.Unexplained, err = v.pairRenames(ctx, s.Unexplained); err != nil {
		return nil, err
	}
	v.finish()
	s.listEntries()
	return s, nil
}

func (w *Workspace) startSurvey(ctx context.Context, refresh func(context.Context) (*store.Index, error), rebase func(*ledger.Moment) (*ledger.Moment, []repo.Change, error)) (*surveyor, []repo.Change, error) {
	if _, err := refresh(ctx); err != nil {
		return nil, nil, err
	}
	m, err := w.now(ctx, "")
	if err != nil {
		return nil, nil, err
	}
	m, changes, err := rebase(m)
	if err != nil {
		return nil, nil, err
	}
	var paths []string
	for _, s := range m.RecentChanges() {
		for _, f := range s.Files {
			// Typed code neither drifts nor, in a clean file, is live.
			if f.Content != store.ContentIgnored && f.Content != store.ContentTyped {
				paths = append(paths, f.Path)
			}
		}
	}
	v := w.newSurveyor(m)
	return v, changes, v.cover(ctx, paths)
}

func (s *Survey) addVerdicts(verdicts []verdict) {
	for _, v := range verdicts {
		st := s.entries[v.entryID]
		if st == nil {
			st = &standing{superseded: true}
			s.entries[v.entryID] = st
		}
		st.fate, st.superseded, st.verdicts = max(st.fate, v.fate), st.superseded && v.superseded, append(st.verdicts, v)
	}
}

func (s *Survey) listEntries() {
	renamed := map[string]bool{}
	for _, u := range s.Unexplained {
		renamed[u.OldPath] = true
	}
	for _, summary := range s.Index.All() {
		st := s.entries[summary.ID]
		if st == nil {
			continue
		}
		switch {
		case st.fate == ledger.Live:
			s.Live = append(s.Live, summary)
		case st.fate == ledger.Committed && summary.Commit == "" && summary.Origin.Base != s.moment.Head.Commit:
			s.Unstamped = append(s.Unstamped, summary)
		}
		// The lines of a file that was only renamed are not gone.
		verdicts := slices.DeleteFunc(slices.Clone(st.verdicts), func(v verdict) bool { return renamed[v.path] })
		if d := driftOf(summary, verdicts); d != nil && d.Key != st.verdicts[0].driftSeen && s.moment.IsRecent(summary) {
			s.Drifted = append(s.Drifted, *d)
		}
	}
}
