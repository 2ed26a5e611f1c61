package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// ErrNotWritten reports a proposal that was marked applied although its files have nothing new.
var ErrNotWritten = errors.New("the proposed code has not been written")

// Applied says how an accepted proposal was written.
type Applied struct {
	// Files defaults to the proposal's own.
	Files  []FileRequest
	Commit string
	// Note is the agent's note. It is stored beside the reviewer's note, and never replaces that.
	Note string
	// Agent is the conversation that wrote the code, if that is known.
	Agent store.Agent
}

// MarkApplied turns an accepted proposal into a change, with the code that was really written.
func (w *Workspace) MarkApplied(ctx context.Context, id string, a Applied) (store.Revision, error) {
	e, err := w.Accepted(id)
	if err == nil {
		err = checkFiles(a.Files)
	}
	if err != nil {
		return store.Revision{}, err
	}
	var revision store.Revision
	// The code may have been written in this working tree, or in the one it was proposed in.
	for _, root := range slices.Compact([]string{w.worktreeFor(a.Files), e.Origin.Worktree}) {
		err = w.Exclusively(ctx, root, func(l *journal.Look) error {
			revision, err = w.MarkAppliedIn(ctx, l, e, a)
			return err
		})
		if !errors.Is(err, ErrNotWritten) {
			break
		}
	}
	return revision, err
}

// Accepted returns the entry with an id. It fails unless that is an accepted proposal.
func (w *Workspace) Accepted(id string) (*store.Entry, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	return e, e.Clone().Apply(nil, store.Origin{}, "", "", time.Time{})
}

// MarkAppliedIn is MarkApplied for a caller that is already inside Exclusively.
func (w *Workspace) MarkAppliedIn(ctx context.Context, l *journal.Look, e *store.Entry, a Applied) (store.Revision, error) {
	c := capturer{Look: l, project: w.Project, commit: a.Commit, skipUnchanged: len(a.Files) == 0, since: time.Now().Add(-justCommitted)}
	if e.Date.After(c.since) {
		c.since = e.Date
	}
	var names []string
	for _, f := range e.Files {
		if names = append(names, f.Path); c.skipUnchanged {
			a.Files = append(a.Files, FileRequest{Path: f.Path})
		}
	}
	targets, err := w.targets(l.Repo, a.Files)
	if err != nil {
		return store.Revision{}, err
	}
	if err := c.identify(ctx, w, a.Agent, targets); err != nil {
		return store.Revision{}, err
	}
	found, err := c.capture(ctx, targets)
	switch {
	case errors.Is(err, errNothingNew):
		return store.Revision{}, fmt.Errorf("%w: %w", ErrNotWritten, err)
	case err != nil:
		return store.Revision{}, err
	case len(found.deltas) == 0:
		return store.Revision{}, fmt.Errorf("%w: there is no unrecorded edit in %s; write it first, or name the files or the commit that hold it",
			ErrNotWritten, strings.Join(slices.Compact(names), ", "))
	}
	if err := ctx.Err(); err != nil {
		return store.Revision{}, err
	}
	return w.saveApplied(l, e, found, a)
}

func (w *Workspace) saveApplied(l *journal.Look, e *store.Entry, found captured, a Applied) (store.Revision, error) {
	if err := delta.PrepareToSave(w.Timeline, found.deltas); err != nil {
		return store.Revision{}, err
	}
	at := delta.Date(l, found.deltas, time.Time{})
	revision, err := w.Timeline.Update(e.ID, func(e *store.Entry) error {
		for _, d := range found.deltas {
			delta.CarryNotes(e.Files, d)
		}
		e.Agent = cmp.Or(a.Agent, e.Agent)
		return e.Apply(delta.Files(found.deltas), found.origin(l), found.commit.ID, a.Note, at)
	})
	if err == nil {
		w.save(found.assignSteps(revision.After, 0)...)
	}
	return revision, err
}
