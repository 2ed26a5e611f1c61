package journal

import (
	"context"
	"errors"
	"maps"

	"code-timeline/capture/weave"
)

// parked reports whether a stash or another branch has some of a part that HEAD does not have.
func (s *State) parked(ctx context.Context, p *Part) (bool, error) {
	if s.elsewhere == nil {
		found := map[weave.Owner]bool{}
		if err := errors.Join(s.findInStashes(ctx, found), s.findOnBranches(ctx, found)); err != nil {
			return false, err
		}
		s.elsewhere = found
	}
	return s.elsewhere[p.Owner], nil
}

func (s *State) findInStashes(ctx context.Context, found map[weave.Owner]bool) error {
	for _, id := range s.git.Stashes {
		base, stashed, err := s.stash(ctx, id)
		if err != nil {
			return err
		}
		if base.equal(stashed) {
			continue
		}
		parents, err := s.Repo.Parents(id)
		if err != nil {
			return err
		}
		for _, hold := range s.searchNotInHead(base, stashed, parents[0]).run().holds {
			found[hold.Owner] = true
		}
	}
	return nil
}

func (s *State) findOnBranches(ctx context.Context, found map[weave.Owner]bool) error {
	tips, err := s.tips()
	if err != nil {
		return err
	}
	tried := map[string]bool{}
	for _, tip := range append([]string{s.Head.Commit}, tips...) {
		version := ""
		for _, path := range s.Paths {
			id, err := s.commitTree(tip).ID(path)
			if err != nil {
				return err
			}
			version += id + " "
		}
		known := tried[version] || tip == s.Head.Commit
		if tried[version] = true; known {
			continue
		}
		anc, err := s.ancestryOf(ctx, tip)
		if err != nil {
			return err
		}
		history, err := (&historyBuilder{Look: s.Look, Group: &Group{s.Paths, s.Parts}, ancestry: anc}).build(ctx)
		if err != nil {
			return err
		}
		for owner, held := range history.Holds {
			found[owner] = found[owner] || held != s.History.Holds[owner]
		}
	}
	return nil
}

// stash returns the group's files in the commit that a stash was made on, and in the stash. Both are nil if git has
// pruned it.
func (s *State) stash(ctx context.Context, id string) (base, stashed Tree, err error) {
	if stashed, err = s.ifNotPruned(ctx, id, s.Paths); stashed == nil {
		return nil, nil, err
	}
	// A stash's parents are HEAD, the index and, with --include-untracked, those files.
	parents, err := s.Repo.Parents(id)
	if err != nil || len(parents) == 0 {
		return nil, nil, err
	}
	if len(parents) > 2 {
		untracked, err := s.inCommit(ctx, parents[2], s.Paths)
		if err != nil {
			return nil, nil, err
		}
		maps.Copy(stashed, untracked)
	}
	base, err = s.inCommit(ctx, parents[0], s.Paths)
	return base, stashed, err
}
