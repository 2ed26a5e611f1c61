package capture_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

var seeds = flag.Int("seeds", 8, "how many random histories the property test plays")

// history plays random work on a repository, recording all of it.
type history struct {
	*shop
	rng       *rand.Rand
	files     []string
	hunkLines map[string]bool
	serial    int
	stashes   int
	branch    int
	// uncommitted is the entries since HEAD last moved or the tree was put aside; broken says that older ones came back.
	uncommitted []*store.Entry
	broken      bool
}

// TestCaptureIsExact checks that each entry's patch turns the file as it was
// into the file as it is, that nothing is ever left unexplained, and that while
// HEAD stands still the patches chain from it to the working tree.
func TestCaptureIsExact(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			h := &history{rng: rand.New(rand.NewPCG(uint64(seed), 0)), files: []string{"a.txt", "dir/b.txt"}, hunkLines: map[string]bool{}}
			r := repotest.New(t)
			for _, file := range h.files {
				r.Write(file, strings.Join(h.lines(25), ""))
			}
			r.Commit("Start")
			h.shop = link(t, r)
			steps := []func(){h.edit, h.edit, h.edit, h.edit, h.edit, h.twoTopics, h.twoTopics, h.commit, h.stash, h.pop, h.switchBranch}
			for range 20 {
				steps[h.rng.IntN(len(steps))]()
				if survey := h.survey(); len(survey.Unexplained)+len(survey.Drifted) > 0 {
					t.Fatalf("unexplained %v, drifted %v", survey.Unexplained, titlesOf(survey.Drifted))
				}
			}
			h.checkChain()
		})
	}
}

// lines returns new code: a line that occurs nowhere else, then some that may.
func (h *history) lines(n int) []string {
	var lines []string
	for i := range n {
		h.serial++
		if common := []string{"}\n", "\n", "\treturn nil\n", "-- x\r\n"}; i > 0 && h.rng.IntN(3) == 0 {
			lines = append(lines, common[h.rng.IntN(len(common))])
		} else {
			lines = append(lines, fmt.Sprintf("code %d\n", h.serial))
		}
	}
	return lines
}

func (h *history) edit() {
	file := h.files[h.rng.IntN(len(h.files))]
	before := h.Read(file)
	lines := diff.Lines(before)
	for range 1 + h.rng.IntN(2) {
		at := h.rng.IntN(len(lines) + 1)
		lines = slices.Replace(lines, at, min(at+h.rng.IntN(4), len(lines)), h.lines(1+h.rng.IntN(4))...)
	}
	if at := h.rng.IntN(len(lines)); h.rng.IntN(4) == 0 {
		lines = diff.Lines(before)
		lines = slices.Delete(lines, min(at, len(lines)-1), min(at+1+h.rng.IntN(3), len(lines)))
	}
	if h.ambiguous(file, diff.Lines(before), lines) {
		return
	}
	h.Write(file, strings.Join(lines, ""))
	h.recordAs(file, before, h.Read(file))
}

// ambiguous reports an edit that content cannot tell from git's own doing: it
// brings back a line that an entry removed, as a checkout would, or removes one
// that an entry removed elsewhere, as applying a stash would.
func (h *history) ambiguous(file string, before, after []string) bool {
	for _, e := range diff.Edits(before, after) {
		lines := after[e.NewStart:e.NewEnd]
		if e.Added() == 0 {
			lines = before[e.OldStart:e.OldEnd]
		}
		if slices.ContainsFunc(lines, func(line string) bool { return h.hunkLines[file+"-"+line] }) {
			return true
		}
	}
	return false
}

