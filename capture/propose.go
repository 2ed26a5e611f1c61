package capture

import (
	"context"
	"fmt"

	"code-timeline/capture/delta"
	"code-timeline/capture/fit"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Proposal is the result of Propose.
type Proposal struct {
	Entry *store.Entry
	// Repeated says that the same call had already made this entry.
	Repeated bool
	// Similar lists the rejected proposals and the reverts that resemble this one, newest first.
	Similar []*store.Summary
}

// Propose adds a proposal, after checking its code against the files as they are.
func (w *Workspace) Propose(ctx context.Context, req Request) (Proposal, error) {
	e, err := req.entry(store.StatusProposal)
	if err != nil {
		return Proposal{}, err
	}
	result := Proposal{Entry: e}
	err = w.Exclusively(ctx, w.worktreeFor(req.Files), func(l *journal.Look) error {
		deltas, err := w.proposedDeltas(ctx, l, req.Files)
		if err != nil {
			return err
		}
		if err := w.attachNotes(l.Repo, &req, deltas); err != nil {
			return err
		}
		e.Files, e.Origin = delta.Files(deltas), l.Origin()
		e.Origin.Call = proposalFingerprint(e)
		result.Similar = w.similarRejections(l.Index, e)
		for _, s := range l.Index.Touching(e.Files[0].Path) {
			if s.Origin.Call == e.Origin.Call && s.Status != store.StatusRejected {
				result.Repeated = true
				result.Entry, err = w.Timeline.Get(s.ID)
				return err
			}
		}
		if e.Author, err = l.Repo.Identity(ctx); err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		return w.Timeline.Add(e)
	})
	return result, err
}

func (w *Workspace) proposedDeltas(ctx context.Context, l *journal.Look, files []FileRequest) ([]*delta.Delta, error) {
	paths := make([]string, len(files))
	for i, f := range files {
		var err error
		if paths[i], err = w.resolve(l.Repo, f.Path); err != nil {
			return nil, err
		}
	}
	ignored, err := l.Disk.Ignored(ctx, paths)
	if err != nil {
		return nil, err
	}
	var deltas []*delta.Delta
	splices := map[string][]fit.Splice{}
	for i, f := range files {
		if f.After == nil {
			return nil, fmt.Errorf("%s: after is missing; a proposal needs its code, and code that is already written is a change", paths[i])
		}
		d, err := fit.Read(l.Repo, paths[i])
		if err != nil {
			return nil, err
		}
		code := fit.Code{Before: text(f.Before), After: text(f.After), LineStart: f.LineStart, LineEnd: f.LineEnd}
		s, err := d.Place(code)
		if err != nil {
			return nil, err
		}
		if d.Exists && d.With(s) == d.Content {
			return nil, fmt.Errorf("%s: after is the same as what the file has, so nothing is proposed", d.Path)
		}
		splices[d.Path] = append(splices[d.Path], s)
		if err := d.Sort(splices[d.Path]); err != nil {
			return nil, err
		}
		file := d.Proposed(s, code, ignored[d.Path])
		if file.Filter, err = l.Disk.Filter(ctx, d.Path); err != nil {
			return nil, err
		}
		deltas = append(deltas, &delta.Delta{File: file})
	}
	return deltas, nil
}

func proposalFingerprint(e *store.Entry) string {
	call := fmt.Appendf(nil, "%q %q\n", e.Title, e.Explanation)
	for _, f := range e.Files {
		call = fmt.Appendf(call, "%q %d %q %q\n", f.Path, f.LineStart, f.Before, f.After)
	}
	return store.Hash(call)[:16]
}
