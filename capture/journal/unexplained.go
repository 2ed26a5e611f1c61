package journal

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture/diff"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
)

// OpenEdit is a change that no entry owns. It is one edit to a file's text or, if Whole is set, everything that
// happened to a file which was created, deleted or renamed or has no edits to its text.
type OpenEdit struct {
	Change
	// Edit is zero if Whole is set.
	Edit  diff.Edit
	Whole bool
	// Actor is unknown unless one actor made all of it.
	Actor weave.Actor
	// Actors lists everyone who made some of it.
	Actors []weave.Actor
	// Rewrites is the newest entry's step whose lines this edit removes, or nil if it removes no entry's lines.
	Rewrites *weave.Step

	before, after weave.View
}

// undoneLines marks the weave's lines in each place that is back to HEAD's version because an edit with no entry has
// undone an entry's edit.
func undoneLines(w weave.Weave) []bool {
	undone := make([]bool, len(w))
	unowned := func(s *weave.Step) bool { return s.Uncommitted() && s.Unowned() }
	if !w.Has(unowned) {
		return undone
	}
	everywhere := w.Same(weave.All, (*weave.Step).Committed)
	for start, end := range w.Runs((*weave.Step).Uncommitted) {
		if run := w[start:end]; everywhere || run.Has(unowned) && run.Same(weave.All, (*weave.Step).Committed) {
			for i := start; i < end; i++ {
				undone[i] = true
			}
		}
	}
	return undone
}

// OpenEdits lists the uncommitted edits that still need a reason. Those that only restore HEAD's version of a place are
// returned separately, in undoings. The state must be settled.
func (s *State) OpenEdits() (edits, undoings []OpenEdit) {
	for i, w := range s.files {
		if !w.Has(Unexplained) {
			continue
		}
		undone := undoneLines(w)
		for _, e := range s.changeOf(i, Unexplained).split() {
			if lines := e.lines(); slices.ContainsFunc(lines, func(at int) bool { return !undone[at] }) {
				edits = append(edits, e)
			} else {
				undoings = append(undoings, e)
			}
		}
	}
	return edits, undoings
}

// split cuts a change into its edits, and says who made each and whose lines it rewrites.
func (c Change) split() []OpenEdit {
	if c.Empty() {
		return nil
	}
	w := c.state.files[c.file]
	before, after := w.Read(c.steps.Not()), w.Read(weave.All)
	list := []OpenEdit{{Change: c, Whole: true}}
	if edits := c.Edits(); len(edits) > 0 && c.OldPath == "" && c.Before.Exists() && c.After.Exists() {
		list = nil
		for _, e := range edits {
			for _, piece := range c.byActor(e, before.At[weave.Facts(before.Lines):], after.At[weave.Facts(after.Lines):]) {
				list = append(list, OpenEdit{Change: c, Edit: piece})
			}
		}
	}
	for i := range list {
		e := &list[i]
		e.before, e.after = before, after
		for _, at := range e.lines() {
			l := w[at]
			for _, step := range [...]*weave.Step{l.Added, l.Removed} {
				if c.steps.Picks(step) && !slices.Contains(e.Actors, step.Actor) {
					e.Actors = append(e.Actors, step.Actor)
				}
			}
			if l.Added.InEntry() && c.steps.Picks(l.Removed) && (e.Rewrites == nil || l.Added.Seq > e.Rewrites.Seq) {
				e.Rewrites = l.Added
			}
		}
		if len(e.Actors) == 1 {
			e.Actor = e.Actors[0]
		}
	}
	return list
}

// lines returns the index in the weave of each line that the edit removes or adds.
func (e OpenEdit) lines() []int {
	if e.Whole {
		w := e.state.files[e.file]
		return slices.DeleteFunc(slices.Concat(e.before.At, e.after.At), func(at int) bool { return !w[at].Touched(e.steps) })
	}
	before, after := e.before.At[weave.Facts(e.before.Lines):], e.after.At[weave.Facts(e.after.Lines):]
	return slices.Concat(before[e.Edit.OldStart:e.Edit.OldEnd], after[e.Edit.NewStart:e.Edit.NewEnd])
}

