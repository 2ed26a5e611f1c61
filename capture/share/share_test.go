package share_test

import (
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

func TestRecordsGoToTheWorktreeTheyBelongIn(t *testing.T) {
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	st, main := store.Open(t.TempDir()), repotest.New(t)
	record := func(r *repotest.Repo, path string) string {
		r.Write(path, "one line\n")
		w, err := capture.Open(st, "", r.Dir)
		check(err)
		recorded, err := w.Record(t.Context(), capture.Request{Title: "Add " + path, Explanation: "Needed.", Files: []capture.FileRequest{{Path: path}}})
		check(err)
		return recorded.Entry.ID
	}
	uncommitted := func(r *repotest.Repo) int {
		return strings.Count(r.Git("status", "--porcelain", "-uall"), exchange.SharedHistoryDir)
	}
	w, err := capture.Link(t.Context(), st, store.Project{RepoPath: main.Dir, StorageMode: store.StorageVersioned})
	check(err)
	shared := record(main, "shared.txt")
	main.Commit("Shared")
	dir := filepath.Join(t.TempDir(), "side")
	main.Git("worktree", "add", "-q", "-b", "side", dir)
	side := repotest.At(t, dir)
	own := record(side, "side.txt")

	// A list of projects is drawn while the reviewer works in the side worktree.
	_, err = capture.Open(st, w.Project.ID, "")
	check(err)
	_, err = w.Timeline.Mark(shared, "", true, nil)
	check(err)

	// From the main worktree, the review of the side's entry goes to where that entry is.
	_, err = capture.Link(t.Context(), st, store.Project{RepoPath: main.Dir, StorageMode: store.StorageVersioned})
	check(err)
	caughtUp := uncommitted(main)
	_, err = w.Timeline.Mark(own, "", true, nil)
	check(err)
	if got, want := [3]int{caughtUp, uncommitted(main), uncommitted(side)}, [3]int{1, 1, 2}; got != want {
		t.Errorf("new records in main after linking, in main at the end and in side: got %v, want %v", got, want)
	}
}

func TestACloneOfAnEmptySharedHistorySharesToo(t *testing.T) {
	r, clone := repotest.New(t), filepath.Join(t.TempDir(), "clone")
	if _, err := capture.Link(t.Context(), store.Open(t.TempDir()), store.Project{RepoPath: r.Dir, StorageMode: store.StorageVersioned}); err != nil {
		t.Fatal(err)
	}
	r.Commit("Share the timeline")
	for file := range strings.FieldsSeq(r.Git("ls-files")) {
		if exchange.RecordOwner(file) == "" {
			t.Errorf("ct commit would leave %q behind", file)
		}
	}
	r.Git("clone", "-q", ".", clone)
	if w, err := capture.Open(store.Open(t.TempDir()), "", clone); err != nil || w.Project.StorageMode != store.StorageVersioned {
		t.Errorf("the clone gave %+v, %v", w, err)
	}
}
