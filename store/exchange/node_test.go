package exchange

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"code-timeline/store"
)

const nodeChanges = "projects/library/changes.json"

// nodeSite is a data folder that the Node tool has been using.
func nodeSite(t *testing.T) site {
	st := store.Open(t.TempDir())
	ok(t, os.CopyFS(st.Dir(), os.DirFS("testdata/node")))
	s := site{st.Timeline("library"), st, must(st.Project("library"))(t)}
	ok(t, SyncNode(t.Context(), st, "library"))
	return s
}

// nodeEdits rewrites the Node tool's file, as that tool would, and syncs from a new process.
func (s site) nodeEdits(t *testing.T, pairs ...string) {
	path := filepath.Join(s.store.Dir(), nodeChanges)
	text := string(must(os.ReadFile(path))(t))
	for i := 0; i < len(pairs); i += 2 {
		holds(t, text, pairs[i])
		text = strings.Replace(text, pairs[i], pairs[i+1], 1)
	}
	write(t, path, text)
	ok(t, SyncNode(t.Context(), store.Open(s.store.Dir()), "library"))
}

func nodeDocument(t tester, format string) string {
	changes := string(must(os.ReadFile("testdata/node/" + nodeChanges))(t))
	return fmt.Sprintf(`{"format": %q, "project": {"id": "library", "name": "Library"}, %s`, format, changes[1:])
}

func TestEveryNodeShapeOpensWhole(t *testing.T) {
	s := nodeSite(t)
	h := historyOf(t, s.Timeline)
	var order []string
	for _, e := range h.Entries {
		order = append(order, e.ID+":"+string(e.Status))
	}
	same(t, []string{"earliest:change", "captured:change", "undated:change", "pending:proposal", "applied:change"}, order)
	same(t, []store.RunResult{store.RunPass, store.RunFail}, []store.RunResult{h.Runs[0].Result, h.Runs[1].Result})

	earliest, captured, undated, pending, applied := h.Entries[0], h.Entries[1], h.Entries[2], h.Entries[3], h.Entries[4]
	same(t, []store.File{{
		Path: "loan.py", Kind: store.FileModified, Content: store.ContentTyped, Added: 1, Removed: 1, LineStart: 4, LineEnd: 4, Before: "DAYS = 14", After: "DAYS = 21",
	}}, earliest.Files)
	same(t, []any{true, "Agreed at the desk.", "1a2b3c4", store.TestUntested}, []any{earliest.Verified, earliest.Note, earliest.Commit, earliest.Test.Status})

	var files []string
	for _, f := range captured.Files {
		files = append(files, fmt.Sprint(f.Path, " ", f.Kind, " ", f.Content, " +", f.Added, " -", f.Removed, " ", f.Size))
	}
	same(t, []string{
		"fine.py modified typed +2 -1 0", "old.py deleted typed +0 -1 0", "logo.png modified binary +0 -0 2048",
		"Makefile added typed +2 -0 0", "/etc/library.conf modified typed +1 -0 0",
	}, files)
	same(t, []store.LineNote{{Line: 42, Text: "Never more than the cap."}}, captured.Files[0].Explanations.After.Lines)
	same(t, &store.Explanation{
		Lines: []store.LineNote{{Line: 41, Text: "Grows for ever."}}, Level: store.LevelExtended, Engine: "codex", Model: "Codex",
		Usage: store.Usage{Total: 900}, Date: time.Date(2026, 3, 2, 10, 0, 0, 0, time.UTC),
	}, captured.Files[0].Explanations.Before)

	same(t, []string{"Demo <demo@example.invalid>", "shelves"}, []string{undated.Author, undated.Origin.Branch})
	same(t, []any{store.FileAdded, store.ContentProposed}, []any{pending.Files[0].Kind, pending.Files[0].Content})
	same(t, []any{"One is enough.", store.TestFailing, applied.Date}, []any{applied.DecisionNote, applied.Test.Status, applied.AppliedAt})

	export := s.export(t)
	holds(t, string(export), `"hunkId"`, `"language": "make"`, `"provenance"`, `"anchorId"`, `"last Tuesday"`, `"n": 5`, "(archivo binario, 2048 bytes)")
	restored := newSite(t)
	restored.merge(t, export)
	same(t, h, historyOf(t, restored.Timeline))
}

