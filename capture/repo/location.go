package repo

import (
	"os"
	"path/filepath"
)

// Location holds what is needed to find a repository again when the folder of a working tree no longer leads to it. It
// is stored with the project. It is zero if the repository is simply the .git folder of its main working tree.
type Location struct {
	// CommonDir is the folder that all the working trees share.
	CommonDir string `json:"commonDir,omitempty"`
	// GitDir is set if the working tree has no .git that leads to it.
	GitDir string `json:"gitDir,omitempty"`
}

// Location says how to find the repository of MainRoot again.
func (r *Repo) Location() Location {
	switch {
	case r.separate:
		return Location{CommonDir: r.CommonDir, GitDir: r.GitDir}
	case r.CommonDir == filepath.Join(r.MainRoot(), ".git"):
		return Location{}
	}
	return Location{CommonDir: r.CommonDir}
}

// Open returns the working tree at root. If that is gone, it returns another of
// the same repository, and nil if there is none.
func (l Location) Open(root string) *Repo {
	commonDir := l.CommonDir
	if resolved, err := filepath.EvalSymlinks(root); err == nil {
		if l.GitDir != "" && gitDirAt(l.GitDir) != "" {
			return newSeparate(resolved, l.GitDir)
		}
		if found := linkedAt(resolved); found != nil {
			if r, err := found.confirmed(); err == nil {
				return r
			}
			commonDir = found.CommonDir
		}
	}
	if commonDir == "" {
		return nil
	}
	if others := worktreesOf(commonDir); len(others) > 0 {
		return others[0]
	}
	return nil
}

// Holds reports whether r is a working tree of the repository that root and l stand for. It starts no process.
func (l Location) Holds(root string, r *Repo) bool {
	if l.GitDir == "" || gitDirAt(l.GitDir) == "" {
		if found := linkedAt(resolveExisting(root)); found != nil {
			return found.CommonDir == r.CommonDir
		}
	}
	return l.CommonDir == r.CommonDir
}

// worktreesOf opens the linked working trees of a repository that are still on disk, by name.
func worktreesOf(commonDir string) []*Repo {
	var trees []*Repo
	dir := filepath.Join(commonDir, "worktrees")
	listed, _ := os.ReadDir(dir)
	for _, entry := range listed {
		if link := followPointer(filepath.Join(dir, entry.Name(), "gitdir"), ""); link != "" {
			if r := linkedAt(filepath.Dir(link)); r != nil && r.CommonDir == commonDir {
				trees = append(trees, r)
			}
		}
	}
	return trees
}
