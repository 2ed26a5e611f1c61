package revert_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/capturetest"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo/repotest"
	"code-timeline/capture/revert"
	"code-timeline/store"
)

var revertSeeds = flag.Int("revert.seeds", 2, "how many random histories TestRevertAgainstGit plays")

// filesOn returns each file of a working tree, with its kind and permissions before its content.
func filesOn(r *repotest.Repo) map[string]string {
	files := map[string]string{}
	check(filepath.WalkDir(r.Dir, func(path string, d fs.DirEntry, err error) error {
		name := filepath.ToSlash(must(filepath.Rel(r.Dir, path)))
		switch {
		case name == ".git":
			return fs.SkipDir
		case d.Type() == fs.ModeSymlink:
			files[name] = "link " + must(os.Readlink(path))
		case !d.IsDir():
			files[name] = must(d.Info()).Mode().String() + " " + r.Read(name)
		}
		return err
	}))
	return files
}

func wantFiles(t *testing.T, what string, got, want map[string]string) {
	t.Helper()
	for _, name := range slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want))) {
		equal(t, what+": "+name, got[name], want[name])
	}
}

// everything describes the entries, the writer of each line, and what the survey finds.
func (s *shop) everything() string {
	var out strings.Builder
	survey := s.Survey()
	for _, summary := range survey.Index.All() {
		e := must(s.W.Timeline.Get(summary.ID))
		fmt.Fprintf(&out, "%s %s %s %q\n%s", e.Title, e.Status, survey.State(e.ID), e.DecisionNote, diff.Patch(e.Files))
	}
	for _, path := range slices.Sorted(maps.Keys(filesOn(s.Repo))) {
		blames, _ := s.W.Why(s.T.Context(), path, 0)
		for _, b := range blames {
			fmt.Fprintf(&out, "%s:%d-%d %s\n", path, b.LineStart, b.LineEnd, b.Entry.Title)
		}
	}
	return out.String() + s.unaccounted()
}

// unaccounted lists the lines of the unexplained edits, and the entries with drift.
func (s *shop) unaccounted() string {
	var all []string
	survey := s.Survey()
	for _, u := range survey.Unexplained {
		all = append(all, changedLines(must(s.W.UnexplainedFiles(s.T.Context(), u))...))
	}
	for _, u := range survey.UnexplainedCommits {
		all = append(all, "commit "+u.Commit.Subject)
	}
	for _, d := range survey.Drifted {
		all = append(all, "drift "+d.Entry.Title)
	}
	slices.Sort(all)
	return strings.Join(all, "; ")
}

// randomWork makes the same random edits in a project and in a twin, where each is a commit that git can revert.
type randomWork struct {
	*shop
	twin    *repotest.Repo
	random  *rand.Rand
	written int
	// commits holds the twin's commit for each entry.
	commits map[string]string
	made    []*store.Entry
}

func (w *randomWork) lines(n int) (lines []string) {
	for range n {
		if w.written++; w.random.IntN(5) == 0 {
			lines = append(lines, []string{"}\n", "\n"}[w.random.IntN(2)])
		} else {
			lines = append(lines, fmt.Sprintf("text %d\n", w.written))
		}
	}
	return lines
}

func (w *randomWork) both(do func(*repotest.Repo)) {
	do(w.Repo)
	do(w.twin)
}

func (w *randomWork) write(path, content string) {
	w.both(func(r *repotest.Repo) { r.Write(path, content) })
}

// edit does something to one file, and returns its names.
func (w *randomWork) edit(textOnly bool) []string {
	paths := slices.Sorted(maps.Keys(filesOn(w.Repo)))
	path, fresh := paths[w.random.IntN(len(paths))], fmt.Sprintf("dir%d/new%d.txt", w.written%2, w.written)
	content := w.Read(path)
	w.written++
	switch kind := w.random.IntN(16); {
	case textOnly && !strings.Contains(content, "\x00"):
	case strings.Contains(content, "\x00"):
		w.write(path, fmt.Sprint("\x00", w.written))
		return []string{path}
	case kind == 0:
		w.write(fresh, strings.Join(w.lines(8), ""))
		return []string{fresh}
	case kind == 1 && len(paths) > 2:
		w.both(func(r *repotest.Repo) { r.Remove(path) })
		return []string{path}
	case kind == 2:
		w.write(fresh, content)
		w.both(func(r *repotest.Repo) { r.Remove(path) })
		return []string{fresh, path}
	case kind == 3:
		w.both(func(r *repotest.Repo) { check(os.Chmod(r.Path(path), must(os.Stat(r.Path(path))).Mode()^0o111)) })
		return []string{path}
	}
	lines := diff.Lines(content)
	for range 1 + w.random.IntN(2) {
		at := w.random.IntN(len(lines) + 1)
		lines = slices.Replace(lines, at, min(at+w.random.IntN(3), len(lines)), w.lines(w.random.IntN(4))...)
	}
	if edited := strings.Join(lines, ""); edited == content {
		w.write(path, fmt.Sprintf("top %d\n%s", w.written, content))
	} else {
		w.write(path, edited)
	}
	return []string{path}
}

