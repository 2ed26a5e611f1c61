package capture

import (
	"context"
	"slices"

	"code-timeline/capture/journal"
	"code-timeline/store"
)

// State is what has become of a change in this working tree.
type State int

const (
	// StateUnknown says that git cannot see its code.
	StateUnknown State = iota
	// StateDropped says that its lines are nowhere.
	StateDropped
	// StateParked says that it is on another branch, in another working tree or in a stash.
	StateParked
	// StateSuperseded says that later entries rewrote all of it. It is committed when they are.
	StateSuperseded
	// StateCommitted says that it is in a commit under HEAD.
	StateCommitted
	// StateLive says that some of it is in the working tree and not in HEAD.
	StateLive
)

func (s State) String() string {
	return [...]string{"unknown", "dropped", "parked", "superseded", "committed", "live"}[s]
}

// entryState is what has become of one entry: what the commits hold of it, and what the working tree does.
type entryState struct {
	journal.EntrySummary
	entry *store.Summary
	// outcomes covers the files that the survey looked at.
	outcomes []journal.Outcome
	live     bool
	drifted  bool
}

// partStates returns the state of each of the entry's files that no commit holds in full.
func (st *entryState) partStates() []journal.PartState {
	states := make([]journal.PartState, len(st.Waiting))
	for i, file := range st.Waiting {
		switch at := slices.IndexFunc(st.outcomes, func(o journal.Outcome) bool { return o.File == file }); {
		case at >= 0 && st.outcomes[at].State == journal.Live && !st.live:
			states[i] = journal.Cancelled
		case at >= 0:
			states[i] = st.outcomes[at].State
		case st.entry.Files[file].Content == store.ContentSecret && st.entry.Files[file].Kind == store.FileAdded:
			states[i] = journal.Unknown // ct never commits such a file, so no branch is waiting with it.
		case st.entry.Files[file].Content != store.ContentTyped:
			states[i] = journal.Parked
		}
	}
	return states
}

// complete reports whether commits under HEAD hold the entry, with nothing of it left to commit.
func (st *entryState) complete() bool {
	return !st.live && st.Commit != "" && !slices.ContainsFunc(st.partStates(), func(f journal.PartState) bool { return f > journal.Cancelled })
}

// State returns what has become of a change.
func (s *Survey) State(id string) State {
	st := s.entries[id]
	if st == nil {
		return StateUnknown
	}
	adds := slices.ContainsFunc(st.entry.Files, func(f store.FileSummary) bool { return f.Added > 0 })
	stands := slices.ContainsFunc(st.outcomes, func(o journal.Outcome) bool { return o.Standing }) || st.Standing && len(st.outcomes) < len(st.entry.Files)
	switch furthest := slices.Max(append(st.partStates(), journal.Unknown)); {
	case (st.live || st.Begun) && adds && !stands && !st.drifted || furthest == journal.Cancelled && !st.Begun && !st.Stamped:
		return StateSuperseded
	case st.live:
		return StateLive
	case st.Begun || st.Stamped || furthest == journal.Committed:
		return StateCommitted
	case furthest == journal.Parked:
		return StateParked
	case furthest == journal.Dropped:
		return StateDropped
	}
	return StateUnknown
}

// Reformatted reports whether the white space of a change's lines was altered with no entry, in a way that cannot change their meaning.
func (s *Survey) Reformatted(id string) bool {
	st := s.entries[id]
	return st != nil && (st.Reformatted || slices.ContainsFunc(st.outcomes, func(o journal.Outcome) bool { return o.Reformatted }))
}

// Reformatted is Survey.Reformatted for one entry. It is false if the entry's files cannot be read.
func (w *Workspace) Reformatted(ctx context.Context, e *store.Entry) bool {
	if e.Status != store.StatusChange || w.Repo == nil {
		return false
	}
	l, err := w.LookIn(ctx, e.Origin.Worktree)
	if err != nil {
		return false
	}
	states, _ := l.OpenAll(ctx, DriftablePaths(e.Summary()))
	return slices.ContainsFunc(states, func(s *journal.State) bool { return s.Settled().Reformatted(e.ID) })
}

// findStates works out each entry's state from the commits and the working tree, and fills in Live and Unstamped.
func (s *Survey) findStates(ctx context.Context, summary *journal.Summary, states []*journal.State) error {
	all := make([]entryState, len(summary.Entries))
	s.entries = make(map[string]*entryState, len(all))
	for i, row := range summary.Entries {
		all[i].EntrySummary, s.entries[row.ID] = row, &all[i]
	}
	for _, e := range s.Index.All() {
		if st := s.entries[e.ID]; st != nil {
			st.entry = e
		}
	}
	// Entries whose steps cancel out in a file count as uncommitted only while one of them has other uncommitted work.
	var cancelling [][]*entryState
	for _, state := range states {
		outcomes, err := state.Outcomes(ctx, func(p *journal.Part) bool { return !s.entries[p.ID].Stamped })
		if err != nil {
			return err
		}
		var idle []*entryState
		for _, o := range outcomes {
			st := s.entries[o.ID]
			if _, out := s.leftOut[o.Path]; out && o.State == journal.Live && !state.InBase(o.OldPath).Exists() {
				o.State = journal.Unknown
			}
			if st.outcomes = append(st.outcomes, o); o.State != journal.Live {
				continue
			}
			if st.live = st.live || !o.Idle || o.Origin.Base == s.Look.Head.Commit; o.Idle {
				idle = append(idle, st)
			}
		}
		cancelling = append(cancelling, idle)
	}
	for spreading := true; spreading; {
		spreading = false
		for _, idle := range cancelling {
			if slices.ContainsFunc(idle, func(st *entryState) bool { return st.live }) {
				for _, st := range idle {
					spreading, st.live = spreading || !st.live, true
				}
			}
		}
	}
	for i := range all {
		switch st := &all[i]; {
		case st.live:
			s.Live = append(s.Live, st.entry)
		case st.Commit != "" && st.entry.Commit == "":
			s.Unstamped = append(s.Unstamped, st.entry)
		}
	}
	return nil
}

// CommitOf returns the commit under HEAD that holds a change, or "" if none does.
func (s *Survey) CommitOf(id string) string {
	switch st := s.entries[id]; {
	case st == nil:
		return ""
	case st.Commit == "" && st.Stamped:
		return st.entry.Commit
	default:
		return st.Commit
	}
}
