// Package repo is all of ct's access to git. go-git reads refs, trees and
// blobs; the git program takes over where go-git cannot, and does everything
// that involves the index, filters or history. Nothing here writes into a
// repository or takes its index lock, except what a caller runs through Command.
package repo

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// ErrNotRepository reports a folder that is in no git working tree.
var ErrNotRepository = errors.New("not a git repository")

// Repo is one working tree of a repository. It is safe for concurrent use.
type Repo struct {
	// Root is the top of the working tree, with symbolic links resolved.
	Root string
	// GitDir belongs to this working tree; CommonDir is shared with the others.
	GitDir, CommonDir string

	objects    objectStore
	settings   settingsCache
	large      sync.Map // absolute path to largeFile
	submodules sync.Map // path to *Repo
}

// Discover finds the working tree that holds path. It starts no process.
func Discover(path string) (*Repo, error) {
	abs, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	dir, err := filepath.EvalSymlinks(abs)
	if err != nil {
		return nil, fmt.Errorf("%s does not exist, so it is %w", abs, ErrNotRepository)
	}
	for {
		if r, ok := At(dir); ok {
			return r, nil
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return nil, fmt.Errorf("%s is %w", abs, ErrNotRepository)
		}
		dir = parent
	}
}

// At opens the working tree whose top is exactly root.
func At(root string) (*Repo, bool) {
	gitDir := filepath.Join(root, ".git")
	info, err := os.Stat(gitDir)
	if err != nil {
		return nil, false
	}
	if !info.IsDir() {
		gitDir = followPointer(gitDir, "gitdir:")
	}
	if _, err := os.Stat(filepath.Join(gitDir, "HEAD")); gitDir == "" || err != nil {
		return nil, false
	}
	r := &Repo{Root: root, GitDir: gitDir, CommonDir: gitDir}
	if common := followPointer(filepath.Join(gitDir, "commondir"), ""); common != "" {
		r.CommonDir = common
	}
	r.objects.repo = r
	return r, true
}

// followPointer reads a file in which git names a folder, or returns "".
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

// MainRoot is the top of the repository's main working tree, or Root if it has none.
func (r *Repo) MainRoot() string {
	if r.GitDir != r.CommonDir && filepath.Base(r.CommonDir) == ".git" {
		return filepath.Dir(r.CommonDir)
	}
	return r.Root
}

// Operation names the merge, rebase or the like that is under way, or is empty.
func (r *Repo) Operation() string {
	for _, marker := range []struct{ file, operation string }{
		{"rebase-merge", "rebase"}, {"rebase-apply", "rebase"}, {"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"}, {"REVERT_HEAD", "revert"}, {"BISECT_LOG", "bisect"},
	} {
		if exists(filepath.Join(r.GitDir, marker.file)) {
			return marker.operation
		}
	}
	return ""
}

// submodule opens the checked-out submodule at path, or returns nil.
func (r *Repo) submodule(path string) *Repo {
	if known, ok := r.submodules.Load(path); ok {
		return known.(*Repo)
	}
	sub, ok := At(r.Abs(path))
	if ok {
		r.submodules.Store(path, sub)
	}
	return sub
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
