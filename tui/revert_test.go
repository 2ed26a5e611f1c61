package tui

import (
	"os"
	"strings"
	"testing"

	"code-timeline/store"
)

func (s *shop) disk(path string) string { return string(must(os.ReadFile(s.Path(path)))) }

// total returns cart/total.txt as it was committed, with pairs of texts replaced.
func total(pairs ...string) string {
	return strings.NewReplacer(pairs...).Replace(numbered("total", 60))
}

func TestRevertingFromTheMiddleAndRestoringAfterARestart(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("First", "cart/total.txt", "total 10", "ten")
	id := s.record("Second", "cart/total.txt", "total 20", "twenty")
	s.record("Third", "cart/total.txt", "total 30", "thirty")
	s.Replace("cart/total.txt", "total 50", "by hand")
	all, without := s.disk("cart/total.txt"), total("total 10", "ten", "total 30", "thirty", "total 50", "by hand")

	r := s.review().press("j").shows("x revert").press("x").shows("Revert “Second”?", "- twenty", "+ total 20").press("y", "Too clever")
	equal(t, "the file before the reason is given", s.disk("cart/total.txt"), all)
	r.press("enter").shows("Reverted “Second”", "Rejected 1").cursorOn("Third").hides("drift")
	equal(t, "the file", s.disk("cart/total.txt"), without)
	r.press("u").cursorOn("Second").shows("Rejected 0")
	equal(t, "the file after undo", s.disk("cart/total.txt"), all)
	r.press("x", "y", "Too clever", "enter").close()

	r = s.review().press("3").shows("⊘ reverted", "Reverted: Too clever", "+ twenty", "U restore")
	r.press("a").shows("U restores it").press("U").shows("Restore “Second”?").press("y").shows("Rejected 0")
	equal(t, "the restored file", s.disk("cart/total.txt"), all)
	r.press("u").shows("Rejected 1")
	equal(t, "the file after undoing that", s.disk("cart/total.txt"), without)
	equal(t, "the reason", s.entry(id).DecisionNote, "Too clever")
}

func TestRevertingAHunkASelectionOrAFileOfAnEntry(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Write("cart/total.txt", total("total 10\n", "one\ntwo\n", "total 20\n", "", "total 40\n", "total 40\nkeep\ndebug\nkeep too\n"))
	s.Replace("cart/tax.txt", "tax 05", "five")
	s.recordFiles("Several", []string{"cart/total.txt", "cart/tax.txt"})
	all, tax := s.disk("cart/total.txt"), s.disk("cart/tax.txt")
	r := s.review()
	for _, c := range []struct{ keys, total, tax string }{
		{"tab / two enter", strings.Replace(all, "one\ntwo\n", "total 10\n", 1), tax},
		{"tab / two enter ]", strings.Replace(all, "total 21\n", "total 20\ntotal 21\n", 1), tax},
		{"tab / debug enter v", strings.Replace(all, "debug\n", "", 1), tax},
		{"tab / debug enter enter v", strings.Replace(all, "debug\n", "", 1), tax},
		{"tab / five enter ,", all, numbered("tax", 20)},
	} {
		r.press("tab", "g", "tab").press(strings.Fields(c.keys)...).press("x").shows("of “Several”?", "a all of the entry").press("y", "enter").shows("Rejected 1")
		equal(t, "total.txt after "+c.keys, s.disk("cart/total.txt"), c.total)
		equal(t, "tax.txt after "+c.keys, s.disk("cart/tax.txt"), c.tax)
		r.press("u").shows("Rejected 0").home()
		equal(t, "total.txt after undo", s.disk("cart/total.txt"), all)
	}
	r.press("]", "x", "a", "y", "enter")
	equal(t, "what is left", s.Git("status", "--porcelain"), "")
}

func TestDependentsAreNamedAndGoOnlyOnRequest(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("First try", "cart/total.txt", "total 10", "draft")
	s.record("Second try", "cart/total.txt", "draft", "final")
	r := s.review().press("x").shows("Later work builds on this", "Second try").press("enter").shows("Rejected 0").hides("Revert “")
	r.press("x", "d").shows("It also reverts 1 entry").press("y", "No", "enter").shows("Rejected 2")
	equal(t, "what is left", s.Git("status", "--porcelain"), "")
	r.press("u").shows("Pending 2", "Rejected 0")
	equal(t, "the file after undo", s.disk("cart/total.txt"), total("total 10", "final"))
}

