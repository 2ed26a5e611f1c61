package regroup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// Squash joins changes into the first of them, which keeps its id. The ids of the others then lead to that one. An
// empty title keeps the first entry's, and an empty reason joins the reasons of all. Undo takes it back.
func Squash(ctx context.Context, w *capture.Workspace, ids []string, title, why string) (result Result, err error) {
	survey, err := w.Survey(ctx)
	if err != nil {
		return result, err
	}
	members, err := squashable(w, survey, ids)
	if err != nil {
		return result, err
	}
	err = w.Exclusively(ctx, members[0].Origin.Worktree, func(l *journal.Look) error {
		others, err := changesBeside(w, l.Index, members)
		if err != nil {
			return err
		}
		squashed, err := squashPatch(members, others, textsOf(ctx, w, l))
		if conflict, ok := errors.AsType[*conflictError](err); ok {
			return describeConflict(conflict)
		} else if err != nil {
			return err
		}
		shares, err := squashShares(w, members, others, squashed)
		if err != nil {
			return err
		}
		entries, err := w.Timeline.Squash(shares, capture.Wording(title, why, w.Person(ctx)))
		if err == nil {
			result = Result{entries[0], entries[1:len(members)]}
			noteRegrouped(ctx, w, l, entries)
		}
		return err
	})
	return result, err
}

// squashable returns the changes that the ids name, each once. It fails unless they can become one entry.
func squashable(w *capture.Workspace, s *capture.Survey, ids []string) (members []*store.Entry, err error) {
	for _, id := range ids {
		e, err := regroupable(w, id, "squashed")
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(members, func(m *store.Entry) bool { return m.ID == e.ID }) {
			members = append(members, e)
		}
	}
	if len(members) < 2 {
		return nil, errors.New("squashing needs two different entries, and these ids all name one")
	}
	for _, e := range members[1:] {
		if first, other := describePlace(s, members[0]), describePlace(s, e); first != other {
			return nil, fmt.Errorf("%s is %s and %s is %s; an entry belongs to one commit, and ct never rewrites git's history, so give them one topic instead",
				store.ShortID(members[0].ID), first, store.ShortID(e.ID), other)
		}
	}
	return members, nil
}

// describePlace says where a change's code is, such as "in commit 3f1a". Changes can be squashed only if it says the
// same of them all.
func describePlace(s *capture.Survey, e *store.Entry) string {
	commit := s.CommitOf(e.ID)
	switch live := slices.ContainsFunc(s.Live, func(other *store.Summary) bool { return other.ID == e.ID }); {
	case live && commit != "":
		return "partly in commit " + store.ShortID(commit)
	case commit != "":
		return "in commit " + store.ShortID(commit)
	case e.Commit != "" && !live:
		return "in commit " + store.ShortID(e.Commit)
	case s.State(e.ID) == capture.StateParked:
		return strings.TrimSpace("put aside from the branch " + e.Origin.Branch)
	case s.State(e.ID) == capture.StateDropped:
		return "no longer in the working tree"
	}
	return "uncommitted"
}

// changesBeside returns the other changes to the members' files, under any of their names, from the first member's time to the last's.
func changesBeside(w *capture.Workspace, index *store.Index, members []*store.Entry) ([]*store.Entry, error) {
	pieces, seen := piecesOf(members...), map[string]bool{}
	if len(pieces) == 0 {
		return nil, nil
	}
	first, last := pieces[0].Made(), pieces[len(pieces)-1].Made()
	var paths []string
	for _, p := range pieces {
		paths, seen[p.Entry.ID] = append(paths, p.File().Path, p.File().OldPath), true
	}
	var others []*store.Entry
	for tried := map[string]bool{}; len(paths) > 0; paths = paths[1:] {
		if tried[paths[0]] {
			continue
		}
		tried[paths[0]] = true
		for _, s := range index.Touching(paths[0]) {
			// An earlier entry may have kept a later edit, which is a second file of the same name.
			if seen[s.ID] || s.Status != store.StatusChange || s.Date.After(last) || s.Date.Before(first) && !repeatsFile(s) {
				continue
			}
			e, err := w.Timeline.Get(s.ID)
			if err != nil {
				return nil, err
			}
			others, seen[s.ID] = append(others, e), true
			for _, f := range e.Files {
				if f.OldPath != "" {
					paths = append(paths, f.Path, f.OldPath)
				}
			}
		}
	}
	slices.SortFunc(others, func(a, b *store.Entry) int { return a.Date.Compare(b.Date) })
	return others, nil
}

func repeatsFile(s *store.Summary) bool {
	paths := map[string]bool{}
	for _, f := range s.Files {
		paths[f.Path] = true
	}
	return len(paths) < len(s.Files)
}

func describeConflict(t *conflictError) error {
	place := capture.Span{Path: t.Path, LineStart: t.LineStart, LineEnd: t.LineEnd}
	if t.Entry == nil {
		return fmt.Errorf("no exact patch exists: an edit with no entry changed %s between them, and they build on it; give them one topic instead", place)
	}
	return fmt.Errorf("no exact patch exists: %s (%s) changed %s between them, and can go neither before nor after them all; squash that entry with them, or give them one topic instead",
		store.ShortID(t.Entry.ID), t.Entry.Title, place)
}

func squashShares(w *capture.Workspace, members, others []*store.Entry, s *squashedCode) ([]store.MemberCode, error) {
	if len(s.Files) == 0 {
		return nil, errors.New("these entries cancel out, so the result would have no code; squash them together with an entry that has some")
	}
	if len(s.Files) > store.MaxFiles {
		return nil, fmt.Errorf("the result would have %d files, which is over the limit of 2,000 in one entry; give them one topic instead", len(s.Files))
	}
	files, err := keepDeltas(w, s.Files...)
	if err != nil {
		return nil, err
	}
	oldest := slices.MinFunc(members, func(a, b *store.Entry) int { return a.Date.Compare(b.Date) })
	shares := []store.MemberCode{{Entry: members[0], Role: store.SquashTarget, Patch: store.Patch{Date: s.Date, Base: oldest.Origin.Base, Files: files}}}
	for _, e := range members[1:] {
		shares = append(shares, store.MemberCode{Entry: e, Role: store.Squashed})
	}
	for _, e := range others {
		files, moved := slices.Clone(e.Files), false
		for i := range files {
			if d, ok := s.Between[piece{Entry: e, Index: i}]; ok {
				if _, err := keepDeltas(w, d); err != nil {
					return nil, err
				}
				files[i], moved = d.File, true
			}
		}
		if moved {
			if err := mustBeUnmasked(e); err != nil {
				return nil, err
			}
			shares = append(shares, store.MemberCode{Entry: e, Role: store.Between, Patch: store.Patch{Date: e.Date, Base: e.Origin.Base, Files: files}})
		}
	}
	return shares, nil
}
