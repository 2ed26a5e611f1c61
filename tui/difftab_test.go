package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/config"
	"code-timeline/tui/keys"
	"code-timeline/tui/theme"
)

// onBranch starts a branch, so that there is a base to compare with.
func (s *shop) onBranch() *shop {
	s.Git("checkout", "-q", "-b", "feature")
	return s
}

// colleaguesBranch is checked out, has two commits, and was never linked.
func colleaguesBranch(t *testing.T) *shop {
	s := newUnlinkedShop(t).onBranch()
	s.Replace("cart/total.txt", "total 10", "ten")
	s.Commit("Round the total\n\nCents were lost on every line.")
	s.Replace("cart/tax.txt", "tax 05", "five")
	s.Commit("Raise the tax")
	return s
}

// startAt opens the reviewer as ct review with an argument does, and stops at the first frame.
func (s *shop) startAt(start Start) *reviewer {
	r := loadReviewer(s.t, s.store, s.w, config.Default())
	if err := r.m.begin(start); err != nil {
		s.t.Fatal(err)
	}
	return r
}

func (r *reviewer) begun() *reviewer {
	r.run(r.m.Init())
	r.settle()
	return r
}

// unread lists the files of the branch that are not read, as the store has it.
func (s *shop) unread() string {
	w := must(capture.Open(s.store, "", s.Dir))
	var paths []string
	for _, f := range must(netdiff.Open(s.t.Context(), w, netdiff.Scope{Unread: true})).Files {
		paths = append(paths, f.Path)
	}
	slices.Sort(paths)
	return strings.Join(paths, " ")
}

func TestTheDiffTabShowsWhatShipsWithItsReasons(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.record("Debug print", "cart/total.txt", "total 30\n", "total 30\nprint it\n")
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.record("Remove debug print", "cart/total.txt", "print it\n", "")
	s.record("Name the next", "cart/total.txt", "total 11", "eleven")
	s.Replace("cart/tax.txt", "tax 05", "by hand")
	r := s.review().press("5")
	r.shows("○¹ Round once", "Because of round once.", "○² Name the next", "¹+ ten", "²+ eleven", "? No reason is recorded", "?+ by hand", "0/2 read")
	r.hides("print it", "Debug print")

	// On a wide screen the reasons are beside their hunk.
	r.resize(200, 50)
	_, reason := r.locate("Round once")
	_, hunk := r.locate("total 10")
	equal(t, "the row of the first reason", reason, hunk)

	r.resize(120, 32).press("/", "eleven", "enter", "b", "b").shows("Because of name the next.", "back to the diff").hides("0/2 read")
	r.press("esc").cursorOn("eleven").shows("0/2 read")
}

func TestSpaceReadsAFileAndMovesOn(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.record("Raise the tax", "cart/tax.txt", "tax 05", "five")
	r := s.review().press("5", "space").shows("1/2 read", "✓ read").hides("+ ten").cursorOn("tax.txt")
	equal(t, "what is unread", s.unread(), "cart/tax.txt")
	equal(t, "whether the entry is reviewed", s.entry(id).Verified, true)

	r.press("u").shows("0/2 read", "+ ten").cursorOn("total.txt")
	equal(t, "whether the entry is reviewed after the undo", s.entry(id).Verified, false)

	r.press("space", "space", "space", "space").shows("2/2 read", "That was the last unread file")
	equal(t, "what is unread after too many presses", s.unread(), "")
	r.press("U").shows("1/2 read", "+ five")
	equal(t, "what is unread", s.unread(), "cart/tax.txt")
}

func TestAMarkIsOnTheVersionThatWasOnScreen(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.Replace("cart/total.txt", "total 10", "ten")
	r := s.review().press("5").shows("+ ten")
	s.Replace("cart/total.txt", "total 40", "slipped in")
	r.send(changedMsg{})
	r.press("space").shows("0/1 read", "◐", "1 file that you had read changed just now")
	r.press("f").shows("Unread", "+ slipped in").hides("+ ten")
	r.press("space").shows("Nothing is unread")
	r.press("u").shows("+ slipped in", "1 file left").press("space")
	s.Git("checkout", "cart/total.txt")
	r.notice().shows("- slipped in", "Taken back since you read it")
}

