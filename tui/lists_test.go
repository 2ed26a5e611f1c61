package tui

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/config"
	"code-timeline/tui/keys"
)

// recordSteps records n entries, each on a line of its own.
func (s *shop) recordSteps(n int, options ...func(*capture.Request)) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = s.record(fmt.Sprintf("Step %02d", i+1), "cart/total.txt", fmt.Sprintf("total %02d\n", 2*i+1), fmt.Sprintf("step %02d\n", i+1), options...)
	}
	return ids
}

// ticks has a ✓ for each of the entries that is reviewed, and a dot for each that is not.
func (s *shop) ticks(ids []string) string {
	var ticks strings.Builder
	for _, id := range ids {
		ticks.WriteString(map[bool]string{true: "✓", false: "."}[s.entry(id).Verified])
	}
	return ticks.String()
}

// pressWhileTheWatcherWins presses a key, and lets the watcher show its write before the write is reported as done.
func (r *reviewer) pressWhileTheWatcherWins(word string) {
	r.send(keyMessages(word)...)
	var saved *savedMsg
	for r.running > 0 {
		msg := <-r.results
		r.running--
		if done, ok := msg.(savedMsg); ok {
			saved = &done
			r.send(changedMsg{})
		} else {
			r.deliver(msg)
		}
	}
	if saved == nil {
		r.t.Fatalf("%s wrote nothing:\n%s", word, r.screen())
	} else {
		r.do(*saved)
	}
}

func TestMarkingSkipsNoRowWhenTheWatcherSeesTheWriteFirst(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	ids := s.recordSteps(6)
	// A failing entry stays in Pending when it is reviewed, in a section further down.
	must(s.w.SetTest(t.Context(), ids[1], store.TestUpdate{Status: store.TestFailing}))
	r := s.review()
	for range 3 {
		r.pressWhileTheWatcherWins("space")
	}
	equal(t, "the marks made in the list", s.ticks(ids), "✓✓✓...")
	r.cursorOn("Step 04").press("enter")
	r.pressWhileTheWatcherWins("space")
	r.pressWhileTheWatcherWins("space")
	equal(t, "the marks made in the full-file view", s.ticks(ids), "✓✓✓✓✓.")
}

func TestDismissingInTheFileViewSkipsNoHunk(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, n := range []string{"10", "30", "50"} {
		s.Replace("cart/total.txt", "total "+n, "stray "+n)
	}
	r := s.review().press("enter")
	r.pressWhileTheWatcherWins("space")
	r.shows("? cart/total.txt:30")
}

func TestOneSpaceTooManyUnmarksNothing(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	ids := s.recordSteps(2)
	r := s.review().press("enter", "space", "space", "space").shows("You have reviewed this")
	equal(t, "the marks after the full-file view", s.ticks(ids), "✓✓")

	r.press("esc", "u", "T", "f", "enter", "space", "space").cursorOn("Step 02")
	equal(t, "the marks with a failing entry left in Pending", s.ticks(ids), "✓✓")
}

func TestThePaletteRunsOnlyWhatWasNamedOrPicked(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	ids := s.recordSteps(1)
	r := s.review()
	for _, word := range []string{"discard", "delete it", "dismiss", "rvwd"} {
		r.press(":", word, "enter").shows("─ Commands", "No command has that name").press("esc")
	}
	r.press(":", "enter").shows("─ Commands").press("esc")
	equal(t, "the marks", s.ticks(ids), ".")
	r.press(":", "dismiss", "down", "enter")
	equal(t, "the marks after picking the row", s.ticks(ids), "✓")
	r.press(":", "hist", "enter").shows("─ History")
}

