package tui

import (
	"fmt"
	"slices"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/simplifiedchinese"

	"code-timeline/capture"
	"code-timeline/store"
)

// legacyFile is a file that is not UTF-8. Its line far is too far from the others to be a hunk's context.
type legacyFile struct {
	path                     string
	encoding                 encoding.Encoding
	far, near, before, after string
}

var legacyFiles = []legacyFile{
	// The second byte of 表 is a backslash.
	{"sjis.txt", japanese.ShiftJIS, "遠い行", "価格の表", "税込み", "税抜き"},
	// The bytes of 专业 are also valid UTF-8.
	{"gbk.txt", simplifiedchinese.GBK, "很远的行", "专业", "含税价格", "未税价格"},
	{"latin.txt", charmap.ISO8859_1, "très loin", "à côté", "prix taxé", "prix détaxé"},
}

func (f legacyFile) bytes(s string) string { return must(f.encoding.NewEncoder().String(s)) }

func (f legacyFile) holding(line string) string {
	return f.bytes(f.far + "\n" + numbered("line", 9) + f.near + "\n" + line + "\nend\n")
}

// forEachLegacyFile runs a test on a repository in which the file has an unexplained edit of its line 12.
func forEachLegacyFile(t *testing.T, test func(*testing.T, *shop, legacyFile)) {
	t.Parallel()
	for _, f := range legacyFiles {
		t.Run(f.path, func(t *testing.T) {
			t.Parallel()
			s := newUnlinkedShop(t)
			s.Write(".gitattributes", "sjis.txt encoding=Shift_JIS\ngbk.txt encoding=GBK\n")
			s.Write(f.path, f.holding(f.before))
			s.Commit("Add the file")
			s.w = must(capture.Link(t.Context(), s.store, store.Project{RepoPath: s.Dir}))
			s.Write(f.path, f.holding(f.after))
			test(t, s, f)
		})
	}
}

func TestCodeIsDrawnInItsEncoding(t *testing.T) {
	forEachLegacyFile(t, func(_ *testing.T, s *shop, f legacyFile) {
		r := s.review().shows("unexplained", f.near, f.before, f.after)
		r.press("enter").shows("Full file", f.far, f.near, f.before, f.after)

		s.recordFiles("Drop the tax", []string{f.path})
		r.notice().press("1").shows("Drop the tax", f.near, f.before, f.after).hides(f.far)
		r.press("O").shows(f.far)
		r.press("enter").shows("Full file", f.far, f.near, f.before, f.after)
		r.press("/", f.after).shows("1 result").press("enter", "b").shows("History of", ": "+f.after).press("esc")
		r.press("5").shows(f.near, f.before, f.after).press("O").shows(f.far)
		r.press("4", "c").shows("Commit this?", f.near, f.before, f.after).press("n")
	})
}

func TestDecodingLeavesTheStoreAndTheFilesAlone(t *testing.T) {
	forEachLegacyFile(t, func(t *testing.T, s *shop, f legacyFile) {
		id := s.recordFiles("Drop the tax", []string{f.path})
		r := s.review().press("enter", "/", f.after, "enter", "c", "Why?", "enter").shows("Commented on " + f.path + ":12")
		entry := s.entry(id)
		contains(t, string(entry.Threads[0].Anchor.Quote[0]), f.bytes(f.after))
		equal(t, "the hunk has the file's bytes", slices.Contains(entry.Files[0].Hunks[0].Lines, store.NewHunkLine(store.LineAdded, f.bytes(f.after)+"\n")), true)
		equal(t, "the copied line", r.press("y").clipboard(), f.bytes(f.after)+"\n")

		r.press("1", "x").shows("Revert", f.near, f.before, f.after).press("y", "No.", "enter")
		equal(t, "the reverted file", s.disk(f.path), f.holding(f.before))
		r.press("3", "U").shows("Restore", f.near, f.before, f.after).press("y")
		equal(t, "the restored file", s.disk(f.path), f.holding(f.after))
	})
}

func TestAThreadDrawsItsQuoteAndItsFixInTheirEncoding(t *testing.T) {
	forEachLegacyFile(t, func(_ *testing.T, s *shop, f legacyFile) {
		id := s.recordFiles("Drop the tax", []string{f.path})
		r := s.review().press("enter", "/", f.after, "enter", "c", "Why?", "enter")
		s.Write(f.path, f.holding("12345"))
		s.recordFiles("Use a number", []string{f.path}, func(request *capture.Request) { request.Fixes = s.entry(id).Threads[0].ID })
		r.notice().press("g").shows("│ - "+f.after, "│   "+f.near)

		r.press("J", "/", f.far, "enter", "c", "And this?", "enter")
		s.Replace(f.path, f.bytes(f.far), "67890")
		r.notice().press("g").shows("And this?", "> "+f.far)
	})
}

func TestAFileThatIsConvertedToUTF8IsLegibleOnBothSides(t *testing.T) {
	forEachLegacyFile(t, func(_ *testing.T, s *shop, f legacyFile) {
		s.Write(f.path, must(f.encoding.NewDecoder().String(f.holding(f.after))))
		s.recordFiles("Convert it", []string{f.path})
		s.review().shows(f.before, f.after, f.far+"  [not UTF-8]")
	})
}

func TestTheDiffTabSearchesUnloadedFilesInTheirEncoding(t *testing.T) {
	forEachLegacyFile(t, func(_ *testing.T, s *shop, f legacyFile) {
		for i := range 45 {
			s.Write(fmt.Sprintf("a/%02d.txt", i), numbered("filler", 40))
		}
		s.Write("z/"+f.path, f.bytes(f.after+"!\n"))
		s.review().press("5", "/", f.after+"!").shows("0 results so far").press("enter").shows("match 1/1", "+ "+f.after+"!")
	})
}
