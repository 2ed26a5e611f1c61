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
	err = w.Exclusively(ctx, w.worktreeFor(req.Files), func(l *journal.Look) error {
		result, err = w.record(ctx, l, &req, e)
		return err
	})
	if err == nil && e.Fixes != "" {
		result.Entry, err = w.Timeline.Fix(result.Entry.ID, e.Fixes)
	}
	return result, err
}

func (w *Workspace) record(ctx context.Context, l *journal.Look, req *Request, e *store.Entry) (Recorded, error) {
	targets, err := w.targets(l.Repo, req.Files)
	if err != nil {
		return Recorded{}, err
	}
	c := capturer{Look: l, project: w.Project, commit: req.Commit, byReviewer: req.ByReviewer, since: time.Now().Add(-justCommitted), dismissed: w.dismissedKeys}
	if err := c.identify(ctx, w, req.Agent, targets); err != nil {
		return Recorded{}, err
	}
	if len(targets) == 0 {
		if targets, err = c.ownTargets(ctx, w); err != nil {
			return w.repeatedOr(l, e, err)
		}
	}
	call, err := fingerprint(ctx, l, req, targets)
	if err != nil {
		return Recorded{}, err
	}
	same, newest := earlierCall(l, call, targets[0].path)
	// After a revert, the same call on the same content can be the same work done again. Only the journal can tell.
	mayBeRedone := slices.ContainsFunc(targets, func(t *target) bool { return hasRevert(l.Index, t.path) })
	if newest && !mayBeRedone {
		return w.repeated(same)
	}
	found, err := c.capture(ctx, targets)
	if same != nil && (err != nil || !mayBeRedone && slices.ContainsFunc(targets, func(t *target) bool { return len(t.ranges) > 0 })) {
		return w.repeated(same)
	}
	if err != nil {
		return Recorded{}, err
	}
	if len(found.deltas) == 0 && newest {
		return w.repeated(same)
	}
	if len(found.deltas) == 0 {
		return w.repeatedOr(l, e, errNoOwnEdits)
	}
	if err := w.attachNotes(l.Repo, req, found.deltas); err != nil {
		return Recorded{}, err
	}

	e.Files, e.Commit, e.Origin, e.Date = delta.Files(found.deltas), found.commit.ID, found.origin(l), delta.Date(l, found.deltas, e.Date)
	e.Origin.Call = call
	if e.Author, err = l.Repo.Identity(ctx); err != nil {
		return Recorded{}, err
	}
	if err := errors.Join(noteTested(ctx, l, e), e.Validate(), ctx.Err()); err != nil {
		return Recorded{}, err
	}
	e.ID = store.NewID()
	if e.Topic, err = w.topicFor(ctx, l, e, req.Topic); err != nil {
		return Recorded{}, err
	}
	if err := delta.PrepareToSave(w.Timeline, found.deltas); err != nil {
		return Recorded{}, err
	}
	result := Recorded{Entry: e, Similar: w.similarRejections(l.Index, e)}
	for _, d := range found.deltas {
		result.Remaining = append(result.Remaining, remaining(d)...)
		if d.Result != nil && d.Change.Shared() {
			result.Shared = append(result.Shared, d.Path)
		}
	}
	if err := w.Timeline.Add(e); err != nil {
		return Recorded{}, err
	}
	w.save(found.assignSteps(e, 0)...)
	return result, nil
}

func (w *Workspace) repeated(s *store.Summary) (Recorded, error) {
	e, err := w.Timeline.Get(s.ID)
	return Recorded{Entry: e, Repeated: true}, err
}

// fingerprint identifies a request together with the content of its files, so that a request which is sent twice makes
// one entry.
func fingerprint(ctx context.Context, l *journal.Look, req *Request, targets []*target) (string, error) {
	call := fmt.Appendf(nil, "%q %q %q %q\n", l.Repo.Root, req.Title, req.Explanation, req.Commit)
	call = append(call, req.Agent.Conversation...)
	if err := l.Disk.Prepare(ctx, pathsOf(targets)); err != nil {
		return "", err
	}
	for _, t := range targets {
		top, err := l.OnDisk(ctx, t.path)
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
func earlierCall(l *journal.Look, call, path string) (same *store.Summary, newest bool) {
	newest = true
	for _, s := range slices.Backward(l.Index.Touching(path)) {
		if s.Origin.Call == call && !s.Reverted() {
			return s, newest
		}
		newest = newest && s.Status != store.StatusChange
	}
	return nil, false
}

// hasRevert reports whether any code of a file has been reverted.
func hasRevert(index *store.Index, path string) bool {
	return slices.ContainsFunc(index.Touching(path), func(s *store.Summary) bool { return s.Reverted() || len(s.Reverts) > 0 })
}

func (c captured) origin(l *journal.Look) store.Origin {
	origin := l.Origin()
	if c.oldest.ID != "" {
		origin.Base = c.oldest.Parent
	}
	return origin
}

// assignSteps makes the entry's files the owners of their steps in the journal. first is the index in e.Files of the
// first delta. It returns the states to save.
func (c captured) assignSteps(e *store.Entry, first int) (states []*journal.State) {
	summary := e.Summary()
	for i, d := range c.deltas {
		if d.Result != nil && !d.Committed {
			d.Change.Take(d.Result, d.Edits, journal.PartOf(summary, first+i))
			states = append(states, d.Change.State())
		}
	}
	return states
}
