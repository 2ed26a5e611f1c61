package capture_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"code-timeline/capture/repo/repotest"
)

// Starting git would cost a hook more than all else that it does.
func TestHooksAroundAPlainEditStartNoGit(t *testing.T) {
	r := repotest.New(t)
	r.Write("a.txt", numbered(30))
	r.Commit("Start")
	s := link(t, r)
	a, path := s.StartConversation("a", ""), os.Getenv("PATH")
	t.Setenv("PATH", "")
	a.Rewrite("line 1", "a1")
	s.TypeOver("line 9", "hand")
	a.Rewrite("line 20", "a20")
	t.Setenv("PATH", path)
	s.makersAre("a.txt:1 a; a.txt:9 person; a.txt:20 a")
}

func TestANewIgnoredFileStaysOutOfTheJournal(t *testing.T) {
	s := newShop(t)
	s.Write(".git/info/exclude", "*.log\n")
	a := s.StartConversation("a", "")
	for _, path := range []string{"out.log", "seen.txt"} {
		done := a.Begin(false, path)
		s.Write(path, "the text of "+path+"\n")
		done()
	}
	pages := must(filepath.Glob(filepath.Join(s.W.Timeline.Dir(), "journal", "*", "*", "*")))
	stored := ""
	for _, page := range pages {
		stored += string(must(os.ReadFile(page)))
	}
	equal(t, "the ignored text is stored", strings.Contains(stored, "the text of out.log"), false)
	equal(t, "the other text is stored", strings.Contains(stored, "the text of seen.txt"), true)
}
