package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/store"
)

// ErrNotWritten reports a proposal that was marked applied although its files have nothing new.
var ErrNotWritten = errors.New("the proposed code has not been written")

// Applied says how an accepted proposal was written.
type Applied struct {
	// Files defaults to the proposal's own.
	Files  []FileRequest
	Commit string
	// Note is kept beside the reviewer's, never in its place.
	Note string
	// Agent is the conversation that wrote the code, if that is known.
	Agent store.Agent
}

// MarkApplied turns an accepted proposal into a change, with the code that was really written.
func (w *Workspace) MarkApplied(ctx context.Context, id string, a Applied) (store.Revision, error) {
	e, err := w.accepted(id)
	if err == nil {
		err = checkFiles(a.Files)
	}
	if err != nil {
		return store.Revision{}, err
	}
	var revision store.Revision
	// The code may have been written in this working tree, or in the one it was proposed in.
	for _, root := range slices.Compact([]string{w.worktreeFor(a.Files), e.Origin.Worktree}) {
		err = w.exclusively(ctx, root, func(m *journal.Look) error {
			revision, err = w.markApplied(ctx, m, e, a)
			return err
		})
		if !errors.Is(err, ErrNotWritten) {
			break
		}
	}
	return revision, err
}

// accepted returns an entry if it is ready to be applied.
func (w *Workspace) accepted(id string) (*store.Entry, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	return e, e.Clone().Apply(nil, store.Origin{}, "", "", time.Time{})
}

func (w *Workspace) markApplied(ctx context.Context, m *journal.Look, e *store.Entry, a Applied) (store.Revision, error) {
	c := capturer{Look: m, project: w.Project, commit: a.Commit, lenient: len(a.Files) == 0, since: time.Now().Add(-justCommitted)}
	if e.Date.After(c.since) {
		c.since = e.Date
	}
	var names []string
	for _, f := range e.Files {
		if names = append(names, f.Path); c.lenient {
			a.Files = append(a.Files, FileRequest{Path: f.Path})
		}
	}
	targets, err := w.targets(m.Repo, a.Files)
	if err != nil {
		return store.Revision{}, err
	}
	if err := c.identify(ctx, w, a.Agent, targets); err != nil {
		return store.Revision{}, err
	}
	found, err := c.capture(ctx, targets)
	switch {
	case errors.Is(err, errNothingNew):
		return store.Revision{}, fmt.Errorf("%w: %w", ErrNotWritten, err)
	case err != nil:
		return store.Revision{}, err
	case len(found.deltas) == 0:
		return store.Revision{}, fmt.Errorf("%w: there is no unrecorded edit in %s; write it first, or name the files or the commit that hold it",
			ErrNotWritten, strings.Join(slices.Compact(names), ", "))
	}
	if err := ctx.Err(); err != nil {
		return store.Revision{}, err
	}
	return w.saveApplied(m, e, found, a)
}

func (w *Workspace) saveApplied(m *journal.Look, e *store.Entry, found captured, a Applied) (store.Revision, error) {
	if err := found.prepareToSave(w.Timeline); err != nil {
		return store.Revision{}, err
	}
	at := found.date(m, time.Time{})
	revision, err := w.Timeline.Update(e.ID, func(e *store.Entry) error {
		for _, d := range found.deltas {
			carryNotes(e.Files, d)
		}
		e.Agent = cmp.Or(a.Agent, e.Agent)
		return e.Apply(found.files(), found.origin(m), found.commit.ID, a.Note, at)
	})
	if err == nil {
		w.save(found.giveTo(revision.After, 0)...)
	}
	return revision, err
}

// carryNotes copies a proposal's line notes to the lines that were written as proposed.
func carryNotes(proposed []store.File, d *delta) {
	written, numbers := recordedSide(diff.FileHunks(&d.File), store.SideAfter)
	for i := range proposed {
		x := proposed[i].Explanations.After
		if x == nil || proposed[i].Path != d.Path {
			continue
		}
		lines, proposedNumbers := recordedSide(diff.FileHunks(&proposed[i]), store.SideAfter)
		match := diff.Match(len(lines), diff.Edits(trimEach(lines), trimEach(written)))
		for _, note := range x.Lines {
			if at := slices.Index(proposedNumbers, note.Line); at >= 0 && match[at] >= 0 {
				carried := d.explanation()
				carried.Summary, carried.Level, carried.Engine, carried.Model = x.Summary, x.Level, x.Engine, x.Model
				carried.Lines = append(carried.Lines, store.LineNote{Line: numbers[match[at]], Text: note.Text})
			}
		}
	}
}

// recordedSide returns the lines that hunks hold of one side, and the number of each.
func recordedSide(hunks []store.Hunk, side store.Side) (lines []string, numbers []int) {
	for _, h := range hunks {
		before, held, _ := diff.Split(h)
		start := h.NewStart
		if side == store.SideBefore {
			held, start = before, h.OldStart
		}
		for i, line := range held {
			lines, numbers = append(lines, line), append(numbers, start+i)
		}
	}
	return lines, numbers
}

func trimEach(lines []string) []string {
	trimmed := make([]string, len(lines))
	for i, line := range lines {
		trimmed[i] = strings.TrimSpace(line)
	}
	return trimmed
}
