package repo

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

var (
	// ErrNotRepository reports a folder that is in no git working tree.
	ErrNotRepository = errors.New("not a git repository")
	// ErrBare reports a folder that is in a repository, but in none of its working trees.
	ErrBare = errors.New("is a bare repository")
)

// Discover finds the innermost working tree that holds path. It starts a
// process only if a setting or a variable may have put a working tree elsewhere.
func Discover(path string) (*Repo, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(abs)
	if err != nil {
		return nil, fmt.Errorf("%s does not exist, so it is %w", abs, ErrNotRepository)
	}
	found := nearest(dir)
	if named, err := namedByVariables(dir, found); named != nil || err != nil {
		return named, err
	}
	if found != nil {
		return found.confirmed()
	}
	for _, parent := range searched(dir) {
		if exists(filepath.Join(parent, "HEAD")) && exists(filepath.Join(parent, "objects")) && exists(filepath.Join(parent, "refs")) {
			return nil, bareError(parent)
		}
	}
	return nil, fmt.Errorf("%s is %w", abs, ErrNotRepository)
}

// At opens the working tree whose top is exactly root, and which has a .git there.
func At(root string) (*Repo, bool) {
	found := linkedAt(root)
	if found == nil {
		return nil, false
	}
	if r, err := found.confirmed(); err == nil && r.Root == root {
		return r, true
	}
	return nil, false
}

// searched lists dir and the folders above it in which git would look for a repository.
func searched(dir string) []string {
	var ceilings []string
	for _, ceiling := range filepath.SplitList(os.Getenv("GIT_CEILING_DIRECTORIES")) {
		if filepath.IsAbs(ceiling) {
			ceilings = append(ceilings, resolveExisting(ceiling))
		}
	}
	dirs := []string{dir}
	for parent := filepath.Dir(dir); parent != dir && !slices.Contains(ceilings, parent); dir, parent = parent, filepath.Dir(parent) {
		dirs = append(dirs, parent)
	}
	return dirs
}

func nearest(dir string) *Repo {
	for _, parent := range searched(dir) {
		if r := linkedAt(parent); r != nil {
			return r
		}
	}
	return nil
}

// linkedAt follows the .git in dir, or returns nil. That dir is the working tree is a guess until it is confirmed.
func linkedAt(dir string) *Repo {
	if gitDir := gitDirAt(filepath.Join(dir, ".git")); gitDir != "" {
		return newRepo(dir, gitDir)
	}
	return nil
}

// gitDirAt returns the git folder that path is or points to, or "".
func gitDirAt(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if !info.IsDir() {
		path = followPointer(path, "gitdir:")
	}
	if path == "" || !exists(filepath.Join(path, "HEAD")) {
		return ""
	}
	return resolveExisting(path)
}

// confirmed checks that r.Root really is the working tree of its repository, as it nearly always is. If core.worktree
// puts that elsewhere, it returns the real one.
func (r *Repo) confirmed() (*Repo, error) {
	if !r.mayBeElsewhere() {
		return r, nil
	}
	root, err := r.askRoot()
	switch {
	case err != nil:
		return nil, err
	case root == "":
		return nil, bareError(r.CommonDir)
	case root == r.Root:
		return r, nil
	}
	// Every later step finds the repository from its working tree, so git must be able to do that too.
	if back := nearest(root); back == nil || back.GitDir != r.GitDir {
		return nil, fmt.Errorf("core.worktree puts the working tree of %s at %s, from where git cannot find it; run ct there with GIT_DIR=%s, or unset core.worktree",
			r.GitDir, root, shellWord(r.GitDir))
	}
	return newSeparate(root, r.GitDir), nil
}

// mayBeElsewhere looks through the repository's own settings for core.bare and
// core.worktree. It errs towards true, since git is then asked.
func (r *Repo) mayBeElsewhere() bool {
	shared, _ := os.ReadFile(filepath.Join(r.CommonDir, "config"))
	text := string(shared)
	if strings.Contains(strings.ToLower(text), "worktreeconfig") {
		own, _ := os.ReadFile(filepath.Join(r.GitDir, "config.worktree"))
		text += "\n" + string(own)
	} else if r.GitDir != r.CommonDir {
		return false // The shared settings are about the main working tree.
	}
	for line := range strings.Lines(text) {
		key, value, _ := strings.Cut(line, "=")
		key, value = key[strings.LastIndexByte(key, ']')+1:], strings.TrimSpace(value)
		switch strings.ToLower(strings.TrimSpace(key)) {
		case "bare":
			if value != "false" {
				return true
			}
		case "worktree":
			// Every submodule has this setting, and it names the folder that the submodule is in.
			if !filepath.IsAbs(value) {
				value = filepath.Join(r.GitDir, value)
			}
			if resolveExisting(value) != r.Root {
				return true
			}
		}
	}
	return false
}

// askRoot returns the top of the working tree as git sees it from r.Root, or "" in a bare repository.
func (r *Repo) askRoot(variables ...string) (string, error) {
	ctx := context.Background()
	cmd := r.reader(ctx, "rev-parse", "--is-bare-repository", "--show-toplevel")
	cmd.Env = append(cmd.Env, variables...)
	out, err := output(ctx, cmd)
	// In a bare repository git answers the first question and fails on the second.
	bare, root, _ := strings.Cut(strings.TrimSuffix(string(out), "\n"), "\n")
	if bare == "true" {
		return "", nil
	}
	if err != nil {
		return "", refusal(ctx, r.Root, err)
	}
	return resolveExisting(filepath.Clean(root)), nil
}

func bareError(commonDir string) error {
	next := "add one with `git worktree add`, and run ct there"
	if others := worktreesOf(commonDir); len(others) > 0 {
		next = "run ct in one of its worktrees, such as " + others[0].Root
	}
	return fmt.Errorf("%s %w (core.bare), which has no working tree of its own; %s", commonDir, ErrBare, next)
}

// followPointer reads a file in which git names a path, or returns "".
func followPointer(file, prefix string) string {
	content, err := os.ReadFile(file)
	target, ok := strings.CutPrefix(string(content), prefix)
	if err != nil || !ok {
		return ""
	}
	if target = strings.TrimSpace(target); !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(file), target)
	}
	resolved, err := filepath.EvalSymlinks(target)
	if err != nil {
		return ""
	}
	return resolved
}
