package exchange

import (
	"bytes"
	"context"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"code-timeline/store"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless the command line asks for others.
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.checks", "12")
	os.Exit(m.Run())
}

// tester is what *testing.T and *rapid.T share.
type tester interface {
	Helper()
	Context() context.Context
	Fatalf(format string, args ...any)
}

// must unwraps a result: must(tl.Get(id))(t).
func must[T any](value T, err error) func(tester) T {
	return func(t tester) T {
		t.Helper()
		ok(t, err)
		return value
	}
}

func ok(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func same[T any](t tester, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("want and got differ:\n%s", diff)
	}
}

func holds(t tester, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(text, word) {
			t.Fatalf("%q is not in: %s", word, text)
		}
	}
}

// site is one person's data folder, with a project and its repository's folder.
type site struct {
	*store.Timeline
	store   *store.Store
	project store.Project
}

func newSite(t testing.TB) site {
	st := store.Open(t.TempDir())
	p := must(st.Link(store.Project{Name: "Shop", RepoPath: t.TempDir()}))(t)
	return site{st.Timeline(p.ID), st, p}
}

func (s site) export(t tester) []byte {
	t.Helper()
	var out bytes.Buffer
	must(Export(t.Context(), &out, s.project, s.Timeline, nil))(t)
	return out.Bytes()
}

func (s site) merge(t tester, export []byte) Imported {
	t.Helper()
	archive := must(Read(t.Context(), bytes.NewReader(export), nil))(t)
	return must(archive.MergeInto(t.Context(), s.store, s.project, nil))(t)
}

// history is all that a backup promises to keep.
type history struct {
	Entries []*store.Entry
	Threads []store.Thread
	Runs    []store.Run
}

func historyOf(t tester, tl *store.Timeline) history {
	t.Helper()
	h := history{Threads: must(tl.AllLooseThreads())(t), Runs: must(tl.Runs())(t)}
	for _, s := range must(tl.Scan())(t).All() {
		e := must(tl.Get(s.ID))(t)
		e.ImportedNotes = nil
		h.Entries = append(h.Entries, e)
	}
	return h
}

func (s site) add(t tester, title string, lines ...store.HunkLine) *store.Entry {
	t.Helper()
	e := &store.Entry{
		Title: title, Explanation: "The reason.", Author: "Demo <demo@example.invalid>",
		Files: []store.File{{Path: "cart.go", Kind: store.FileModified, Content: store.ContentText, Hunks: []store.Hunk{{OldStart: 3, NewStart: 3, Lines: lines}}}},
	}
	ok(t, s.Add(e))
	return e
}

// tree returns the files under dir, by slashed relative path.
func tree(t tester, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	ok(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, d fs.DirEntry, err error) error {
		if err == nil && d.Type().IsRegular() {
			files[path] = string(must(os.ReadFile(filepath.Join(dir, path)))(t))
		}
		return err
	}))
	return files
}

func write(t tester, path, content string) {
	t.Helper()
	ok(t, os.MkdirAll(filepath.Dir(path), 0o700))
	ok(t, os.WriteFile(path, []byte(content), 0o600))
}