// twoTopics makes two far-apart edits and records them by range, the lower first.
func (h *history) twoTopics() {
	file := h.files[h.rng.IntN(len(h.files))]
	before := diff.Lines(h.Read(file))
	if len(before) < 12 {
		return
	}
	upper, lower := h.rng.IntN(len(before)/3), len(before)-1-h.rng.IntN(len(before)/3)
	half := slices.Replace(slices.Clone(before), lower, lower+1, h.lines(1)...)
	all := slices.Insert(slices.Clone(half), upper, h.lines(2)...)
	h.Write(file, strings.Join(all, ""))
	h.recordAs(fmt.Sprintf("%s:%d-%d", file, lower+3, lower+3), strings.Join(before, ""), strings.Join(half, ""))
	h.recordAs(fmt.Sprintf("%s:%d-%d", file, upper+1, upper+2), strings.Join(half, ""), strings.Join(all, ""))
}

func (h *history) recordAs(file, before, after string) {
	h.t.Logf("record %s", file)
	e := h.record(file)
	h.t.Log(e.Title, "\n", diff.Patch(e.Files))
	equal(h.t, "the patch of "+e.Title, patched(h.t, before, e.Files[0].Hunks), after)
	h.uncommitted = append(h.uncommitted, e)
	for _, hunk := range e.Files[0].Hunks {
		for _, line := range hunk.Lines {
			h.hunkLines[e.Files[0].Path+string(line)] = true
		}
	}
}

// patched applies hunks strictly: every line must be where the hunk says.
func patched(t *testing.T, content string, hunks []store.Hunk) string {
	t.Helper()
	lines := diff.Lines(content)
	for _, h := range slices.Backward(hunks) {
		before, after, _ := diff.Split(h)
		start := min(h.OldStart-1, len(lines))
		end := min(start+len(before), len(lines))
		equal(t, "the lines under a hunk", strings.Join(lines[start:end], ""), strings.Join(before, ""))
		lines = slices.Replace(lines, start, end, after...)
	}
	return strings.Join(lines, "")
}

func (h *history) checkChain() {
	head, disk := map[string]string{}, map[string]string{}
	for _, file := range h.files {
		head[file], disk[file] = must(h.Try("", "show", "HEAD:"+file)), h.Read(file)
	}
	composed := maps.Clone(head)
	maps.Copy(composed, h.composed(h.survey().Live...))
	equal(h.t, "the live entries composed", fmt.Sprint(composed), fmt.Sprint(disk))
	if !h.broken {
		for _, e := range h.uncommitted {
			head[e.Files[0].Path] = patched(h.t, head[e.Files[0].Path], e.Files[0].Hunks)
		}
		equal(h.t, "the patches chained", fmt.Sprint(head), fmt.Sprint(disk))
	}
	h.uncommitted, h.broken = nil, false
}

func (h *history) commit() {
	h.t.Log("commit")
	h.checkChain()
	if h.rng.IntN(4) == 0 {
		h.Git("commit", "-qam", "One file", "--allow-empty", "--amend")
	} else {
		h.Commit("Work")
	}
	equal(h.t, "live after a commit", len(h.survey().Live), 0)
}

func (h *history) stash() {
	if h.Git("status", "--porcelain") != "" {
		h.t.Log("stash")
		h.checkChain()
		h.Git("stash", "-q")
		h.stashes++
	}
}

func (h *history) pop() {
	if h.stashes == 0 || h.Git("status", "--porcelain") != "" {
		return
	}
	if _, err := h.Try("", "stash", "pop", "-q"); err != nil {
		h.Git("reset", "-q", "--hard")
		return
	}
	h.t.Log("pop")
	h.stashes, h.broken = h.stashes-1, true
}

func (h *history) switchBranch() {
	if h.branch > 0 && h.Git("status", "--porcelain") == "" && h.rng.IntN(3) > 0 {
		h.t.Log("switch back")
		h.checkChain()
		h.Git("switch", "-q", "-")
		return
	}
	h.t.Log("new branch")
	h.branch++
	h.Git("switch", "-qc", fmt.Sprint("topic", h.branch))
}

func titlesOf(drifted []capture.Drift) (titles []string) {
	for _, d := range drifted {
		titles = append(titles, fmt.Sprint(d.Entry.Title, d.Spans))
	}
	return titles
}
