package store

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// holding returns the files of the data folder from which word can be recovered.
func holding(t *testing.T, tl *Timeline, word string) []string {
	var found []string
	for _, path := range filesUnder(t, tl.store.dir) {
		data := must(os.ReadFile(path))(t)
		if unpacked, err := must(decompressor())(t).DecodeAll(data, nil); err == nil {
			data = unpacked
		}
		if bytes.Contains(data, []byte(word)) {
			found = append(found, path)
		}
	}
	return found
}

func withSnapshots(t *testing.T, tl *Timeline, e *Entry, before, after string) *Entry {
	e.Files[0].BeforeHash, e.Files[0].AfterHash = must(tl.PutSnapshot([]byte(before)))(t), must(tl.PutSnapshot([]byte(after)))(t)
	return added(t, tl, e)
}

func TestForgetLeavesNothingToRecover(t *testing.T) {
	tl := newTestTimeline(t)
	const v1, v2, v3 = "first := 1\n", "first := 1\nkey := xyzzy\n", "first := 1\nkey := xyzzy\nlast := 3\n"
	earlier := withSnapshots(t, tl, change("Earlier", "first := 1"), "", v1)
	e := withSnapshots(t, tl, change("Add xyzzy", "key := xyzzy"), v1, v2)
	withSnapshots(t, tl, change("Later", "last := 3"), v2, v3)
	must(tl.PutSnapshot([]byte("an orphan with xyzzy")))(t)
	must(tl.SetNote(e.ID, "xyzzy in a note"))(t)
	overwrite(t, fileOf(tl, e)+CorruptSuffix, []byte("xyzzy"))
	overwrite(t, tl.path(indexName+".1.tmp"), []byte("xyzzy"))
	running := reopened(tl)
	must(running.Index())(t)

	f := must(tl.Forget(ShortID(e.ID)))(t)
	same(t, []any{e.ID, 0}, []any{f.Entry.ID, len(f.AlsoIn)})
	same(t, nil, holding(t, tl, "xyzzy"))
	same(t, v1, string(must(tl.Snapshot(earlier.Files[0].AfterHash))(t)))

	// A process that had the entry in memory does not write it back.
	added(t, running, change("After"))
	same(t, []string{"Earlier", "Later", "After"}, titles(must(running.Index())(t)))
	same(t, Merged{Forgotten: 1}, must(tl.Merge(t.Context(), Batch{Entries: []Parts{e.Parts()}}))(t))
	refused(t, tl.Add(e), "was forgotten")
	same(t, nil, holding(t, tl, "xyzzy"))
}

func TestForgetNamesWhatElseHoldsTheLines(t *testing.T) {
	tl := newTestTimeline(t)
	const line = `key := "xyzzy"`
	e := added(t, tl, change("Add a key", line, "return nil"))
	neighbour := change("Neighbour", "other")
	neighbour.Files[0].Hunks[0].Lines[0] = " \t" + line + "\n"
	added(t, tl, neighbour)
	for _, name := range strings.Fields("a b c d e f") {
		unrelated := change("Unrelated", "return nil")
		unrelated.Files[0].Path = name
		added(t, tl, unrelated)
	}
	ok(t, tl.UpdateLayers(func([]Layer) []Layer { return []Layer{{Kind: LayerDismissed, File: change("", line).Files[0]}} }))
	ok(t, UpdateState(tl.store, "review/shop", func(draft *string) { *draft = "About " + line }))
	export := filepath.Join(tl.dir, "exports", "export.md")
	overwrite(t, export, []byte(line))
	layers, drafts := tl.path(layersName), tl.store.path(statePath("review/shop"))

	same(t, []string{
		"a dismissed edit to cart/total.go", "entry " + ShortID(neighbour.ID) + " (Neighbour)",
		export, layers, layers + ".bak", drafts, drafts + ".bak",
	}, must(tl.Forget(e.ID))(t).AlsoIn)
}
