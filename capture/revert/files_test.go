//go:build unix

package revert_test

import (
	"os"
	"strings"
	"testing"

	"code-timeline/capture/revert"
	"code-timeline/store"
)

func TestRevertGivesBackTheVeryFiles(t *testing.T) {
	large := strings.Repeat("0123456789abcde\n", store.MaxFileBytes/16+1)
	for name, c := range map[string]struct {
		before func(s *shop)
		change func(s *shop) []string
	}{
		"mixed line endings that git normalises": {
			func(s *shop) {
				s.Git("config", "core.autocrlf", "true")
				s.Write("f", "\ufeffone\r\ntwo\r\nthree\nfour\r\nfive")
			},
			func(s *shop) []string { s.Replace("f", "two\r\n", "2\n2b\r\n"); return []string{"f"} },
		},
		"a deleted file that git checks out with CRLF": {
			func(s *shop) { s.Write(".gitattributes", "f eol=crlf\n"); s.Write("f", "one\r\ntwo\r\n") },
			func(s *shop) []string { s.Remove("f"); return []string{"f"} },
		},
		"a filter that changes every line": {
			func(s *shop) {
				s.Git("config", "filter.rot.clean", "tr a-z n-za-m")
				s.Git("config", "filter.rot.smudge", "tr a-z n-za-m")
				s.Write(".gitattributes", "f filter=rot\n")
				s.Write("f", "one\ntwo\n")
			},
			func(s *shop) []string { s.Replace("f", "two", "three"); return []string{"f"} },
		},
		"a filter that hides lines from git": {
			func(s *shop) {
				s.Git("config", "filter.local.clean", "grep -v ^local")
				s.Write(".gitattributes", "f filter=local\n")
				s.Write("f", "local = mine\n"+numbered(5))
			},
			func(s *shop) []string { s.Replace("f", "line 4", "four"); return []string{"f"} },
		},
		"a private file made executable": {
			func(s *shop) { s.Write("f", "run\n"); check(os.Chmod(s.Path("f"), 0o600)) },
			func(s *shop) []string { check(os.Chmod(s.Path("f"), 0o700)); return []string{"f"} },
		},
		"a file that became a link": {
			func(s *shop) { s.Write("f", "text\n") },
			func(s *shop) []string { s.Remove("f"); check(os.Symlink("a.txt", s.Path("f"))); return []string{"f"} },
		},
		"a file that became a folder": {
			func(s *shop) { s.Write("f", "text\n") },
			func(s *shop) []string {
				s.Remove("f")
				s.Write("f/deep/g", "other\n")
				return []string{"f", "f/deep/g"}
			},
		},
		"text that became binary, and an empty file": {
			func(s *shop) { s.Write("f", "text\n") },
			func(s *shop) []string { s.Write("f", "\x00\xff"); s.Write("empty", ""); return []string{"f", "empty"} },
		},
		"a large file that was deleted": {
			func(s *shop) { s.Write("f", large) },
			func(s *shop) []string { s.Remove("f"); return []string{"f"} },
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newShop(t)
			c.before(s)
			s.Pull("Before")
			before := filesOn(s.Repo)
			e := s.Record(c.change(s)...)
			after := filesOn(s.Repo)
			for _, committed := range []bool{false, true} {
				if committed {
					s.Commit("After")
				}
				done := s.revert(whole(e))
				wantFiles(t, "reverted", filesOn(s.Repo), before)
				equal(t, "unaccounted", s.unaccounted(), "")
				s.undoRevert(done.ID)
				wantFiles(t, "restored", filesOn(s.Repo), after)
			}
		})
	}
}

func TestRevertLeavesAloneWhatItCouldNotBringBack(t *testing.T) {
	s := newShop(t)
	s.Git("config", "filter.local.clean", "grep -v ^local")
	s.Write(".gitattributes", "settings filter=local\n")
	s.Write(".gitignore", "build.log\n")
	s.Pull("Set up")
	for path, reason := range map[string]string{"build.log": "git ignores it", ".env": "secret", "big": "over 5 MiB", "settings": "clean filter hides"} {
		content := "local = mine\nshared = 1\n"
		if path == "big" {
			content = strings.Repeat("x", store.MaxFileBytes+1)
		}
		s.Write(path, content)
		s.refuseRevert(reason, revert.Request{At: at(path, 0, 0)})
		s.Change(10, "agent\n")
		e := s.Record(path, "a.txt")
		s.refuseRevert(reason, whole(e))
		s.revert(revert.Request{ID: e.ID, At: at("a.txt", 0, 0)})
		s.wantText()
		equal(t, path+" is untouched", s.Read(path) == content, true)
	}
}

func TestRevertLeavesTheIndexAloneAndSaysSo(t *testing.T) {
	s := newShop(t)
	s.Change(1, "staged by hand\n")
	s.Git("add", "a.txt")
	s.Change(10, "agent\n")
	e := s.Record("a.txt:10-10")
	equal(t, "files with the code staged", len(s.plan(whole(e)).Staged), 0)
	s.Git("add", "a.txt")
	staged, plan := s.Git("diff", "--cached"), s.plan(whole(e))
	equal(t, "files with the code staged", strings.Join(plan.Staged, " "), "a.txt")
	s.carryOut(plan)
	equal(t, "the index", s.Git("diff", "--cached"), staged)
	s.wantText("line 1\n", "staged by hand\n")
}
