package tui

import (
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture"
	"code-timeline/store"
)

func (s *shop) answer(threadID, text string) {
	must(s.w.Timeline.Reply(threadID, store.Message{Role: store.RoleAgent, Text: text}))
}

func TestAThreadFromCommentToResolution(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Split it", "cart/total.txt", "total 10\n", "one\ntwo\n")
	r := s.review().press("tab", "/", "one", "enter", "esc").cursorOn("one")

	r.press("v", "j", "c", "Why two?", "enter").shows("Why two?")
	thread := s.entry(id).Threads[0]
	equal(t, "the range", [2]int{thread.Anchor.LineStart, thread.Anchor.LineEnd}, [2]int{10, 11})
	contains(t, r.press("Y").clipboard(), "cart/total.txt", "one", "two", "Why two?")

	r.press("esc", "space").shows("Nothing waits")
	s.answer(thread.ID, "One was too long.")
	r.notice().shows("Answered", "↩ reply", "One was too long.")
	r.press("r", "Fair.", "enter").shows("Nothing waits")
	s.answer(thread.ID, "Thanks.")
	r.notice().press("space").shows("Nothing waits")
	equal(t, "resolved", s.entry(id).Threads[0].Resolved, true)
	r.press("Y").shows("no open comments")
}

func TestAnAnswerFarDownIsQuotedUnderTheReason(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Many lines", "cart/total.txt", "total 10\n", numbered("new", 50))
	r := s.review().press("enter", "/", "new 50", "enter", "c", "Why?")
	s.Replace("cart/total.txt", "total 01\n", "")
	r.press("enter").shows("Commented on cart/total.txt:58").press("1")
	s.answer(s.entry(id).Threads[0].ID, "For **good** reasons.")
	r.notice().shows("↩ Reply: For good reasons. · } goes there").hides("Why?").press("}").shows("Why?")
}

func TestWordsThatNameKeysAreTypedAsText(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Clean up", "cart/total.txt", "total 10", "the end")
	word := func(w string) tea.Msg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(w)} }
	const sentence = "up down left home end delete backspace tab enter esc ctrl+a"
	r := s.review().press("c")
	for name := range strings.FieldsSeq(sentence) {
		r.do(word(name)).press("space")
	}
	r.press("enter")
	equal(t, "the comment", s.entry(id).Threads[0].Messages[0].Text, sentence)
	r.press("/").do(word("up")).shows("/ up").press("esc", "tab", "/").do(word("end")).shows("1 result")
}

func TestOwnCommentsAreEditedAndDeletedWithUndo(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	r := s.review().press("c", "Frist", "enter")
	said := func() string { return s.entry(id).VisibleThreads()[0].Messages[0].Text }
	equal(t, "the anchor of a comment from the list", s.entry(id).Threads[0].Anchor.Path, "")

	r.press("}", "e", "ctrl+x", "First", "enter")
	equal(t, "the edited text", said(), "First")
	r.press("d").hides("First")
	equal(t, "threads after deleting", len(s.entry(id).VisibleThreads()), 0)
	r.press("u").shows("First").press("u").shows("Frist")
	equal(t, "the text after undoing", said(), "Frist")
}

func TestACommentOnARemovedLineQuotesIt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.review().press("enter", "/", "total 10", "enter", "c", "Why not?", "enter").shows("Why not?")
	anchor := s.entry(id).Threads[0].Anchor
	equal(t, "the anchor", string(anchor.Side)+" "+string(anchor.Quote[0]), "before total 10\n")
}

func TestAThreadOutlivesItsUnexplainedChange(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.Replace("cart/tax.txt", "tax 05", "stray")
	r := s.review().press("c", "Is this yours?", "enter").shows("Is this yours?", "Comments outside entries", "Pending 2")
	thread := must(s.w.Timeline.LooseThreads())[0]
	equal(t, "the commented line", string(thread.Anchor.Quote[0]), "stray\n")

	s.Replace("cart/tax.txt", "stray", "tax 05")
	s.answer(thread.ID, "Reverted.")
	r.notice().shows("Pending 1", "↩ reply", "Reverted.").press("space").shows("Pending 0")
	equal(t, "open threads", len(must(s.w.Timeline.OpenThreads())), 0)
}