func TestKeysWorkOnOtherAlphabetsAndTextStaysAsTyped(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	ids := s.recordSteps(3)
	r := s.review().press("о").cursorOn("Step 02").press("ξ").cursorOn("Step 03").press("ללח").cursorOn("Step 02")
	r.press("С", "Хорошо", "enter", "Е", "ь")
	equal(t, "the note", s.entry(ids[1]).Note, "Хорошо")
	equal(t, "the test state chosen in a menu", s.entry(ids[1]).Test.Status, store.TestManual)
	r.press("4", "с", "т").hides("Commit this?")

	settings := config.Default()
	equal(t, "the error", settings.Keys.Rebind(keys.Bottom, []string{"о"}), nil)
	openReviewer(t, s.store, s.w, settings).press("1", "g", "о").cursorOn("Step 03")
}

func TestANarrowScreenShowsCodeUnderALongListAndALongReason(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.recordSteps(30, func(r *capture.Request) { r.Explanation = numbered("- reason", 20) })
	r := s.review().resize(80, 24).shows("reason 01", "- total 01", "+ step 01").hides("reason 20")
	r.press("G").cursorOn("Step 30").shows("reason 01", "+ step 30")
	r.press("tab").shows("reason 10").press("esc").shows("+ step 30")
}

func TestSeveralRowsAreMarkedAndUndoneAtOnce(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	proposal := s.propose("Cache rates", "cart/tax.txt", "tax 05\n", "cached\n")
	ids := s.recordSteps(4)
	s.Replace("cart/tax.txt", "tax 10\n", "tax 10\nsame\n")
	s.Replace("cart/tax.txt", "tax 18\n", "tax 18\nsame\n")
	r := s.review().press("j", "v", "jjk").shows("2 rows selected", "┃○ Step 01").press("c").shows("works on one row")
	r.press("space").cursorOn("Step 03").shows("2 rows: 2 reviewed").hides("selected")
	equal(t, "the marks", s.ticks(ids), "✓✓..")

	r.press("G", "v", "g", "space").shows("5 rows: 2 reviewed, 2 dismissed, 1 left alone", "Pending 1")
	r.press("u").shows("Pending 5", "cart/tax.txt:11", "cart/tax.txt:20")
	equal(t, "the marks after one undo", s.ticks(ids), "✓✓..")
	r.press("g", "v", "G", "a")
	equal(t, "the proposal", s.entry(proposal).Status, store.StatusAccepted)

	r.press("2", "g", "v", "jj", "space")
	equal(t, "the marks after a mixed selection", s.ticks(ids), "✓✓✓.")
	r.press("g", "v", "j", "space")
	equal(t, "the marks after a selection that was all reviewed", s.ticks(ids), "..✓.")
}

func TestARowThatArrivesInsideASelectionIsNotMarked(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	ids := s.recordSteps(1)
	s.Write("stray.txt", "stray\n")
	r := s.review().press("v", "G")
	ids = append(ids, s.record("Late", "cart/tax.txt", "tax 05", "five"))
	r.notice().shows("2 rows selected").press("space").cursorOn("Late")
	equal(t, "the marks", s.ticks(ids), "✓.")
}

func TestIfOneRowOfASelectionCannotBeMarkedNoneIs(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Replace("cart/tax.txt", "tax 05", "five")
	s.Replace("cart/total.txt", "total 05", "five")
	r := s.review().press("v", "G")
	s.Replace("cart/tax.txt", "five", "unseen")
	r.press("space").shows("nothing was marked", "Pending 2")
}

func TestWideRowsShowFilesAndSize(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("One file", "cart/total.txt", "total 10\n", "ten\nand more\n")
	s.Write("a.txt", numbered("a", 7))
	s.Write("b.txt", numbered("b", 5))
	s.recordFiles("Two files", []string{"a.txt", "b.txt"})
	r := s.review().resize(200, 30).shows("total.txt    +2 −1 now", "2 files      +12 now")
	r.resize(110, 30).hides("2 files")
}

