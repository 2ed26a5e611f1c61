package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui"
)

// reviewTarget is what the reviewer opens. A nil workspace lists the projects.
type reviewTarget struct {
	workspace *capture.Workspace
	start     tui.Start
}

// findReviewTarget reads the argument of ct review. It tries it as a project or a folder, then as a
// file on disk, an entry and a range.
func (a *App) findReviewTarget(ctx context.Context, st *store.Store, arg string) (reviewTarget, error) {
	if _, err := st.Project(arg); arg == "" || !errors.Is(err, store.ErrNotFound) || isFolder(arg) {
		w, err := a.browse(st, arg)
		return reviewTarget{workspace: w}, err
	}
	span, spanErr := parseLocation(arg)
	within := ""
	if _, err := os.Lstat(span.Path); spanErr == nil && err == nil && (a.repo == "" || filepath.IsAbs(span.Path)) {
		// The file may be in another repository.
		if within, err = filepath.Abs(filepath.Dir(span.Path)); err != nil {
			return reviewTarget{}, err
		}
	}
	w, err := a.browse(st, within)
	if err != nil {
		return reviewTarget{}, err
	}
	if w != nil {
		if start, found, err := startAt(ctx, w, arg); found || err != nil {
			return reviewTarget{w, start}, err
		}
	}
	if moved, err := a.Workspace(arg); err == nil && !isFolder(moved.Project.RepoPath) && filepath.IsAbs(arg) {
		return reviewTarget{workspace: moved}, nil
	}
	return reviewTarget{}, cmp.Or(spanErr, fmt.Errorf("there is nothing called %q to review here; ct review takes a project id or a folder, "+
		"a FILE or FILE:LINE, an entry's id, or a RANGE such as main..feature or one commit", arg))
}

// browse opens a project as Workspace does, and also a repository that is not linked. With no ref outside a repository, it returns nil.
func (a *App) browse(st *store.Store, ref string) (*capture.Workspace, error) {
	w, err := a.Workspace(ref)
	switch ref = cmp.Or(ref, a.repo); {
	case errors.Is(err, capture.ErrUnlinked):
		if ref, err = filepath.Abs(ref); err == nil {
			w, err = capture.Browse(st, ref)
		}
	case errors.Is(err, capture.ErrNoRepository) && ref == "":
		return nil, nil
	}
	return w, err
}

// startAt finds the file, the entry or the range that arg names in a workspace.
func startAt(ctx context.Context, w *capture.Workspace, arg string) (start tui.Start, found bool, err error) {
	span, spanErr := locate(w, arg)
	inFile := tui.Start{Path: span.Path, Line: span.LineStart}
	if spanErr == nil {
		if info, err := os.Lstat(w.Repo.Abs(span.Path)); err == nil && !info.IsDir() {
			return inFile, true, nil
		}
	}
	entry, err := w.Timeline.Get(arg)
	switch {
	case err == nil:
		return tui.Start{EntryID: entry.ID}, true, nil
	case !errors.Is(err, store.ErrNotFound):
		return start, false, err
	case w.Repo != nil && netdiff.IsRange(ctx, w, arg):
		return tui.Start{Diff: &netdiff.Scope{Kind: netdiff.Range, Range: arg}}, true, nil
	}
	// A file that has been deleted opens at the last entry that touched it.
	index, err := w.Timeline.Index()
	if err != nil || spanErr != nil {
		return start, false, err
	}
	if touching := index.Touching(span.Path); len(touching) > 0 {
		return tui.Start{EntryID: touching[len(touching)-1].ID}, true, nil
	}
	return start, false, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
