package regroup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture"
	"code-timeline/capture/delta"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// SplitRequest names the edits to move out of a change.
type SplitRequest struct {
	ID string
	// At has line numbers as the files have them today. A span without lines is a whole file.
	At []capture.Span
	// InDiff has the line numbers of the entry's own diff.
	InDiff []journal.DiffLines
}

// SplitPlan is a change cut in two. Kept applies first, and Moved on top of it.
type SplitPlan struct {
	Entry       *store.Entry
	Kept, Moved []store.File

	deltas  []newPiece
	threads []string
}

// choice is what a split takes of one of the entry's files.
type choice struct {
	whole bool
	lineSelection
}

// PrepareSplit works out both halves of a split. It changes nothing.
func PrepareSplit(ctx context.Context, w *capture.Workspace, req SplitRequest) (*SplitPlan, error) {
	e, err := regroupable(w, req.ID, "split")
	if err != nil {
		return nil, err
	}
	l, err := w.LookIn(ctx, e.Origin.Worktree)
	if err != nil {
		return nil, err
	}
	s := splitter{Look: l, entry: e, texts: textsOf(ctx, w, l), choices: make([]choice, len(e.Files))}
	for i := range s.choices {
		s.choices[i].lineSelection = newLineSelection()
	}
	for _, span := range req.At {
		if err := s.chooseToday(ctx, span); err != nil {
			return nil, err
		}
	}
	for _, lines := range req.InDiff {
		if err := s.chooseInDiff(lines); err != nil {
			return nil, err
		}
	}
	plan, err := s.plan()
	if err != nil {
		return nil, err
	}
	for _, th := range e.Threads {
		if s.takes(th.Anchor, w.InDiff(e, th.Anchor)) {
			plan.threads = append(plan.threads, th.ID)
		}
	}
	return plan, nil
}

type splitter struct {
	*journal.Look
	entry *store.Entry
	texts textSource
	// choices has one element for each of the entry's files.
	choices []choice
}

// hasLines reports whether a file's delta can be split by lines. If not, it can only move whole.
func hasLines(f *store.File) bool {
	return f.Content == store.ContentText && len(f.Hunks) > 0 && f.Kind != store.FileDeleted && !diff.ChangesType(f.OldMode, f.Mode)
}

func (s *splitter) onlyWhole(f *store.File) error {
	return fmt.Errorf("what %s did to %s cannot be cut by lines; take the whole file", store.ShortID(s.entry.ID), f.Path)
}

func (s *splitter) chooseInDiff(lines journal.DiffLines) error {
	if lines.File < 0 || lines.File >= len(s.choices) {
		return fmt.Errorf("%s has no file number %d", store.ShortID(s.entry.ID), lines.File+1)
	}
	switch f, c := &s.entry.Files[lines.File], &s.choices[lines.File]; {
	case lines.LineStart == 0:
		c.whole = true
	case !hasLines(f) && lines.LineStart <= 1 && lines.LineEnd >= max(f.Added, f.Removed):
		c.whole = true
	case !hasLines(f):
		return s.onlyWhole(f)
	default:
		c.Add(f, lines.Side, lines.LineStart, max(lines.LineStart, lines.LineEnd))
	}
	return nil
}

func (s *splitter) chooseToday(ctx context.Context, span capture.Span) error {
	var names []string
	var places []capture.Span
	named, found := false, false
	for i := range s.entry.Files {
		f := &s.entry.Files[i]
		today := s.today(ctx, f.Path)
		if names = append(names, f.Path); !slices.Contains([]string{f.Path, f.OldPath, today}, span.Path) {
			continue
		}
		if named = true; span.LineStart == 0 {
			s.choices[i].whole, found = true, true
			continue
		}
		if !hasLines(f) {
			return s.onlyWhole(f)
		}
		numbers, err := s.numbersToday(ctx, i, today)
		if err != nil {
			return err
		}
		found = s.chooseRange(i, numbers, span) || found
		for _, place := range capture.SpansOf(today, editsOf(f), len(numbers)) {
			if place.LineStart > 0 {
				places = append(places, capture.Span{Path: today, LineStart: numbers[place.LineStart-1], LineEnd: numbers[place.LineEnd-1]})
			}
		}
	}
	switch id := store.ShortID(s.entry.ID); {
	case !named:
		return fmt.Errorf("%s does not change %s; its files are %s", id, span.Path, strings.Join(slices.Compact(names[:min(len(names), 20)]), ", "))
	case !found:
		return fmt.Errorf("%s touches no edit of %s; today those are at lines %s", span, id, capture.ListLines(places))
	}
	return nil
}

