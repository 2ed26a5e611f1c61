package netdiff

import (
	"context"
	"slices"

	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Reason is why a line changed. Commit is set instead of Entry if the line was committed with no entry. Both are nil if
// nothing says why.
type Reason struct {
	Entry  *store.Summary
	Commit *Commit
	// TakenBack says that the line only undoes what was read, and that no entry or commit of the scope shows who did
	// so.
	TakenBack bool
}

// Hunk is the reasons behind one hunk.
type Hunk struct {
	// LineStart and LineEnd span the hunk's changed lines on the newer side. For a removal they are the line that
	// follows it, or the last line if none does.
	LineStart, LineEnd int
	// Entries lists the entries whose edits survive in the hunk, oldest first.
	Entries []*store.Summary
	// Commits lists, oldest first, the commits that changed its lines with no entry.
	Commits []Commit
	// Unexplained says that some of the hunk's lines have no entry, and NoReason that some have no commit message
	// either. TakenBack says that some only undo what was read. Those lines set Unexplained, but not NoReason.
	Unexplained, NoReason, TakenBack bool
}

// Join returns the reasons of several hunks together, without their lines.
func Join(hunks []Hunk) (all Hunk) {
	for _, h := range hunks {
		all.add(h)
	}
	return all
}

func (h *Hunk) add(more Hunk) {
	h.Unexplained, h.NoReason = h.Unexplained || more.Unexplained, h.NoReason || more.NoReason
	h.TakenBack = h.TakenBack || more.TakenBack
	for _, e := range more.Entries {
		if !slices.Contains(h.Entries, e) {
			h.Entries = append(h.Entries, e)
		}
	}
	for _, c := range more.Commits {
		if !slices.Contains(h.Commits, c) {
			h.Commits = append(h.Commits, c)
		}
	}
}

// Reasons is why one file changed.
type Reasons struct {
	// Hunks has an item for each hunk of the file's delta.
	Hunks []Hunk
	// File is about the file as a whole: its creation or deletion, its name, its mode, and any content that is not
	// text.
	File Hunk

	removed, added []*weave.Step
	of             map[*weave.Step]Reason
}

// Line returns the reason of a line that the diff removes from the side before, or adds to the side after. Lines count
// from 1.
func (r *Reasons) Line(side store.Side, line int) Reason {
	steps := r.added
	if side == store.SideBefore {
		steps = r.removed
	}
	if line < 1 || line > len(steps) {
		return Reason{}
	}
	return r.of[steps[line-1]]
}

// Reasons looks up why a file's lines changed. It reads every version that the file has in the scope.
func (d *Diff) Reasons(ctx context.Context, c *Content) (*Reasons, error) {
	s, err := d.historyOf(ctx, c.File)
	if err != nil {
		return nil, err
	}
	partial := c.File.before.version != nil && c.File.sources != nil
	w := s.writers(c.before, c.after, partial)
	above, below := weave.Facts(w.before), weave.Facts(w.after)
	r := &Reasons{removed: w.removed[above:], added: w.added[below:]}
	if r.of, err = d.reasonsOf(ctx, w.steps(w.edits...)); err != nil {
		return nil, err
	}
	r.of[takenBack] = Reason{TakenBack: true}
	r.File = d.hunkOf(r, w.steps(diff.Edits(w.before[:above], w.after[:below])...))
	for _, h := range c.Delta.Hunks {
		_, _, edits := diff.Split(h)
		var steps []*weave.Step
		for i, e := range edits {
			e = diff.Edit{OldStart: e.OldStart + h.OldStart - 1, OldEnd: e.OldEnd + h.OldStart - 1, NewStart: e.NewStart + h.NewStart - 1, NewEnd: e.NewEnd + h.NewStart - 1}
			steps, edits[i] = append(append(steps, r.removed[e.OldStart:e.OldEnd]...), r.added[e.NewStart:e.NewEnd]...), e
		}
		hunk := d.hunkOf(r, steps)
		hunk.LineStart, _ = edits[0].Span(len(c.After))
		_, hunk.LineEnd = edits[len(edits)-1].Span(len(c.After))
		r.Hunks = append(r.Hunks, hunk)
	}
	return r, nil
}

func (d *Diff) hunkOf(r *Reasons, steps []*weave.Step) (h Hunk) {
	for _, step := range slices.Compact(steps) {
		switch reason := r.of[step]; {
		case reason.Entry != nil:
			h.add(Hunk{Entries: []*store.Summary{reason.Entry}})
		case reason.Commit != nil:
			h.add(Hunk{Commits: []Commit{*reason.Commit}, Unexplained: true})
		case reason.TakenBack:
			h.add(Hunk{Unexplained: true, TakenBack: true})
		case step == nil || step.Status != weave.Merged: // What git merged by itself needs no reason.
			h.add(Hunk{Unexplained: true, NoReason: true})
		}
	}
	slices.SortStableFunc(h.Entries, func(a, b *store.Summary) int { return a.Date.Compare(b.Date) })
	slices.SortFunc(h.Commits, func(a, b Commit) int { return d.commitIndex[a.ID] - d.commitIndex[b.ID] })
	return h
}

// reasonsOf returns the reason of each step that has one.
func (d *Diff) reasonsOf(ctx context.Context, steps []*weave.Step) (map[*weave.Step]Reason, error) {
	index, err := d.workspace().Timeline.Index()
	if err != nil {
		return nil, err
	}
	reasons := map[*weave.Step]Reason{}
	var commits []string
	for _, step := range slices.Compact(steps) {
		if step.InEntry() && index.Find(step.Owner.ID) != nil {
			reasons[step] = Reason{Entry: index.Find(step.Owner.ID)}
		} else if step.Committed() {
			reasons[step], commits = Reason{}, append(commits, step.Commit)
		}
	}
	messages, err := d.messagesOf(ctx, commits)
	for step, reason := range reasons {
		if reason.Entry == nil {
			reasons[step] = Reason{Commit: messages[step.Commit]}
		}
	}
	return reasons, err
}

// messagesOf returns the whole messages of some commits, by id.
func (d *Diff) messagesOf(ctx context.Context, commits []string) (map[string]*Commit, error) {
	messages := map[string]*Commit{}
	var unknown []string
	d.mu.Lock()
	for _, id := range commits {
		if _, listed := messages[id]; !listed && d.messages[id] == nil {
			unknown = append(unknown, id)
		}
		messages[id] = d.messages[id]
	}
	d.mu.Unlock()
	read, err := d.look().Repo.Messages(ctx, unknown, true)
	d.mu.Lock()
	defer d.mu.Unlock()
	for i := range read {
		d.messages[read[i].ID], messages[read[i].ID] = &read[i], &read[i]
	}
	return messages, err
}
