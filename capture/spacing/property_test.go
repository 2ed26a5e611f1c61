package spacing_test

import (
	"bytes"
	"go/format"
	"go/scanner"
	"go/token"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/diff"
	"code-timeline/capture/spacing"
)

// statements are chosen so that many of their gaps matter.
var statements = []string{
	"n := a - -b + +c",
	"n <<= a &^ b & ^c",
	"ok := a < -b && !c",
	"ch <- <-in",
	"n = a / *p",
	"f(1.5, 0x1p-2, ' ', rest...)",
	`s := "a b" + "\" c"`,
	"s := `a\n\n  b // c\n`",
	"n++ // one more",
	"n = /* none */ 0",
	"if a {\nreturn\n}",
	"for range 3 {\nbreak outer\n}",
	"v := T{\nA: 1,\nLonger: 2,\n}",
	"type T struct {\na int // first\nlonger string\n}",
	"g(a,\nb).\nh()",
}

func program(t *testing.T, r *rand.Rand) string {
	t.Helper()
	text := "package p\n\nfunc f() {\n"
	for range 1 + r.IntN(8) {
		text += statements[r.IntN(len(statements))] + "\n"
	}
	return gofmt(t, text+"}\n")
}

func gofmt(t *testing.T, text string) string {
	t.Helper()
	formatted, err := format.Source([]byte(text))
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	return string(formatted)
}

// goTokens lists what go/scanner reads, with its errors and the semicolons that line breaks imply.
func goTokens(text string) []string {
	var tokens []string
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), func(_ token.Position, msg string) { tokens = append(tokens, msg) }, 0)
	for _, tok, lit := s.Scan(); tok != token.EOF; _, tok, lit = s.Scan() {
		tokens = append(tokens, tok.String()+" "+lit)
	}
	return tokens
}

// respace inserts, removes or replaces white space at random places, inside tokens as well as between them.
func respace(r *rand.Rand, text string) string {
	for range 1 + r.IntN(6) {
		at := r.IntN(len(text) + 1)
		if next := strings.IndexAny(text[at:], " \t\n"); next >= 0 && r.IntN(2) == 0 {
			at += next
			text = text[:at] + strings.TrimLeft(text[at:], " \t\n")
		}
		text = text[:at] + []string{"", "", " ", "\t", "\n", "\n\n", "\r\n"}[r.IntN(7)] + text[at:]
	}
	return text
}

func TestHarmlessEditsKeepGoTokens(t *testing.T) {
	verdicts := map[bool]int{}
	for seed := range uint64(3000) {
		r := rand.New(rand.NewPCG(seed, 0))
		old := program(t, r)
		if seed%3 == 0 {
			old = respace(r, old) // The old file need not be valid either.
		}
		before, after := diff.Lines(old), diff.Lines(respace(r, old))
		edits := diff.Edits(before, after)
		var together []diff.Edit
		check := func(some ...diff.Edit) {
			lines, _ := diff.Select(before, after, some)
			if text := strings.Join(lines, ""); !slices.Equal(goTokens(old), goTokens(text)) {
				t.Fatalf("seed %d: %v is called harmless, and turns\n%s\ninto\n%s", seed, some, old, text)
			}
		}
		for i, harmless := range spacing.Harmless("a.go", before, after, edits) {
			verdicts[harmless]++
			if harmless {
				check(edits[i])
				together = append(together, edits[i])
			}
		}
		check(together...)
	}
	if verdicts[true] < 500 || verdicts[false] < 500 {
		t.Errorf("too few of one verdict to show anything: %v", verdicts)
	}
}

// dishevel changes the indentation, the spaces between tokens and the blank lines, all of which gofmt puts right.
func dishevel(r *rand.Rand, text string) string {
	var out bytes.Buffer
	var s scanner.Scanner
	file := token.NewFileSet().AddFile("", -1, len(text))
	s.Init(file, []byte(text), nil, scanner.ScanComments)
	written := 0
	for pos, tok, _ := s.Scan(); tok != token.EOF; pos, tok, _ = s.Scan() {
		piece := text[written:file.Offset(pos)]
		written += len(piece)
		if strings.HasSuffix(piece, "\t") {
			piece = strings.TrimRight(piece, "\t") + strings.Repeat("\n", 2*(r.IntN(4)/3))
		}
		out.WriteString(piece + strings.Repeat(" ", r.IntN(3)))
	}
	return out.String() + text[written:]
}

func TestGofmtIsHarmless(t *testing.T) {
	for seed := range uint64(500) {
		r := rand.New(rand.NewPCG(seed, 1))
		messy := dishevel(r, program(t, r))
		before, after := diff.Lines(messy), diff.Lines(gofmt(t, messy))
		// One edit covers the file, because a line diff may pair up closing braces that do not belong together.
		whole := diff.Edit{OldEnd: len(before), NewEnd: len(after)}
		if !spacing.Harmless("a.go", before, after, []diff.Edit{whole})[0] {
			t.Fatalf("seed %d: formatting this is not harmless:\n%s", seed, messy)
		}
	}
}

// FuzzHarmless checks in every language that any text can be read, and that only white space is ever harmless.
func FuzzHarmless(f *testing.F) {
	paths := []string{"a.go", "a.py", "a.js", "a.ts", "a.json", "a.rs", "a.c", "a.java", "a.cs", "a.css"}
	for _, open := range []string{"", "'", `"`, `"""`, "`${", "/*", "/", `\`, "#", `r#"`, `R"`, `$@"`, `f"{`, "url(", "\ufeff", "\x00"} {
		f.Add("a = "+open, "a ="+open+"\n")
		f.Add(open, open+" b")
	}
	f.Fuzz(func(t *testing.T, old, text string) {
		before, after := diff.Lines(old), diff.Lines(text)
		whole := []diff.Edit{{OldEnd: len(before), NewEnd: len(after)}}
		strip := strings.NewReplacer(" ", "", "\t", "", "\r", "", "\n", "")
		for _, path := range paths {
			if spacing.Harmless(path, before, after, whole)[0] && strip.Replace(old) != strip.Replace(text) {
				t.Errorf("%s: %q to %q is called harmless", path, old, text)
			}
		}
	})
}
