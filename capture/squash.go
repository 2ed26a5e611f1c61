package capture

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture/journal"
	"code-timeline/capture/regroup"
	"code-timeline/store"
)

// Regrouped is the entries as a squash or a split, or the undoing of one, left them.
type Regrouped struct {
	// Entry is the target of a squash, or the new entry of a split. After an undoing it is the target or the source.
	Entry *store.Entry
	// Others is the entries that were squashed, or the other half of a split.
	Others []*store.Entry
}

// Squash folds changes into the first of them, which keeps its id. The ids of the others then find that one.
// An empty title keeps the first's, and an empty reason joins those of all. Ungroup undoes it.
func (w *Workspace) Squash(ctx context.Context, ids []string, title, why string) (result Regrouped, err error) {
	survey, err := w.Survey(ctx)
	if err != nil {
		return result, err
	}
	members, err := w.squashable(survey, ids)
	if err != nil {
		return result, err
	}
	err = w.exclusively(ctx, members[0].Origin.Worktree, func(l *journal.Look) error {
		others, err := w.changesBeside(l.Index, members)
		if err != nil {
			return err
		}
		squashed, err := regroup.Squash(members, others, w.texts(ctx, l))
		if tangle, ok := errors.AsType[*regroup.TangleError](err); ok {
			return describeTangle(tangle)
		} else if err != nil {
			return err
		}
		shares, err := w.squashShares(members, others, squashed)
		if err != nil {
			return err
		}
		entries, err := w.Timeline.Squash(shares, wording(title, why, w.Person(ctx)))
		if err == nil {
			result = Regrouped{entries[0], entries[1:len(members)]}
			w.noteRegrouped(ctx, l, entries)
		}
		return err
	})
	return result, err
}

// squashable returns the changes that the ids name, each once, if one entry can stand for them all.
func (w *Workspace) squashable(s *Survey, ids []string) (members []*store.Entry, err error) {
	for _, id := range ids {
		e, err := w.regroupable(id, "squashed")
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
		if first, other := s.whereabouts(members[0]), s.whereabouts(e); first != other {
			return nil, fmt.Errorf("%s is %s and %s is %s; an entry belongs to one commit, and ct never rewrites git's history, so give them one topic instead",
				store.ShortID(members[0].ID), first, store.ShortID(e.ID), other)
		}
	}
	return members, nil
}

// regroupable returns a change whose code this clone has in full.
func (w *Workspace) regroupable(id, done string) (*store.Entry, error) {
	e, err := w.Timeline.Get(id)
	switch {
	case err != nil:
		return nil, err
	case e.Status != store.StatusChange:
		return nil, fmt.Errorf("%s is not a change, and only written code can be %s", store.ShortID(e.ID), done)
	case len(e.Reverts) > 0:
		return nil, fmt.Errorf("%s reverts committed code and cannot be %s, or undoing that revert would take other edits along; move it to a topic instead", store.ShortID(e.ID), done)
	}
	return e, mustBeUnmasked(e)
}

func mustBeUnmasked(e *store.Entry) error {
	if at := slices.IndexFunc(e.Files, func(f store.File) bool { return f.Masked }); at >= 0 {
		return fmt.Errorf("the shared history hides some of what %s did to %s, so no exact patch can be made here; do this in the clone that recorded it",
			store.ShortID(e.ID), e.Files[at].Path)
	}
	return nil
}

// whereabouts says where a change's code is, in words that are the same for changes that are in the same place.
func (s *Survey) whereabouts(e *store.Entry) string {
	st, commit := s.entries[e.ID], s.CommitOf(e.ID)
	switch live := st != nil && st.live; {
	case live && commit != "":
		return "partly in commit " + store.ShortID(commit)
	case commit != "":
		return "in commit " + store.ShortID(commit)
	case e.Commit != "" && !live:
		return "in commit " + store.ShortID(e.Commit)
	case s.State(e.ID) == StateParked:
		return strings.TrimSpace("put aside from the branch " + e.Origin.Branch)
	case s.State(e.ID) == StateDropped:
		return "no longer in the working tree"
	}
	return "uncommitted"
}

