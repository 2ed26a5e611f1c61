package exchange

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"code-timeline/store"
	"code-timeline/store/atomicfile"
	"code-timeline/store/jsonfile"
)

var (
	anyWord = rapid.SampledFrom([]string{"plain", "<b> & \x1b[31m", "日本語 🙂\r\n", `token = "correct-horse"`, store.FragmentGap, nodeDeleted})
	anyText = rapid.Map(rapid.OneOf(anyWord, rapid.SampledFrom([]string{"", "caf\xe9\n", "a\nb\n"})), func(s string) store.Text { return store.Text(s) })
)

var anyFile = rapid.Custom(func(t *rapid.T) store.File {
	f := store.File{
		Path:      rapid.SampledFrom([]string{"a.go", "dir/b c.py", "-x"}).Draw(t, "path"),
		Kind:      rapid.SampledFrom([]store.FileKind{store.FileAdded, store.FileDeleted, store.FileModified}).Draw(t, "kind"),
		Content:   rapid.SampledFrom([]store.Content{store.ContentText, store.ContentTyped, store.ContentProposed, store.ContentBinary, store.ContentSecret}).Draw(t, "content"),
		LineStart: rapid.IntRange(0, 3).Draw(t, "start"), Added: rapid.IntRange(0, 2).Draw(t, "added"),
	}
	if f.Content == store.ContentText || f.Content == store.ContentProposed {
		f.Hunks = []store.Hunk{{OldStart: 1, NewStart: 2, Lines: []store.HunkLine{store.HunkLine("-" + anyText.Draw(t, "old")), store.HunkLine("+" + anyText.Draw(t, "new"))}}}
	}
	if holdsFragments(&f) {
		f.Before, f.After = anyText.Draw(t, "before"), anyText.Draw(t, "after")
	}
	return f
})

// work does what people and agents do to a project, at random.
func work(t *rapid.T, s site) {
	for range rapid.IntRange(1, 6).Draw(t, "actions") {
		word, all := anyWord.Draw(t, "word"), must(s.Index())(t).All()
		action := rapid.IntRange(0, 9).Draw(t, "action")
		if len(all) == 0 || action == 0 {
			ok(t, s.Add(&store.Entry{
				Status: rapid.SampledFrom([]store.Status{store.StatusChange, store.StatusProposal, store.StatusAccepted}).Draw(t, "status"),
				Title:  word, Explanation: word, Files: rapid.SliceOfN(anyFile, 1, 3).Draw(t, "files"),
				Extra: jsonfile.Extra{{In: []string{"unit"}, Name: "later", Value: []byte("[1]")}},
			}))
			continue
		}
		e := rapid.SampledFrom(all).Draw(t, "entry")
		switch {
		case action == 1:
			must(s.AddRun(store.Run{Result: store.RunFail, Detail: word}))(t)
		case action == 2:
			must(s.SetNote(e.ID, word))(t)
		case action == 3:
			must(s.SetTest(e.ID, store.TestUpdate{Status: store.TestAuto, Command: &word}))(t)
		case action == 4 && len(e.ThreadIDs) > 0:
			ref := must(s.Reply(e.ThreadIDs[0], store.Message{Text: word}))(t)
			ok(t, s.DeleteMessage(ref.Thread.ID, ref.Thread.Messages[0].ID))
		case action <= 5:
			on := rapid.SampledFrom([]string{e.ID, e.ID, ""}).Draw(t, "on")
			must(s.AddThread(on, store.Anchor{Path: "a.go", Quote: []store.Text{anyText.Draw(t, "quote")}}, store.Message{Text: word}))(t)
		case action == 6:
			must(s.Update(e.ID, func(e *store.Entry) error {
				e.Files[0].Explanations.After = &store.Explanation{Lines: []store.LineNote{{Line: 2, Text: word}}, Engine: "claude", Usage: store.Usage{USD: 0.01}}
				return nil
			}))(t)
		case e.Status == store.StatusChange:
			must(s.Mark(e.ID, "", !e.Verified, nil))(t)
		case e.Reverted():
			// Written code that is no change can only be rejected, with another reason.
			must(s.Decide(e.ID, store.Decision{Note: word}))(t)
		case e.Status == store.StatusAccepted && action < 9:
			must(s.Update(e.ID, func(e *store.Entry) error {
				return e.Apply([]store.File{anyFile.Draw(t, "written")}, store.Origin{Branch: "main"}, "abc1234", word, time.Now())
			}))(t)
		default:
			must(s.Decide(e.ID, store.Decision{Accept: action < 9, Note: word}))(t)
		}
	}
}

