package why_test

import (
	"fmt"
	"strings"
	"testing"

	"code-timeline/capture/why"
)

// wantHistory compares a line's history with a summary such as "e2 changed a.txt:3; e1 added a.txt:3".
func (s *shop) wantHistory(path string, line int, want string) {
	s.T.Helper()
	var parts []string
	for _, e := range must(why.LineHistory(s.T.Context(), s.W, path, line)) {
		parts = append(parts, fmt.Sprintf("%s %s %s:%d", e.Entry.Title, e.Kind, e.Path, e.Line))
	}
	equal(s.T, fmt.Sprint("history of ", path, ":", line), strings.Join(parts, "; "), want)
}

// wantReasons compares the reasons of some lines with a summary such as "3-4 e2 after 3-3 e1".
func (s *shop) wantReasons(path string, first, last int, want string) {
	s.T.Helper()
	var parts []string
	for _, r := range must(why.Reasons(s.T.Context(), s.W, path, first, last)) {
		part := fmt.Sprintf("%d-%d %s", r.LineStart, r.LineEnd, r.Entry.Title)
		for _, b := range r.Earlier {
			part += fmt.Sprintf(" after %d-%d %s", b.LineStart, b.LineEnd, b.Entry.Title)
		}
		parts = append(parts, part)
	}
	equal(s.T, "reasons of "+path, strings.Join(parts, "; "), want)
}

func TestALineIsFollowedThroughWrappingMovesAndRenames(t *testing.T) {
	for _, commits := range []string{"none", "each", "squashed"} {
		t.Run(commits, func(t *testing.T) {
			s := newShop(t)
			record := func(files ...string) {
				if s.Record(files...); commits == "each" {
					s.Commit("Work")
				}
			}
			s.Change(3, "retry(client, 3)\nlog.Print(attempts)\n")
			record("a.txt")
			s.Replace("a.txt", "retry(client, 3)\n", "wait := backoff()\nretry(client, 5)\n")
			record("a.txt")
			s.Replace("a.txt", "retry(client, 5)\n", "retry(\n\tclient,\n\t5,\n)\n")
			record("a.txt")
			block := "retry(\n\tclient,\n\t5,\n)\nlog.Print(attempts)\n"
			s.Replace("a.txt", block, "")
			s.Write("b.txt", "package b\n"+block)
			record("a.txt", "b.txt")
			s.Git("add", "b.txt")
			s.Git("mv", "b.txt", "c.txt")
			if record("c.txt"); commits == "squashed" {
				s.Commit("Work")
			}
			for range 2 {
				s.wantHistory("c.txt", 4, "e4 moved b.txt:4; e3 reformatted a.txt:6; e2 changed a.txt:4; e1 changed a.txt:3")
				s.wantHistory("c.txt", 1, "e4 added b.txt:1")
				s.wantHistory("a.txt", 3, "e2 added a.txt:3")
				s.wantHistory("a.txt", 1, "")
				s.wantReasons("c.txt", 4, 4, "1-6 e4 after 4-4 e2")
				s.wantReasons("c.txt", 1, 1, "1-6 e4")
				s.wantReasons("c.txt", 0, 0, "1-6 e4 after 2-4 e2 after 6-6 e1")
				s.LoseJournal()
			}
		})
	}
}

func TestAHistoryGoesOnThroughEditsWithNoEntry(t *testing.T) {
	s := newShop(t)
	s.Change(3, "timeout = 30 # seconds that a request may take\n")
	s.Record("a.txt")
	first := s.Commit("Work")
	s.Replace("a.txt", "timeout = 30 # seconds that a request may take\n", "")
	s.Write("b.txt", "timeout = 30 # seconds that a request may take\n")
	s.wantHistory("b.txt", 1, "e1 changed a.txt:3")
	s.Commit("Move it by hand")
	s.Replace("b.txt", "30", "45")
	s.Commit("Raise it by hand")
	s.Replace("b.txt", "timeout = 45", "timeout=45")
	s.Record("b.txt")
	s.wantHistory("b.txt", 1, "e2 reformatted b.txt:1; e1 changed a.txt:3")
	events := must(why.LineHistory(t.Context(), s.W, "b.txt", 1))
	equal(t, "commits", events[0].Commit+","+events[1].Commit, ","+first)
	equal(t, "text", events[1].Text, "timeout = 30 # seconds that a request may take")
	// The first entry is not the reason for a value that somebody changed since.
	s.wantReasons("b.txt", 1, 1, "1-1 e2")

	_, err := why.LineHistory(t.Context(), s.W, "b.txt", 2)
	wantError(t, err, "there is no line 2")
}

func TestAHistoryFollowsEachSideOfAMerge(t *testing.T) {
	s := newShop(t)
	s.Change(10, "limit = 1\n")
	s.Change(20, "burst = 1\n")
	s.Record("a.txt")
	s.Commit("Both")
	s.Git("switch", "-qc", "side")
	s.Change(2, "")
	s.Replace("a.txt", "burst = 1", "burst = 2")
	s.Record("a.txt")
	s.Commit("Theirs")
	s.Git("switch", "-q", "main")
	s.Change(6, "line 6\none more\nand another\n")
	s.Replace("a.txt", "limit = 1", "limit = 2")
	s.Record("a.txt")
	s.Commit("Ours")
	s.Git("merge", "-q", "--no-edit", "side")
	s.Replace("a.txt", "burst = 2", "burst=2")
	s.Record("a.txt")
	s.wantHistory("a.txt", 11, "e3 changed a.txt:12; e1 changed a.txt:10")
	s.wantHistory("a.txt", 21, "e4 reformatted a.txt:21; e2 changed a.txt:19; e1 changed a.txt:20")
	s.wantReasons("a.txt", 21, 99, "21-21 e4 after 21-21 e2")
}
