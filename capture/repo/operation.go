package repo

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// OperationAm is the name of a `git am` that is under way. The other operations are named by their subcommand alone.
const OperationAm = "git am"

// Operation names the merge, rebase or the like that is under way, or is empty.
// It is also empty if git cannot say; Status reports that as an error.
func (r *Repo) Operation() string {
	name, _ := r.operation(context.Background())
	return name
}

func (r *Repo) operation(ctx context.Context) (string, error) {
	has := func(name string) bool { return exists(filepath.Join(r.GitDir, filepath.FromSlash(name))) }
	switch {
	case has("rebase-apply/applying"):
		return OperationAm, nil
	case has("rebase-merge") || has("rebase-apply"):
		return "rebase", nil
	case has("MERGE_HEAD"):
		return "merge", nil
	}
	picking, reverting := has("CHERRY_PICK_HEAD"), has("REVERT_HEAD")
	// These two are refs, and the reftable format keeps no file for a ref.
	if exists(filepath.Join(r.CommonDir, "reftable")) {
		out, err := r.GitInput(ctx, "CHERRY_PICK_HEAD\nREVERT_HEAD\n", "cat-file", "--batch-check=%(objecttype)")
		if err != nil {
			return "", err
		}
		picking, reverting = strings.HasPrefix(string(out), "commit\n"), strings.HasSuffix(string(out), "\ncommit\n")
	}
	// Between two commits of a series, only the list of what remains shows it.
	todo, _ := os.ReadFile(filepath.Join(r.GitDir, "sequencer", "todo"))
	switch next, _, _ := strings.Cut(string(todo), " "); {
	case picking || next == "pick":
		return "cherry-pick", nil
	case reverting || next == "revert":
		return "revert", nil
	case has("BISECT_LOG"):
		return "bisect", nil
	}
	return "", nil
}
