package advisor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"code-timeline/advisor/report/markup"
	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// baseVariable is where GitHub Actions names the target branch of a pull request.
const baseVariable = "GITHUB_BASE_REF"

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
	var tips []string
	switch target := os.Getenv(baseVariable); {
	case name != "":
		tips, err = firstCommit(ctx, w.Repo, name, name, "origin/"+name)
	case target != "":
		name = target
		tips, err = firstCommit(ctx, w.Repo, name, "origin/"+name, name)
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

// trunkTips returns the local and the remote main branch, since either may be
// the one that is behind. On the main branch itself only the remote's counts.
// With neither, the commit at which recording began stands in.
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

// recordingStart returns the commit under the branch's oldest change, or failing that the first commit.
func recordingStart(ctx context.Context, w *capture.Workspace, head repo.Head) (string, error) {
	index, err := w.Refresh(ctx)
	if err != nil {
		return "", err
	}
	changes := where(index.All(), func(e *store.Summary) bool { return e.Status == store.StatusChange && e.Origin.Branch == head.Branch })
	if len(changes) > 0 {
		// A rewrite of history may have lost that commit, or parted it from HEAD.
		if start, err := w.Repo.Resolve(ctx, changes[0].Origin.Base); err == nil {
			if shared, err := w.Repo.MergeBase(ctx, head.Commit, start.ID); shared != "" || err != nil {
				return shared, err
			}
		}
	}
	return w.Repo.FirstCommit(ctx, head.Commit)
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
		return fmt.Sprintf("Every change %s is explained (%s), and no test is failing.", scope, markup.Count(len(c.Entries), "entry", "entries"))
	}
	found := []string{markup.Count(len(c.Unexplained), "unexplained change", "unexplained changes"), markup.Count(len(c.Failing), "entry", "entries") + " with failing tests"}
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
	return checked(Base{}, s, []string{s.Git.Commit}), nil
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
	commits, err := w.Repo.CommitsSince(ctx, found.Commit, s.Git.Commit)
	if err != nil {
		return nil, err
	}
	return checked(found, s, append(commits, found.Commit)), nil
}

// checked takes the live entries, and those that git cannot see if they were recorded on this branch at one of the commits.
func checked(base Base, s *capture.Survey, commits []string) *Checked {
	live := map[string]bool{}
	for _, e := range s.Live {
		live[e.ID] = true
	}
	entries := where(s.Index.All(), func(e *store.Summary) bool {
		return live[e.ID] || outsideGit(e) && e.Origin.Branch == s.Git.Branch && slices.Contains(commits, e.Origin.Base)
	})
	return &Checked{Base: base, Entries: entries, Failing: where(entries, isFailing), Unexplained: s.Unexplained}
}

// outsideGit reports a change that no commit will hold, such as one to a stored procedure or an ignored file.
func outsideGit(e *store.Summary) bool {
	return e.Status == store.StatusChange && e.Commit == "" && !slices.ContainsFunc(e.Files, func(f store.FileSummary) bool {
		return f.Content != store.ContentTyped && f.Content != store.ContentIgnored && f.Content != store.ContentSecret
	})
}