func TestTheDiffFollowsTheWorkWithoutLosingTheCursor(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.Replace("cart/total.txt", "total 40", "forty")
	r := s.review().press("5", "/", "forty", "enter", "esc").shows("No reason is recorded")
	s.record("Start afresh", "cart/total.txt", "total 01\n", "one\nand more\n")
	s.Write("a.txt", "new\n")
	r.notice().cursorOn("forty").shows("Start afresh", "a.txt")
	s.Git("checkout", "cart/total.txt")
	r.notice().cursorOn("a.txt").hides("forty")
}

func TestAColleaguesBranchOpensOnItsDiff(t *testing.T) {
	t.Parallel()
	s := colleaguesBranch(t)
	r := s.review().shows("● Round the total", "commit message", "Cents were lost", "● Raise the tax", "not linked")
	r.press("J").shows("Step 1/2", "+ ten").hides("+ five")
	r.press("J").shows("Step 2/2", "+ five").hides("+ ten")
	r.press("J").shows("This is the last step")
	r.press("esc", "]", "b").shows("Commit message").press("b").shows("Step 1/2")
	r.press("esc", "space").shows("Linked this repository", "1/2 read").hides("not linked")
	equal(t, "what is unread", s.unread(), "cart/tax.txt")
}

func TestEveryScopeCanBeChosen(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.Replace("cart/total.txt", "total 10", "committed")
	s.Commit("An early commit")
	s.record("First topic", "cart/total.txt", "total 30", "thirty")
	s.record("Second topic", "cart/tax.txt", "tax 05", "five", jump("Taxes"))
	r := s.review().press("5")
	r.press("D", "2").shows("+ five").hides("+ thirty", "+ committed")
	r.press("D", "w").shows("+ five", "+ thirty").hides("+ committed")
	r.press("D", "c", "early", "enter").shows("+ committed").hides("+ thirty")
	r.press("D", "r", "main..nowhere", "enter").shows("nowhere", "✗", "+ committed")
	r.press("ctrl+u", "main..main", "enter").shows("Nothing has changed here")
	r.press("D", "b").shows("+ committed", "+ thirty")
}

func TestCommentsGoOnEitherSideOfARangeThatIsNotCheckedOut(t *testing.T) {
	t.Parallel()
	s := colleaguesBranch(t)
	s.Git("checkout", "-q", "main")
	r := s.startAt(Start{Diff: &netdiff.Scope{Kind: netdiff.Range, Range: "main..feature"}}).shows("+ ten").begun()
	r.press("]").cursorOn("- total 10").press("c", "Why did this go?", "enter").shows("old line 10", "Why did this go?")
	r.press("j", "j").cursorOn("+ ten").press("c", "Spell it out", "enter").shows("Spell it out", "✎2")
	threads := must(must(capture.Open(s.store, "", s.Dir)).Timeline.LooseThreads())
	equal(t, "the number of threads", len(threads), 2)
	equal(t, "the first quote", threads[0].Anchor.Quote[0], "total 10\n")
	equal(t, "the first side", threads[0].Anchor.Side, store.SideBefore)
	equal(t, "the second quote", threads[1].Anchor.Quote[0], "ten\n")
	equal(t, "the line above it", threads[1].Anchor.Above[2], "total 09\n")
	r.press("}", "space").shows("✓ resolved", "0/2 read")
}

func TestACommentOnAnEntrysLineGoesToThatEntry(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.review().press("5", "]", "j", "c", "Are you sure?", "enter").shows("Are you sure?")
	equal(t, "the entry's comment", s.entry(id).Threads[0].Messages[0].Text, "Are you sure?")
}

func TestTheKeysOfEntriesDoNothingToTheHiddenList(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.propose("Cache it", "cart/tax.txt", "tax 05\n", "five\n")
	s.review().press("5", "a").shows("does nothing here")
	equal(t, "the status", s.entry(id).Status, store.StatusProposal)
}

func TestALargeDiffLoadsAroundTheCursorAndIsSearchedWhole(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	for i := range 60 {
		s.Write(fmt.Sprintf("many/%02d.txt", i), numbered(fmt.Sprint("file", i), 400))
	}
	s.Replace("many/20.txt", "file20 300", "a needle")
	s.Replace("many/55.txt", "file55 07", "another needle")
	s.Commit("Add many")
	r := s.startAt(Start{Diff: &netdiff.Scope{}}).shows("file0 01").begun().shows("60 files +24000")
	r.press("/", "needle").shows("0 results so far")
	r.press("enter").cursorOn("a needle").shows("match 1/2")
	r.press("n").cursorOn("another needle").press("n").cursorOn("a needle")
	// Going through the files unloads the early ones, which must come back as they were.
	r.press("esc", strings.Repeat(".", 39)).cursorOn("59.txt").press("k").cursorOn("file58 400")
	r.press("g", "]").cursorOn("file0 01")
	r.press("tab", "/", "33", "enter").cursorOn("33.txt").shows("file33 01")
}

