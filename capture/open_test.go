package capture_test

import (
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/repo/repotest"
	"code-timeline/store"
	"code-timeline/store/exchange"
)

func TestANodeCopyImportsBesideTheSharedRecords(t *testing.T) {
	const history = `{"format": "code-timeline/versioned-v1", "project": {"name": "Library"}, "changes": [
		{"id": "earlier", "date": "2026-03-01T09:00:00Z", "title": "Lend for three weeks", "explanation": "Two was short.", "file": "loan.py", "after": "DAYS = 21"}]}`
	st, r := store.Open(t.TempDir()), repotest.New(t)
	r.Write(exchange.SharedHistoryDir+"/history.json", history)
	if _, err := capture.Open(st, "", r.Dir); err == nil || !strings.Contains(err.Error(), "ct import .code-timeline") {
		t.Errorf("an unlinked repository with a copy gave %v", err)
	}
	// The document names no repository, so it goes to the current one.
	imported, err := capture.Import(t.Context(), st, capture.ImportRequest{In: strings.NewReader(history), Cwd: r.Dir})
	if err != nil || imported.Imported != 1 {
		t.Fatalf("got %+v, %v", imported, err)
	}
	shared := 0
	for range 2 {
		versioned := store.Project{RepoPath: r.Dir, StorageMode: store.StorageVersioned}
		if _, err := capture.LinkWith(t.Context(), st, versioned, func(_ string, done, _ int) { shared = done }); err != nil {
			t.Fatal(err)
		}
	}
	if records := strings.Count(r.Git("status", "--porcelain", "-uall"), "/records/"); shared != 1 || records != 1 {
		t.Errorf("progress told of %d entries, and %d records were written; want 1 and 1", shared, records)
	}
	teammate := store.Open(t.TempDir())
	again, err := capture.Import(t.Context(), teammate, capture.ImportRequest{Path: exchange.SharedHistoryDir, Cwd: r.Dir})
	if err != nil || again.Imported != 1 {
		t.Errorf("the folder with both gave %+v, %v", again, err)
	}
}

func TestAProjectOnAFolderInsideARepositoryOpensFromThere(t *testing.T) {
	st, r := store.Open(t.TempDir()), repotest.New(t)
	r.Write("service/main.go", "package main\n")
	dir := filepath.Join(r.Dir, "service")
	if _, err := st.Link(store.Project{RepoPath: dir}); err != nil {
		t.Fatal(err)
	}
	if w, err := capture.Open(st, "", dir); err != nil || w.Project.ID != "service" {
		t.Errorf("the folder gave %+v, %v", w, err)
	}
	if _, err := capture.Open(st, "", r.Dir); !errors.Is(err, capture.ErrUnlinked) {
		t.Errorf("the repository around it gave %v", err)
	}
}
