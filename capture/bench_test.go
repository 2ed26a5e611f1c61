package capture_test

import (
	"fmt"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

// BenchmarkPileOnOneFile is capture's hard case: many uncommitted entries on the same 500-line file.
func BenchmarkPileOnOneFile(b *testing.B) {
	r := repotest.New(b)
	r.Write("a.txt", numbered(500))
	r.Commit("Start")
	w := must(capture.Link(b.Context(), store.Open(b.TempDir()), store.Project{RepoPath: r.Dir}))
	edits := 0
	edit := func() {
		edits++
		line := edits*37%500 + 1
		r.Replace("a.txt", fmt.Sprintf("line %d\n", line), fmt.Sprintf("edit %d\nline %d\n", edits, line))
	}
	record := func() *store.Entry {
		return must(w.Record(b.Context(), capture.Request{Title: "Edit", Explanation: "Why.", Files: []capture.FileRequest{{Path: "a.txt"}}})).Entry
	}
	for _, pile := range []int{10, 200} {
		for edits < pile {
			edit()
			record()
		}
		b.Run(fmt.Sprint("record/", pile), func(b *testing.B) {
			edit()
			for b.Loop() {
				e := record()
				b.StopTimer()
				must(w.Timeline.Forget(e.ID))
				b.StartTimer()
			}
			record()
		})
		b.Run(fmt.Sprint("why/", pile), func(b *testing.B) {
			for b.Loop() {
				must(w.Why(b.Context(), "a.txt", 0))
			}
		})
	}
}