func TestExportThenImportIsTheIdentity(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		from, to := newSite(outer), store.Open(outer.TempDir())
		work(t, from)
		work(t, from)
		archive := must(Read(t.Context(), bytes.NewReader(from.export(t)), nil))(t)
		id := must(archive.Restore(t.Context(), to, archive.Project.RepoPath, nil))(t).ProjectID
		same(t, from.project, must(to.Project(id))(t))
		same(t, historyOf(t, from.Timeline), historyOf(t, to.Timeline(id)))
	})
}

func TestMergingIsIdempotentInAnyOrder(outer *testing.T) {
	rapid.Check(outer, func(t *rapid.T) {
		a, b, third, fourth, twin := newSite(outer), newSite(outer), newSite(outer), newSite(outer), newSite(outer)
		work(t, a)
		base := a.export(t)
		b.merge(t, base)
		work(t, a)
		work(t, b)
		exports := [][]byte{base, a.export(t), b.export(t)}
		ok(t, os.CopyFS(filepath.Join(twin.Dir(), "entries"), os.DirFS(filepath.Join(a.Dir(), "entries"))))
		for _, s := range []site{a, twin, third, fourth} {
			for _, export := range rapid.Permutation(exports).Draw(t, "order") {
				s.merge(t, export)
			}
		}
		same(t, historyOf(t, a.Timeline), historyOf(t, twin.Timeline))
		same(t, historyOf(t, third.Timeline), historyOf(t, fourth.Timeline))
		b.merge(t, a.export(t))
		a.merge(t, b.export(t))
		same(t, historyOf(t, a.Timeline), historyOf(t, b.Timeline))
		before := tree(t, a.Dir())
		for _, export := range exports {
			again := a.merge(t, export)
			same(t, 0, again.Imported+again.Updated+again.Runs)
		}
		same(t, before, tree(t, a.Dir()))
	})
}

func TestAnImportNeverDiscardsALocalNote(t *testing.T) {
	for rewrite, want := range map[string]string{"": "Mine.", "Theirs.": "Mine.\n\nTheirs."} {
		mine, theirs := newSite(t), newSite(t)
		id := mine.add(t, "One", "+a\n").ID
		note := func(s site) string { return must(s.Get(id))(t).Note }
		must(mine.SetNote(id, "Mine."))(t)
		old := mine.export(t)
		theirs.merge(t, old)
		time.Sleep(2 * time.Millisecond) // Notes are read in the order they were written.
		must(theirs.SetNote(id, rewrite))(t)
		rewritten := theirs.export(t)

		mine.merge(t, rewritten)
		same(t, want, note(mine))
		same(t, 0, mine.merge(t, rewritten).Updated)
		same(t, 0, theirs.merge(t, old).Updated)
		same(t, rewrite, note(theirs))
		theirs.merge(t, mine.export(t))
		same(t, want, note(theirs))

		for _, order := range [][2][]byte{{old, rewritten}, {rewritten, old}} {
			bystander := newSite(t)
			bystander.merge(t, order[0])
			bystander.merge(t, order[1])
			same(t, rewrite, note(bystander))
		}
	}
}

func TestANoteEditedInAnExportDoesNotEraseTheLocalOne(t *testing.T) {
	for edited, want := range map[string]string{"": "Mine.", "Theirs.": "Theirs.\n\nMine."} {
		s := newSite(t)
		e := s.add(t, "One", "+a\n")
		must(s.SetNote(e.ID, "Mine."))(t)
		s.merge(t, bytes.Replace(s.export(t), []byte("Mine."), []byte(edited), 1))
		same(t, want, must(s.Get(e.ID))(t).Note)
	}
}

