package tui

import (
	"strings"
	"testing"

	"code-timeline/tui/pane"
)

func TestRewordingKeepsTheEarlierWording(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	id := s.record("Add a JSON loader", "cart/total.txt", "total 10", "toml")
	r := s.review().press("b").shows("never reworded")
	r.press("e").shows("Reword “Add a JSON loader”").press(" too").shows("Add a JSON loader too").press("ctrl+x", "Add a TOML loader", "enter").cursorOn("Add a TOML loader").shows("It was “Add a JSON loader”")
	equal(t, "the reason after a title alone", s.entry(id).Explanation, "Because of add a json loader.")
	r.press("tab", "e", "ctrl+x", "Read TOML", "ctrl+j", "People write comments.", "enter").shows("People write comments.")
	r.press("b").shows("Wording, newest first", "Read TOML", "Add a TOML loader", "Add a JSON loader", "Because of add a json loader.")
	r.press("esc", "u", "u").cursorOn("Add a JSON loader").hides("Read TOML")
	equal(t, "the title after undo", s.entry(id).Title, "Add a JSON loader")
}

func TestSquashingSelectedRowsAndSplittingOffAHunk(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	first := s.record("Draft", "cart/total.txt", "total 10", "draft")
	squashed := s.record("Final", "cart/total.txt", "draft", "final")
	s.record("Forty", "cart/total.txt", "total 40", "forty")
	disk := s.disk("cart/total.txt")
	r := s.review().press("+").shows("two or more")
	r.press("v", "G", "+").shows("Squash 3 entries into one", "Because of forty.").press("enter").shows("Pending 1", "+ final", "+ forty").hides("+ draft", "selected")
	contains(t, s.entry(first).Explanation, "Because of draft.", "Because of forty.")

	r.press("-").shows("Move onto the hunk").press("]", "]", "-").shows("Split off cart/total.txt:40?").hides("+ final")
	r.press("y", "Spell out forty", "enter").shows("Pending 2", "+ forty").hides("+ final")
	r.m.perform(pane.Reveal{Key: squashed})
	r.notice().cursorOn("Draft").shows("─ Pending")
	r.press("u").shows("Pending 1").press("u").shows("Pending 3")
	equal(t, "the file", s.disk("cart/total.txt"), disk)
}

func TestTheEditorTakesAProposalAPromptAndACommitMessage(t *testing.T) {
	needsShell(t)
	t.Setenv("VISUAL", `edit() { text=$(sed s/five/FIVE/ "$2"); printf '%s\n' "$text" > "$2"; }; edit`)
	s := newShop(t)
	id := s.propose("Spell five", "cart/tax.txt", "tax 05\n", "five\n")
	r := s.review().press("]", "e").shows("Edited the code", "+ FIVE").press("e").shows("unchanged")
	r.press("u").shows("+ five").press("e", "a", "A", "d", "y")
	equal(t, "the file", s.disk("cart/tax.txt"), strings.Replace(numbered("tax", 20), "tax 05", "FIVE", 1))

	r.home().press("C", "About five", "ctrl+g").shows("About FIVE").press("enter")
	equal(t, "the note", s.entry(id).Note, "About FIVE")
	r.press("4", "c", "E").shows("│ Spell FIVE").press("y")
	equal(t, "the subject", s.Git("log", "-1", "--format=%s"), "Spell FIVE")
}
