package store

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"code-timeline/store/jsonfile"
)

const fixtureID = "3f1a9c02-6d1e-4b57-9c43-0a8e5b7d2f10"

func format1(t testing.TB) *Timeline {
	tl := newTestTimeline(t)
	ok(t, os.CopyFS(tl.store.dir, os.DirFS("testdata/format1")))
	return tl
}

func TestFormat1IsReadAndWrittenUnchanged(t *testing.T) {
	tl := format1(t)
	same(t, "Shop", must(tl.store.Project("shop"))(t).Name)
	same(t, "staging", must(tl.Runs())(t)[0].Environment)
	x := must(tl.Index())(t)
	same(t, []string{"Round once, on the total", "Cache the tax table"}, titles(x))
	same(t, HunkLine(" \t// caf\xe9\r\n"), must(tl.Get(fixtureID))(t).Files[0].Hunks[0].Lines[0])
	for _, s := range x.All() {
		// Going through the parts also proves that the clocks' fingerprints still fit.
		e := must(tl.Get(s.ID))(t).Parts().Entry()
		same(t, string(must(os.ReadFile(fileOf(tl, e)))(t)), string(must(jsonfile.Encode(e, nil))(t)))
	}
	same(t, nil, tl.store.Warnings())
}

func TestDamagedEntryIsRestoredFromItsBackup(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"cut off":     func(b []byte) []byte { return b[:len(b)/2] },
		"emptied":     func([]byte) []byte { return nil },
		"zeroed":      func(b []byte) []byte { return make([]byte, len(b)) },
		"null":        func([]byte) []byte { return []byte("null") },
		"stray comma": func(b []byte) []byte { return bytes.Replace(b, []byte(`",`), []byte(`",,`), 1) },
		"wrong type":  func(b []byte) []byte { return bytes.Replace(b, []byte(`true`), []byte(`"yes"`), 1) },
		"bad status":  func(b []byte) []byte { return bytes.Replace(b, []byte(`"change"`), []byte(`"done"`), 1) },
		"Latin-1":     func(b []byte) []byte { return bytes.Replace(b, []byte(`One`), []byte("Caf\xe9"), 1) },
	} {
		t.Run(name, func(t *testing.T) {
			tl := newTestTimeline(t)
			e := added(t, tl, change("One"))
			added(t, tl, change("Two"))
			must(tl.SetNote(e.ID, "kept"))(t)
			must(tl.Mark(e.ID, "", true, nil))(t)
			damaged := damage(must(os.ReadFile(fileOf(tl, e)))(t))
			overwrite(t, fileOf(tl, e), damaged)

			tl = reopened(tl)
			x := must(tl.Scan())(t)
			same(t, []string{"One", "Two"}, titles(x))
			same(t, []any{"kept", false}, []any{x.Find(e.ID).Note, x.Find(e.ID).Verified})
			warned(t, tl, fileOf(tl, e), "restored")
			same(t, damaged, must(os.ReadFile(fileOf(tl, e)+CorruptSuffix))(t))
			must(tl.Mark(e.ID, "", true, nil))(t)
		})
	}
}

func TestAnEntryWrittenOnceIsRestoredToo(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	ok(t, os.Truncate(fileOf(tl, e), 40))
	same(t, []string{"One"}, titles(must(tl.Scan())(t)))
	warned(t, tl, fileOf(tl, e), "restored")
}

func TestUnreadableEntriesAreNamedAndLeftUntouched(t *testing.T) {
	for name, want := range map[string]string{"truncated": "cut short", "too-new": "format 2", "misnamed": "make its name and its id agree"} {
		t.Run(name, func(t *testing.T) {
			tl := format1(t)
			must(tl.Index())(t)
			path, content := tl.path(entryPath(fixtureID)), must(os.ReadFile("testdata/broken/"+name+".json"))(t)
			if name == "too-new" {
				ok(t, os.Rename(path, path+".bak"))
			}
			overwrite(t, path, content)

			same(t, []string{"Cache the tax table"}, titles(must(tl.Scan())(t)))
			warned(t, tl, path, want)
			refused(t, errOf(tl.SetNote(ShortID(fixtureID), "x")), path, want)
			incoming := foreign(change("Other"), 0)
			incoming.ID = fixtureID
			refused(t, errOf(tl.Merge(t.Context(), Batch{Entries: []Parts{incoming}})), path)
			same(t, 1, must(tl.Merge(t.Context(), Batch{Entries: []Parts{incoming}, Lenient: true}))(t).Unreadable)
			same(t, content, must(os.ReadFile(path))(t))
		})
	}
}

func TestAListThatCannotBeReadIsNeverSavedOver(t *testing.T) {
	for _, content := range []string{`{"format": 1, "runs": [{"id"`, `{"format": 2, "runs": {}}`} {
		tl := newTestTimeline(t)
		for name, write := range map[string]func() error{
			runsName:    func() error { return errOf(tl.AddRun(Run{Result: RunPass})) },
			layersName:  func() error { return tl.UpdateLayers(func([]Layer) []Layer { return nil }) },
			threadsName: func() error { return errOf(tl.AddThread("", Anchor{}, Message{Text: "x"})) },
		} {
			overwrite(t, tl.path(name), []byte(content))
			err := write()
			refused(t, err, name)
			_, newer := errors.AsType[*NewerFormatError](err)
			same(t, strings.Contains(content, "2"), newer)
			same(t, content, string(must(os.ReadFile(tl.path(name)))(t)))
		}
	}
}

