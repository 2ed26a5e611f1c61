package repo

import (
	"strings"
	"testing"

	"code-timeline/capture/diff"
)

// mergeLetters merges files in which each letter is a line.
func mergeLetters(base, staged, made, disk string) (string, bool) {
	text := func(letters string) string {
		var lines strings.Builder
		for _, letter := range letters {
			lines.WriteString(string('a'+(letter+26-'a'%26)%26) + "\n")
		}
		return lines.String()
	}
	merged, whole := merge{base: diff.Lines(text(base)), staged: diff.Lines(text(staged)), made: diff.Lines(text(made)), later: []string{text(disk)}}.run()
	return strings.ReplaceAll(merged, "\n", ""), whole
}

func TestMergeKeepsStagedEditsOnTopOfACommit(t *testing.T) {
	for _, test := range []struct {
		name, staged, made, disk, want string
		whole                          bool
	}{
		{"far apart", "xbcde", "abcdy", "xbcdy", "xbcdy", true},
		{"next to each other", "axcde", "abyde", "abyde", "axyde", true},
		{"the same edit", "axcde", "axcdy", "axcdy", "axcdy", true},
		{"staged with the commit's edit in it", "axyde", "abyde", "azyde", "axyde", true},
		{"two insertions, staged first", "abxcde", "abycde", "abxycde", "abxycde", true},
		{"two insertions, staged last", "abxcde", "abycde", "abyxcde", "abyxcde", true},
		{"two removals", "acde", "abde", "ade", "ade", true},
		{"the same line", "axcde", "aycdz", "aycdz", "axcdz", false},
	} {
		if got, whole := mergeLetters("abcde", test.staged, test.made, test.disk); got != test.want || whole != test.whole {
			t.Errorf("%s: got %s, %v; want %s, %v", test.name, got, whole, test.want, test.whole)
		}
	}
}

func FuzzMergeStaged(f *testing.F) {
	f.Add("abcde", "axcde", "abyde", "axyde")
	f.Add("", "xx", "yx", "")
	f.Fuzz(func(t *testing.T, base, staged, made, disk string) {
		plain := func(s string) string { s, _ = mergeLetters(s, s, s, s); return s }
		if got, _ := mergeLetters(base, base, made, disk); got != plain(made) {
			t.Errorf("with nothing staged, got %s", got)
		}
		if got, _ := mergeLetters(base, staged, base, disk); got != plain(staged) {
			t.Errorf("with nothing committed, got %s", got)
		}
		got, _ := mergeLetters(base, staged, made, disk)
		for _, line := range plain(staged) {
			if !strings.ContainsRune(plain(base), line) && !strings.ContainsRune(got, line) {
				t.Errorf("the staged line %c is lost in %s", line, got)
			}
		}
	})
}

func FuzzRawDiffAndRemotes(f *testing.F) {
	f.Add([]byte(":100644 000000 abcd 0000 D\x00a b\x00"))
	f.Add([]byte("remote.a.b.url\nx\x00branch.main.remote\na.b\x00branch.main.merge\nrefs/heads/trunk\x00"))
	f.Fuzz(func(t *testing.T, out []byte) {
		for _, c := range parseRaw(out) {
			if c.before.id == "" || c.after.mode == "" || strings.Contains(c.path, "\x00") {
				t.Errorf("incomplete change %+v", c)
			}
		}
		if d := parseDestination(out, "main"); d.Remote != "" && d.Branch != "main" && !strings.Contains(string(out), "push.default\nupstream") {
			t.Errorf("main would be pushed onto %q", d.Branch)
		}
	})
}
