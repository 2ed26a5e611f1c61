package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/mcp/hosts/hook"
	"code-timeline/store"
)

// clues holds the parts of a call that can identify its project when it has no projectId.
type clues struct {
	files              []string
	entryID, commentID string
	roots              func() ([]string, error)
	call               hook.Call
	// dir is the folder of the conversation that calls, if hooks have reported one that is linked.
	dir string
}

// place is a project, with the folder that the agent is taken to work in.
type place struct {
	*capture.Workspace
	dir string
}

// locate finds the project of a call. Unless one is named or the server was
// started in one, it goes by an absolute path, then an id, then the host's roots.
func (s *server) locate(p inProject) (place, error) {
	named := cmp.Or(p.ProjectID, s.Project)
	start, startErr := s.open(named, cmp.Or(p.clues.dir, s.Dir))
	outside := errors.Is(startErr, capture.ErrNoRepository)
	if named != "" || !outside && !errors.Is(startErr, capture.ErrUnlinked) {
		return start, startErr
	}
	if at := slices.IndexFunc(p.clues.files, filepath.IsAbs); at >= 0 {
		w, err := capture.Open(s.Store, existingFolder(p.clues.files[at]), s.Dir)
		return place{w, s.Dir}, err
	}
	if found, err := s.holderOf(p.clues); found.Workspace != nil || err != nil {
		return found, err
	}
	// In an unlinked repository, relative paths mean its files, never another root's.
	if !outside {
		return start, startErr
	}
	roots, err := p.clues.roots()
	if err != nil {
		return place{}, err
	}
	return s.amongRoots(roots, startErr)
}

func (s *server) open(ref, dir string) (place, error) {
	w, err := capture.Open(s.Store, ref, dir)
	return place{w, dir}, err
}

// existingFolder returns the nearest folder above a file, which may have been deleted with its own.
func existingFolder(file string) string {
	dir := filepath.Dir(file)
	if info, err := os.Stat(dir); dir == file || err == nil && info.IsDir() {
		return dir
	}
	return existingFolder(dir)
}

// holderOf returns the project that has the entry or the comment, if exactly one does.
func (s *server) holderOf(c clues) (place, error) {
	if c.entryID == "" && c.commentID == "" {
		return place{}, nil
	}
	projects, err := s.Store.Projects()
	if err != nil {
		return place{}, err
	}
	var holders []string
	dir := s.Dir
	for _, p := range projects {
		if worktree, ok := c.foundIn(s.Store.Timeline(p.ID)); ok {
			holders, dir = append(holders, p.ID), cmp.Or(worktree, s.Dir)
		}
	}
	if len(holders) != 1 {
		return place{}, nil
	}
	w, err := capture.Open(s.Store, holders[0], dir)
	return place{w, s.Dir}, err
}

// foundIn reports whether a timeline has the entry or the open comment, and where that entry was recorded.
func (c clues) foundIn(timeline *store.Timeline) (worktree string, ok bool) {
	if c.entryID != "" {
		e, err := timeline.Get(c.entryID)
		if err != nil {
			return "", false
		}
		return e.Origin.Worktree, true
	}
	threads, err := timeline.OpenThreads()
	return "", err == nil && slices.ContainsFunc(threads, func(t store.ThreadRef) bool { return strings.HasPrefix(t.Thread.ID, c.commentID) })
}

// amongRoots returns the one linked working tree that the host's roots lie in. If there is none, it
// returns the error from opening a root that is a repository, such as "not linked", or else startErr.
func (s *server) amongRoots(roots []string, startErr error) (place, error) {
	var found place
	var trees []string
	failure := startErr
	for _, root := range roots {
		p, err := s.open("", root)
		switch {
		case err == nil:
			tree := p.Project.RepoPath
			if p.Repo != nil {
				tree = p.Repo.Root
			}
			if !slices.Contains(trees, tree) {
				found, trees = p, append(trees, tree)
			}
		case !errors.Is(err, capture.ErrNoRepository):
			failure = err
		}
	}
	switch len(trees) {
	case 0:
		return place{}, failure
	case 1:
		return found, nil
	}
	return place{}, fmt.Errorf("%w at %s, and the host has several open: %s", capture.ErrNoRepository, s.Dir, strings.Join(trees, ", "))
}