func playRandomWork(t *testing.T, seed int) *randomWork {
	t.Parallel()
	r := repotest.New(t)
	w := &randomWork{shop: &shop{&capturetest.Shop{Repo: r}}, twin: repotest.New(t), random: rand.New(rand.NewPCG(uint64(seed), 14)), commits: map[string]string{}}
	w.write("a.txt", strings.Join(w.lines(30), ""))
	w.write("crlf.txt", strings.ReplaceAll(strings.Join(w.lines(20), ""), "\n", "\r\n"))
	w.write("unended.txt", strings.Join(w.lines(12), "")+"the end")
	w.write("logo.bin", "\x00logo")
	w.both(func(r *repotest.Repo) { r.Commit("Start") })
	w.shop = link(t, r)
	// The first entries are committed, each by itself or several together.
	const entries = 6
	committed := []int{0, entries, 3}[seed%3]
	for i := range entries {
		e := w.Record(w.edit(false)...)
		w.made, w.commits[e.ID] = append(w.made, e), w.twin.Commit(e.Title)
		if i < committed && (i == committed-1 || w.random.IntN(2) == 0) {
			w.Commit("Commit " + e.Title)
		}
	}
	if w.random.IntN(2) == 0 {
		w.edit(true)
		w.twin.Commit("By hand")
	}
	return w
}

// byGit returns the twin's files after git has reverted an entry's commit, or nil if git finds a conflict.
func (w *randomWork) byGit(e *store.Entry) map[string]string {
	defer w.twin.Git("reset", "--hard", "--quiet")
	if _, err := w.twin.Try("", "-c", "merge.directoryRenames=false", "revert", "--no-commit", w.commits[e.ID]); err != nil {
		return nil
	}
	return filesOn(w.twin)
}

// revertAndUndo checks that a revert leaves nothing more to account for, and that undoing it changes nothing at all. It returns the files in between.
func (w *randomWork) revertAndUndo(plan *revert.Plan) map[string]string {
	t := w.T
	files, everything, unaccounted := filesOn(w.Repo), w.everything(), w.unaccounted()
	index := w.Git("ls-files", "--stage") + w.Git("rev-parse", "HEAD")
	done := w.carryOut(plan)
	reverted := filesOn(w.Repo)
	if unaccounted == "" {
		equal(t, "unaccounted after the revert", w.unaccounted(), "")
	}
	w.W = must(capture.Open(w.W.Store, "", w.Dir))
	if err := revert.Undo(t.Context(), w.W, done.ID); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, "after the undo", filesOn(w.Repo), files)
	equal(t, "after the undo", w.everything(), everything)
	equal(t, "git's index and HEAD", w.Git("ls-files", "--stage")+w.Git("rev-parse", "HEAD"), index)
	return reverted
}

// changedIn lists each line that an entry removes from its first file, or adds to it.
func changedIn(e *store.Entry) (lines []journal.DiffLines) {
	for _, h := range e.Files[0].Hunks {
		_, _, edits := diff.Split(h)
		for _, edit := range edits {
			for at := h.OldStart + edit.OldStart; at < h.OldStart+edit.OldEnd; at++ {
				lines = append(lines, journal.DiffLines{Side: store.SideBefore, LineStart: at, LineEnd: at})
			}
			for at := h.NewStart + edit.NewStart; at < h.NewStart+edit.NewEnd; at++ {
				lines = append(lines, journal.DiffLines{Side: store.SideAfter, LineStart: at, LineEnd: at})
			}
		}
	}
	return lines
}

func (s *shop) plan(req revert.Request) *revert.Plan {
	s.T.Helper()
	plan, err := revert.Prepare(s.T.Context(), s.W, req)
	if err != nil {
		s.T.Fatal(err)
	}
	return plan
}

func (s *shop) carryOut(plan *revert.Plan) revert.Result {
	s.T.Helper()
	done, err := revert.Apply(s.T.Context(), s.W, plan, "No.")
	if err != nil {
		s.T.Fatal(err)
	}
	return done
}

func TestRevertAgainstGit(t *testing.T) {
	t.Parallel()
	for seed := range *revertSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			w := playRandomWork(t, seed)
			for _, e := range w.made {
				t.Log("reverting", e.Title, "\n"+diff.Patch(e.Files))
				want, req := w.byGit(e), revert.Request{ID: e.ID}
				plan, err := revert.Prepare(t.Context(), w.W, req)
				got := filesOn(w.Repo)
				if err == nil {
					got = w.revertAndUndo(plan)
				}
				if want != nil {
					wantFiles(t, fmt.Sprint("against git, with error ", err), got, want)
				}
				if _, req.WithDependents = errors.AsType[*revert.DependentsError](err); req.WithDependents {
					if plan, err = revert.Prepare(t.Context(), w.W, req); err == nil {
						w.revertAndUndo(plan)
					}
				}
				if _, blocked := errors.AsType[*revert.InTheWayError](err); blocked && w.unaccounted() != "" || want != nil && errors.Is(err, revert.ErrAlreadyUndone) {
					continue
				} else if err != nil {
					t.Fatal(err)
				}
				if lines := changedIn(e); len(lines) > 0 && w.random.IntN(2) == 0 {
					part := lines[w.random.IntN(len(lines)):][:1]
					t.Log("reverting only", part)
					w.revertAndUndo(w.plan(revert.Request{ID: e.ID, InDiff: part, WithDependents: true}))
				}
			}
			for _, u := range w.Survey().Unexplained {
				t.Log("reverting", u)
				w.revertAndUndo(w.plan(revert.Request{Unexplained: &u}))
			}
		})
	}
}