func TestHandEditsShowUpHoweverTheyAreSaved(t *testing.T) {
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(s string) string { return must(unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(s))(t) }
	}
	for name, save := range map[string]func(string) string{
		"same size": func(s string) string { return s },
		"BOM":       func(s string) string { return "\ufeff" + s },
		"CRLF":      func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
		"UTF-16LE":  utf16(unicode.LittleEndian),
		"UTF-16BE":  utf16(unicode.BigEndian),
	} {
		t.Run(name, func(t *testing.T) {
			tl := newTestTimeline(t)
			e := added(t, tl, change("One"))
			rev := must(tl.Index())(t).Find(e.ID).Rev
			edited := strings.Replace(string(must(os.ReadFile(fileOf(tl, e)))(t)), "One", "Ñu", 1)
			ok(t, os.WriteFile(fileOf(tl, e), []byte(save(edited)), fileMode))

			same(t, false, must(tl.Scan())(t).Find(e.ID).Rev == rev)
			same(t, []string{"Ñu"}, titles(must(reopened(tl).Index())(t)))
			same(t, "Ñu", must(tl.Mark(e.ID, "", true, nil))(t).After.Title)
			same(t, nil, tl.store.Warnings())
		})
	}
}

func TestEntryDeletedByHandGoes(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	added(t, tl, change("Two"))
	ok(t, os.Remove(fileOf(tl, e)))
	same(t, []string{"Two"}, titles(must(tl.Scan())(t)))
	same(t, []string{"Two"}, titles(must(reopened(tl).Index())(t)))
}

func TestUnknownFieldsSurviveARewrite(t *testing.T) {
	tl := format1(t)
	entry, project, runs := tl.path(entryPath(fixtureID)), tl.path(projectName), tl.path(runsName)
	places := [][2]string{
		{entry, `"format"`}, {entry, `"type": "func"`}, {entry, `"oldStart"`}, {entry, `"kind"`}, {entry, `"line": 15`},
		{entry, `"role": "agent"`}, {project, `"name"`}, {runs, `"result"`},
	}
	for i, p := range places {
		editByHand(t, p[0], p[1], fmt.Sprintf(`"later%d": {"big": [12345678901234567890]}, %s`, i, p[1]))
	}
	must(tl.Update(fixtureID, func(e *Entry) error {
		e.Files = append([]File{{Path: "first.go"}}, e.Files...)
		return nil
	}))(t)
	must(tl.store.Link(Project{ID: "shop", Name: "Store", RepoPath: "/elsewhere"}))(t)
	must(tl.AddRun(Run{Result: RunFail}))(t)
	for i, p := range places {
		text := strings.Join(strings.Fields(string(must(os.ReadFile(p[0]))(t))), "")
		same(t, 1, strings.Count(text, fmt.Sprintf(`"later%d":{"big":[12345678901234567890]}`, i)))
	}
	for _, m := range must(tl.Get(fixtureID))(t).Extra {
		if m.Name == "later3" {
			same(t, []string{"files", "cart/total.go#0"}, m.In)
		}
	}
}

func TestLeftoverTemporaryFileIsIgnoredAndRemoved(t *testing.T) {
	tl := newTestTimeline(t)
	e := added(t, tl, change("One"))
	overwrite(t, fileOf(tl, e)+".123.tmp", []byte(`{"form`))
	same(t, []string{"One"}, titles(must(tl.Scan())(t)))
	same(t, []string{fileOf(tl, e), fileOf(tl, e) + ".bak"}, filesUnder(t, tl.path(entriesName)))
}

func FuzzEntryFile(f *testing.F) {
	for _, pattern := range []string{"testdata/format1/projects/shop/entries/*", "testdata/broken/*"} {
		for _, path := range must(filepath.Glob(pattern))(f) {
			f.Add(must(os.ReadFile(path))(f))
		}
	}
	f.Add([]byte(`{"format":1,"id":"a","status":"change","x":[1],"origin":{"y":null},"files":[{"file":"f","Z":1}],"clocks":{"note":{"current":[{"id":"n"},{"id":"m"}]}}}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, err := parse[Entry]("entry", data)
		if err != nil {
			return
		}
		doc.value.Extra = doc.extra
		doc.value.fillDefaults()
		e := doc.value.Parts().Merge(Parts{}).Entry()
		same(t, doc.value.Status, e.Status)
		saved, err := jsonfile.Encode(e, e.Extra)
		if err != nil {
			return // Such as a time zone that JSON can read and not write; the write is refused.
		}
		again := must(parse[Entry]("entry", saved))(t)
		same(t, string(saved), string(must(jsonfile.Encode(&again.value, again.extra))(t)))

		record := newIndexRecord(e, saved, fileStat{})
		records, sound := decodeRecords(encodeRecords([]*indexRecord{record}), 1)
		same(t, true, sound)
		same(t, record.Summary, records[0].Summary)
	})
}
