package journal

import (
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
)

// ChangedSince adds a step for whatever a later look finds changed on disk, such as the work of a commit hook, and
// returns the EditsToEntries of that step. It first gives the edits whose actor was unknown to the person, so that they
// are not confused with the new ones.
func (s *State) ChangedSince(ctx context.Context, later *Look) ([]OpenEdit, error) {
	after, err := later.readAll(ctx, later.Disk, s.Paths)
	if err != nil {
		return nil, err
	}
	// If the top version came from the index, it differed from the disk all along, and that is not a new edit.
	for _, path := range s.Paths {
		if s.indirect[path] {
			after.set(path, s.top.At(path))
		}
	}
	if s.top.equal(after) {
		return nil, nil
	}
	s.Attribute(weave.Actor{Kind: weave.Person})
	s.top = after
	s.become(after, s.newStep(weave.Actor{}))
	return s.EditsToEntries(), nil
}

// EditsToEntries returns the edits by an unknown actor that rewrite, or lie between, the lines of an uncommitted entry.
func (s *State) EditsToEntries() []OpenEdit {
	var edits []OpenEdit
	for i, w := range s.files {
		for _, block := range s.changeOf(i, unattributed).split() {
			if block.Whole {
				continue
			}
			at := block.before.At[weave.Facts(block.before.Lines):]
			for _, e := range splitByWriter(block.Edit, func(line int) *weave.Step { return w[at[line]].Added }) {
				inside := e.Removed() > 0 || e.OldStart > 0 && e.OldStart < len(at) && w[at[e.OldStart-1]].Added.InEntry() && w[at[e.OldStart]].Added.InEntry()
				stray := slices.ContainsFunc(at[e.OldStart:e.OldEnd], func(i int) bool { return w[i].Added.Uncommitted() && w[i].Added.Unowned() })
				if writer := lastWriter(w, at, e); writer.Uncommitted() && inside && !stray {
					block.Edit, block.Rewrites = e, writer
					edits = append(edits, block)
				}
			}
		}
	}
	return edits
}

// splitByWriter cuts an edit wherever its old lines pass from one writer to another. Only an edit that replaces lines
// one for one is cut.
func splitByWriter(e diff.Edit, writer func(line int) *weave.Step) []diff.Edit {
	if e.Added() != e.Removed() {
		return []diff.Edit{e}
	}
	var parts []diff.Edit
	for i := range e.Removed() {
		if i == 0 || writer(e.OldStart+i) != writer(e.OldStart+i-1) {
			parts = append(parts, diff.Edit{OldStart: e.OldStart + i, NewStart: e.NewStart + i})
		}
		parts[len(parts)-1].OldEnd, parts[len(parts)-1].NewEnd = e.OldStart+i+1, e.NewStart+i+1
	}
	return parts
}