func TestTheNodeToolCanReadAnExport(t *testing.T) {
	s := newSite(t)
	e := s.add(t, "One", " keep\n", "-old\n", "+new\n")
	must(s.Update(e.ID, func(e *store.Entry) error {
		f := &e.Files[0]
		f.Hunks = append(f.Hunks, store.Hunk{OldStart: 40, NewStart: 40, Lines: []store.HunkLine{"+caf\xe9 ghp_" + store.HunkLine(strings.Repeat("a", 36))}})
		f.Explanations.After = &store.Explanation{Lines: []store.LineNote{{Line: 40, Text: "Far below."}}, Level: store.LevelConcise}
		e.Files = append(e.Files, store.File{Path: "gone.rs", Kind: store.FileDeleted})
		return nil
	}))(t)
	var out bytes.Buffer
	same(t, Exported{Entries: 1, Secrets: 1}, must(Export(t.Context(), &out, s.project, s.Timeline, nil))(t))

	var got struct {
		Format  string
		Changes []map[string]any
	}
	ok(t, json.Unmarshal(out.Bytes(), &got))
	same(t, "code-timeline/v1", got.Format)
	for _, name := range strings.Fields("id status date commit unit title explanation relation verified note decision decisionNote fromProposal test") {
		if _, present := got.Changes[0][name]; !present {
			t.Errorf("no %s", name)
		}
	}
	files := got.Changes[0]["files"].([]any)
	edited, gone := files[0].(map[string]any), files[1].(map[string]any)
	same(t, []any{"go", "keep\nold\n…", "keep\nnew\n…\ncaf\ufffd ghp_" + strings.Repeat("a", 36)}, []any{edited["language"], edited["before"], edited["after"]})
	holds(t, fmt.Sprint(edited["explicaciones"]), "n:4 que:Far below.", "nivel:concisa")
	same(t, []any{"rust", nil, nil, "// (fichero eliminado)"}, []any{gone["language"], gone["lineStart"], gone["before"], gone["after"]})
}

func TestABadImportNamesTheEntryAndTheField(t *testing.T) {
	s := newSite(t)
	s.add(t, "First", "+a\n")
	second := "entry 2 (id " + s.add(t, "Second", "+b\n").ID + "): "
	must(s.AddRun(store.Run{Result: store.RunPass}))(t)
	good := string(s.export(t))
	beforeSecond, _, _ := strings.Cut(good, "Second")
	last := func(old, replacement string) string {
		at := strings.LastIndex(good, old)
		return good[:at] + replacement + good[at+len(old):]
	}
	for want, bad := range map[string]string{
		second + "title: missing":            last(`"Second"`, `""`),
		second + "title: 301 characters":     last(`Second`, strings.Repeat("x", 301)),
		second + "title: expected text":      last(`"Second"`, `7`),
		second + "status":                    last(`"change"`, `"done"`),
		second + "date":                      last(`"date": "`, `"date": "x`),
		second + "files[0].hunks[0].lines":   last(`"+b\n"`, `"b"`),
		second + "files.lineStart: expected": last(`"lineStart": null`, `"lineStart": "3"`),
		second + "it is in format 9":         last(`"format": 1`, `"format": 9`),
		"entry 1 (id ../x): id":              `{"format":"code-timeline/v1","changes":[{"id":"../x"}]}`,
		"entry 1: id: missing":               `{"format":"code-timeline/v1","changes":[null]}`,
		"has the same one":                   last(second[12:48], must(s.Index())(t).All()[0].ID),
		"runs[0].result":                     last(`"pass"`, `"fine"`),
		"after entry 1: the file is empty":   beforeSecond,
		"upgrade ct":                         last("code-timeline/v1", "code-timeline/v9"),
		"format: missing":                    `{"name": "a package"}`,
		"changes: missing":                   `{"format": "code-timeline/v1"}`,
		"expected a JSON object":             `[]`,
		second + "proposedAt: \"soon\"":      last(`"verified"`, `"proposedAt": "soon", "verified"`),
		second + "decidedAt":                 last(`"verified"`, `"decidedAt": "soon", "verified"`),
		second + "its text is not UTF-8":     last("Second", "Caf\xe9"),
		fmt.Sprintf("line %d is not", 1+strings.Count(beforeSecond, "\n")): last(`"Second"`, `Second`),
		"line 1 is not valid JSON": "# Shop\n",
		"something follows":        good + good,
	} {
		_, err := Read(t.Context(), strings.NewReader(bad), nil)
		holds(t, fmt.Sprint(err), want)
	}
}