func TestTheFileListTurnsIntoFoldersThatAreReadTogether(t *testing.T) {
	t.Parallel()
	s := colleaguesBranch(t)
	s.Write("notes.txt", "a note\n")
	s.Commit("Take notes")
	r := s.review().press("t", "tab", "g").cursorOn("cart/").press("space").shows("Read 2 files", "2/3 read")
	equal(t, "what is unread", s.unread(), "notes.txt")
	r.press("t").hides("Files").shows("2/3 read")
}

func TestWFoldsCodeThatMovedBetweenFiles(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	block := numbered("a line that is long enough to be told from the others", 12)
	s.Write("from.txt", numbered("stays", 9)+block)
	s.Commit("Prepare")
	s.onBranch().Write("from.txt", numbered("stays", 9))
	s.Write("cart/tax.txt", numbered("tax", 20)+strings.Replace(block, "others 06", "others six", 1))
	s.recordFiles("Move the block", []string{"from.txt", "cart/tax.txt"})
	r := s.review().resize(120, 60).shows("others 03")
	r.press("W").shows("from.txt:10", "others six").hides("others 03")
	r.press("5").shows("from.txt:10", "others six", "lines folded").hides("others 03")
	r.press("W").shows("others 03").hides("lines folded")
}

func TestAnEntrysDiffSaysWhoRewroteItsLines(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("First try", "cart/total.txt", "total 10\n", "kept\ndraft\n")
	s.record("Second try", "cart/total.txt", "draft", "final")
	r := s.review().shows("~+ draft", " + kept", "Line 11 was rewritten later by “Second try”")
	r.press("tab", "/", "draft", "enter", "b").shows("Because of second try.")
}

func TestFilesThatGitattributesCallsGeneratedStartFolded(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Write(".gitattributes", "cart/tax.txt linguist-generated\nsnap.txt -diff\n")
	s.Commit("Attributes")
	s.onBranch().Write("snap.txt", "snapshot\n")
	s.Replace("cart/tax.txt", "tax 05", "five")
	s.Replace("cart/total.txt", "total 10", "ten")
	s.recordFiles("Change all", []string{"cart/tax.txt", "cart/total.txt", "snap.txt"})
	r := s.review().shows("+ ten", "generated").hides("+ five", "+ snapshot")
	r.press("5").shows("+ ten", "generated").hides("+ five", "+ snapshot")
	r.press(".", "o").shows("+ five")
}

func TestTheEditorOpensWhereALineOfARangeIsToday(t *testing.T) {
	needsShell(t)
	s := colleaguesBranch(t)
	s.Replace("cart/total.txt", "total 01\n", "two\nmore\ntotal 01\n")
	called := filepath.Join(t.TempDir(), "called")
	t.Setenv("VISUAL", "echo >"+called)
	r := s.startAt(Start{Diff: &netdiff.Scope{Kind: netdiff.Range, Range: "main..feature"}, Path: "cart/total.txt", Line: 10}).cursorOn("+ ten").begun().press("e")
	contains(t, string(must(os.ReadFile(called))), "+12 ", "total.txt")

	s.Git("checkout", "-qf", "main")
	r.notice().press("e").shows("not the version on screen").press("y")
	contains(t, string(must(os.ReadFile(called))), "+10 ")
}

func TestTheReviewerStartsOnAnEntryOrALine(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("First", "cart/tax.txt", "tax 05", "five")
	id := s.record("Second", "cart/total.txt", "total 40", "forty")
	s.startAt(Start{EntryID: id}).begun().cursorOn("Second")
	s.startAt(Start{Path: "cart/total.txt", Line: 40}).begun().cursorOn("forty").shows("Because of second.")
	newUnlinkedShop(t).startAt(Start{Path: "cart/total.txt", Line: 50}).begun().cursorOn("total 50")
}

