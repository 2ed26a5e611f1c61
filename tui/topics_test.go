package tui

import (
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/tui/config"
)

func inTopic(name string) func(*capture.Request) { return func(r *capture.Request) { r.Topic = name } }

// inOrder checks that the texts are in the left pane, each below the one before.
func (r *reviewer) inOrder(texts ...string) *reviewer {
	r.t.Helper()
	var left strings.Builder
	for row := range strings.SplitSeq(r.screen(), "\n") {
		cell, _, _ := strings.Cut(row, "││")
		left.WriteString(cell + "\n")
	}
	rest := left.String()
	for _, want := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, want); !found {
			r.t.Fatalf("%q is not where it belongs among %q:\n%s", want, texts, r.screen())
		}
	}
	return r
}

func TestMovingEntriesBetweenTopicsAndRenamingOne(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Ten", "cart/total.txt", "total 10", "ten", inTopic("Rounding"))
	s.record("Five", "cart/tax.txt", "tax 05", "five", inTopic("Taxes"))
	s.record("Twenty", "cart/total.txt", "total 20", "twenty", inTopic("Rounding"))
	r := s.review().inOrder("» Rounding", "Ten", "Twenty", "» Taxes", "Five")
	r.press("2").inOrder("» Rounding", "Ten", "» Taxes", "Five", "» Rounding", "Twenty")
	r.press("1", "/", "round", "enter").hides("Five").press("esc")

	r.press("g", "j", ">").shows("here now").press("tax", "enter").inOrder("» Rounding", "Ten", "» Taxes", "Five", "Twenty").cursorOn("Twenty")
	r.press("u").inOrder("» Rounding", "Ten", "Twenty", "» Taxes")
	r.press("v", "j", ">", "Loose ends").shows("a new topic").press("enter").inOrder("» Rounding", "Ten", "» Loose ends", "Five", "Twenty").hides("selected", "Taxes")
	r.press("=", "ctrl+x", "Tidy up", "enter").inOrder("» Tidy up", "Five", "Twenty").hides("Loose ends")
	r.press("u", "u").inOrder("» Rounding", "Ten", "Twenty", "» Taxes", "Five")
}

func TestTheGitPaneCommitsTopicsInTheChosenOrder(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Ten", "cart/total.txt", "total 10", "ten", inTopic("Rounding"))
	s.record("Five", "cart/tax.txt", "tax 05", "five", inTopic("Taxes"))
	s.record("Twenty", "cart/total.txt", "total 20", "twenty", inTopic("Logging"))
	r := s.review().press("4").inOrder("1 » Rounding", "2 » Taxes", "3 » Logging").hides("group")
	r.press("G", "K", "K").inOrder("1 » Logging", "2 » Rounding", "3 » Taxes").cursorOn("Logging")
	r.press("u").inOrder("1 » Rounding", "2 » Logging", "3 » Taxes")
	r.press("G", "c").shows("+ five").hides("+ ten").press("y").press("esc").inOrder("1 » Rounding", "2 » Logging")
	r.press("G", "K", "C", "y", "y")
	equal(t, "the log", s.Git("log", "--reverse", "--format=%s"), "Start\nTaxes\nLogging\nRounding")
	equal(t, "what is left", s.Git("status", "--porcelain"), "")
}

func TestTopicsThatCannotBeSeparatedAreJoinedOnRequest(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Draft", "cart/total.txt", "total 10", "draft", inTopic("Rounding"))
	s.record("Better", "cart/total.txt", "draft", "better", inTopic("Taxes"))
	r := s.review().press("4", "G", "K").shows("cannot change places", "cart/total.txt:10").press("n").inOrder("1 » Rounding", "2 » Taxes")
	s.record("Five", "cart/tax.txt", "tax 05", "five", inTopic("Logging"))
	r.notice().press("c").shows("cannot be committed first").press("y").shows("+ better").hides("+ five").press("n", "u")
	s.record("Best", "cart/total.txt", "better", "best", inTopic("Rounding"))
	r.notice().press("C").shows("cannot be separated", "cart/total.txt:10").press("y").shows("+ best").press("n").hides("» Taxes")
	r.press("u").shows("» Taxes").press("C", "y", "y", "y")
	equal(t, "the log", s.Git("log", "--format=%s"), "Logging\nRounding\nStart")
}

func TestAKeyThatTheSettingsBindKeepsItsAction(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Ten", "cart/total.txt", "total 10", "ten")
	s.record("Five", "cart/tax.txt", "tax 05", "five")
	settings := must(config.Parse([]byte("[keys]\nnext_entry = [\">\", \"+\", \"=\"]\nup = [\"-\", \"K\"]\ndown = \"J\"\nnew_line = \"ctrl+g\"\n")))
	r := openReviewer(t, s.store, s.w, settings)
	r.press(">").cursorOn("Five").press("-").cursorOn("Ten").press("=").cursorOn("Five")
	r.press(":", "move to", "enter").shows("Move “Five” to a topic")
}

func TestALinesHistoryListsEveryEntryThatShapedIt(t *testing.T) {
	t.Parallel()
	s := newShop(t).onBranch()
	first := s.record("First try", "cart/total.txt", "total 10", "price = draft")
	must(s.w.Comment(t.Context(), capture.CommentRequest{EntryID: first, Span: capture.Span{Path: "cart/total.txt", LineStart: 10, LineEnd: 10}, Text: "Is this final?"}))
	must(s.w.Review(t.Context(), first, true, nil))
	commit := s.Commit("First")
	s.record("Second try", "cart/total.txt", "draft", "final")
	r := s.review()
	for _, way := range []string{"2 G ] j", "2 G enter / final enter", "5 ] j"} {
		r.press(strings.Fields(way)...).press("b").shows("History of cart/total.txt:10", "price = final", "uncommitted", "price = draft",
			"commit "+commit[:7], "reviewed by Tester", "Is this final?", "Because of first try.")
		r.press("2").shows("Because of first try.").hides("History of").press("esc").home()
	}
}
