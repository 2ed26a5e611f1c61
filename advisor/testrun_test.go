package advisor_test

import (
	"context"
	"io"
	"strings"
	"testing"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func TestRunningAnEntrysTest(t *testing.T) {
	r := repotest.New(t)
	w, err := capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir})
	if err != nil {
		t.Fatal(err)
	}
	r.Write("result", "3")
	recorded, err := w.Record(t.Context(), capture.Request{
		Title: "Add a result", Explanation: "To have one.", Files: []capture.FileRequest{{Path: "result"}},
		Test: store.Test{Status: store.TestAuto, Command: "echo running; exit $(cat result)"},
	})
	if err != nil {
		t.Fatal(err)
	}
	id := recorded.Entry.ID
	run := func(ctx context.Context, output io.Writer) store.Test {
		t.Helper()
		planned, err := advisor.PlanTest(w, id)
		if err != nil {
			t.Fatal(err)
		}
		// What was shown is what runs, even if the command is swapped meanwhile.
		swapped := "echo swapped"
		if _, err := w.Timeline.SetTest(id, store.TestUpdate{Command: &swapped}); err != nil {
			t.Fatal(err)
		}
		if _, err := planned.Run(ctx, output); (err != nil) != (ctx.Err() != nil) {
			t.Fatalf("the run's error is %v", err)
		}
		e, err := w.Timeline.Get(id)
		if err != nil {
			t.Fatal(err)
		}
		return e.Test
	}

	var output strings.Builder
	if got := run(t.Context(), &output); got.Status != store.TestFailing || !strings.Contains(got.Note, "status 3") || output.String() != "running\n" {
		t.Errorf("a failing run recorded %+v and printed %q", got, output.String())
	}
	if pending, err := advisor.LoadPending(t.Context(), w); err != nil || len(pending.Failing) != 1 || pending.Count() != 1 {
		t.Errorf("pending is %+v (%v)", pending, err)
	}
	r.Write("result", "0")
	if got := run(t.Context(), io.Discard); got.Status != store.TestAuto || got.Note != "" {
		t.Errorf("a passing run recorded %+v", got)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if got := run(cancelled, io.Discard); got.Status != store.TestAuto {
		t.Errorf("a cancelled run recorded %+v", got)
	}
}
