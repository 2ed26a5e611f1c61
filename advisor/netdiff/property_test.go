package netdiff_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/advisor/netdiff"
	"code-timeline/store"
)

var seeds = flag.Int("seeds", 3, "how many random histories each property is tried on")

// editor makes random edits. Each line that it writes is new, except for the brackets and blank lines that real code repeats.
type editor struct {
	*site
	*rand.Rand
	written int
}

func eachSeed(t *testing.T, try func(*editor)) {
	t.Parallel()
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			try(&editor{site: newSite(t), Rand: rand.New(rand.NewPCG(uint64(seed), 1))})
		})
	}
}

func (e *editor) fresh() string {
	e.written++
	return fmt.Sprintf("new line %d\n", e.written)
}

func (e *editor) lines(n int) (lines []string) {
	for range n {
		lines = append(lines, []string{"}\n", "\n", e.fresh(), e.fresh()}[e.IntN(4)])
	}
	return lines
}

// edited returns the lines with some removed, added or moved.
func (e *editor) edited(lines []string) []string {
	at := e.IntN(len(lines) + 1)
	end := min(at+e.IntN(3), len(lines))
	added, rest := append(e.lines(e.IntN(3)), e.fresh()), slices.Concat(lines[:at], lines[end:])
	switch {
	case e.IntN(6) == 0 && end > at:
		added, at = lines[at:end], e.IntN(len(rest)+1)
	case e.IntN(5) == 0 && end > at:
		added = nil
	}
	return slices.Insert(rest, at, added...)
}

func (e *editor) linesOf(path string) []string { return slices.Collect(strings.Lines(e.Read(path))) }

// mutate does one of the things that can happen to a file.
func (e *editor) mutate() {
	files := strings.Split(strings.TrimSuffix(e.Git("ls-files", "-z", "--cached", "--others"), "\x00"), "\x00")
	// The test itself edits keys/1.pem to the end.
	files = slices.DeleteFunc(files, func(path string) bool {
		info, err := os.Lstat(e.Path(path))
		return err != nil || info.IsDir() || path == "keys/1.pem"
	})
	e.written++
	name := fmt.Sprintf([]string{"f%d.txt", "dir/f%d", "with space %d", "naïve \"%d\"\t.txt"}[e.IntN(4)], e.written)
	if len(files) == 0 {
		e.Write(name, e.fresh())
		return
	}
	path := files[e.IntN(len(files))]
	_, notLink := os.Readlink(e.Path(path))
	switch kind := e.IntN(13); {
	case kind == 0:
		e.Write(name, strings.Join(e.lines(e.IntN(12)), ""))
	case kind == 1:
		e.Write(name, "\x00binary "+e.fresh())
	case kind == 2:
		e.Remove(path)
	case kind <= 4:
		check(os.MkdirAll(filepath.Dir(e.Path(name)), 0o700))
		check(os.Rename(e.Path(path), e.Path(name)))
	case kind == 5:
		e.Remove(path)
		check(os.Symlink(fmt.Sprint("target", e.written), e.Path(path)))
	case kind == 6:
		e.Remove(path)
		e.Write(path+"/inside", e.fresh())
	case notLink == nil:
		e.Remove(path)
		e.Write(path, []string{"\x00", ""}[e.IntN(2)]+e.fresh())
	case kind == 7:
		check(os.Chmod(e.Path(path), []os.FileMode{0o600, 0o700}[e.IntN(2)]))
	case kind == 8:
		e.Write(path, e.Read(path)+[]string{"no newline", "crlf\r\n", "\x00", "\xff\n"}[e.IntN(4)])
	default:
		e.Write(path, strings.Join(e.edited(e.linesOf(path)), ""))
	}
}

