package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Recorded is the result of Record.
type Recorded struct {
	Entry *store.Entry
	// Repeated says that the same call had already made this entry.
	Repeated bool
	// Remaining is what is still unexplained in the entry's files.
	Remaining []Span
	// Shared lists the files with edits that another conversation may have made, since their tool calls overlapped.
	Shared []string
	// Similar lists the rejected proposals and the reverts that resemble this change, newest first.
	Similar []*store.Summary
}

// Record adds a change, with its code captured from the working tree or from a commit just made.
func (w *Workspace) Record(ctx context.Context, req Request) (Recorded, error) {
	e, err := req.entry(store.StatusChange)
	if err != nil {
		return Recorded{}, err
	}
	if e.Fixes, err = w.Timeline.ResolveFixed(req.Fixes); err != nil {
		return Recorded{}, err
	}
	var result Recorded
	err = w.Exclusively(ctx, w.worktreeFor(req.Files), func(m *journal.Look) error {
		result, err = w.record(ctx, m, &req, e)
		return err
	})
	if err == nil && e.Fixes != "" {
		result.Entry, err = w.Timeline.Fix(result.Entry.ID, e.Fixes)
	}
	return result, err
}

func (w *Workspace) record(ctx context.Context, m *journal.Look, req *Request, e *store.Entry) (Recorded, error) {
	targets, err := w.targets(m.Repo, req.Files)
	if err != nil {
		return Recorded{}, err
	}
	c := capturer{Look: m, project: w.Project, commit: req.Commit, claims: req.ByReviewer, since: time.Now().Add(-justCommitted), dismissed: w.dismissedKeys}
	if err := c.identify(ctx, w, req.Agent, targets); err != nil {
		return Recorded{}, err
	}
	if len(targets) == 0 {
		if targets, err = c.ownTargets(ctx, w); err != nil {
			return w.repeatedOr(m, e, err)
		}
	}
	call, err := fingerprint(ctx, m, req, targets)
	if err != nil {
		return Recorded{}, err
	}
	same, newest := earlierCall(m, call, targets[0].path)
	if newest {
		return w.repeated(same)
	}
	found, err := c.capture(ctx, targets)
	if same != nil && (err != nil || slices.ContainsFunc(targets, func(t *target) bool { return len(t.ranges) > 0 })) {
		return w.repeated(same)
	}
	if err != nil {
		return Recorded{}, err
	}
	if len(found.deltas) == 0 {
		return w.repeatedOr(m, e, errNoOwnEdits)
	}
	if err := w.attachNotes(m.Repo, req, found.deltas); err != nil {
		return Recorded{}, err
	}

	e.Files, e.Commit, e.Origin, e.Date = delta.Files(found.deltas), found.commit.ID, found.origin(m), delta.Date(m, found.deltas, e.Date)
	e.Origin.Call = call
	if e.Author, err = m.Repo.Identity(ctx); err != nil {
		return Recorded{}, err
	}
	if err := errors.Join(noteTested(ctx, m, e), e.Validate(), ctx.Err()); err != nil {
		return Recorded{}, err
	}
	e.ID = store.NewID()
	if e.Topic, err = w.topicFor(ctx, m, e, req.Topic); err != nil {
		return Recorded{}, err
	}
	if err := delta.PrepareToSave(w.Timeline, found.deltas); err != nil {
		return Recorded{}, err
	}
	result := Recorded{Entry: e, Similar: w.likeTurnedDown(m.Index, e)}
	for _, d := range found.deltas {
		result.Remaining = append(result.Remaining, remaining(d)...)
		if d.Result != nil && d.Change.Shared() {
			result.Shared = append(result.Shared, d.Path)
		}
	}
	if err := w.Timeline.Add(e); err != nil {
		return Recorded{}, err
	}
	w.save(found.giveTo(e, 0)...)
	return result, nil
}

func (w *Workspace) repeated(s *store.Summary) (Recorded, error) {
	e, err := w.Timeline.Get(s.ID)
	return Recorded{Entry: e, Repeated: true}, err
}

// fingerprint identifies a request together with the files that it saw.
func fingerprint(ctx context.Context, m *journal.Look, req *Request, targets []*target) (string, error) {
	call := fmt.Appendf(nil, "%q %q %q %q\n", m.Repo.Root, req.Title, req.Explanation, req.Commit)
	call = append(call, req.Agent.Conversation...)
	if err := m.Disk.Prepare(ctx, pathsOf(targets)); err != nil {
		return "", err
	}
	for _, t := range targets {
		top, err := m.OnDisk(ctx, t.path)
		if err != nil {
			return "", err
		}
		call = fmt.Appendf(call, "%q %v %s\n", t.path, t.ranges, top.Key())
		for _, f := range t.typed {
			call = fmt.Appendf(call, "%q %q\n", text(f.Before), text(f.After))
		}
	}
	return store.Hash(call)[:16], nil
}

// earlierCall returns the entry that the same call made, and whether no change has touched the file since.
func earlierCall(m *journal.Look, call, path string) (same *store.Summary, newest bool) {
	newest = true
	for _, s := range slices.Backward(m.Index.Touching(path)) {
		if s.Origin.Call == call {
			return s, newest
		}
		newest = newest && s.Status != store.StatusChange
	}
	return nil, false
}

func (c captured) origin(l *journal.Look) store.Origin {
	origin := l.Origin()
	if c.oldest.ID != "" {
		origin.Base = c.oldest.Parent
	}
	return origin
}

// giveTo makes the deltas the steps of an entry's files, from the given one on. It returns the states to save.
func (c captured) giveTo(e *store.Entry, first int) (states []*journal.State) {
	summary := e.Summary()
	for i, d := range c.deltas {
		if d.Result != nil && !d.Committed {
			d.Change.Take(d.Result, d.Edits, journal.PartOf(summary, first+i))
			states = append(states, d.Change.State())
		}
	}
	return states
}
