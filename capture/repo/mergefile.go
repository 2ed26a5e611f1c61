package repo

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
)

// Incoming is a change that git is merging into the working tree: what Theirs changed since Base.
type Incoming struct{ Base, Theirs string }

// Incoming returns what the merge, rebase, cherry-pick or revert under way is bringing in, if anything.
func (r *Repo) Incoming(ctx context.Context, head string) (Incoming, error) {
	// A rebase that has stopped for a commit to be edited has already made that commit.
	if r.Operation() == "" || head == "" || exists(filepath.Join(r.GitDir, "rebase-merge", "amend")) {
		return Incoming{}, nil
	}
	for _, name := range []string{"MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "REBASE_HEAD"} {
		commit, err := r.Resolve(ctx, name)
		switch {
		case errors.Is(err, ErrMissing) || name == "REBASE_HEAD" && !strings.HasPrefix(r.Operation(), "rebase"):
		case err != nil:
			return Incoming{}, err
		case name == "MERGE_HEAD":
			base, err := r.MergeBase(ctx, head, commit.ID)
			return Incoming{base, commit.ID}, err
		case name == "REVERT_HEAD":
			return Incoming{commit.ID, commit.Parent}, nil
		default:
			return Incoming{commit.Parent, commit.ID}, nil
		}
	}
	return Incoming{}, nil
}

// MergedInPlace reports whether git has merged something into the working tree since HEAD last moved, as git stash apply does.
// Only git 2.34 and later leave a trace of that.
func (r *Repo) MergedInPlace() bool {
	merged := statOf(filepath.Join(r.GitDir, "AUTO_MERGE"))
	return merged.Exists() && merged.Modified > statOf(filepath.Join(r.GitDir, "logs", "HEAD")).Modified
}