func TestAFileEditedAfterThePreviewIsLeftAloneAndTheReasonKept(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Ten", "cart/total.txt", "total 10", "ten")
	r := s.review().press("x", "y", "A long reason")
	s.Replace("cart/total.txt", "total 50", "by hand")
	r.press("enter").shows("✗", "Rejected 0")
	equal(t, "the file", s.disk("cart/total.txt"), total("total 10", "ten", "total 50", "by hand"))
	r.press("x", "y").shows("A long reason").press("enter").shows("Rejected 1")
	equal(t, "the file", s.disk("cart/total.txt"), total("total 50", "by hand"))
}

func TestRevertingAnUnexplainedEditAndACommittedChange(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Ten", "cart/total.txt", "total 10", "ten")
	head := s.Commit("Ten")
	s.Replace("cart/tax.txt", "tax 05", "stray")
	r := s.review().press("G", "x").shows("Revert the unexplained edit").press("y", "Not mine", "enter").shows("Rejected 1")
	equal(t, "what is left", s.Git("status", "--porcelain"), "")

	r.press("g", "x").shows("The code is committed").press("y", "Broke the build", "enter").shows("Rejected 2")
	equal(t, "the file", s.disk("cart/total.txt"), total())
	equal(t, "HEAD", s.Git("rev-parse", "HEAD"), head)
	equal(t, "the status", s.entry(id).Status, store.StatusChange)
	r.press("3", "g").shows("Reverted: Broke the build", "└ Not mine").press("U", "y").shows("Rejected 1")
	equal(t, "what is left after restoring", s.Git("status", "--porcelain"), "")
}

func TestRevertingInTheDiffTab(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.record("Ten", "cart/total.txt", "total 10\n", "total 10\nten\n")
	s.record("Eleven", "cart/total.txt", "total 11\n", "total 11\neleven\n")
	s.Replace("cart/total.txt", "total 40", "stray")
	r := s.review().press("5", "/", "stray", "enter", "x").shows("the unexplained edit at cart/total.txt:42").press("y", "enter").hides("+ stray")
	r.press("g", "]", "v", "j", "j", "x").shows("Revert whose edits").press("2").shows("Revert “Eleven”?").press("y", "enter").hides("+ eleven")
	equal(t, "the file", s.disk("cart/total.txt"), total("total 10\n", "total 10\nten\n"))
	r.press("u", "u").shows("+ eleven", "+ stray")
}

func TestRevertingFilesThatAreNewRenamedOrBinary(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Git("mv", "cart/tax.txt", "cart/vat.txt")
	s.Git("reset", "-q")
	s.Write("logo.bin", "\x00\x01\x02")
	s.Write("notes.txt", "one\r\ntwo")
	s.recordFiles("Several", []string{"logo.bin", "notes.txt", "cart/tax.txt", "cart/vat.txt"})
	before := s.Git("status", "--porcelain")
	r := s.review().press(".").shows("x revert file").press("x").shows("Revert logo.bin of “Several”?").press("y", "enter").shows("Rejected 1")
	equal(t, "what is left", s.Git("status", "--porcelain"), strings.Replace(before, "?? logo.bin\n", "", 1))
	r.home().press("x", "y", "enter").shows("Rejected 2")
	equal(t, "what is left", s.Git("status", "--porcelain"), "")
	r.press("u", "u").shows("Rejected 0")
	equal(t, "the files after undo", s.disk("logo.bin")+s.disk("notes.txt")+s.disk("cart/vat.txt"), "\x00\x01\x02one\r\ntwo"+numbered("tax", 20))
}

func TestRevertingOneHunkOfAnUnexplainedRowAndACommitWithNoEntry(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.Replace("cart/tax.txt", "tax 05", "five")
	s.Commit("wip")
	s.Write("cart/total.txt", total("total 10", "a", "total 20", "b", "total 30\n", "", "total 40", "d"))
	r := s.review().press("/", "hunks", "enter", "]", "]", "]", "x", "y", "enter").shows("Rejected 1")
	equal(t, "the file", s.disk("cart/total.txt"), total("total 10", "a", "total 20", "b", "total 40", "d"))
	r.home().press("/", "wip", "enter", "x").shows("The code is committed").press("y", "enter")
	equal(t, "the committed file", s.disk("cart/tax.txt"), numbered("tax", 20))
}
