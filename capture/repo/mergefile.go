package repo

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
)

// The lines that MergeText puts around the two sides of a conflict.
const (
	ConflictStart  = "<<<<<<< ours"
	ConflictMiddle = "======="
	ConflictEnd    = ">>>>>>> theirs"
)

// MergeText has git merge two versions of a text. A conflict stays in the result, between git's markers.
func (r *Repo) MergeText(ctx context.Context, base, ours, theirs []byte) ([]byte, error) {
	dir, err := os.MkdirTemp("", "ct-merge-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	args := []string{"-c", "merge.conflictStyle=merge", "merge-file", "-p", "-L", "ours", "-L", "base", "-L", "theirs"}
	for i, content := range [][]byte{ours, base, theirs} {
		file := filepath.Join(dir, string(rune('a'+i)))
		if err := os.WriteFile(file, content, 0o600); err != nil {
			return nil, err
		}
		args = append(args, file)
	}
	out, err := r.Git(ctx, args...)
	// The exit code counts the conflicts, up to 127.
	if failure, ok := errors.AsType[*Error](err); ok && failure.ExitCode > 0 && failure.ExitCode <= 127 {
		err = nil
	}
	return out, err
}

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
