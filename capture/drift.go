package capture

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Drift is an entry's lines that were changed by an edit which no entry owns.
type Drift struct {
	Entry *store.Summary
	// Spans is where the lines would be today.
	Spans []Span
	// Lines counts the lines of text that are gone. A lost name, mode or binary content alone counts as one.
	Lines int
	// Key identifies the lines that are gone, so that acknowledging this drift does not hide the loss of other lines.
	Key string
	// Listed says that each of those edits is listed as unexplained, so that the drift needs no row of its own.
	Listed bool
}

func driftOf(entry *store.Summary, losses []journal.Loss) *Drift {
	if len(losses) == 0 {
		return nil
	}
	slices.SortStableFunc(losses, func(a, b journal.Loss) int { return cmp.Compare(a.Path, b.Path) })
	d := &Drift{Entry: entry}
	var gone strings.Builder
	for _, loss := range losses {
		d.Spans = append(d.Spans, Span{loss.Path, loss.Line, loss.Line})
		gone.WriteString(loss.Text)
		if loss.Text != loss.Path { // A loss that is no line of text has the path as its text.
			d.Lines++
		}
	}
	d.Lines = max(d.Lines, 1)
	d.Spans, d.Key = slices.Compact(d.Spans), store.Hash([]byte(gone.String()))[:16]
	return d
}

// missingLines returns the lines of an entry that never reached a commit and are no longer here.
func missingLines(outcomes []journal.Outcome) (losses []journal.Loss) {
	for _, o := range outcomes {
		for _, text := range o.Missing {
			losses = append(losses, journal.Loss{EntryID: o.ID, Path: o.Path, Line: o.Line, Text: text})
		}
	}
	return losses
}

// findDrift lists the drift of every entry. What happened to a teammate's entry before the project was linked is not raised.
func (s *Survey) findDrift(summary *journal.Summary, states []*journal.State, dismissed map[string]bool, linked time.Time) {
	byEntry, early := map[string][]journal.Loss{}, map[string]bool{}
	add := func(loss journal.Loss) {
		if st := s.entries[loss.EntryID]; st != nil && !dismissed[loss.By.Key] && (st.entry.Origin.Worktree != "" || !early[loss.By.Commit]) {
			byEntry[loss.EntryID], st.drifted = append(byEntry[loss.EntryID], loss), true
		}
	}
	for _, loss := range summary.Losses {
		if early[loss.By.Commit] = loss.Time < linked.Unix(); s.states[loss.Path] == nil {
			add(loss.Loss)
		}
	}
	for _, state := range states {
		for _, loss := range state.Losses() {
			add(loss)
		}
	}
	listed := s.listedEdits()
	for _, e := range s.Index.All() {
		st := s.entries[e.ID]
		if st == nil {
			continue
		}
		losses := slices.DeleteFunc(append(byEntry[e.ID], missingLines(st.outcomes)...), func(loss journal.Loss) bool {
			return slices.ContainsFunc(e.Files, func(f store.FileSummary) bool { return f.Path == loss.Path && !driftable(f) })
		})
		d := driftOf(e, losses)
		// An edit that undoes some of the entry keeps it from being committed. Such drift is listed, even if it was
		// acknowledged before, until that edit has been added to the entry.
		if d != nil && (d.Key != s.Look.DriftSeen(e.ID) || slices.ContainsFunc(losses, func(loss journal.Loss) bool { return loss.Undone })) {
			d.Listed = !slices.ContainsFunc(losses, func(loss journal.Loss) bool { return !listed(loss) })
			s.Drifted = append(s.Drifted, *d)
		}
	}
}

func driftable(f store.FileSummary) bool {
	return f.Content != store.ContentTyped && f.Content != store.ContentSecret
}

// DriftablePaths returns the files of an entry whose lines the journal follows. It leaves out typed code and secrets.
func DriftablePaths(e *store.Summary) (paths []string) {
	for _, f := range e.Files {
		if journal.Tracked(f) && driftable(f) {
			paths = append(paths, f.Path)
		}
	}
	return paths
}

// listedEdits returns a function that reports whether the edit which caused a loss is listed as unexplained.
func (s *Survey) listedEdits() func(journal.Loss) bool {
	commits, committedPaths, paths := map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, u := range s.UnexplainedCommits {
		commits[u.Commit.ID] = true
		for _, path := range u.Commit.Files {
			committedPaths[path] = true
		}
	}
	for _, u := range s.Unexplained {
		paths[u.Path] = true
	}
	return func(loss journal.Loss) bool {
		switch {
		case loss.Undone:
			return false
		case loss.By == weave.Step{}:
			return committedPaths[loss.Path]
		case loss.By.Committed():
			return commits[loss.By.Commit]
		}
		return loss.By.Status == weave.Open && paths[loss.Path]
	}
}

// lossesOf looks at an entry's files, and returns their states and the entry's drift in them.
func lossesOf(ctx context.Context, l *journal.Look, e *store.Summary) (states []*journal.State, losses []journal.Loss, err error) {
	if states, err = l.FollowAll(ctx, DriftablePaths(e)); err != nil {
		return nil, nil, err
	}
	stamped, err := l.Repo.Reachable(ctx, l.Head.Commit, []string{e.Commit})
	if err != nil {
		return nil, nil, err
	}
	var missing []journal.Loss
	for _, s := range states {
		outcomes, err := s.Outcomes(ctx, func(p *journal.Part) bool { return p.ID == e.ID && !stamped[e.Commit] })
		if err != nil {
			return nil, nil, err
		}
		losses, missing = append(losses, s.Losses()...), append(missing, missingLines(outcomes)...)
	}
	return states, slices.DeleteFunc(append(losses, missing...), func(loss journal.Loss) bool { return loss.EntryID != e.ID }), nil
}

// DriftOf returns the drift of a change, acknowledged or not, or nil if it has none.
func (w *Workspace) DriftOf(ctx context.Context, e *store.Entry) (*Drift, error) {
	if e.Status != store.StatusChange || w.Repo == nil {
		return nil, nil
	}
	l, err := w.LookIn(ctx, e.Origin.Worktree)
	if err != nil {
		return nil, err
	}
	_, losses, err := lossesOf(ctx, l, e.Summary())
	if err != nil {
		return nil, err
	}
	dismissed, err := w.dismissedKeys()
	return driftOf(e.Summary(), slices.DeleteFunc(losses, func(loss journal.Loss) bool { return dismissed[loss.By.Key] })), err
}

// AcknowledgeDrift stops the drift from being raised, until more of the entry's lines go.
// An edit of the entry's that was undone is left out of it from then on.
func (w *Workspace) AcknowledgeDrift(ctx context.Context, d Drift) (revision store.Revision, err error) {
	err = w.Exclusively(ctx, "", func(l *journal.Look) error {
		states, losses, err := lossesOf(ctx, l, d.Entry)
		if err != nil {
			return err
		}
		var undoings []journal.OpenEdit
		// Only what was shown is acknowledged.
		if now := driftOf(d.Entry, losses); now != nil && now.Key == d.Key {
			for _, s := range states {
				undoings = append(undoings, s.Undoings(d.Entry.ID)...)
			}
			if rest := driftOf(d.Entry, slices.DeleteFunc(losses, func(loss journal.Loss) bool { return loss.Undone })); rest != nil {
				d.Key = rest.Key
			}
		}
		by, err := l.Repo.Identity(ctx)
		if err == nil {
			revision, err = w.keep(l, d.Entry.ID, deltasOf(undoings), store.Later{By: by}, func(e *store.Entry) { e.DriftSeen = d.Key })
		}
		return err
	})
	return revision, err
}
