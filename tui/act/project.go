package act

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// Link links an unlinked repository, or asks where a lost one is now.
func Link(env *pane.Env, w *capture.Workspace) pane.Effect {
	switch {
	case !w.Linked():
		// Any Save links the repository first.
		return pane.Save{Do: func(context.Context, *capture.Workspace) (pane.Saved, error) {
			return pane.Saved{Text: "Run ct init to connect an agent"}, nil
		}}
	case w.Repo != nil:
		return pane.Say("This repository is linked already, as %s.", w.Project.ID)
	}
	return dialog.Ask(env, dialog.Question{
		Title: "Where is " + w.Project.Name + " now?", Placeholder: "It was at " + text.Line(w.Project.RepoPath), Verb: "relink", Required: true,
		Submit: func(path string, reopen pane.Effect) pane.Effect {
			return pane.Save{Else: reopen, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
				moved, err := capture.Link(ctx, w.Store, store.Project{ID: w.Project.ID, RepoPath: typedPath(path)})
				if err != nil {
					return pane.Saved{}, err
				}
				return pane.Saved{Text: "Relinked to " + moved.Project.RepoPath, Workspace: moved}, nil
			}}
		},
	})
}

// typedPath reads a path as a shell would: without the quotes that dragging a file adds, with ~ expanded, and from the current directory.
func typedPath(typed string) string {
	if last := len(typed) - 1; last > 0 && typed[0] == typed[last] && (typed[0] == '\'' || typed[0] == '"') {
		typed = typed[1:last]
	}
	if rest, ok := strings.CutPrefix(typed, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if abs, err := filepath.Abs(typed); err == nil {
		return abs
	}
	return typed
}