// changesBeside returns the other changes to the members' files, under any of their names, from the first member's time to the last's.
func (w *Workspace) changesBeside(index *store.Index, members []*store.Entry) ([]*store.Entry, error) {
	pieces, seen := regroup.Pieces(members...), map[string]bool{}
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

func describeTangle(t *regroup.TangleError) error {
	place := Span{t.Path, t.LineStart, t.LineEnd}
	if t.Entry == nil {
		return fmt.Errorf("no exact patch exists: an edit with no entry changed %s between them, and they build on it; give them one topic instead", place)
	}
	return fmt.Errorf("no exact patch exists: %s (%s) changed %s between them, and can go neither before nor after them all; squash that entry with them, or give them one topic instead",
		store.ShortID(t.Entry.ID), t.Entry.Title, place)
}

func (w *Workspace) squashShares(members, others []*store.Entry, s *regroup.Squashed) ([]store.Share, error) {
	if len(s.Files) == 0 {
		return nil, errors.New("these entries cancel out, so the result would have no code; squash them together with an entry that has some")
	}
	if len(s.Files) > store.MaxFiles {
		return nil, fmt.Errorf("the result would have %d files, which is over the limit of 2,000 in one entry; give them one topic instead", len(s.Files))
	}
	files, err := w.keepDeltas(s.Files...)
	if err != nil {
		return nil, err
	}
	oldest := slices.MinFunc(members, func(a, b *store.Entry) int { return a.Date.Compare(b.Date) })
	shares := []store.Share{{Entry: members[0], Role: store.SquashTarget, Patch: store.Patch{Date: s.Date, Base: oldest.Origin.Base, Files: files}}}
	for _, e := range members[1:] {
		shares = append(shares, store.Share{Entry: e, Role: store.Squashed})
	}
	for _, e := range others {
		files, moved := slices.Clone(e.Files), false
		for i := range files {
			if d, ok := s.Between[regroup.Piece{Entry: e, Index: i}]; ok {
				if _, err := w.keepDeltas(d); err != nil {
					return nil, err
				}
				files[i], moved = d.File, true
			}
		}
		if moved {
			if err := mustBeUnmasked(e); err != nil {
				return nil, err
			}
			shares = append(shares, store.Share{Entry: e, Role: store.Between, Patch: store.Patch{Date: e.Date, Base: e.Origin.Base, Files: files}})
		}
	}
	return shares, nil
}

// keepDeltas stores the snapshots of new deltas, and returns their files.
func (w *Workspace) keepDeltas(deltas ...regroup.Delta) (files []store.File, err error) {
	for _, d := range deltas {
		if files = append(files, d.File); d.Content == store.ContentText && len(d.Text) > 0 {
			if _, err := w.Timeline.PutSnapshot([]byte(strings.Join(d.Text, ""))); err != nil {
				return nil, fmt.Errorf("keep a snapshot of %s: %w", d.Path, err)
			}
		}
	}
	return files, nil
}

// Ungroup undoes the squash or the split that last changed an entry.
func (w *Workspace) Ungroup(ctx context.Context, id string) (result Regrouped, err error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return result, err
	}
	err = w.exclusively(ctx, e.Origin.Worktree, func(l *journal.Look) error {
		r, entries, err := w.Timeline.Ungroup(e.ID)
		if err == nil {
			w.noteRegrouped(ctx, l, entries)
			result = Regrouped{entries[0], slices.DeleteFunc(entries[1:], func(e *store.Entry) bool { return r.Member(e.ID).Role == store.Between })}
		}
		return err
	})
	return result, err
}

// noteRegrouped saves the journal with its steps given to the entries' new files. Every look
// does that by itself until then, so a failure costs nothing.
func (w *Workspace) noteRegrouped(ctx context.Context, earlier *journal.Look, entries []*store.Entry) {
	var paths []string
	for _, e := range entries {
		paths = append(paths, driftablePaths(e.Summary())...)
	}
	if l, err := w.look(ctx, earlier.Repo.Root); err == nil {
		_ = l.SaveReassigned(ctx, paths)
	}
}