func TestAConfigurationThatUsesTheNewKeysWins(t *testing.T) {
	t.Parallel()
	s, settings := newShop(t), config.Default()
	if err := settings.Keys.Rebind(keys.ShowHistory, []string{"5", "D", "W"}); err != nil {
		t.Fatal(err)
	}
	r := openReviewer(t, s.store, s.w, settings)
	for _, key := range []string{"5", "D", "W"} {
		r.press("1", key).shows("─ History")
	}
	r.press(":", "diff", "enter").shows("chooses another diff")
}

func TestATopicOfWhichNothingIsLeftIsReviewedAtOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Debug print", "cart/total.txt", "total 30\n", "total 30\nprint it\n")
	s.record("Remove debug print", "cart/total.txt", "print it\n", "")
	s.review().press("D").shows("Nothing is left of this topic").press("space").shows("Reviewed 2 entries", "Pending 0")
	equal(t, "whether the entry is reviewed", s.entry(id).Verified, true)
}

func TestAFoldedFileThatChangesCanBeReadAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.Write("a.txt", "first\n")
	s.Write("yarn.lock", "one\n")
	r := s.review().press("5", ".", "o", "o").hides("+ one")
	s.Write("yarn.lock", "two\n")
	r.notice().press("space")
	equal(t, "what is unread with the cursor on it", s.unread(), "a.txt")
	s.Write("yarn.lock", "three\n")
	r.notice().press("space", "space")
	equal(t, "what is unread", s.unread(), "")
}

func TestQuickPressesReadEachFileInTurn(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	for i := range 8 {
		s.Write(fmt.Sprintf("%d.txt", i), numbered(fmt.Sprint("file", i), 40))
	}
	s.Commit("Add eight")
	spaces := slices.Repeat([]string{"space"}, 3)
	s.review().press("5").press(spaces...).press("f").press(spaces...).cursorOn("6.txt")
	equal(t, "what is unread", s.unread(), "6.txt 7.txt")
}

func TestNoFileIsSkippedWhenTheListShrinksBeforeAMarkIsAnswered(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	for _, name := range []string{"a.txt", "b.txt", "c.txt"} {
		s.Write(name, "the text of "+name+"\n")
	}
	r := s.startAt(Start{Diff: &netdiff.Scope{Unread: true}}).begun()
	r.send(keyMessages("space")...)
	saved := <-r.results
	r.running--
	r.send(changedMsg{})
	r.until(func() bool { return r.running == 0 })
	r.hides("a.txt").do(saved).cursorOn("b.txt")
}

func BenchmarkKeyInALargeDiff(b *testing.B) {
	s := newShop(b)
	for _, word := range []string{"before", "after"} {
		for i := range 2000 {
			s.Write(fmt.Sprintf("many/%04d.go", i), numbered(fmt.Sprintf("sum += price(items[%d], %q) //", i, word), 25))
		}
		s.Commit("Write " + word)
	}
	r := s.startAt(Start{Diff: &netdiff.Scope{Kind: netdiff.Range, Range: "HEAD"}}).resize(200, 50).begun()
	r.m.env.Theme = theme.New("dark", true, theme.TrueColor)
	for name, words := range map[string][]string{"line": {"j", "k"}, "file": {"."}} {
		b.Run(name, func(b *testing.B) {
			presses := keyMessages(words...)
			for i := 0; b.Loop(); i++ {
				r.send(presses[i%len(presses)])
				r.m.View()
				b.StopTimer()
				r.settle()
				r.m.View()
				b.StartTimer()
			}
		})
	}
}

func TestAReasonsIDFollowsItsWholeTitleAtEveryWidth(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("First try", "cart/total.txt", "total 10\n", "kept\ndraft\n")
	id := s.record("Take the discount off before the tax is added", "cart/total.txt", "draft", "final")
	r := s.review()
	for width := 100; width <= 160; width++ {
		r.resize(width, 30).shows("added”  " + store.ShortID(id))
	}
}

func TestTheListOfFilesFollowsTheCodeIntoAnotherScope(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.record("Raise the tax", "cart/tax.txt", "tax 05", "five")
	s.review().press("5", "space", "f", "f").cursorOn("○ cart/tax.txt")
}

func TestAThreadInTheDiffTabSaysThatNoAgentCanTakeIt(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.review().press("5", "]", "c", "Spell it out", "enter").shows("waiting", "No agent can be reached now. Y copies it.")
}