func TestHistoryIsDividedByDayAndCommit(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	ids := s.recordSteps(2)
	commit := s.Commit("Take two steps")
	s.record("Still open", "cart/tax.txt", "tax 05", "five")
	r := s.review()
	noon := time.Date(2026, 3, 4, 12, 0, 0, 0, time.FixedZone("east", 10*60*60))
	r.m.env.Now = func() time.Time { return noon }
	// The first two are two hours apart, on either side of the local midnight.
	for i, e := range must(s.w.Timeline.Index()).All() {
		must(s.w.Timeline.Update(e.ID, func(e *store.Entry) error {
			e.Date = noon.Add(time.Duration(2*i-13) * time.Hour)
			return nil
		}))
	}
	r.notice().press("2").cursorOn("Still open")
	var rows []string
	for _, row := range strings.Split(r.screen(), "\n")[2:10] {
		rows = append(rows, strings.TrimSpace(strings.Split(row, "│")[1]))
	}
	heading := "● " + commit[:7] + " Take two steps"
	equal(t, "History", strings.Join(rows, "|"), "Yesterday|"+heading+"|○ Step 01|Today|"+heading+"|○ Step 02|┄ no commit|▌○ Still open")
	r.press("g", "v", "j", "space")
	equal(t, "the marks across a heading", s.ticks(ids), "✓✓")
}

func TestManyUnexplainedHunksInAFileAreOneRow(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Ten", "cart/total.txt", "total 10\n", "ten\nmore\nand more\n")
	s.Replace("cart/total.txt", "ten\n", "ten by hand\nin two lines\n")
	for _, n := range []string{"02", "20", "30", "40", "50"} {
		s.Replace("cart/total.txt", "total "+n+"\n", "total "+n+"\nsame\n")
	}
	r := s.review().resize(120, 60).press("space").cursorOn("cart/total.txt, 5 hunks").shows("Pending 2", " 3 + same", "25 + same", "58 + same")
	r.hides("+ ten by hand", "cart/total.txt:25")

	r.press("o").cursorOn("cart/total.txt:3").shows("cart/total.txt:58").press("j", "o").cursorOn("5 hunks")
	r.press("space").shows("Dismissed cart/total.txt, 5 hunks", "Pending 1").press("u").cursorOn("5 hunks")

	r.press("r", "Say the same", "enter").cursorOn("Say the same").shows("≠ drift").hides("5 hunks")
	recorded := must(s.w.Timeline.Index()).All()[1].Files[0]
	equal(t, "the lines added and removed", [2]int{recorded.Added, recorded.Removed}, [2]int{5, 0})
}

func TestSearchCoversComments(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	ids := s.recordSteps(2)
	must(s.w.Comment(t.Context(), capture.CommentRequest{EntryID: ids[1], Text: "Ask Finance"}))
	must(s.w.Comment(t.Context(), capture.CommentRequest{Span: capture.Span{Path: "cart/tax.txt", LineStart: 4, LineEnd: 4}, Text: "Is this legal?"}))
	r := s.review().shows("Comments outside entries", "Pending 3")
	r.press("/", "finance", "enter").cursorOn("Step 02").hides("Step 01", "tax.txt")
	r.press("/", "legal", "enter").cursorOn("cart/tax.txt:4").hides("Step 02").shows("Is this legal?")
}

func TestAThreadOnNoEntryOpensAtItsLines(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	for _, line := range []int{5, 55} {
		at := capture.Span{Path: "cart/total.txt", LineStart: line, LineEnd: line}
		must(s.w.Comment(t.Context(), capture.CommentRequest{Span: at, Text: fmt.Sprint("Why line ", line, "?")}))
	}
	r := s.review().resize(80, 24).shows("Why line 5?").press("j").shows("Why line 55?")
	r.press("enter").shows("Full file", "Why line 55?").press("esc", "space").shows("Pending 1", "Why line 5?")

	// This one is on a line that a colleague's branch has and the disk has not.
	theirs := strings.SplitAfter(numbered("theirs", 50), "\n")
	for _, side := range []store.Side{store.SideBefore, store.SideAfter} {
		at := capture.Span{Path: "cart/total.txt", LineStart: 40, LineEnd: 40}
		must(s.w.Comment(t.Context(), capture.CommentRequest{Span: at, Side: side, Lines: theirs, Text: "On the side " + string(side)}))
		r.notice().press("G").shows("On the side " + string(side))
	}
}
