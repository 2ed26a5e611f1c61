package journal

import (
	"context"
	"maps"
	"slices"
	"strings"

	"code-timeline/capture/repo"
)

// gitActivity is what git's reflog, stashes and index show that git has done to a group's files since the last look.
type gitActivity struct {
	// baseChanged says that HEAD's version of the files is different. headMoved says that HEAD moved in some way other
	// than by a commit, or that a merge or the like began or ended.
	baseChanged, headMoved bool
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
	matchedHead, rewritten bool
	// indexChanged says that git has changed the index without the files, as git reset and git add do, or has merged
	// into both, as git stash apply does.
	indexChanged bool
	// staged is the index's version, if that is not HEAD's.
	staged Tree
}

func (r *reconciler) readActivity(ctx context.Context) (did gitActivity, err error) {
	did.baseChanged = r.last.known && !r.last.base.equal(r.base)
	did.headMoved = r.last.git.Incoming != r.git.Incoming
	if err := r.readReflog(ctx, &did); err != nil {
		return did, err
	}
	for _, id := range r.git.Stashes {
		if !slices.Contains(r.last.git.Stashes, id) && !did.stashed {
			base, stashed, err := r.stash(ctx, id)
			if err != nil {
				return did, err
			}
			did.stashed = !base.equal(stashed)
		}
	}
	return did, r.readIndex(&did)
}

func (r *reconciler) readReflog(ctx context.Context, did *gitActivity) error {
	count := r.git.Moves - r.last.git.Moves
	if !r.last.known || count == 0 || r.git.Head == "" {
		did.headMoved = did.headMoved || r.last.known && r.git.Head != r.last.git.Head
		return nil
	}
	if count < 0 {
		count = r.git.Moves // git has expired some of the log.
	}
	moves, err := r.moves.get(count, func() ([]repo.Move, error) { return r.Repo.LastMoves(ctx, count) })
	from := r.last.git.Head
	for _, move := range slices.Backward(moves) {
		if move.Commit != from && !strings.HasPrefix(move.Action, "commit") {
			if did.headMoved = true; move.Action == "reset" {
				did.resetFrom = append(did.resetFrom, from)
			} else {
				did.switched = true
			}
		}
		from = move.Commit
	}
	return err
}

// readIndex works from the file times that git keeps in its index. git notes a file's time whenever it writes the file
// or finds it unchanged, and clears the time when it changes only the index.
func (r *reconciler) readIndex(did *gitActivity) error {
	index, err := r.index()
	if err != nil {
		return err
	}
	staged := maps.Clone(r.base)
	for _, path := range r.Paths {
		entry, tracked := index[path]
		inHead, err := r.Base.ID(path)
		if err != nil {
			return err
		}
		seen := r.last.stats[path]
		if !seen.Exists() && r.last.known {
			seen.Modified = r.last.git.Time.Add(-fileClockLag).UnixNano()
		}
		switch did.tracked = did.tracked || tracked; {
		case entry.Conflicted:
			did.indexChanged = true
		case r.Disk.Nested(path):
		case entry.Mode+entry.ID != inHead:
			blob, err := r.Repo.ReadStaged(entry)
			if err != nil {
				return err
			}
			staged.set(path, r.versionAt(path, blob))
			did.indexChanged, did.staged = true, staged
		case tracked && entry.Modified == 0:
			did.indexChanged = true
		case tracked:
			did.rewritten = did.rewritten || entry.Modified > seen.Modified
			did.matchedHead = did.matchedHead || entry.Modified > seen.Modified || entry.Modified == seen.Modified && entry.Size == seen.Size
		}
	}
	did.matchedHead = did.matchedHead && !did.indexChanged
	return nil
}
