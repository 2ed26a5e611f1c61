package act

import (
	"context"
	"fmt"

	"code-timeline/capture"
	"code-timeline/capture/weave"
	"code-timeline/store"
	"code-timeline/tui/dialog"
	"code-timeline/tui/editor"
	"code-timeline/tui/pane"
)

// OpenEditor opens the user's editor on the file in the working tree. If recorded is set, line is a number in the
// entry's diff, and the editor opens where that line is now.
func OpenEditor(w *capture.Workspace, entry *store.Entry, path string, line int, recorded bool) pane.Effect {
	return withFileOnDisk(w, entry, path, func(view *capture.FileView) pane.Effect {
		if recorded {
			line = LineToday(view, line)
		}
		return editAt(view.AbsPath, line)
	})
}

// OpenEditorFrom opens the user's editor on the file in the working tree, given a line number in another version of the
// file. If that line is no longer there, it asks first.
func OpenEditorFrom(env *pane.Env, w *capture.Workspace, path string, version []string, line int) pane.Effect {
	return withFileOnDisk(w, nil, path, func(view *capture.FileView) pane.Effect {
		aligned := capture.FileView{Lines: view.Lines, Now: map[int]int{}}
		for from, to := range weave.Align(version, view.Lines) {
			if to >= 0 {
				aligned.Now[from+1] = to + 1
			}
		}
		edit := editAt(view.AbsPath, LineToday(&aligned, line))
		if _, stands := aligned.Now[line]; stands || line == 0 {
			return edit
		}
		return pane.Call(func() pane.Effect {
			return dialog.Confirm(env, "Edit another version?", fmt.Sprintf(
				"%s in the working tree is not the version on screen, and does not have this line. The editor would open at the nearest one.", path),
				"", "open it", edit)
		})
	})
}

// withFileOnDisk reads a file from the working tree and calls then with it. Both happen in the background.
func withFileOnDisk(w *capture.Workspace, entry *store.Entry, path string, then func(*capture.FileView) pane.Effect) pane.Effect {
	return pane.Wait{Label: "Opening the editor", Do: func(ctx context.Context) pane.Effect {
		view, err := w.View(ctx, entry, path)
		if err != nil {
			return pane.Fail(err)
		}
		if view.Source != capture.ViewDisk {
			return pane.Say("%s is not in the working tree, so there is nothing to edit.", path)
		}
		return then(view)
	}}
}

func editAt(file string, line int) pane.Handover {
	return func(_ context.Context, terminal pane.Terminal) (pane.Saved, error) {
		return pane.Saved{}, editor.Open(file, line, terminal.In, terminal.Out)
	}
}

// LineToday converts a line number in an entry's after side to one in today's file. If the line is gone, it measures
// from the nearest line that is still there.
func LineToday(view *capture.FileView, line int) int {
	from, found := 0, false
	distance := func(n int) int { return max(n-line, line-n) }
	for n := range view.Now {
		if !found || distance(n) < distance(from) || distance(n) == distance(from) && n < from {
			from, found = n, true
		}
	}
	if found {
		line += view.Now[from] - from
	}
	return max(min(line, len(view.Lines)), 1)
}
