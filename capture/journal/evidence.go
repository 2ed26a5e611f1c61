package journal

import (
	"context"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/repo"
)

// gitActivity is what git's reflog, stashes and index show that git has done to a group's files since the last look.
type evidence struct {
	// baseChanged says that HEAD's version of the files is different. headMoved says that HEAD moved in some way other
	// than by a commit, or that a merge or the like began or ended.
	moved, travelled bool
	// resetFrom lists the commits that git reset moved HEAD away from. switched says that something else moved HEAD
	// too, such as a checkout.
	resetFrom []string
	switched  bool
	// stashed says that a new stash has a change to the files.
	stashed bool
	// tracked says that the index has any of the files.
	tracked bool
	// matchedHead says that at some point git found the files on disk equal to HEAD's, or made them so. rewritten says
	// that the index has a newer time for one of them than the last look saw.
	written, rewritten bool
	// indexChanged says that git has changed the index without the files, as git reset and git add do, or has merged
	// into both, as git stash apply does.
	mixed bool
	// staged is the index's version, if that is not HEAD's.
	staged Tree
}

func (c *carrier) evidence(ctx context.Context) (e evidence, err error) {
	e.moved = c.last.known && !c.last.base.equal(c.base)
	e.travelled = c.last.git.Incoming != c.git.Incoming
	if err := c.readReflog(ctx, &e); err != nil {
		return e, err
	}
	for _, id := range c.git.Stashes {
		if !slices.Contains(c.last.git.Stashes, id) && !e.stashed {
			base, stashed, err := c.stash(ctx, id)
			if err != nil {
				return e, err
			}
			e.stashed = !base.equal(stashed)
		}
	}
	return e, c.readIndex(&e)
}

func (c *carrier) readReflog(ctx context.Context, e *evidence) error {
	count := c.git.Moves - c.last.git.Moves
	if !c.last.known || count == 0 || c.git.Head == "" {
		e.travelled = e.travelled || c.last.known && c.git.Head != c.last.git.Head
		return nil
	}
	if count < 0 {
		count = c.git.Moves // git has expired some of the log.
	}
	moves, err := c.moves.get(count, func() ([]repo.Move, error) { return c.Repo.LastMoves(ctx, count) })
	from := c.last.git.Head
	for _, move := range slices.Backward(moves) {
		if move.Commit != from && !strings.HasPrefix(move.Action, "commit") {
			if e.travelled = true; move.Action == "reset" {
				e.resetFrom = append(e.resetFrom, from)
			} else {
				e.switched = true
			}
		}
		from = move.Commit
	}
	return err
}

// readIndex works from the file times that git keeps in its index. git notes a file's time whenever it writes the file
// or finds it unchanged, and clears the time when it changes only the index.
func (c *carrier) readIndex(e *evidence) error {
	index, err := c.index()
	if err != nil {
		return err
	}
	staged := maps.Clone(c.base)
	for _, path := range c.Paths {
		entry, tracked := index[path]
		inHead, err := c.Base.ID(path)
		if err != nil {
			return err
		}
		seen := c.last.stamps[path]
		if !seen.Exists() && c.last.known {
			seen.Modified = c.last.git.Time.Add(-fileClockLag).UnixNano()
		}
		switch e.tracked = e.tracked || tracked; {
		case entry.Conflicted:
			e.mixed = true
		case c.Disk.Nested(path):
		case entry.Mode+entry.ID != inHead:
			blob, err := c.Repo.ReadStaged(entry)
			if err != nil {
				return err
			}
			staged.set(path, c.versionAt(path, blob))
			e.mixed, e.staged = true, staged
		case tracked && entry.Modified == 0:
			e.mixed = true
		case tracked:
			e.rewritten = e.rewritten || entry.Modified > seen.Modified
			e.written = e.written || entry.Modified > seen.Modified || entry.Modified == seen.Modified && entry.Size == seen.Size
		}
	}
	e.written = e.written && !e.mixed
	return nil
}
