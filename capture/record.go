package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"code-timeline/capture/ledger"
	"code-timeline/store"
)

// Recorded is the result of Record.
type Recorded struct {
	Entry *store.Entry
	// Repeated says that the same call had already made this entry.
	Repeated bool
	// Remaining is what is still unexplained in the entry's files.
	Remaining []Span
}

// Record adds a change, with its code captured from the working tree or from a commit just made.
func (w *Workspace) Record(ctx context.Context, req Request) (Recorded, error) {
	e, err := req.entry(store.StatusChange)
	if err != nil {
		return Recorded{}, err
	}
	var result Recorded
	err = w.exclusively(ctx, w.worktreeFor(req.Files), func(m *ledger.Moment) error {
		result, err = w.record(ctx, m, &req, e)
		return err
	})
	return result, err
}

// exclusively keeps other captures out while fn runs, so that two never take the same lines.
func (w *Workspace) exclusively(ctx context.Context, root string, fn func(*ledger.Moment) error) error {
	if err := w.NeedRepo(); err != nil {
		return err
	}
	return w.Timeline.Exclusive(func() error {
		m, err := w.now(ctx, root)
		if err != nil {
			return err
		}
		return fn(m)
	})
}

func (w *Workspace) record(ctx context.Context, m *ledger.Moment, req *Request, e *store.Entry) (Recorded, error) {
	targets, err := w.targets(m.Repo, req.Files)
	if err != nil {
		return Recorded{}, err
	}
	call, err := fingerprint(ctx, m, req, targets)
	if err != nil {
		return Recorded{}, err
	}
	same, newest := earlierCall(m, call, targets[0].path)
	if newest {
		return w.repeated(same)
	}
	c := capturer{Moment: m, project: w.Project, commit: req.Commit, claims: req.ByReviewer, since: time.Now().Add(-justCommitted)}
	found, err := c.capture(ctx, targets)
	if same != nil && (err != nil || slices.ContainsFunc(targets, func(t *target) bool { return len(t.ranges) > 0 })) {
		return w.repeated(same)
	}
	if err != nil {
		return Recorded{}, err
	}
	if err := w.attachNotes(m.Repo, req, found.deltas); err != nil {
		return Recorded{}, err
	}

	e.Files, e.Commit, e.Origin, e.Date = found.files(), found.commit.ID, found.origin(m), found.date(m, e.Date)
	e.Origin.Call = call
	if e.Author, err = m.Repo.Identity(ctx); err != nil {
		return Recorded{}, err
	}
	if err := errors.Join(e.Validate(), ctx.Err()); err != nil {
		return Recorded{}, err
	}
	if err := found.prepareToSave(w.Timeline); err != nil {
		return Recorded{}, err
	}
	result := Recorded{Entry: e}
	for _, d := range found.deltas {
		result.Remaining = append(result.Remaining, d.remaining()...)
	}
	return result, w.Timeline.Add(e)
}

func (w *Workspace) repeated(s *store.Summary) (Recorded, error) {
	e, err := w.Timeline.Get(s.ID)
	return Recorded{Entry: e, Repeated: true}, err
}

// fingerprint identifies a request together with the files that it saw.
func fingerprint(ctx context.Context, m *ledger.Moment, req *Request, targets []*target) (string, error) {
	call := fmt.Appendf(nil, "%q %q %q %q\n", m.Repo.Root, req.Title, req.Explanation, req.Commit)
	paths := make([]string, len(targets))
	for i, t := range targets {
		paths[i] = t.path
	}
	if err := m.Disk.Prepare(ctx, paths); err != nil {
		return "", err
	}
	for _, t := range targets {
		top, err := m.Top(ctx, t.path)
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
func earlierCall(m *ledger.Moment, call, path string) (same *store.Summary, newest bool) {
	newest = true
	for _, s := range slices.Backward(m.Index.Touching(path)) {
		if s.Origin.Call == call {
			return s, newest
		}
		newest = newest && s.Status != store.StatusChange
	}
	return nil, false
}

func (c captured) origin(m *ledger.Moment) store.Origin {
	origin := m.Origin()
	if c.commit.ID != "" {
		origin.Base = c.commit.Parent
	}
	return origin
}

// date returns wanted, or now, but in any case a time after the records that
// the deltas build on: their order is by date, and clocks can be set back.
func (c captured) date(m *ledger.Moment, wanted time.Time) time.Time {
	if wanted.IsZero() {
		wanted = time.Now()
	}
	for _, d := range c.deltas {
		if d.after == nil {
			continue
		}
		for _, path := range slices.Compact([]string{d.Path, d.SourcePath()}) {
			if latest := m.Group(path).Latest(); !wanted.After(latest) {
				wanted = latest.Add(time.Millisecond)
			}
		}
	}
	return wanted.UTC()
}

// prepareToSave checks that the deltas can be stored whole, and stores their snapshots.
func (c captured) prepareToSave(timeline *store.Timeline) error {
	for _, d := range c.deltas {
		if !utf8.ValidString(d.Path + d.OldPath) {
			return fmt.Errorf("the name of %q is not UTF-8, which the store's JSON cannot hold; rename the file, or commit it with git", d.Path)
		}
	}
	for _, d := range c.deltas {
		if err := d.keepSnapshots(timeline); err != nil {
			return fmt.Errorf("keep a snapshot of %s: %w", d.Path, err)
		}
	}
	return nil
}
