package why

import (
	"context"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/journal"
	"code-timeline/capture/origin"
	"code-timeline/capture/repo"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// SurvivingSince returns those of a branch's entries that still explain something in its diff from a commit. An entry
// counts even if its lines were since reformatted, moved or corrected by a fix. An entry whose code git cannot see
// always counts.
func SurvivingSince(ctx context.Context, w *capture.Workspace, base string, entries []*store.Summary) ([]*store.Summary, error) {
	look, err := w.LookIn(ctx, "")
	if err != nil {
		return nil, err
	}
	var commits []repo.Node
	if head := look.Head.Commit; head != "" {
		if commits, err = look.Repo.Walk(ctx, []string{head}, slices.DeleteFunc([]string{base}, func(id string) bool { return id == "" })); err != nil {
			return nil, err
		}
	}
	t := survivalTally{tracer: newTracer(look), before: weave.None, after: func(s *weave.Step) bool { return s.Committed() || s.InEntry() }}
	if t.whole, err = look.Range(ctx, commits, look.Head.Commit, true); err != nil {
		return nil, err
	}
	// git is asked about all the files at once, which spares each trace its own questions.
	if _, err := look.OpenAll(ctx, t.pathsOf(entries)); err != nil {
		return nil, err
	}
	return t.surviving(ctx, entries)
}

// SurvivingIn is like SurvivingSince, for the entries of a commit that is being planned. earlier reports whether an
// entry goes into an earlier commit of the plan.
func SurvivingIn(ctx context.Context, s *capture.Survey, entries []*store.Summary, earlier func(entryID string) bool) ([]*store.Summary, error) {
	inCommit := map[string]bool{}
	for _, e := range entries {
		inCommit[e.ID] = true
	}
	t := survivalTally{tracer: newTracer(s.Look)}
	t.before = func(step *weave.Step) bool { return step.InEntry() && earlier(step.Owner.ID) }
	t.after = func(step *weave.Step) bool { return t.before(step) || step.InEntry() && inCommit[step.Owner.ID] }
	for _, state := range s.StatesOf(entries) {
		for _, file := range t.keepUncommitted(state) {
			file.layer = nil
		}
	}
	return t.surviving(ctx, entries)
}

// survivalTally adds up, file by file, how much of each entry shows in the diff between two versions.
type survivalTally struct {
	*tracer
	before, after weave.Selection
	of            map[string]survival
}

// survival is how much of an entry's work shows.
type survival struct {
	// made says that the entry made a meaningful edit, and kept that one such edit shows.
	made, kept bool
	// trace says that anything of it shows, if only a bracket, a blank line or the fact that a file exists.
	trace bool
}

func (t *survivalTally) surviving(ctx context.Context, entries []*store.Summary) ([]*store.Summary, error) {
	t.of = map[string]survival{}
	seen := map[*tracedFile]bool{}
	for _, path := range t.pathsOf(entries) {
		files, err := t.filesAt(ctx, path, "")
		if err != nil {
			return nil, err
		}
		for _, file := range files {
			if seen[file] {
				continue
			}
			seen[file] = true
			if err := t.add(ctx, file); err != nil {
				return nil, err
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(entries), func(e *store.Summary) bool {
		s, hasSteps := t.of[e.ID]
		return hasSteps && !s.kept && (s.made || !s.trace)
	}), nil
}

// pathsOf returns the entries' files that git can see.
func (t *survivalTally) pathsOf(entries []*store.Summary) (paths []string) {
	for _, e := range entries {
		for _, f := range e.Files {
			if journal.Tracked(f) && t.look.Repo.Inside(f.Path) {
				paths = append(paths, f.Path)
			}
		}
	}
	return paths
}

// note counts an edit for the entry that owns a step. An edit of only a blank line or a bracket is not meaningful.
func (t *survivalTally) note(step *weave.Step, meaningful, shows bool) {
	if step.InEntry() {
		t.noteEntry(step.Owner.ID, meaningful, shows)
	}
}

func (t *survivalTally) noteEntry(id string, meaningful, shows bool) {
	was := t.of[id]
	t.of[id] = survival{made: was.made || meaningful, kept: was.kept || meaningful && shows, trace: was.trace || shows}
}

func (t *survivalTally) add(ctx context.Context, file *tracedFile) error {
	old, now, shows := file.Read(t.before), file.Read(t.after), map[int]bool{}
	for _, e := range weave.Edits(old.Lines, now.Lines) {
		for _, at := range slices.Concat(old.At[e.OldStart:e.OldEnd], now.At[e.NewStart:e.NewEnd]) {
			shows[at] = true
		}
	}
	created, deleted := file.Name(t.before) == "", file.Name(t.after) == ""
	var arrived []tracedLine
	for at, l := range file.Weave {
		arrives, leaves := shows[at] && l.In(t.after), shows[at] && !l.In(t.after)
		// Having created a file does not keep an entry once all the file's content is another entry's.
		exists := created && l.Added == file.Weave[0].Added && weave.IsFact(l.Text) && !strings.HasPrefix(l.Text, weave.FactContent)
		meaningful := weave.HasWords(l.Text) && !exists
		first := t.beforeReverts(file.Weave, at)
		t.note(l.Added, meaningful, arrives && first == at)
		t.note(l.Removed, deleted && weave.IsFact(l.Text), leaves)
		if arrives && meaningful {
			arrived = append(arrived, tracedLine{file, first})
		}
	}
	writers, err := t.writersOfEach(ctx, arrived)
	if err != nil {
		return err
	}
	for _, e := range slices.Concat(writers...) {
		t.noteEntry(e.ID, true, true)
	}
	t.addRemovals(file.Weave, shows)
	t.addCorrected(file.Weave, shows)
	return nil
}

// maxCorrected bounds the pairs of lines that are compared in one edit. A larger edit is a rewrite, and no correction.
const maxCorrected = 1 << 12

// addCorrected credits an entry with its lines that a fix replaced with similar ones, if those show in the diff. The
// fix only says what was wrong with the lines. The earlier entry is still the reason that the code is there.
func (t *survivalTally) addCorrected(w weave.Weave, shows map[int]bool) {
	corrected := map[int]bool{}
	stands := func(at int) bool { return corrected[at] || shows[at] && w[at].In(t.after) }
	for _, step := range slices.Backward(w.Steps()) {
		if !step.InEntry() || !t.after(step) {
			continue
		}
		if e := t.look.Index.Find(step.Owner.ID); e == nil || e.Fixes == "" {
			continue
		}
		for _, r := range w.Replacements(step) {
			if len(r.Added)*len(r.Removed) > maxCorrected {
				continue
			}
			for _, at := range r.Removed {
				corrected[at] = slices.ContainsFunc(r.Added, func(now int) bool { return stands(now) && origin.Alike(w[at].Text, w[now].Text) })
				if corrected[at] && weave.HasWords(w[at].Text) && t.after.Picks(w[at].Added) {
					t.note(w[at].Added, true, true)
				}
			}
		}
	}
}

// revertedBy returns the entries that a step's entry reverts.
func (t *survivalTally) revertedBy(step *weave.Step) []string {
	if step.InEntry() {
		if e := t.look.Index.Find(step.Owner.ID); e != nil {
			return e.Reverts
		}
	}
	return nil
}

// beforeReverts returns the index of the line that a revert put back with the given one, or else the given index.
// That is the nearest line with the same text that a reverted entry removed.
func (t *survivalTally) beforeReverts(w weave.Weave, at int) int {
	reverted := t.revertedBy(w[at].Added)
	for distance := 1; distance < len(w) && len(reverted) > 0; distance++ {
		for _, i := range [...]int{at - distance, at + distance} {
			if i >= 0 && i < len(w) && w[i].Text == w[at].Text && w[i].Removed.InEntry() && w[i].Removed.Seq < w[at].Added.Seq && slices.Contains(reverted, w[i].Removed.Owner.ID) {
				return t.beforeReverts(w, i)
			}
		}
	}
	return at
}

// addRemovals counts the edits that mostly remove lines. Lines that a step removed only to replace them do not count
// for it once the replacement is gone.
func (t *survivalTally) addRemovals(w weave.Weave, shows map[int]bool) {
	count := func(lines []int, keep func(at int) bool) int {
		return len(slices.DeleteFunc(slices.Clone(lines), func(at int) bool { return !weave.HasWords(w[at].Text) || !keep(at) }))
	}
	every := func(int) bool { return true }
	// emptied holds the places that end up with lines gone and none added, whoever removed the last of them.
	emptied := map[int]bool{}
	for start, end := range w.Runs(t.before.Not()) {
		var run []int
		for at := start; at < end; at++ {
			run = append(run, at)
		}
		if shown := count(run, func(at int) bool { return shows[at] }); shown > 0 && count(run, func(at int) bool { return shows[at] && w[at].In(t.after) }) == 0 {
			for _, at := range run {
				emptied[at] = true
			}
		}
	}
	replacementsOf := w.ReplacementFinder()
	for _, step := range w.Steps() {
		if !step.InEntry() || t.before(step) {
			continue
		}
		for _, r := range replacementsOf(step) {
			if least := 2 * count(r.Added, every); count(r.Removed, every) > least {
				t.note(step, true, count(r.Removed, func(at int) bool { return shows[at] || emptied[at] && len(t.revertedBy(step)) == 0 }) > least)
			}
		}
	}
}
