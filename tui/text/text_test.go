package text

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

var codeCases = []struct{ name, in, want string }{
	{"line ending", "a\r\n", "a"},
	{"stray carriage return", "a\rb\r", "a␍b␍"},
	{"colour", "\x1b[31mred", "␛[31mred"},
	{"title and bell", "\x1b]0;x\a\x7f", "␛]0;x␇␡"},
	{"C1", "\u009b2J", "<U+009B>2J"},
	{"bidi", "a\u202eb\u2066", "a<U+202E>b<U+2066>"},
	{"zero width", "a\u200bb\u2028", "a<U+200B>b<U+2028>"},
	{"joined emoji", "👩\u200d💻", "👩\u200d💻"},
	{"mark with no letter", "\u0301a", "◌\u0301a"},
	{"tabs", "\ta\tbcde\tf", "    a   bcde    f"},
	{"tab after wide and combining", "世e\u0301\tx", "世e\u0301 x"},
	{"Latin-1", "caf\xe9 cr\xe8me", "café crème"},
	{"Windows-1252", "\x93quoted\x94", "“quoted”"},
}

func TestCodeIsLegibleAndInert(t *testing.T) {
	for _, c := range codeCases {
		if got := Code(c.in); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSavedTextReadsLikeCleanText(t *testing.T) {
	const saved = BOM + "one\r\n\ttwo\r\n"
	if got, want := Block(saved), "one\n    two\n"; got != want {
		t.Errorf("Block = %q, want %q", got, want)
	}
	if got, want := Line(saved), "one  two "; got != want {
		t.Errorf("Line = %q, want %q", got, want)
	}
}

func TestCuttingCountsCells(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Truncate("abcd", 4), "abcd"},
		{Truncate("abcde", 4), "abc…"},
		{Fit("世界世界", 4), "世… "},
		{Fit("e\u0301", 2), "e\u0301 "},
		{Truncate("\x1b[1mabcde\x1b[m", 3), "\x1b[1mab…\x1b[m"},
		{TruncateLeft("cart/total.go", 9), "…total.go"},
		{TruncateLeft("\x1b[1m世界x\x1b[m", 3), "\x1b[1m…x\x1b[m"},
		{Spread("a long title", "+3", 9), "a lon… +3"},
		{Spread("title", "far too wide", 6), "title "},
		{Count(1, "line"), "1 line"},
		{Count(1234567, "line"), "1,234,567 lines"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestWrapPrefersSpaces(t *testing.T) {
	got := Wrap("one two three\n\n  abcdefghij 世界世界", 7)
	want := []string{"one two", "three", "", "  abcde", "fghij", "世界世", "界"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzClean(f *testing.F) {
	for _, c := range codeCases {
		f.Add(c.in, uint8(5))
	}
	f.Fuzz(func(t *testing.T, in string, size uint8) {
		width := int(size)
		for _, clean := range []func(string) string{Line, Code, Block} {
			out := clean(in)
			if !utf8.ValidString(out) || clean(out) != out {
				t.Fatalf("%q is not a fixed point of valid UTF-8", out)
			}
			for _, r := range out {
				if r != '\n' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
					t.Fatalf("%U survives in %q", r, out)
				}
			}
		}
		line := Line(in)
		if strings.Contains(line+Code(in), "\n") {
			t.Fatalf("%q gives more than one line", in)
		}
		if got := ansi.StringWidth(Fit(line, width)); got != width {
			t.Fatalf("Fit(%q, %d) is %d cells", line, width, got)
		}
		rows := Wrap(line, width)
		for _, row := range append(rows, TruncateLeft(line, width)) {
			if ansi.StringWidth(row) > width {
				t.Fatalf("%q is wider than %d", row, width)
			}
		}
		kept := strings.ReplaceAll(strings.Join(rows, ""), " ", "")
		if width > 4 && kept != strings.ReplaceAll(line, " ", "") {
			t.Fatalf("wrapping %q lost text: %q", line, rows)
		}
	})
}