// today returns the name that a file has now.
func (s *splitter) today(ctx context.Context, path string) string {
	if !s.Repo.Stat(path).Exists() {
		if state, err := s.Follow(ctx, path); err == nil {
			return state.Today(path)
		}
	}
	return path
}

// numbersToday returns, for each line of one of the entry's files as the entry left it, that line's number on disk. A
// line that has since been rewritten gets the number of the line in its place. If the file is gone, the lines keep
// their numbers.
func (s *splitter) numbersToday(ctx context.Context, file int, path string) ([]int, error) {
	_, after, err := s.texts(piece{Entry: s.entry, Index: file})
	if err != nil {
		return nil, err
	}
	now, err := s.OnDisk(ctx, path)
	if err != nil || len(now.Lines) == 0 {
		numbers := make([]int, len(after))
		for i := range numbers {
			numbers[i] = i + 1
		}
		return numbers, nil
	}
	match, disk := weave.Align(after, now.Lines), s.DiskLinesOf(ctx, path, now)
	numbers, above := make([]int, len(after)), -1
	for i, at := range match {
		if at < 0 {
			below := len(now.Lines)
			if next := slices.IndexFunc(match[i:], func(at int) bool { return at >= 0 }); next >= 0 {
				below = match[i+next]
			}
			at = max(min(above+1, below-1), above, 0)
		}
		numbers[i], above = disk.OnDisk(at+1), at
	}
	return numbers, nil
}

// chooseRange takes a piece's new lines within a span, the lines that they replace, and the removals there.
func (s *splitter) chooseRange(file int, numbers []int, span capture.Span) bool {
	f, c := &s.entry.Files[file], s.choices[file]
	above, _ := slices.BinarySearch(numbers, span.LineStart)
	last, _ := slices.BinarySearch(numbers, max(span.LineStart, span.LineEnd)+1)
	if last <= above && len(numbers) > 0 {
		return false
	}
	found := c.Add(f, store.SideAfter, above+1, last)
	c.WithReplaced(f)
	edits := editsOf(f)
	for _, i := range delta.TouchedEdits(edits, above+1, last, len(numbers)) {
		if e := edits[i]; e.Added() == 0 {
			found = c.Add(f, store.SideBefore, e.OldStart+1, e.OldEnd)
		}
	}
	return found
}

func (s *splitter) plan() (*SplitPlan, error) {
	plan := &SplitPlan{Entry: s.entry}
	for i := range s.entry.Files {
		kept, moved, err := s.cut(i)
		if err != nil {
			return nil, err
		}
		if kept != nil {
			if err := mustNotRestOn(&kept.File, plan.Moved); err != nil {
				return nil, err
			}
			plan.Kept, plan.deltas = append(plan.Kept, kept.File), append(plan.deltas, *kept)
		}
		if moved != nil {
			plan.Moved, plan.deltas = append(plan.Moved, moved.File), append(plan.deltas, *moved)
		}
	}
	switch {
	case len(plan.Moved) == 0:
		return nil, errors.New("no changed line is selected; name the files or the lines to move")
	case len(plan.Kept) == 0:
		return nil, fmt.Errorf("that is all of %s, so nothing would be left of it; reword it instead", store.ShortID(s.entry.ID))
	}
	return plan, nil
}