func TestACommentIsSavedEvenIfItsLinesGoWhileItIsTyped(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 50", "fifty")
	r := s.review().press("enter", "c", "Why?")
	s.Write("cart/total.txt", "short\n")
	r.notice().press("enter").shows("Commented")
	contains(t, s.entry(id).Threads[0].Messages[0].Text, "Why?", "fifty")
}

func TestPastedTextIsWholeInAPromptAndInertOutsideOne(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Round once", "cart/total.txt", "total 10", "ten")
	paste := func(text string) tea.Msg { return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true} }
	r := s.review().do(paste(" q")).shows("Pasted text is ignored")
	equal(t, "marked or quit by a paste", s.entry(id).Verified || r.quit, false)

	r.press("c").do(paste("é\t👩‍💻 日本\r\n" + strings.Repeat("line\r", 150) + "the end")).shows("the end").press("enter")
	equal(t, "the comment", s.entry(id).Threads[0].Messages[0].Text, "é\t👩‍💻 日本\n"+strings.Repeat("line\n", 150)+"the end")
}

func TestKeysReadTogetherActAsIfTypedApart(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.propose("Keep", "cart/tax.txt", "tax 05\n", "a\n")
	id := s.propose("Drop", "cart/tax.txt", "tax 15\n", "b\n")
	// Each word is one message: a run of letters, or esc and a key taken for alt.
	r := s.review().press("jxenter is up to me", "enter", "?", "alt+3")
	equal(t, "the reason", s.entry(id).DecisionNote, "enter is up to me")
	r.cursorOn("Drop").hides("Keys")
}

func TestATextThatCannotBeSavedComesBack(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.propose("Cache rates", "cart/tax.txt", "tax 05\n", "cached\n")
	r := s.review().press("x", "Too soon")
	must(s.w.Timeline.Decide(id, store.Decision{Accept: true}))
	s.Replace("cart/tax.txt", "tax 05", "cached")
	must(s.w.MarkApplied(t.Context(), id, capture.Applied{}))

	r.press("enter", "space").shows("✗", "Reject “Cache rates”", "Too soon")
	equal(t, "marked by a key typed behind the failure", s.entry(id).Verified, false)
}

func TestThePlaceAndAnOpenDraftSurviveCtrlC(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("First", "cart/tax.txt", "tax 05", "five")
	id := s.record("Second", "cart/total.txt", "total 40", "forty")
	r := s.review().press("2", "enter", "jj", "c", "Half a thou", "ctrl+c")
	equal(t, "quit", r.quit, true)
	r.close()

	r = s.review().shows("Half a thou", "draft restored").cursorOn("total 42")
	r.press("ght", "enter").close()
	thread := s.entry(id).Threads[0]
	equal(t, "the comment", thread.Messages[0].Text+" on "+string(thread.Anchor.Quote[0]), "Half a thought on total 42\n")
	s.review().hides("draft restored").press("esc").shows("─ History").cursorOn("Second")
}

func TestADraftSurvivesAKillAndAClosedPrompt(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.review().press("C", "Ask finance").stop()

	r := s.review().shows("Ask finance").press("esc").shows("draft is kept").hides("Ask finance")
	r.press(":", "draft", "enter").shows("Note on", "Ask finance")
}

func TestThePlaceOnAnUnexplainedChangeIsFoundAgain(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	s.record("Round once", "cart/total.txt", "total 10", "ten")
	s.Replace("cart/tax.txt", "tax 05", "stray")
	s.review().press("j").close()
	s.review().cursorOn("cart/tax.txt:5")
}