// wantPatchGives has git apply a scope's patch to its first commit, in the index.
func (e *editor) wantPatchGives(scope netdiff.Scope, tree string) {
	e.t.Helper()
	d := e.open(scope)
	var patch strings.Builder
	must(d.Patch(e.t.Context(), &patch))
	e.Git("read-tree", d.From)
	if out, err := e.Try(patch.String(), "apply", "--cached", "--whitespace=nowarn"); err != nil && patch.Len() > 0 {
		e.t.Fatalf("git apply: %s\n%s", out, patch.String())
	}
	equal(e.t, "the tree after the patch", e.Git("write-tree"), tree)
	e.Git("reset", "-q")
}

func TestThePatchTurnsTheBaseIntoTheTip(t *testing.T) {
	eachSeed(t, func(e *editor) {
		var commits []string
		for i := range 4 {
			for range 4 {
				e.mutate()
			}
			e.Write(fmt.Sprint("keys/", min(i, 1), ".pem"), e.fresh())
			e.Git("add", "-A")
			e.Git("commit", "-q", "--allow-empty", "-m", fmt.Sprint("Commit ", i))
			commits = append(commits, e.Git("rev-parse", "HEAD"))
		}
		tip := e.Git("rev-parse", "HEAD^{tree}")
		for _, text := range []string{"main..work", commits[0] + "...HEAD", "HEAD"} {
			e.wantPatchGives(rangeOf(text), tip)
		}
		if diff := e.describe(rangeOf("main..work"), true); strings.Contains(diff, "?") {
			e.t.Fatalf("a committed line has no commit: %s", diff)
		}
		for range 5 {
			e.mutate()
		}
		e.Write("keys/1.pem", e.fresh())
		e.Git("add", "-A")
		onDisk := e.Git("write-tree")
		e.Git("reset", "-q")
		e.wantPatchGives(branch, onDisk)
		e.read(branch)
		e.wantDiff(unread, "")
	})
}

func (e *editor) edit(path string) { e.Write(path, strings.Join(e.edited(e.linesOf(path)), "")) }

// rebaseCleanly moves main on and rebases onto it, with other edits for as long as git finds a conflict.
func (e *editor) rebaseCleanly(paths []string) {
	for edits := 4; ; edits = max(edits-1, 1) {
		e.onMain(func() {
			e.Write("theirs.txt", e.fresh())
			for range edits {
				e.edit(paths[e.IntN(2)])
			}
		})
		if _, err := e.Try("", "rebase", "-q", "main"); err == nil {
			return
		}
		e.Git("rebase", "--abort")
		e.Git("branch", "-f", "main", "main~")
	}
}

func TestARebaseLeavesNothingUnreadAndAnEditJustItself(t *testing.T) {
	eachSeed(t, func(e *editor) {
		paths := []string{"a.txt", "b.txt"}
		e.onMain(func() {
			for _, path := range paths {
				e.Write(path, strings.Join(e.lines(50), ""))
			}
		})
		e.Git("merge", "-q", "main")
		byCommit := e.IntN(2) == 0
		for range 3 {
			for range 2 {
				e.edit(paths[e.IntN(2)])
			}
			if e.Git("commit", "-qam", "Work", "--allow-empty"); byCommit {
				e.read(rangeOf("HEAD"))
			}
		}
		if !byCommit {
			e.read(branch)
		}
		e.rebaseCleanly(paths)
		e.wantDiff(unread, "")

		path := paths[e.IntN(2)]
		rebased := e.Read(path)
		e.edit(path)
		d := e.open(unread)
		if rebased == e.Read(path) {
			equal(e.t, "unread files", len(d.Files), 0)
			return
		}
		equal(e.t, "unread files", len(d.Files), 1)
		c := must(d.Load(e.t.Context(), d.Files[0]))
		equal(e.t, "where the unread diff starts", strings.Join(c.Before, ""), rebased)
		equal(e.t, "where it ends", strings.Join(c.After, ""), e.Read(path))
	})
}