// cut returns what stays and what moves of one of the entry's files. Either may be nil.
func (s *splitter) cut(file int) (kept, moved *newPiece, err error) {
	c, all := &s.choices[file], &newPiece{File: s.entry.Files[file]}
	if c.whole = c.whole || !c.Empty() && c.Covers(&all.File); c.whole {
		return nil, all, nil
	} else if c.Empty() {
		return all, nil, nil
	}
	first, second, err := splitPiece(piece{Entry: s.entry, Index: file}, c.lineSelection, s.texts)
	// Lines that a squash shows as removed and added again may come to nothing on their own.
	switch {
	case err != nil || len(second.Hunks) == 0:
		return all, nil, err
	case len(first.Hunks) == 0 && first.Kind == store.FileModified && first.OldMode == first.Mode:
		c.whole = true
		return nil, all, nil
	}
	return &first, &second, nil
}

// mustNotRestOn fails if a file that is kept builds on one that is moved. The new entry comes after the old one, so the
// patches would not apply in order.
func mustNotRestOn(kept *store.File, moved []store.File) error {
	for i := range moved {
		m := &moved[i]
		added, _ := delta.AddedLines(m)
		rewrites := slices.ContainsFunc(kept.Hunks, func(h store.Hunk) bool {
			return slices.ContainsFunc(h.Lines, func(line store.HunkLine) bool {
				return line.Kind() == store.LineRemoved && slices.Contains(added, line.Text())
			})
		})
		if m.OldPath == kept.Path || m.Path == kept.SourcePath() && (rewrites || m.Kind != store.FileModified || !hasLines(m) || !hasLines(kept)) {
			return fmt.Errorf("no exact patch exists: the entry's edit at %s builds on what is to be moved; move that edit too",
				capture.Span{Path: kept.Path, LineStart: kept.LineStart, LineEnd: kept.LineEnd})
		}
	}
	return nil
}

// takes reports whether a comment goes with the moved edits. inDiff is where its lines are in the entry's diff.
func (s *splitter) takes(a store.Anchor, inDiff capture.Span) bool {
	moved, kept := false, false
	for i := range s.entry.Files {
		f, c := &s.entry.Files[i], s.choices[i]
		if f.Path != a.Path && f.Path != inDiff.Path {
			continue
		}
		quoted := newLineSelection()
		quoted.Add(f, a.Side, inDiff.LineStart, inDiff.LineEnd)
		moved, kept = moved || c.whole || quoted.Shares(c.lineSelection), kept || !c.whole && !quoted.Within(c.lineSelection)
	}
	return moved && !kept
}

// Split moves the planned edits into a new entry, which follows the old one in its topic. Undo takes it back.
func Split(ctx context.Context, w *capture.Workspace, plan *SplitPlan, title, why string) (result Result, err error) {
	e, words := plan.Entry, capture.Wording(title, why, w.Person(ctx))
	err = w.Exclusively(ctx, e.Origin.Worktree, func(l *journal.Look) error {
		fresh := &store.Entry{
			ID: store.NewID(), Status: store.StatusChange, Date: justAfter(l.Index, e), Title: words.Title, Explanation: words.Explanation,
			Author: e.Author, Agent: e.Agent, Origin: e.Origin, Commit: e.Commit, Topic: l.Index.Topics().Beside(e.Summary()),
		}
		fresh.Origin.Call = ""
		if _, err := keepDeltas(w, plan.deltas...); err != nil {
			return err
		}
		entries, err := w.Timeline.Split(
			store.MemberCode{Entry: e, Role: store.SplitSource, Patch: store.Patch{Date: e.Date, Base: e.Origin.Base, Files: plan.Kept}},
			store.MemberCode{Entry: fresh, Role: store.SplitOff, Patch: store.Patch{Date: fresh.Date, Base: e.Origin.Base, Files: plan.Moved}},
			plan.threads, words.By)
		if err == nil {
			result = Result{entries[1], entries[:1]}
			noteRegrouped(ctx, w, l, entries)
		}
		return err
	})
	return result, err
}

// justAfter returns a date between an entry and the next one.
func justAfter(index *store.Index, e *store.Entry) time.Time {
	gap := 2 * time.Millisecond
	if next := slices.IndexFunc(index.All(), func(s *store.Summary) bool { return s.Date.After(e.Date) }); next >= 0 {
		gap = min(gap, index.All()[next].Date.Sub(e.Date))
	}
	return e.Date.Add(max(gap/2, time.Nanosecond))
}
