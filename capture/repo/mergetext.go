package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// The lines that MergeText puts around the two sides of a conflict.
const (
	ConflictStart  = "<<<<<<< ours"
	ConflictMiddle = "======="
	ConflictEnd    = ">>>>>>> theirs"
)

// hasMergeTree reports whether git can do a real merge without a working tree, which came with 2.38.
var hasMergeTree = sync.OnceValue(func() bool {
	version, _ := GitVersion(context.Background()) // A git that does not run fails again in the merge.
	have, ok := release(strings.TrimPrefix(version, "git version "))
	return ok && slices.Compare(have, []int{2, 38}) >= 0
})

// MergeText has git merge two versions of a text. A conflict stays in the result, between git's markers.
func (r *Repo) MergeText(ctx context.Context, base, ours, theirs []byte) ([]byte, error) {
	dir, err := os.MkdirTemp("", "ct-merge-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if hasMergeTree() {
		return r.mergeAsCommits(ctx, dir, base, ours, theirs)
	}
	return r.mergeAsFiles(ctx, dir, base, ours, theirs)
}

// mergeAsCommits makes dir a repository with a commit for each version, and merges those. That gives the very
// text that git merge would. git merge-file has another diff algorithm, and can put an edit or a conflict elsewhere.
func (r *Repo) mergeAsCommits(ctx context.Context, dir string, base, ours, theirs []byte) ([]byte, error) {
	if err := errors.Join(os.Mkdir(filepath.Join(dir, "objects"), 0o700), os.Mkdir(filepath.Join(dir, "refs"), 0o700),
		os.WriteFile(filepath.Join(dir, "HEAD"), []byte("ref: refs/heads/ours\n"), 0o600)); err != nil {
		return nil, err
	}
	git := func(input []byte, args ...string) ([]byte, error) {
		cmd := r.reader(ctx, append([]string{
			"-c", "core.bare=true", "-c", "core.fsync=none", "-c", "core.hooksPath=" + os.DevNull, "-c", "core.attributesFile=" + os.DevNull,
			"-c", "fastimport.unpackLimit=0", "-c", "merge.conflictStyle=merge",
		}, args...)...)
		cmd.Env = slices.DeleteFunc(cmd.Env, func(setting string) bool { return strings.HasPrefix(setting, "GIT_WORK_TREE=") })
		cmd.Dir, cmd.Env, cmd.Stdin = dir, append(cmd.Env, "GIT_DIR="+dir), bytes.NewReader(input)
		return output(ctx, cmd)
	}
	commit := func(branch, from string, text []byte) []byte {
		return fmt.Appendf(nil, "commit refs/heads/%s\ncommitter ct <> 0 +0000\ndata 0\n%sM 100644 inline text\ndata %d\n%s\n", branch, from, len(text), text)
	}
	const fromBase = "from refs/heads/base\n"
	commits := slices.Concat(commit("base", "", base), commit("ours", fromBase, ours), commit("theirs", fromBase, theirs))
	if _, err := git(commits, "fast-import", "--quiet"); err != nil {
		return nil, err
	}
	out, err := git(nil, "merge-tree", "--write-tree", "ours", "theirs")
	if err != nil && !exitedWith(err, 1) {
		return nil, err
	}
	tree, _, _ := strings.Cut(string(out), "\n")
	return git(nil, "cat-file", "blob", tree+":text")
}

func (r *Repo) mergeAsFiles(ctx context.Context, dir string, base, ours, theirs []byte) ([]byte, error) {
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
