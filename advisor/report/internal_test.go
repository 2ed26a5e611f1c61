package report

import (
	"html"
	"regexp"
	"strings"
	"testing"

	"code-timeline/store"
)

// The browser test finds and starts a browser as Export does.
var (
	FindBrowser  = findBrowser
	BrowserFlags = browserFlags
)

func drawn(path string, lines ...store.HunkLine) []row { return drawnAt(false, path, lines...) }

func drawnAt(quick bool, path string, lines ...store.HunkLine) []row {
	f := new(Document).file(&store.File{Path: path, Content: store.ContentText, Hunks: []store.Hunk{{OldStart: 1, NewStart: 1, Lines: lines}}})
	highlight(f, quick)
	return f.Hunks[0]
}

func TestSidesAreColouredApart(t *testing.T) {
	rows := drawn("a/b.go", "-s := `open\n", "+return 1\n")
	if want := `<span class="k">return</span> <span class="n">1</span>`; string(rows[1].Code) != want {
		t.Errorf("got %s, want %s", rows[1].Code, want)
	}
}

func TestQuickColouringAgreesWithTheLexerOnPlainLines(t *testing.T) {
	joined := strings.NewReplacer(`</span><span class="s">`, "", `</span><span class="c">`, "")
	for path, line := range map[string]store.HunkLine{
		"a.go":  `+var größe int = total2 - 42 + "a \" // b" // if <b>`,
		"a.py":  `+return size // 2 + 'it' # floor`,
		"a.js":  `+if (i-- > 10) return "#" // done`,
		"a.txt": `+return 1 // "plain"`,
	} {
		quick, lexed := drawnAt(true, path, line)[0].Code, drawn(path, line)[0].Code
		if string(quick) != joined.Replace(string(lexed)) {
			t.Errorf("%s:\nquick %s\nlexed %s", path, quick, lexed)
		}
	}
}

func TestLexerFollowsNameAsWellAsExtension(t *testing.T) {
	for file, want := range map[string]string{"x/CMakeLists.txt": "CMake", "notes.txt": "plaintext", "Makefile": "Makefile", "a.b/c.py": "Python"} {
		if lang := languageOf(file); lang == nil || lang.lexer.Config().Name != want {
			t.Errorf("%s is not lexed as %s", file, want)
		}
	}
}

func TestLineEndingsShowOnlyWhenMixed(t *testing.T) {
	if rows := drawn("a", "-x\r\n", "+y\r\n", "+z"); rows[0].Text != "x" || rows[1].Unended || !rows[2].Unended {
		t.Errorf("a CRLF file: %+v", rows)
	}
	if rows := drawn("a", "-x\r\n", "+x\n"); rows[0].Text != "x␍" || rows[1].Text != "x" {
		t.Errorf("a change of endings: %+v", rows)
	}
}

func TestLinesThatLookLikeDiffHeadersKeepTheirNumbers(t *testing.T) {
	got := unified([][]row{drawn("a.sql", " a\n", "--- x\n", "+++i\n", "+b\n")})
	if want := "@@ -1,2 +1,3 @@\n a\n--- x\n+++i\n+b\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzColourNeverChangesALine(f *testing.F) {
	f.Add("a.go", "/* open\n", "x := \"<b>\" // &amp;\r\n")
	f.Add("a.html", "<script>", "</script>\x1b\xe9")
	f.Add("a.md", "```go", "\ta\rb\nc")
	f.Add("a.js", strings.Repeat("f(/x/,", 40_000), "")
	spans := regexp.MustCompile(`<span class="[a-z]">|</span>`)
	f.Fuzz(func(t *testing.T, path, first, second string) {
		lines := []store.HunkLine{store.HunkLine("-" + first), store.HunkLine(" " + second), store.HunkLine("+" + first), store.HunkLine(second)}
		for _, r := range append(drawnAt(false, path, lines...), drawnAt(true, path, lines...)...) {
			if got := spans.ReplaceAllString(string(r.Code), ""); got != html.EscapeString(r.Text) {
				t.Fatalf("%q is drawn as %q", r.Text, r.Code)
			}
		}
	})
}

func FuzzParseFilter(f *testing.F) {
	f.Add("main", "2026-03-01", "2026-03-31")
	f.Add("", "2026-03-02", "2026-03-01")
	f.Add("", "yesterday", "")
	f.Fuzz(func(t *testing.T, branch, from, to string) {
		filter, err := ParseFilter(branch, from, to)
		if err == nil && !filter.To.IsZero() && !filter.covers(filter.To) {
			t.Fatalf("%s leaves out its own last day", filter)
		}
	})
}
