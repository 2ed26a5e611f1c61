package prose

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"code-timeline/tui/code/syntax"
	"code-timeline/tui/theme"
)

func plain(markdown string) string {
	var rows []string
	for _, line := range Render(markdown) {
		rows = append(rows, line.Text)
	}
	return strings.Join(rows, "\n")
}

var keptWhole = []string{
	"Returns List<T> or Map<K, V>.",
	"<div>\nhello\n</div>",
	"<!-- a comment --> and <script>alert(1)</script>",
	"a &amp; b && c &#27;[31m &#x1b;",
	"__init__.py sets w*h*d from items[i](x) in src/**/*.go",
	"[ref]: https://example.invalid/a",
	"first line\nsecond line\n\nsecond paragraph",
	"Title\n===",
}

func TestTextThatLooksLikeMarkupIsKeptWhole(t *testing.T) {
	for _, markdown := range keptWhole {
		if got := plain(markdown); got != markdown {
			t.Errorf("%q became %q", markdown, got)
		}
	}
}

var rendered = []struct{ markdown, want string }{
	{"\x1b[2Jwiped\u202e", "␛[2Jwiped<U+202E>"},
	{"# Why\nUse **one** `a &lt; b\\.`", "Why\n\nUse one a &lt; b\\."},
	{"See [the rule](https://example.invalid/?a=1&b=2).", "See the rule https://example.invalid/?a=1&b=2."},
	{"- a\n  - b\n- c\n\n3. d", "• a\n  • b\n• c\n\n3. d"},
	{"- a\n\n  more\n- b", "• a\nmore\n• b"},
	{"> quoted\n> ```\n> x\n> ```", "│ quoted\n│\n│   x"},
	{"Before:\n```go\nre := `\\.\\\\`\n\n\ta && <b>\n```\nAfter.", "Before:\n\n  re := `\\.\\\\`\n  \n      a && <b>\n\nAfter."},
	{"```\nnever closed", "  never closed"},
	{"| a | b |\n|---|---|\n| List<T> | x & y |", " a       │ b\n─────────┼───────\n List<T> │ x & y"},
	{strings.Repeat(">", 100) + "deep", strings.Repeat(">", 100) + "deep"},
}

func TestMarkdownIsRendered(t *testing.T) {
	for _, c := range rendered {
		if got := plain(c.markdown); got != c.want {
			t.Errorf("%q:\ngot  %q\nwant %q", c.markdown, got, c.want)
		}
	}
}

func TestStylesBecomeMarks(t *testing.T) {
	lines := Render("a & **b** `c`\n```go\nreturn\n```")
	if want := []Mark{{Start: 4, End: 5, Attr: theme.Bold}, {Start: 6, End: 7, Class: syntax.Type}}; !slices.Equal(lines[0].Marks, want) {
		t.Errorf("inline marks = %v", lines[0].Marks)
	}
	if want := []Mark{{Start: 2, End: 8, Class: syntax.Keyword}}; !slices.Equal(lines[2].Marks, want) {
		t.Errorf("fence marks = %v", lines[2].Marks)
	}
}

func TestWrappedRowsHangUnderTheirText(t *testing.T) {
	for line, want := range map[string]string{"plain": "", "  • item": "    ", "12. item": "    ", "│ • item": "│   "} {
		if got := (Line{Text: line}).Hang(); got != want {
			t.Errorf("%q hangs by %q, want %q", line, got, want)
		}
	}
}

func FuzzRender(f *testing.F) {
	for _, markdown := range keptWhole {
		f.Add(markdown)
	}
	for _, c := range rendered {
		f.Add(c.markdown)
	}
	f.Fuzz(func(t *testing.T, markdown string) {
		for _, line := range Render(markdown) {
			if strings.ContainsFunc(line.Text, unicode.IsControl) || strings.ContainsAny(line.Text, ampersandStandIn+blockStandIn) {
				t.Fatalf("%q gives the line %q", markdown, line.Text)
			}
		}
	})
}
