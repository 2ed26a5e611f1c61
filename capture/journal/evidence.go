package journal

import (
	"context"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/repo"
)

// evidence is what git's reflog, stash and index say has happened to the files.
type evidence struct {
	// moved says that HEAD's version has changed; travelled, that HEAD went somewhere other than by committing.
	moved, travelled bool
	// resetFrom lists the commits that HEAD was reset from, and switched says that it also travelled in another way.
	resetFrom []string
	switched  bool
	// stashed says that a new stash has a change to the files.
	stashed bool
	// tracked says that the index has any of the files.
	tracked bool
	// written says that git has since found or made the files on disk equal to HEAD's, and rewritten that they were written anew.
	written, rewritten bool
	// mixed says that git has changed the index and not the files, or both by a merge: git reset, git add, git stash apply.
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

// readIndex goes by the file times that git keeps in its index. git notes a file's
// time whenever it writes the file or finds it unchanged, and clears the time when it changes the entry alone.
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