// The model notes who added and who removed each line. Lines are all different here, so that there is one right answer.
func TestEachLineOfTheBranchHasTheEntryThatChangedIt(t *testing.T) {
	eachSeed(t, func(e *editor) {
		by := map[string]string{}
		var entries []*store.Entry
		for i := range 8 {
			path, title := []string{"a.txt", "b.txt"}[e.IntN(2)], fmt.Sprint("e", i)
			lines := e.linesOf(path)
			at := e.IntN(6)
			end, added := at+e.IntN(3), []string{e.fresh(), e.fresh()}[:e.IntN(3)]
			if end == at {
				added = append(added, e.fresh())
			}
			for sign, changed := range map[string][]string{"-": lines[at:end], "+": added} {
				for _, line := range changed {
					by[sign+strings.TrimSpace(line)] = "[" + title + "]"
				}
			}
			e.Write(path, strings.Join(slices.Replace(lines, at, end, added...), ""))
			if entries = append(entries, e.record(title, path)); e.IntN(3) == 0 {
				e.Git("commit", "-qam", "Work", "--allow-empty")
			}
		}
		wantWriters := func(scope netdiff.Scope) {
			d := e.open(scope)
			for _, f := range d.Files {
				c := must(d.Load(e.t.Context(), f))
				reasons := must(d.Reasons(e.t.Context(), c))
				eachChange(c, func(side store.Side, number int, line string) {
					equal(e.t, "the reason of "+line, describeReason(reasons.Line(side, number)), by[line])
				})
			}
		}
		wantWriters(branch)
		e.review(entries[:e.IntN(len(entries))]...)
		wantWriters(unread)
		e.read(unread)
		e.wantDiff(unread, "")
		e.read(branch)
		e.wantWaiting("")
	})
}

// The model notes which of the lines with words have been seen, in a diff that was marked or in an entry that was reviewed.
func TestWhateverIsReadNoUnseenLineIsHiddenAndReviewingTheRestLeavesNothing(t *testing.T) {
	eachSeed(t, func(e *editor) {
		seen := map[string]bool{}
		var entries []*store.Entry
		see := func(hunks []store.Hunk) {
			for _, h := range hunks {
				for _, line := range h.Lines {
					seen[strings.TrimSuffix(string(line), "\n")] = true
				}
			}
		}
		read := func(scope netdiff.Scope) {
			d := e.open(scope)
			for _, f := range d.Files {
				see(must(d.Load(e.t.Context(), f)).Delta.Hunks)
			}
			must(d.MarkAll(e.t.Context()))
			e.wantDiff(unreadOf(scope), "")
		}
		e.Write("c.txt", strings.Join(e.lines(8), ""))
		entries = append(entries, e.record("start", "c.txt"))
		for i := range 14 {
			path, some := []string{"a.txt", "c.txt"}[e.IntN(2)], entries[e.IntN(len(entries))]
			switch kind := e.IntN(12); kind {
			case 0:
				e.Git("add", "-A")
				e.Git("commit", "-qm", "Work", "--allow-empty")
			case 1:
				read([]netdiff.Scope{branch, unread, {Kind: netdiff.Uncommitted}}[e.IntN(3)])
			case 2:
				if _, err := netdiff.Open(e.t.Context(), e.w, topicOf(some)); err == nil {
					read(topicOf(some))
				}
			case 3:
				e.review(some)
				see(some.Files[0].Hunks)
			default:
				before := e.Read(path)
				if e.edit(path); e.Read(path) != before {
					entries = append(entries, e.record(fmt.Sprint([]string{"", "", "jump "}[e.IntN(3)], "e", i), path))
				}
			}
		}
		lines := func(scope netdiff.Scope) (changed []string) {
			d := e.open(scope)
			for _, f := range d.Files {
				eachChange(must(d.Load(e.t.Context(), f)), func(_ store.Side, _ int, line string) { changed = append(changed, line) })
			}
			return changed
		}
		left := lines(unread)
		for _, line := range lines(branch) {
			if strings.HasPrefix(line, "+new") && !seen[line] && !slices.Contains(left, line) {
				e.t.Fatalf("%q was never shown, and is not unread", line)
			}
		}
		e.review(entries...)
		e.wantDiff(unread, "")
	})
}
