package repo

import (
	"context"
	"strconv"
	"strings"
)

// Subjects returns the subjects of the newest n commits under head that are not merges.
func (r *Repo) Subjects(ctx context.Context, head string, n int) ([]string, error) {
	if head == "" {
		return nil, nil
	}
	out, err := r.Git(ctx, "log", "-z", "--no-merges", "--no-show-signature", "--no-color", "--format=%s", "-n", strconv.Itoa(n), head, "--")
	return records(out), err
}

// MergeBase returns the newest commit that head shares with any of the others, or "" if there is none.
// All are whole ids or full ref names.
func (r *Repo) MergeBase(ctx context.Context, head string, others ...string) (string, error) {
	out, err := r.Git(ctx, append([]string{"merge-base", head}, others...)...)
	if exitedWith(err, 1) {
		return "", nil
	}
	return strings.TrimSpace(string(out)), err
}

// FirstCommit returns the commit that head's own line of history starts from.
func (r *Repo) FirstCommit(ctx context.Context, head string) (string, error) {
	out, err := r.Git(ctx, "rev-list", "--first-parent", "--max-parents=0", head, "--")
	return strings.TrimSpace(string(out)), err
}

// CommitsSince returns the commits under head that base lacks. Both are whole ids, or empty before the first commit.
func (r *Repo) CommitsSince(ctx context.Context, base, head string) ([]string, error) {
	if base == head {
		return nil, nil
	}
	out, err := r.Git(ctx, "rev-list", head, "^"+base, "--")
	return strings.Fields(string(out)), err
}

// Signs reports whether git signs commits here, and so may ask for a passphrase on the terminal.
func (r *Repo) Signs(ctx context.Context) bool {
	out, err := r.Git(ctx, "config", "--type=bool", "commit.gpgSign")
	return err == nil && strings.TrimSpace(string(out)) == "true"
}

// UnmergedBranches returns the local branches that have commits which HEAD lacks.
func (r *Repo) UnmergedBranches(ctx context.Context) (map[string]bool, error) {
	head, err := r.Head(ctx)
	if err != nil {
		return nil, err
	}
	args := []string{"for-each-ref", "--format=%(refname:strip=2)"}
	if head.Commit != "" {
		args = append(args, "--no-merged="+head.Commit)
	}
	out, err := r.Git(ctx, append(args, "refs/heads")...)
	branches := map[string]bool{}
	for name := range strings.FieldsSeq(string(out)) {
		branches[name] = true
	}
	return branches, err
}

// ChangedOnOtherBranch reports whether a local or remote branch changes a path in a commit that HEAD lacks.
func (r *Repo) ChangedOnOtherBranch(ctx context.Context, path string) (bool, error) {
	out, err := r.Git(ctx, "rev-list", "--max-count=1", "--branches", "--remotes", "--not", "HEAD", "--", path)
	return len(out) > 0, err
}
