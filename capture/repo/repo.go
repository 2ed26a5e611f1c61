// Package repo is all of ct's access to git, and the only package that runs it. go-git reads refs, trees and blobs.
// The git program takes over where go-git cannot, and does everything that involves the index, filters or history.
// Only Committer, PushCommand, ReplaceInIndex and Isolated write into a repository or take its index lock.
package repo

import (
	"cmp"
	"os"
	"path/filepath"
	"sync"
)

// Repo is one working tree of a repository. It is safe for concurrent use.
type Repo struct {
	// Root is the top of the working tree, with symbolic links resolved.
	Root string
	// GitDir belongs to this working tree; CommonDir is shared with the others.
	GitDir, CommonDir string

	// separate says that Root has no .git that leads to GitDir, so git must be told both.
	separate bool

	objects    objectStore
	settings   settingsCache
	large      sync.Map // absolute path to largeFile
	submodules sync.Map // path to *Repo
}

func newRepo(root, gitDir string) *Repo {
	r := &Repo{Root: root, GitDir: gitDir, CommonDir: cmp.Or(followPointer(filepath.Join(gitDir, "commondir"), ""), gitDir)}
	r.objects.repo = r
	return r
}

func newSeparate(root, gitDir string) *Repo {
	r := newRepo(root, gitDir)
	r.separate = true
	return r
}

// MainRoot is the top of the repository's main working tree, or Root if it has none.
func (r *Repo) MainRoot() string {
	if r.GitDir == r.CommonDir || r.separate || filepath.Base(r.CommonDir) != ".git" {
		return r.Root
	}
	// A bare repository may be called .git too.
	if main := newRepo(filepath.Dir(r.CommonDir), r.CommonDir); !main.mayBeElsewhere() {
		return main.Root
	}
	return r.Root
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
