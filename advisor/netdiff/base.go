package netdiff

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// BaseVariable is where GitHub Actions names the target branch of a pull request.
const BaseVariable = "GITHUB_BASE_REF"

// ErrNoBase reports a base that HEAD cannot be compared with.
var ErrNoBase = errors.New("the base")

// Base is where the current branch left another.
type Base struct {
	// Name is the other branch, and Commit the newest that both have. Both are empty before the first commit.
	Name, Commit string
}

// FindBase finds where HEAD left the named branch or commit. An empty name
// stands for the target of the pull request in CI, and otherwise the main branch.
func FindBase(ctx context.Context, w *capture.Workspace, name string) (Base, error) {
	if err := w.NeedRepo(); err != nil {
		return Base{}, err
	}
	head, err := w.Repo.Head(ctx)
	if err != nil || head.Commit == "" {
		return Base{}, err
	}
	// Full names come first, because git would take a tag before a branch of the same name.
	var tips []string
	switch target := os.Getenv(BaseVariable); {
	case name != "":
		tips, err = firstCommit(ctx, w.Repo, name, "refs/heads/"+name, "refs/remotes/"+name, name, "refs/remotes/origin/"+name, "refs/remotes/upstream/"+name)
	case target != "":
		name = target
		tips, err = firstCommit(ctx, w.Repo, name, "refs/remotes/origin/"+name, "refs/heads/"+name, name)
	default:
		name, tips, err = trunkTips(ctx, w, head)
	}
	if err != nil {
		return Base{}, err
	}
	commit, err := w.Repo.MergeBase(ctx, head.Commit, tips...)
	if err == nil && commit == "" {
		err = fmt.Errorf("%w %q shares no commit with HEAD; in a shallow clone, fetch the history with `git fetch --unshallow` (in GitHub Actions, fetch-depth: 0)", ErrNoBase, name)
	}
	return Base{Name: name, Commit: commit}, err
}

// firstCommit resolves the first of the spellings of a base that exists.
func firstCommit(ctx context.Context, r *repo.Repo, name string, spellings ...string) ([]string, error) {
	if strings.Contains(name, "..") {
		return nil, fmt.Errorf("%w %q is a range; name one branch or commit", ErrNoBase, name)
	}
	for _, spelling := range spellings {
		if commit, err := r.Resolve(ctx, spelling); !errors.Is(err, repo.ErrMissing) {
			return []string{commit.ID}, err
		}
	}
	return nil, fmt.Errorf("%w %q is not in this repository; check the name, or fetch it (in GitHub Actions, fetch-depth: 0)", ErrNoBase, name)
}

// trunkTips returns the local main branch and each remote's, since any of them may be behind the others. On the main
// branch itself, only the remotes' count. If there are none, it returns the commit at which recording began.
func trunkTips(ctx context.Context, w *capture.Workspace, head repo.Head) (name string, tips []string, err error) {
	trunk, err := w.Repo.Trunk(ctx)
	if err != nil {
		return "", nil, err
	}
	if tips = slices.DeleteFunc(trunk.Refs, func(ref string) bool { return ref == "refs/heads/"+head.Branch }); len(tips) > 0 {
		return trunk.Name, tips, nil
	}
	start, err := recordingStart(ctx, w, head)
	return store.ShortID(start), []string{start}, err
}

// recordingStart returns the commit that the branch's oldest change was recorded on, or failing that the repository's
// first commit.
func recordingStart(ctx context.Context, w *capture.Workspace, head repo.Head) (string, error) {
	index, err := w.Refresh(ctx)
	if err != nil {
		return "", err
	}
	if first := slices.IndexFunc(index.All(), func(e *store.Summary) bool { return e.Status == store.StatusChange && e.Origin.Branch == head.Branch }); first >= 0 {
		// If history was rewritten, that commit may be gone, or may no longer be an ancestor of HEAD.
		if start, err := w.Repo.Resolve(ctx, index.All()[first].Origin.Base); err == nil {
			if shared, err := w.Repo.MergeBase(ctx, head.Commit, start.ID); shared != "" || err != nil {
				return shared, err
			}
		}
	}
	return w.Repo.FirstCommit(ctx, head.Commit)
}