// Undoings returns the open edits that restore HEAD's version of a place which the given uncommitted entry changed.
func (s *State) Undoings(entryID string) []OpenEdit {
	_, undoings := s.OpenEdits()
	return slices.DeleteFunc(undoings, func(e OpenEdit) bool {
		w, lines := s.files[e.file], e.lines()
		for start, end := range w.Runs((*weave.Step).Uncommitted) {
			here := slices.ContainsFunc(lines, func(at int) bool { return start <= at && at < end })
			if here && w[start:end].Has(func(step *weave.Step) bool { return step.Uncommitted() && step.Owner.ID == entryID }) {
				return false
			}
		}
		return true
	})
}

// Loss is one line of drift. An edit with no entry has removed a line that an entry added, or has put back a line that
// an entry removed.
type Loss struct {
	EntryID, Path string
	// Line is the number of that place in today's file, or 0 for the file as a whole.
	Line int
	Text string
	// By is the step that did it.
	By weave.Step
	// Undone says that the place is back to HEAD's version, so that there is no unexplained line to show for it.
	Undone bool
}

// Losses lists the drift in the state's files, in order. The state must be settled.
func (s *State) Losses() []Loss {
	var losses []Loss
	for _, w := range s.files {
		if !w.Has((*weave.Step).Unowned) {
			continue
		}
		path, undone, today := w.Name(weave.All), undoneLines(w), numbersToday(w)
		if names := w.Names(); path == "" && len(names) > 0 {
			path = names[len(names)-1]
		}
		rewritten := map[string]int{}
		for _, l := range w {
			if l.Removed == nil && l.Added.InEntry() {
				rewritten[l.Text] = l.Added.Seq
			}
		}
		for i, l := range w {
			again, known := rewritten[l.Text]
			switch {
			case !l.Added.InEntry() || !l.Removed.Unowned() || known && again > l.Removed.Seq:
			case l.Removed.Status == weave.Dismissed && l.Added.Committed():
			case weave.IsFact(l.Text):
				if strings.HasPrefix(l.Text, weave.FactContent) || undone[i] {
					losses = append(losses, Loss{l.Added.Owner.ID, path, 0, path, *l.Removed, undone[i]})
				}
			case undone[i] || weave.HasWords(l.Text) && !gainedNewline(w, i):
				losses = append(losses, Loss{l.Added.Owner.ID, path, today[i], l.Text, *l.Removed, undone[i]})
			}
		}
		losses = append(losses, restored(w, path, undone, today)...)
	}
	return slices.CompactFunc(losses, func(a, b Loss) bool { return a == b && a.Text == a.Path })
}

// restored lists the lines that an entry removed and that have been put back. It skips the places where the entry also
// added lines, since Losses reports those.
func restored(w weave.Weave, path string, undone []bool, today []int) []Loss {
	var losses []Loss
	for start, end := range w.Runs((*weave.Step).Uncommitted) {
		run := w[start:end]
		if !undone[start] || slices.ContainsFunc(run, func(l weave.Line) bool { return l.Added.InEntry() && l.Added.Uncommitted() && l.Removed.Unowned() }) {
			continue
		}
		for i, l := range run {
			if l.Removed.InEntry() && !l.Added.Uncommitted() {
				loss := Loss{EntryID: l.Removed.Owner.ID, Path: path, Line: today[start+i], Text: l.Text, Undone: true}
				if weave.IsFact(l.Text) {
					loss.Line, loss.Text = 0, path
				}
				losses = append(losses, loss)
			}
		}
	}
	return losses
}

// gainedNewline reports whether a file's last line was removed only to be added again with a newline.
func gainedNewline(w weave.Weave, at int) bool {
	return !strings.HasSuffix(w[at].Text, "\n") && slices.ContainsFunc(w[at:], func(l weave.Line) bool {
		return l.Removed == nil && strings.TrimRight(l.Text, "\r\n") == w[at].Text
	})
}

// numbersToday returns, for each line of a weave, its number in today's file. A removed line gets the number of the
// line that is now in its place.
func numbersToday(w weave.Weave) []int {
	numbers, count := make([]int, len(w)), 0
	for i, l := range w {
		if numbers[i] = count + 1; l.Removed == nil && !weave.IsFact(l.Text) {
			count++
		}
	}
	for i := range numbers {
		numbers[i] = min(numbers[i], count)
	}
	return numbers
}