func TestAnExportSavedOnWindowsReadsTheSame(t *testing.T) {
	s := newSite(t)
	s.add(t, "Café 🙂", "+a\r\n")
	crlf := bytes.ReplaceAll(s.export(t), []byte("\n"), []byte("\r\n"))
	for _, saved := range [][]byte{append([]byte("\ufeff"), crlf...), must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(crlf))(t)} {
		to := newSite(t)
		to.merge(t, saved)
		same(t, historyOf(t, s.Timeline), historyOf(t, to.Timeline))
	}
}

func TestAnImportPastTheLimitIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "large.json")
	write(t, path, "{")
	ok(t, os.Truncate(path, MaxImportBytes+1))
	_, err := ReadPath(t.Context(), path, nil)
	holds(t, fmt.Sprint(err), path, "512 MiB")

	stream := newArchiveReader(t.Context(), nil)
	stream.left = 1000
	_, err = stream.document(strings.NewReader(`{"changes": [` + strings.Repeat(" ", 1000)))
	holds(t, fmt.Sprint(err), "512 MiB")
}

func TestAnInterruptedRestoreListsNoProject(t *testing.T) {
	s := newSite(t)
	s.add(t, "One", "+a\n")
	s.add(t, "Two", "+b\n")
	archive := must(Read(t.Context(), bytes.NewReader(s.export(t)), nil))(t)
	dir := t.TempDir()
	full := store.OpenWith(dir, atomicfile.Writer{Before: func(_ atomicfile.Step, path string) error {
		if strings.Contains(path, archive.entries[1].ID) {
			return syscall.ENOSPC
		}
		return nil
	}})
	_, err := archive.Restore(t.Context(), full, s.project.RepoPath, nil)
	same(t, true, errors.Is(err, syscall.ENOSPC))

	st := store.Open(dir)
	ctx, cancel := context.WithCancel(t.Context())
	_, err = archive.Restore(ctx, st, s.project.RepoPath, func(string, int, int) { cancel() })
	same(t, true, errors.Is(err, context.Canceled))
	same(t, nil, must(st.Projects())(t))
	same(t, history{}, historyOf(t, st.Timeline("shop")))

	same(t, Imported{ProjectID: "shop", Imported: 2}, must(archive.Restore(t.Context(), st, s.project.RepoPath, nil))(t))
}

func FuzzImport(f *testing.F) {
	s := newSite(f)
	s.add(f, "One", " keep\n", "+caf\xe9")
	f.Add(s.export(f))
	f.Add([]byte(nodeDocument(f, ExportFormat)))
	f.Fuzz(func(t *testing.T, data []byte) {
		archive, err := Read(t.Context(), bytes.NewReader(data), nil)
		if err != nil {
			return
		}
		for _, parts := range archive.entries {
			e := parts.Entry()
			ok(t, e.Check())
			if exported, err := jsonfile.Compact(toBackupEntry(e), e.Extra); err == nil {
				same(t, e.Files, must(decodeEntry(exported))(t).Files)
			}
		}
	})
}

func BenchmarkBackup(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		s := newSite(b)
		e := s.add(b, "One", slices.Repeat([]store.HunkLine{"+\tsum += item.Price * item.Qty\n"}, 60)...)
		var batch store.Batch
		for range n - 1 {
			e.ID = store.NewID()
			batch.Entries = append(batch.Entries, e.Parts())
		}
		must(s.Merge(b.Context(), batch))(b)
		export := s.export(b)
		b.Run(fmt.Sprint("export/", n), func(b *testing.B) {
			for b.Loop() {
				must(Export(b.Context(), io.Discard, s.project, s.Timeline, nil))(b)
			}
		})
		b.Run(fmt.Sprint("import/", n), func(b *testing.B) {
			for b.Loop() {
				newSite(b).merge(b, export)
			}
		})
	}
}
