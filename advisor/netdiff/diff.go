package netdiff

import (
	"context"
	"slices"
	"sync/atomic"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Diff is a scope as it was when it was opened. It is safe for concurrent use.
type Diff struct {
	Scope Scope
	// Title names the scope. It is untrusted text, which must be made safe before it is shown.
	Title string
	// From and To are full commit ids. From is empty if the scope starts before the first commit, and To is empty if it
	// ends at the working tree.
	From, To string
	// Files is in the order in which the work was done, with the generated ones last.
	Files []*File
	// Entries lists the entries of a Topic, oldest first.
	Entries []*store.Summary

	ends
	*commitRange
	// base is the files of the commit that the scope starts from.
	base *repo.Tree
	// current is replaced once, if the first mark links the repository.
	current atomic.Pointer[workspaceLook]
	// held says what the commits under HEAD hold of each change.
	held map[string]journal.EntrySummary
	// earlier holds, for a Topic, the ids of the entries in the topics that are committed before it.
	earlier map[string]bool
	// all is every file that the scope changes, whatever its Paths and Unread say. named finds one by either of its
	// names.
	all   []*File
	named map[string]*File

	prepared lazy[bool]
	// traces holds the history of the files that were looked at last. It is guarded by mu.
	traces map[string]*journal.Trace
}

// workspaceLook is the workspace that a diff reads from, with one look at its repository.
type workspaceLook struct {
	workspace *capture.Workspace
	look      *journal.Look
}

func (d *Diff) workspace() *capture.Workspace { return d.current.Load().workspace }

func (d *Diff) look() *journal.Look { return d.current.Load().look }

// Open lists the files of a scope. The workspace need not be linked, and a range need not be checked out.
func Open(ctx context.Context, w *capture.Workspace, scope Scope) (*Diff, error) {
	return open(ctx, w, scope, nil)
}

// Reopen opens the same scope again. If the scope's commits are still the same, it reuses what was read about them.
func (d *Diff) Reopen(ctx context.Context, w *capture.Workspace) (*Diff, error) {
	return open(ctx, w, d.Scope, d)
}

func open(ctx context.Context, w *capture.Workspace, scope Scope, previous *Diff) (*Diff, error) {
	d, err := list(ctx, w, scope, previous)
	if err != nil {
		return nil, err
	}
	if scope.Unread {
		r, err := d.reader(ctx, false)
		if err != nil {
			return nil, err
		}
		if d.Files, err = r.unread(ctx); err != nil {
			return nil, err
		}
	}
	d.Files = slices.DeleteFunc(d.Files, func(f *File) bool { return !scope.keeps(f) })
	return d, nil
}

// list opens a scope with all of its files. previous may be nil.
func list(ctx context.Context, w *capture.Workspace, scope Scope, previous *Diff) (*Diff, error) {
	look, held, err := w.Look(ctx)
	if err != nil {
		return nil, err
	}
	d := &Diff{Scope: scope, held: held, named: map[string]*File{}, traces: map[string]*journal.Trace{}}
	d.current.Store(&workspaceLook{w, look})
	if err := d.findEnds(ctx); err != nil {
		return nil, err
	}
	d.base = look.Repo.Tree(d.from)
	if previous != nil && previous.ends == d.ends && previous.look().Repo.Root == look.Repo.Root {
		d.commitRange = previous.commitRange
	} else if d.commitRange, err = readCommitRange(ctx, look.Repo, d.from, d.tip); err != nil {
		return nil, err
	}
	if scope.Kind == Topic {
		d.all, err = d.topicFiles(ctx)
	} else {
		d.all, err = d.changedFiles(ctx)
	}
	if err == nil {
		err = d.findGenerated(ctx)
	}
	if err != nil {
		return nil, err
	}
	d.sort()
	for _, f := range d.all {
		d.named[f.before.path] = f
	}
	for _, f := range d.all {
		d.named[f.Path] = f
	}
	d.Files = slices.Clone(d.all)
	return d, nil
}

// has reports whether a commit is one of the scope's.
func (d *Diff) has(commit string) bool {
	_, ok := d.commitIndex[commit]
	return ok
}

// mayHold reports, without reading any file, whether some of a change could be in the scope.
func (d *Diff) mayHold(e *store.Summary) bool {
	held := d.held[e.ID]
	switch {
	case e.Status != store.StatusChange:
		return false
	case d.Scope.Kind == Topic:
		return slices.ContainsFunc(d.Entries, func(member *store.Summary) bool { return member.ID == e.ID })
	}
	return d.has(held.Commit) || d.has(e.Commit) || !held.Stamped && (held.Commit == "" || len(held.Waiting) > 0)
}

// Commit is a commit's message, which is untrusted.
type Commit = repo.Message

// Commits returns the scope's commits, oldest first and without their bodies.
func (d *Diff) Commits(ctx context.Context) ([]Commit, error) {
	ids := make([]string, len(d.commits))
	for i, c := range d.commits {
		ids[i] = c.ID
	}
	return d.look().Repo.Messages(ctx, ids, false)
}

// Step returns the scope of one of the scope's commits.
func (d *Diff) Step(c Commit) Scope { return Scope{Kind: Range, Range: c.ID, Of: d.branch} }

// Changes reports whether the scope has a file at a path or in that folder, read or not.
func (d *Diff) Changes(path string) bool {
	under := func(f *File) bool { return f.Under(path) }
	return slices.ContainsFunc(d.all, under) || slices.ContainsFunc(d.Files, under)
}