// Place is a run of today's lines in a file. Zeros stand for the whole file.
type Place struct {
	Path               string
	LineStart, LineEnd int
}

// OpenInCommits lists the places where today's files differ from those in the commit base because of committed edits
// that no entry explains. Only the selected steps count. The state must be settled.
func (s *State) OpenInCommits(ctx context.Context, base string, steps weave.Selection) ([]Place, error) {
	open := weave.Selection(func(step *weave.Step) bool { return step.Committed() && step.Status == weave.Open && steps(step) })
	if !s.files.has(open) {
		return nil, nil
	}
	then, err := s.inCommit(ctx, base, s.Paths)
	if err != nil {
		return nil, err
	}
	added, removed := netLines(then, s.top)
	var places []Place
	for _, w := range s.files {
		path, today := w.Name(weave.All), numbersToday(w)
		if names := w.Names(); path == "" && len(names) > 0 {
			path = names[0]
		}
		// An edit that later ones have taken back is no part of what the branch changes.
		counts := func(l weave.Line) bool {
			return open.Picks(l.Added) && l.Removed == nil && added[l.Text] || open.Picks(l.Removed) && !open.Picks(l.Added) && removed[l.Text]
		}
		for start, end := range w.Runs(open) {
			if !slices.ContainsFunc(w[start:end], counts) {
				continue
			}
			place := Place{Path: path}
			for i := start; i < end && !weave.IsFact(w[start].Text); i++ {
				if place.LineStart = today[start]; w[i].Removed == nil || i == start {
					place.LineEnd = today[i]
				}
			}
			if last := len(places) - 1; last >= 0 && places[last].Path == path && (places[last].LineStart == 0 || place.LineStart == 0) {
				place.LineStart, place.LineEnd = max(place.LineStart, places[last].LineStart), max(place.LineEnd, places[last].LineEnd)
				places = places[:last]
			}
			places = append(places, place)
		}
	}
	return places, nil
}

// netLines returns the lines that the difference between two trees adds and removes.
func netLines(from, to Tree) (added, removed map[string]bool) {
	added, removed = map[string]bool{}, map[string]bool{}
	for _, path := range union(from, to).paths() {
		before, after := from.At(path).woven(path), to.At(path).woven(path)
		for _, e := range weave.Edits(before, after) {
			for _, line := range before[e.OldStart:e.OldEnd] {
				removed[line] = true
			}
			for _, line := range after[e.NewStart:e.NewEnd] {
				added[line] = true
			}
		}
	}
	return added, removed
}

// OnlyStaged returns a state whose open steps are what the index holds of the files and the disk does not, or nil if there is none.
func (s *State) OnlyStaged(index map[string]repo.Staged) (*State, error) {
	staged := Tree{}
	for _, path := range s.Paths {
		if index[path].Conflicted || s.Disk.Nested(path) {
			return nil, nil
		}
		blob, err := s.Repo.ReadStaged(index[path])
		if err != nil {
			return nil, err
		}
		staged.set(path, s.versionAt(path, blob))
	}
	if staged.equal(s.base) || staged.equal(s.top) {
		return nil, nil
	}
	var seen files
	for _, w := range s.files {
		if w = w.Flatten((*weave.Step).Committed); len(w) > 0 {
			seen = append(seen, w)
		}
	}
	x, _ := (&search{Look: s.Look, start: s.base, target: staged}).compare(seen, weave.Always)
	last := seen.nextSeq()
	for i, w := range x.files {
		x.files[i] = w.Flatten(func(step *weave.Step) bool { return step.Seq <= last })
	}
	// The index may also hold entries that have since left the disk.
	if !x.files.has(weave.All) || s.searchNotInHead(s.base, staged, s.Head.Commit).run().unexplained == 0 {
		return nil, nil
	}
	return &State{Look: s.Look, Paths: s.Paths, History: &History{}, files: x.files, base: s.base, top: staged, filters: s.filters, settled: true}, nil
}
