package repo

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
)

// foreignError says which other repository a file belongs to.
type foreignError string

func (e foreignError) Error() string { return string(e) }

func foreignf(format string, args ...any) error { return foreignError(fmt.Sprintf(format, args...)) }

// Owns returns an error, which says where the file belongs, if a path lies in
// another repository that is kept inside this working tree and is not one of
// its submodules. It starts no process unless a folder above the file has a .git.
func (r *Repo) Owns(ctx context.Context, file string) error {
	for end, c := range file {
		if c != '/' {
			continue
		}
		if inner := linkedAt(r.Abs(file[:end])); inner != nil {
			if done, err := r.ownsBelow(ctx, inner, file[:end], file); done || err != nil {
				return err
			}
		}
	}
	return nil
}

// ownsBelow is Owns for a file below dir, where inner is. done is false if git treats dir as a plain folder.
func (r *Repo) ownsBelow(ctx context.Context, inner *Repo, dir, file string) (done bool, err error) {
	head, err := r.Head(ctx)
	if err != nil {
		return false, err
	}
	entry, at, err := r.Tree(head.Commit).lookup(file)
	switch {
	case err != nil:
		return false, err
	case entry.mode == ModeSubmodule && at == dir:
		return true, inner.Owns(ctx, file[len(dir)+1:])
	case entry.mode != "":
		return false, nil
	}
	staged, err := r.Git(ctx, "ls-files", "-z", "--stage", "--", dir)
	first, _, _ := strings.Cut(string(staged), "\x00")
	switch {
	case err != nil:
		return false, err
	case strings.HasPrefix(first, ModeSubmodule) && strings.HasSuffix(first, "\t"+dir):
		return true, foreignf("%s is in the submodule %s, which no commit holds yet; commit the submodule's addition first", file, dir)
	case first != "":
		return false, nil // git goes on tracking a folder that it tracked before a repository was made there.
	case inner.CommonDir == r.CommonDir:
		return true, foreignf("%s belongs to the worktree %s, not to %s; record each worktree's files in an entry of their own", file, inner.Root, r.Root)
	}
	return true, foreignf("%s belongs to the repository %s, which is inside %s but no part of it; run `ct link` there, and record the file in that project", file, inner.Root, r.Root)
}

// Superproject returns the working tree that has this one as a submodule, or nil.
func (r *Repo) Superproject(ctx context.Context) *Repo {
	outer, err := Discover(filepath.Dir(r.Root))
	if err != nil || !Below(r.Root, outer.Root) || r.GitDir != r.CommonDir {
		return nil
	}
	if Below(r.GitDir, outer.CommonDir) {
		return outer
	}
	// A repository that was there before it became a submodule keeps its own .git folder.
	if !exists(outer.Abs(".gitmodules")) {
		return nil
	}
	path, err := outer.Rel(r.Root, "")
	if err != nil {
		return nil
	}
	head, err := outer.Head(ctx)
	if err != nil {
		return nil
	}
	if entry, at, _ := outer.Tree(head.Commit).lookup(path); entry.mode != ModeSubmodule || at != path {
		return nil
	}
	return outer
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
