package advisor

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"code-timeline/advisor/markup"
	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
)

// ListThreads returns the open threads of a range or of the branch since a named base. For any other scope it returns them all.
func ListThreads(ctx context.Context, w *capture.Workspace, scope netdiff.Scope) ([]capture.PlacedThread, error) {
	if scope.Range == "" && scope.Base == "" {
		return w.OpenThreads(ctx)
	}
	d, err := netdiff.Open(ctx, w, scope)
	if err != nil {
		return nil, err
	}
	return OpenThreadsOf(ctx, w, d)
}

// PlaceOnDisk returns the working tree and the lines to open for a thread. For a thread on a whole
// entry, those are the entry's first lines.
func PlaceOnDisk(w *capture.Workspace, t capture.PlacedThread) (root string, lines capture.Span, err error) {
	e := &store.Entry{}
	if t.EntryID != "" {
		if e, err = w.Timeline.Get(t.EntryID); err != nil {
			return "", lines, err
		}
	}
	if lines = t.Now; lines.Path == "" {
		lines = PlaceOf(e.Summary())
	}
	root, err = w.WorktreeOf(e)
	return root, lines, err
}

// OpenThreadsOf returns the open threads that concern a diff, oldest first: those on its entries and its
// files, and those that were started while it was being read. Their lines are numbered as in the files today.
func OpenThreadsOf(ctx context.Context, w *capture.Workspace, d *netdiff.Diff) ([]capture.PlacedThread, error) {
	threads, err := w.OpenThreads(ctx)
	if err != nil || len(threads) == 0 {
		return nil, err
	}
	s := threadScope{w: w, tip: d.To, paths: map[string]bool{}, survey: sync.OnceValues(func() (*capture.Survey, error) { return w.SurveyKnown(ctx) })}
	for _, f := range d.Files {
		s.paths[f.Path], s.paths[f.OldPath] = true, true
	}
	if err := s.load(ctx, d.From); err != nil {
		return nil, err
	}
	var concerned []capture.PlacedThread
	for _, t := range threads {
		if yes, err := s.holds(ctx, t); err != nil {
			return nil, err
		} else if yes {
			concerned = append(concerned, t)
		}
	}
	return concerned, nil
}

// threadScope is what decides whether a thread concerns a diff.
type threadScope struct {
	w       *capture.Workspace
	tip     string
	commits []string
	paths   map[string]bool
	// checkedOut says that the diff ends at HEAD or at the working tree. branch is the branch that is checked out.
	checkedOut bool
	branch     string
	typed      store.LocalComments
	survey     func() (*capture.Survey, error)
}

func (s *threadScope) load(ctx context.Context, from string) error {
	head, err := s.w.Repo.Head(ctx)
	if err != nil {
		return err
	}
	if s.checkedOut, s.branch = s.tip == "" || s.tip == head.Commit, head.Branch; s.checkedOut {
		s.tip = head.Commit
	}
	if s.typed, err = s.w.Timeline.LocalComments(); err != nil || s.tip == "" {
		return err
	}
	if from == "" {
		s.commits = []string{s.tip}
		return nil
	}
	s.commits, err = s.w.Repo.CommitsSince(ctx, from, s.tip)
	return err
}

func (s *threadScope) holds(ctx context.Context, t capture.PlacedThread) (bool, error) {
	origin := s.typed.Origin(t.Thread.ID)
	onFile := t.Now.Path != "" && (s.paths[t.Thread.Anchor.Path] || s.paths[t.Now.Path])
	startedHere := s.checkedOut && origin.ID != "" && origin.Branch == s.branch
	commit := cmp.Or(origin.Commit, origin.Head)
	switch {
	case slices.Contains(s.commits, origin.Commit):
		return true, nil
	case t.EntryID != "":
		return s.holdsEntry(t.EntryID, onFile || startedHere || slices.Contains(s.commits, commit))
	case slices.Contains(s.commits, commit) || startedHere && origin.Commit == "":
		return true, nil
	case commit == "" || s.tip == "":
		// Nothing says where the thread belongs, as after an import of a backup.
		return onFile || s.checkedOut, nil
	}
	shared, err := s.w.Repo.CommonAncestor(ctx, []string{s.tip, commit})
	if err == nil && (shared == commit || shared == s.tip && origin.Commit == "" && !s.checkedOut) {
		return onFile || startedHere, nil
	}
	// The commit is another branch's, unless it has been amended or rebased away.
	elsewhere, err := s.w.Repo.OnSomeBranch(ctx, commit)
	return !elsewhere && (onFile || startedHere && origin.Commit == origin.Head), err
}

// holdsEntry reports whether a thread on an entry concerns the diff. If the entry was committed before
// the diff begins, near decides: it says that the thread is on one of the diff's files, or was started
// on its branch or at one of its commits.
func (s *threadScope) holdsEntry(id string, near bool) (bool, error) {
	survey, err := s.survey()
	if err != nil {
		return false, err
	}
	switch e := survey.Index.Find(id); {
	case e == nil || e.Status == store.StatusRejected:
		return false, nil
	case slices.Contains(s.commits, e.Commit) || slices.Contains(s.commits, survey.CommitOf(id)):
		return true, nil
	case !s.checkedOut || survey.Elsewhere(e):
		return false, nil
	case survey.CommitOf(id) != "" && !slices.Contains(survey.Live, e):
		return near, nil
	default:
		return survey.State(id) >= capture.StateSuperseded || e.Origin.Branch == s.branch, nil
	}
}

// openThreadsWarning names the open threads on a draft's entries and files, or is empty if there are none.
func openThreadsWarning(open []store.ThreadRef, d *draft) string {
	open = slices.DeleteFunc(slices.Clone(open), func(ref store.ThreadRef) bool {
		onEntry := slices.ContainsFunc(d.entries, func(e *store.Summary) bool { return e.ID == ref.EntryID })
		onFile := slices.ContainsFunc(d.files, func(f capture.ComposedFile) bool { return f.Path == ref.Thread.Anchor.Path })
		return !onEntry && (ref.EntryID != "" || !onFile)
	})
	if len(open) == 0 {
		return ""
	}
	return markup.Count(len(open), "comment thread is", "comment threads are") + " still open: " + named(open, ", ", func(ref store.ThreadRef) string { return store.ShortID(ref.Thread.ID) })
}
