package capture_test

import (
	"fmt"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
)

func TestLinesOfAFilteredNotebookCountAsOnDisk(t *testing.T) {
	t.Parallel()
	ctx, r := t.Context(), repotest.New(t)
	r.Git("config", "filter.strip.clean", "sed /^out/d")
	r.Write(".gitattributes", "*.ipynb filter=strip\n")
	r.Write("n.ipynb", "cell a\nout 1\nout 2\nout 3\ncell b\ncell c\nout 4\ncell d\n")
	r.Commit("Start")
	w := must(capture.Link(ctx, store.Open(t.TempDir()), store.Project{RepoPath: r.Dir}))
	r.Replace("n.ipynb", "cell b", "cell B")
	r.Replace("n.ipynb", "cell d", "cell D")
	open := must(w.Survey(ctx)).Unexplained
	equal(t, "unexplained", fmt.Sprint(open[0].Span, open[1].Span), "n.ipynb:5 n.ipynb:8")

	req := capture.Request{Title: "Edit", Explanation: "Needed.", Files: []capture.FileRequest{{Path: "n.ipynb", LineStart: 2, LineEnd: 3}}}
	_, err := w.Record(ctx, req)
	equal(t, "a range of outputs", fmt.Sprint(err), "n.ipynb:2-3 touches no unrecorded edit; those are at lines 5, 8")
	req.Files[0].LineStart, req.Files[0].LineEnd = 4, 5
	req.LineNotes = []capture.LineNote{{Line: 5, Text: "Capital."}}
	recorded := must(w.Record(ctx, req))
	e := recorded.Entry
	equal(t, "remaining", fmt.Sprint(recorded.Remaining), "[n.ipynb:8]")
	equal(t, "the note's line in the diff", e.Files[0].Explanations.After.Lines[0].Line, 2)

	blame := must(w.Why(ctx, "n.ipynb", 0))
	equal(t, "why", [3]int{len(blame), blame[0].LineStart, blame[0].LineEnd}, [3]int{1, 5, 5})
	view := must(w.View(ctx, e, "n.ipynb"))
	equal(t, "view", fmt.Sprint(len(view.Lines), view.Own, view.Removed[0].Above), "8 [5] 5")

	comment := func(line int) store.Anchor {
		return must(w.Comment(ctx, capture.CommentRequest{EntryID: e.ID, Span: capture.Span{Path: "n.ipynb", LineStart: line}, Text: "Why?"})).Anchor
	}
	equal(t, "quote", fmt.Sprint(comment(5).Quote), "[cell B\n]")
	equal(t, "quote of an output", len(comment(3).Quote), 0)
	r.Replace("n.ipynb", "out 1\n", "out 0\nout 1\n")
	placed := must(w.Threads(ctx, must(w.Timeline.Get(e.ID))))
	equal(t, "the comment, after more output", [2]int{placed[0].Now.LineStart, placed[0].Recorded.LineStart}, [2]int{6, 2})
}
