package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

func ok(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("unexpected error: %v", err)
	}
}

// must unwraps a result: must(tl.Get(id))(t).
func must[T any](value T, err error) func(tester) T {
	return func(t tester) T {
		t.Helper()
		ok(t, err)
		return value
	}
}

func errOf[T any](_ T, err error) error { return err }

func refused(t tester, err error, words ...string) {
	t.Helper()
	for _, word := range words {
		if err == nil || !strings.Contains(err.Error(), word) {
			t.Fatalf("want an error holding %q, got: %v", word, err)
		}
	}
}

func same[T any](t tester, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("(-want +got):\n%s", diff)
	}
}

func warned(t tester, tl *Timeline, words ...string) {
	t.Helper()
	refused(t, errors.New(strings.Join(tl.store.Warnings(), "\n")), words...)
}

func newTestTimeline(t testing.TB) *Timeline {
	return Open(filepath.Join(t.TempDir(), "data")).Timeline("shop")
}

// reopened is the same timeline as another process sees it.
func reopened(tl *Timeline) *Timeline { return Open(tl.store.dir).Timeline(filepath.Base(tl.dir)) }

func change(title string, added ...string) *Entry {
	hunk := Hunk{OldStart: 1, NewStart: 1, Lines: []HunkLine{" package cart\n"}}
	for _, line := range added {
		hunk.Lines = append(hunk.Lines, HunkLine("+"+line+"\n"))
	}
	return &Entry{
		Status: StatusChange, Title: title, Explanation: "The reason for it.",
		Files: []File{{Path: "cart/total.go", Kind: FileModified, Content: ContentText, Added: len(added), Hunks: []Hunk{hunk}}},
	}
}

func proposal(title string) *Entry {
	return &Entry{
		Status: StatusProposal, Title: title, Explanation: "The reason for it.",
		Files: []File{{Path: "cart/tax.go", Kind: FileModified, Content: ContentProposed, Before: "old", After: "new"}},
	}
}

func added(t tester, tl *Timeline, e *Entry) *Entry {
	t.Helper()
	ok(t, tl.Add(e))
	return e
}

// foreign returns e as it would come from elsewhere.
func foreign(e *Entry, n int) Parts {
	e.ID, e.Date = NewID(), time.Date(2026, 1, 1, 0, 0, n, 0, time.UTC)
	e.fillDefaults()
	return e.Parts()
}

func titles(x *Index) []string {
	var list []string
	for _, s := range x.All() {
		list = append(list, s.Title)
	}
	return list
}

func fileOf(tl *Timeline, e *Entry) string { return tl.path(entryPath(e.ID)) }

// overwrite saves a file in place, a while ago.
func overwrite(t tester, path string, data []byte) {
	t.Helper()
	ok(t, os.MkdirAll(filepath.Dir(path), dirMode))
	ok(t, os.WriteFile(path, data, fileMode))
	ok(t, os.Chtimes(path, time.Time{}, time.Now().Add(-time.Second)))
}

func editByHand(t tester, path, old, replacement string) {
	t.Helper()
	text := string(must(os.ReadFile(path))(t))
	if !strings.Contains(text, old) {
		t.Fatalf("%s does not hold %q:\n%s", path, old, text)
	}
	overwrite(t, path, []byte(strings.Replace(text, old, replacement, 1)))
}

func filesUnder(t tester, dir string) []string {
	t.Helper()
	var files []string
	ok(t, filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() {
			files = append(files, path)
		}
		return err
	}))
	slices.Sort(files)
	return files
}