func TestBothToolsWorkSideBySide(t *testing.T) {
	s := nodeSite(t)
	must(s.Mark("captured", "", true, new("From ct.")))(t)
	must(s.Forget("undated"))(t)
	after := tree(t, s.store.Dir())
	for name, content := range tree(t, "testdata/node") {
		same(t, content, after[name])
	}
	ok(t, SyncNode(t.Context(), s.store, "library"))
	same(t, after, tree(t, s.store.Dir()))

	s.nodeEdits(t,
		`"verified": true, "note": "Agreed at the desk."`, `"verified": false, "note": "Reconsidered."`,
		`"verified": false, "note": "",`, `"verified": false, "note": "From Node.",`,
		`"commit": null`, `"commit": "9f8e7d6"`,
		`"Sort by author"`, `"Sort by surname"`,
		`"status": "proposal"`, `"status": "rejected"`,
		`"changes": [`, `"changes": [{"id": "later", "date": "2026-04-01T00:00:00Z", "title": "Later", "explanation": "Added since.", "file": "a.py", "after": "x"},`,
	)
	x := must(s.Index())(t)
	same(t, []any{false, "Reconsidered."}, []any{x.Find("earliest").Verified, x.Find("earliest").Note})
	same(t, []any{true, "From Node.\n\nFrom ct.", "9f8e7d6"}, []any{x.Find("captured").Verified, x.Find("captured").Note, x.Find("captured").Commit})
	same(t, []any{store.StatusRejected, true, true}, []any{x.Find("pending").Status, x.Find("later") != nil, x.Find("undated") == nil})

	s.nodeEdits(t, "Reconsidered.", "Settled.")
	same(t, "Settled.", must(s.Get("earliest"))(t).Note)
}

func TestAnIDThatBothToolsChoseNamesTwoProjects(t *testing.T) {
	st := store.Open(t.TempDir())
	must(st.Link(store.Project{Name: "Library", RepoPath: t.TempDir()}))(t)
	ok(t, os.CopyFS(st.Dir(), os.DirFS("testdata/node")))
	entries := map[string]int{}
	for _, p := range must(st.Projects())(t) {
		ok(t, SyncNode(t.Context(), st, p.ID))
		entries[p.ID] = len(must(st.Timeline(p.ID).Index())(t).All())
	}
	same(t, map[string]int{"library": 0, "library-node": 5}, entries)
}

func TestDamagedNodeFilesAreNamedAndHideNothingElse(t *testing.T) {
	good := string(must(os.ReadFile("testdata/node/" + nodeChanges))(t))
	for want, c := range map[string]struct {
		content string
		entries int
	}{
		"cut short":                    {good[:500], 5},
		"entry 5 (id pending): status": {strings.Replace(good, `"proposal"`, `"maybe"`, 1), 4},
	} {
		dir := t.TempDir()
		write(t, filepath.Join(dir, nodeChanges), c.content)
		write(t, filepath.Join(dir, nodeChanges+".bak"), good)
		for range 2 {
			st := store.Open(dir)
			ok(t, SyncNode(t.Context(), st, "library"))
			same(t, c.entries, len(must(st.Timeline("library").Index())(t).All()))
			holds(t, strings.Join(st.Warnings(), "\n"), "changes.json", want)
		}
		same(t, c.content, tree(t, dir)[nodeChanges])
	}
}

func TestNodeExportsAndCopiesImport(t *testing.T) {
	want := historyOf(t, nodeSite(t).Timeline).Entries
	repo1, repo2 := t.TempDir(), t.TempDir()
	write(t, filepath.Join(repo1, SharedHistoryDir, "history.json"), nodeDocument(t, nodeHistoryFormat))
	write(t, filepath.Join(repo1, "export.json"), nodeDocument(t, ExportFormat))

	var all struct{ Changes []json.RawMessage }
	ok(t, json.Unmarshal([]byte(nodeDocument(t, "")), &all))
	for i, entry := range all.Changes {
		write(t, filepath.Join(repo2, SharedHistoryDir, "entries", fmt.Sprint(i, ".json")), fmt.Sprintf(`{"format": %q, "projectId": "library", "change": %s}`, nodeEntryFormat, entry))
	}
	index := filepath.Join(repo2, SharedHistoryDir, "index.json")
	write(t, index, `{"format": "code-timeline/versioned-v2", "project": {"name": "Library"}, "entries": [{"id": "captured"}, {"id": "undated"}, {"id": "applied", "path": "../../outside.json"}]}`)

	for path, repo := range map[string]string{
		filepath.Join(repo1, "export.json"): "", filepath.Join(repo1, SharedHistoryDir, "history.json"): repo1, repo1: repo1,
		index: repo2, filepath.Dir(index): repo2,
	} {
		archive, s := must(ReadPath(t.Context(), path, nil))(t), newSite(t)
		same(t, []string{"Library", repo}, []string{archive.Project.Name, archive.Project.RepoPath})
		holds(t, strings.Join(archive.Notices, "\n"), "undated has no readable date")
		must(archive.MergeInto(t.Context(), s.store, s.project, nil))(t)
		same(t, want, historyOf(t, s.Timeline).Entries)
	}

	ok(t, os.Remove(filepath.Join(repo2, SharedHistoryDir, "entries", "3.json")))
	_, err := ReadPath(t.Context(), repo2, nil)
	holds(t, fmt.Sprint(err), `lists the entry "applied"`)
}
