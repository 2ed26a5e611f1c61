package advisor_test

import (
	"encoding/json"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

const sampleReason = "Each line was rounded on its own, so a cart of many cheap items drifted a cent away from the invoice. "

// replyCases are the two sizes that the git_advice reply is held to, as a share of git diff.
var replyCases = []struct {
	name    string
	percent float64
	build   func(s *site)
}{
	{"five scattered lines", 100, func(s *site) {
		s.Write("c.txt", numberedLines("c", 100))
		s.Commit("Longer")
		for line := 10; line < 100; line += 20 {
			s.rewrite("c.txt", line, fmt.Sprint("changed ", line))
		}
		_, err := s.w.Record(s.t.Context(), capture.Request{Title: "Round once, on the total", Explanation: sampleReason, Files: []capture.FileRequest{{Path: "c.txt"}}})
		noError(s.t, err)
	}},
	{"twenty entries", 3, func(s *site) {
		for i := range 20 {
			path := fmt.Sprintf("cart/part%d.go", i)
			s.Write(path, numberedLines("const rounding = once + onTheTotal //", 153))
			req := capture.Request{Title: fmt.Sprint("Round once, on the total, in part ", i), Explanation: strings.Repeat(sampleReason, 3), Files: []capture.FileRequest{{Path: path}}}
			if i%4 == 0 {
				req.Relation = store.Relation{Type: store.RelationJump, Note: "Another topic"}
			}
			_, err := s.w.Record(s.t.Context(), req)
			noError(s.t, err)
		}
		s.Git("add", "-N", ".")
	}},
}

func (s *site) replyAndDiffBytes() (reply, diff float64) {
	encoded, err := json.Marshal(s.advise().Brief())
	noError(s.t, err)
	return float64(len(encoded)), float64(len(s.Git("diff")))
}

func TestTheAgentsAdviceIsSmallerThanTheDiff(t *testing.T) {
	t.Parallel()
	for _, c := range replyCases {
		s := newSite(t)
		c.build(s)
		if reply, diff := s.replyAndDiffBytes(); 100*reply/diff >= c.percent {
			t.Errorf("%s: the reply has %v bytes and the diff %v; want under %v%%", c.name, reply, diff, c.percent)
		}
	}
}

func BenchmarkAdviceSize(b *testing.B) {
	for _, c := range replyCases {
		b.Run(c.name, func(b *testing.B) {
			s := newSite(b)
			c.build(s)
			var reply, diff float64
			for b.Loop() {
				reply, diff = s.replyAndDiffBytes()
			}
			b.ReportMetric(reply, "reply-B")
			b.ReportMetric(diff, "diff-B")
			b.ReportMetric(100*reply/diff, "%-of-diff")
		})
	}
}

const largeCount = 10_000

func largePath(i int) string { return fmt.Sprintf("pkg%02d/file%04d.go", i%100, i) }

func largeContent(i int, edited bool) string {
	content := numberedLines(fmt.Sprint("file ", i), 40)
	if edited {
		return strings.Replace(content, "line 20;", "line 20, rewritten;", 1)
	}
	return content
}

// largeRepository has 10,000 files, and after its first commit one commit that edits each.
func largeRepository(b *testing.B) (r *repotest.Repo, commits []string) {
	r = repotest.New(b)
	var stream strings.Builder
	commit := func(n int) {
		fmt.Fprintf(&stream, "commit refs/heads/main\ncommitter Tester <tester@example.invalid> %d +0000\ndata 5\nWork\n", 1_500_000_000+n)
	}
	file := func(i int, edited bool) {
		content := largeContent(i, edited)
		fmt.Fprintf(&stream, "M 100644 inline %s\ndata %d\n%s", largePath(i), len(content), content)
	}
	commit(0)
	for i := range largeCount {
		file(i, false)
	}
	for i := range largeCount {
		commit(i + 1)
		file(i, true)
	}
	if out, err := r.Try(stream.String(), "fast-import", "--quiet"); err != nil {
		b.Fatal(err, out)
	}
	r.Git("repack", "-adfq")
	r.Git("reset", "-q", "--hard")
	// git reads a file again for as long as it is no older than the index.
	time.Sleep(2 * time.Second)
	r.Git("update-index", "--really-refresh")
	return r, strings.Fields(r.Git("rev-list", "--reverse", "HEAD"))
}

// stampedHistory is an entry for each of the newest n commits.
func stampedHistory(r *repotest.Repo, commits []string, n int) store.Batch {
	var batch store.Batch
	for i := largeCount - n; i < largeCount; i++ {
		before, after := largeContent(i, false), largeContent(i, true)
		old, lines := diff.Lines(before), diff.Lines(after)
		e := store.Entry{
			Format: store.Format, ID: store.NewID(), Status: store.StatusChange, Date: time.Unix(int64(1_500_000_000+i), 0), Title: fmt.Sprint("Change ", i),
			Explanation: sampleReason, Relation: store.Relation{Type: store.RelationContinuation}, Test: store.Test{Status: store.TestUntested},
			Origin: store.Origin{Worktree: r.Dir, Branch: "main", Base: commits[i]}, Commit: commits[i+1], Verified: true,
			Files: []store.File{{
				Path: largePath(i), Kind: store.FileModified, Content: store.ContentText, OldMode: "100644", Mode: "100644",
				Added: 1, Removed: 1, LineStart: 20, LineEnd: 20, Hunks: diff.Hunks(old, lines, diff.Edits(old, lines)),
				BeforeHash: store.Hash([]byte(before)), AfterHash: store.Hash([]byte(after)), HeadHash: "100644:" + store.Hash([]byte(before)),
			}},
		}
		batch.Entries = append(batch.Entries, e.Parts())
	}
	return batch
}

// BenchmarkAdviceLarge runs the built ct advice, ct version and git status in
// turn. The target is x-status, (advice - version) / status, of at most 4 at every size.
func BenchmarkAdviceLarge(b *testing.B) {
	ct := filepath.Join(b.TempDir(), "ct")
	if out, err := exec.Command("go", "build", "-o", ct, "code-timeline/cmd/ct").CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	r, commits := largeRepository(b)
	for _, stamped := range []int{0, 200, 1000, largeCount} {
		b.Run(fmt.Sprint(stamped, " stamped"), func(b *testing.B) {
			s := linkSite(b, r)
			_, err := s.w.Timeline.Merge(b.Context(), stampedHistory(r, commits, stamped))
			noError(b, err)
			for i, title := range []string{"First", "Second", "Jump third", "Fourth", "Fifth"} {
				s.Replace(largePath(i), "line 5;", title)
				s.record(title, largePath(i))
			}
			defer r.Git("checkout", "-q", ".")
			b.Setenv("CODE_TIMELINE_DATA", s.w.Store.Dir())
			same(b, "first advice", s.advise().Items[0].Title, "This is 2 commits, one for each topic")
			var advice, start, status []float64
			for b.Loop() {
				advice = append(advice, timed(b, r.Dir, ct, "advice"))
				start = append(start, timed(b, r.Dir, ct, "version"))
				status = append(status, timed(b, r.Dir, "git", "status"))
			}
			b.ReportMetric(median(advice), "advice-ms")
			b.ReportMetric(median(start), "start-ms")
			b.ReportMetric(median(status), "status-ms")
			b.ReportMetric((median(advice)-median(start))/median(status), "x-status")
		})
	}
}

func timed(b *testing.B, dir, program string, args ...string) (milliseconds float64) {
	cmd := exec.Command(program, args...)
	cmd.Dir = dir
	began := time.Now()
	noError(b, cmd.Run())
	return time.Since(began).Seconds() * 1000
}

func median(values []float64) float64 {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
