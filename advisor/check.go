package advisor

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

// baseVariable is where GitHub Actions names the target branch of a pull request.
const baseVariable = "GITHUB_BASE_REF"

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
	var tips []string
	switch target := os.Getenv(baseVariable); {
	case name != "":
		tips, err = firstCommit(ctx, w.Repo, name, name, "origin/"+name)
	case target != "":
		name = target
		tips, err = firstCommit(ctx, w.Repo, name, "origin/"+name, name)
	default:
		name, tips, err = trunkTips(ctx, w.Repo, head)
	}
	if err != nil {
		return Base{}, err
	}
	commit, err := w.Repo.MergeBase(ctx, head.Commit, tips...)
	if err == nil && commit == "" {
		err = fmt.Errorf("HEAD shares no commit with %q; in a shallow clone, fetch the history with `git fetch --unshallow` (in GitHub Actions, fetch-depth: 0)", name)
	}
	return Base{Name: name, Commit: commit}, err
}

// firstCommit resolves the first of the spellings of a base that exists.
func firstCommit(ctx context.Context, r *repo.Repo, name string, spellings ...string) ([]string, error) {
	if strings.Contains(name, "..") {
		return nil, fmt.Errorf("the base %q is a range; name one branch or commit", name)
	}
	for _, spelling := range spellings {
		if commit, err := r.Resolve(ctx, spelling); !errors.Is(err, repo.ErrMissing) {
			return []string{commit.ID}, err
		}
	}
	return nil, fmt.Errorf("the base %q is not in this repository; check the name, or fetch it (in GitHub Actions, fetch-depth: 0)", name)
}

// trunkTips returns the local and the remote main branch, since either may be
// the one that is behind. On the main branch itself only the remote's counts,
// and where there is no main branch, the first commit stands in for it.
func trunkTips(ctx context.Context, r *repo.Repo, head repo.Head) (name string, tips []string, err error) {
	trunk, err := r.Trunk(ctx)
	switch {
	case err != nil:
		return "", nil, err
	case trunk.Name == "":
		root, err := r.FirstCommit(ctx, head.Commit)
		return store.ShortID(root), []string{root}, err
	case trunk.Name == head.Branch:
		return trunk.Name, trunk.Refs[:1], nil
	}
	return trunk.Name, trunk.Refs, nil
}

// Checked is what the gate found.
type Checked struct {
	// Base is zero if only the working tree was checked.
	Base        Base
	Entries     []*store.Summary
	Failing     []*store.Summary
	Unexplained []capture.Unexplained
}

// Passed reports whether every line is explained and no test fails.
func (c *Checked) Passed() bool { return len(c.Failing) == 0 && len(c.Unexplained) == 0 }

// Summary says what was found in one sentence.
func (c *Checked) Summary() string {
	scope := "in the working tree"
	if c.Base.Name != "" {
		scope = "since " + c.Base.Name
	}
	if c.Passed() {
		return fmt.Sprintf("Every change %s is explained (%s), and no test is failing.", scope, counted(len(c.Entries), "entry", "entries"))
	}
	found := []string{counted(len(c.Unexplained), "unexplained change", "unexplained changes"), counted(len(c.Failing), "entry", "entries") + " with failing tests"}
	found = slices.DeleteFunc(found, func(s string) bool { return strings.HasPrefix(s, "0 ") })
	return strings.Join(found, " and ") + " " + scope + "."
}

// Check is the gate for hooks and CI. It looks at the uncommitted work, or
// given a base, or in a pull request's CI, at all that the branch has changed.
func Check(ctx context.Context, w *capture.Workspace, base string) (*Checked, error) {
	if base != "" || os.Getenv(baseVariable) != "" {
		return CheckBranch(ctx, w, base)
	}
	s, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	return checked(Base{}, s), nil
}

// CheckBranch accounts for all that has changed since a base, named as for FindBase, uncommitted work included.
func CheckBranch(ctx context.Context, w *capture.Workspace, base string) (*Checked, error) {
	found, err := FindBase(ctx, w, base)
	if err != nil {
		return nil, err
	}
	s, err := w.SurveySince(ctx, found.Commit)
	if err != nil {
		return nil, err
	}
	return checked(found, s), nil
}

func checked(base Base, s *capture.Survey) *Checked {
	return &Checked{Base: base, Entries: s.Live, Failing: where(s.Live, isFailing), Unexplained: s.Unexplained}
}
