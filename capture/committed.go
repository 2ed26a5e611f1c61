package capture

import (
	"context"
	"errors"
	"slices"
	"time"

	"code-timeline/capture/delta"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
)

// justCommitted is how old a commit may be and still be taken for the agent's own.
const justCommitted = time.Hour

func (c *capturer) fromNamedCommit(ctx context.Context, targets []*target, found map[string]*delta.Delta) (repo.Commit, error) {
	commit, err := c.Repo.Resolve(ctx, c.commit)
	if errors.Is(err, repo.ErrMissing) && repo.IsObjectID(c.commit) && !slices.ContainsFunc(targets, untyped) {
		return repo.Commit{ID: c.commit}, nil
	}
	if err != nil {
		return commit, err
	}
	return commit, c.fromCommit(ctx, commit, targets, found)
}

func untyped(t *target) bool { return len(t.typed) == 0 }

func (c *capturer) fromDiskOrRecentCommits(ctx context.Context, targets []*target, found map[string]*delta.Delta) (newest, oldest repo.Commit, err error) {
	err = c.fromDisk(ctx, targets, found)
	uncommitted := len(found) > 0
	targets = slices.DeleteFunc(slices.Clone(targets), func(t *target) bool { return found[t.path] != nil || !untyped(t) })
	if err != nil || len(targets) == 0 || c.Head.Commit == "" || c.skipUnchanged && uncommitted {
		return newest, oldest, err
	}
	commits, err := c.Repo.MadeHere(ctx, c.since)
	if err != nil {
		return newest, oldest, err
	}
	for _, commit := range commits {
		// A first commit that was there before the project was linked is the project's starting point, not the agent's work.
		if len(targets) == 0 || commit.Parent == "" && !c.project.LinkedUnborn {
			break
		}
		changes, err := c.Repo.Changes(ctx, commit.Parent, commit.ID)
		if err != nil {
			return newest, oldest, err
		}
		// Only the last commit to touch a file can be the one just made.
		var touched, rest []*target
		for _, t := range targets {
			if slices.ContainsFunc(changes, func(ch repo.Change) bool { return ch.Path == t.path }) {
				touched = append(touched, t)
			} else {
				rest = append(rest, t)
			}
		}
		targets = rest
		known := len(found)
		if err := c.fromCommit(ctx, commit, touched, found); err != nil {
			return newest, oldest, err
		}
		if len(found) > known {
			if oldest = commit; newest.ID == "" && !uncommitted {
				newest = commit
			}
		}
	}
	return newest, oldest, nil
}

// fromCommit adds to found what a commit did to the targets that no entry explains.
func (c *capturer) fromCommit(ctx context.Context, commit repo.Commit, targets []*target, found map[string]*delta.Delta) error {
	if len(targets) == 0 {
		return nil
	}
	c.Reach(commit.Parent)
	states, err := c.InCommit(ctx, commit.ID, pathsOf(targets))
	if err != nil {
		return err
	}
	inCommit := map[string]*delta.Delta{}
	err = c.cut(byPath(states), []weave.Selection{journal.Claimable}, targets, inCommit)
	for path, d := range inCommit {
		d.Committed, found[path] = true, d
	}
	return err
}
