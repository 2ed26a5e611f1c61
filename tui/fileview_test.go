package tui

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture"
	"code-timeline/tui/config"
)

func needsShell(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
}

func TestTheFullFileFollowsLinesThroughEditsAndARename(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Forty", "cart/total.txt", "total 40", "forty")
	s.record("Preface", "cart/total.txt", "total 01\n", "preface\npreface too\ntotal 01\n")
	s.Git("mv", "cart/total.txt", "cart/sum.txt")
	s.recordFiles("Rename", []string{"cart/sum.txt"})

	r := s.review().press("enter").shows("▾ cart/sum.txt", "Because of forty.", "- total 40").cursorOn("42 + forty")
	r.shows("sum.txt", "0/3").hides("▸ total.txt")
	r.press("J").cursorOn("1 + preface").shows("Because of preface.")
	r.press("K", "K").shows("first row in History").cursorOn("forty")

	r.press("g", "/", "preface too", "enter", "b").shows("History of cart/sum.txt:2").press("b").shows("Because of preface.").cursorOn("2 + preface too")
	r.press("j", "b").shows("No entry wrote line 3")
	r.press("esc").shows("Because of forty.").cursorOn("2   preface too")
	r.press("esc", "esc").cursorOn("Forty")
}

func TestReviewingInTheFullFileStaysInIt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first := s.record("First", "cart/total.txt", "total 40", "forty")
	s.record("Second", "cart/tax.txt", "tax 05", "five")
	s.review().press("enter", "space").shows("▾ cart/tax.txt", "✓1").cursorOn("five").press("u").cursorOn("forty")
	equal(t, "the undone mark", s.entry(first).Verified, false)
}

func TestTheTreeFoldsFindsAndOpens(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Write("docs/guide/naïve notes.txt", "hello\n")
	s.Write("README", "read me\n")
	s.recordFiles("Write docs", []string{"docs/guide/naïve notes.txt", "README"})
	s.record("Tax", "cart/tax.txt", "tax 05", "five")
	s.Replace("cart/total.txt", "total 30", "stray")

	r := s.review().press("enter").shows("▾ docs/guide/", "▾ cart/", "1 of 2")
	r.press(".").shows("2 of 2").press(".").shows("no more files")
	r.press("tab", "g", "h").shows("▸ cart/").hides("tax.txt")
	r.press("/", "cttx", "enter").shows("▾ cart/", "Because of tax.").cursorOn("five")
	r.click("total.txt").shows("? unexplained", "- total 30").cursorOn("30 + stray")
	r.press("t").hides("Files").resize(50, 20).press("tab").shows("Files").hides("stray")
}

func TestAGoneFileAndAProposalStillOpen(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.propose("Cache", "cart/total.txt", "total 30\n", "cached\n")
	s.record("Tax", "cart/tax.txt", "tax 05", "five")
	s.Remove("cart/tax.txt")
	r := s.review().press("enter").shows("proposal, not written", "total 29", "cached")
	r.press("J").shows("five", "tax 06").press("e").shows("nothing to edit")
}

func TestExplanationsAreRememberedForEachEntry(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, line := range []struct {
		number int
		old    string
	}{{5, "tax 05"}, {15, "tax 15"}} {
		s.record("Edit "+line.old, "cart/tax.txt", line.old, "new", func(r *capture.Request) {
			r.LineNotes = []capture.LineNote{{Path: "cart/tax.txt", Line: line.number, Text: "About " + line.old}}
		})
	}
	r := s.review().hides("About").press("i").shows("About tax 05")
	r.press("j").hides("About").press("k", "enter").shows("About tax 05").close()
	s.review().shows("About tax 05").press("i", "esc").hides("About")
}

func TestTheEditorOpensAtTodaysLineAndTheMouseComesBack(t *testing.T) {
	needsShell(t)
	s := newShop(t)
	const name = "-a 'b' $(touch pwned).txt"
	s.Write(name, numbered("line", 30))
	s.Pull("Add a file")
	s.record("Twenty", name, "line 20", "twenty")
	s.Replace(name, "line 01\n", "new\nline 01\n")
	log, script := filepath.Join(t.TempDir(), "log"), filepath.Join(t.TempDir(), "editor")
	if err := os.WriteFile(script, []byte("printf '%s\\n' \"$@\" >"+log+"\necho typed >>\"$3\"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("EDITOR", "false")
	t.Setenv("VISUAL", "sh "+script+" --wait")

	r := s.review().press("]", "e").shows("Pending 3")
	equal(t, "the arguments", string(must(os.ReadFile(log))), "--wait\n+21\n"+s.Path(name)+"\n")
	equal(t, "times the mouse was restored", r.mouseRestored, 1)
	t.Setenv("VISUAL", "")
	r.press("e").shows("the editor (false) failed")
}

func TestTheMouse(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("First", "cart/tax.txt", "tax 05", "five")
	id := s.record("Second", "cart/total.txt", "total 10", "ten")
	r := s.review().click("○ Second").shows("+ ten").click("○ Second").shows("Files", "total 20")

	r.click("total 13").mouse(tea.MouseButtonLeft, tea.MouseActionMotion, "total 14").press("y")
	equal(t, "the dragged lines", strings.TrimSpace(r.clipboard()), "total 13\ntotal 14")
	x, y := r.locate("total 15")
	for range 100 {
		r.send(tea.MouseMsg{X: x, Y: y, Button: tea.MouseButtonWheelDown})
	}
	r.shows("total 60").click("space reviewed")
	equal(t, "reviewed by a click on the footer", s.entry(id).Verified, true)
	r.click("3 Rejected").shows("Nothing is rejected")
}

func TestReboundKeysReachDispatchFooterHelpAndPalette(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	settings := must(config.Parse([]byte("[keys]\nmark = \"f2\"\nnote = []\n[defaults]\nlayout = \"split\"\ntree = false")))
	r := openReviewer(t, s.store, s.w, settings).shows("f2 reviewed").hides("C note")
	x, before := r.locate("total 10")
	_, after := r.locate("+ ten")
	if before != after || x == 0 {
		t.Errorf("the diff is not split:\n%s", r.screen())
	}
	r.press("enter").hides("Files").press("?").shows("f2").hides("space  ").press("esc", "space")
	equal(t, "reviewed by the old key", s.entry(id).Verified, false)
	r.press(":", "note", "enter", "By name", "enter", "f2")
	equal(t, "the entry", s.entry(id).Verified && s.entry(id).Note == "By name", true)
}

func TestTheFullFileOpensOnTheLinesPastACommentOnTheEntry(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Fifty", "cart/total.txt", "total 50", "fifty")
	s.review().press("c", "In general", "enter", "enter").cursorOn("50 + fifty").press("g").shows("In general")
}
