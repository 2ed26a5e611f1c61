package advisor

import (
	"context"
	"maps"
	"os"
	"slices"
	"strings"

	"code-timeline/capture/repo"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

// watchBudget limits how many bytes are hashed. A hash shows whether a file that was written again has really changed.
const watchBudget = 64 << 20

// treeWatch finds what was changed in the working tree while commits were made.
type treeWatch struct {
	repo   *repo.Repo
	status repo.Status
	// files holds the paths that differed from HEAD or were to be committed. All others matched HEAD.
	files map[string]fileState
}

// fileState identifies a file by its content, or by its stat alone if hash is empty.
type fileState struct {
	stat repo.Stat
	hash string
}

func watchTree(ctx context.Context, r *repo.Repo, commits []*PlannedCommit) (*treeWatch, error) {
	status, err := r.Status(ctx)
	if err != nil {
		return nil, err
	}
	w := &treeWatch{repo: r, status: status, files: map[string]fileState{}}
	budget := int64(watchBudget)
	note := func(path string) {
		if _, noted := w.files[path]; noted {
			return
		}
		state := fileState{stat: r.Stat(path)}
		if size := state.stat.Size; size <= min(budget, store.MaxFileBytes) {
			state.hash, budget = w.hash(path), budget-size
		}
		w.files[path] = state
	}
	for _, c := range commits {
		for _, f := range c.files {
			note(f.Path)
		}
	}
	for _, c := range status.Changes {
		note(c.Path)
	}
	return w, nil
}

func (w *treeWatch) hash(path string) string {
	if stat := w.repo.Stat(path); !stat.Exists() || !stat.Mode.IsRegular() {
		return ""
	}
	content, err := os.ReadFile(w.repo.Abs(path))
	if err != nil {
		return ""
	}
	return store.Hash(content)
}

// changed lists the files that are not as they were, now that HEAD is at the given commit.
func (w *treeWatch) changed(ctx context.Context, head string) ([]string, error) {
	now, err := w.repo.Status(ctx)
	if err != nil {
		return nil, err
	}
	changed := map[string]bool{}
	for path, was := range w.files {
		stat := w.repo.Stat(path)
		if was.hash == "" && stat != was.stat || was.hash != "" && (stat.Mode != was.stat.Mode || stat.Size != was.stat.Size || w.hash(path) != was.hash) {
			changed[path] = true
		}
	}
	suspects := now.Changes
	if head != w.status.Commit && w.status.Commit != "" {
		// A file that a hook both wrote and staged is clean again.
		committed, err := w.repo.Changes(ctx, w.status.Commit, head)
		if err != nil {
			return nil, err
		}
		suspects = append(suspects, committed...)
	}
	for _, c := range suspects {
		if _, noted := w.files[c.Path]; !noted {
			changed[c.Path] = true
		}
	}
	maps.DeleteFunc(changed, func(path string, _ bool) bool { return strings.HasPrefix(path, exchange.SharedHistoryDir+"/") })
	return slices.Sorted(maps.Keys(changed)), nil
}
