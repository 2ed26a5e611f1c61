package fold_test

import (
	"flag"
	"fmt"
	"go/scanner"
	"go/token"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture/diff"
	"code-timeline/capture/fold"
)

// scrambled returns a diff of a few files with few distinct lines, so that much matches by chance.
func scrambled(r *rand.Rand, extension string) []fold.Source {
	kinds := []int{4, 12}[r.IntN(2)] // Many braces and blank lines make a diff pair the wrong ones.
	line := func() string {
		common := []string{"}", "}", "", "", "if err != nil {", "return err", "s += `", "a + +b", "a ++b", "f(a,", "b)", "f(a, b)"}
		if r.IntN(2) == 0 {
			return strings.Repeat("\t", r.IntN(2)) + common[r.IntN(kinds)] + "\n"
		}
		return fmt.Sprintf("\ttotal += priceOf(item%d)\n", r.IntN(30))
	}
	before, after := make([][]string, 1+r.IntN(3)), [][]string{}
	for i := range before {
		for range r.IntN(60) {
			before[i] = append(before[i], line())
		}
		after = append(after, slices.Clone(before[i]))
	}
	for range 1 + r.IntN(10) {
		file := &after[r.IntN(len(after))]
		start := r.IntN(len(*file) + 1)
		end := min(start+r.IntN(16), len(*file))
		switch r.IntN(5) {
		case 0:
			*file = slices.Insert(*file, start, line())
		case 1:
			*file = slices.Delete(*file, start, min(start+1, end))
		case 2:
			for i := start; i < end; i++ {
				(*file)[i] = "\t" + (*file)[i]
			}
		default:
			block := slices.Clone((*file)[start:end])
			*file = slices.Delete(*file, start, end)
			to := &after[r.IntN(len(after))]
			*to = slices.Insert(*to, r.IntN(len(*to)+1), block...)
		}
	}
	var sources []fold.Source
	for i := range before {
		sources = append(sources, change(fmt.Sprint(i, extension), strings.Join(before[i], ""), strings.Join(after[i], "")))
	}
	return sources
}

// rebuilt is the file that a reader pictures, who takes folded lines from the older side and never sees their newer text.
func rebuilt(sources []fold.Source, i int, f *fold.File) string {
	var lines []string
	source, at := sources[i], 0
	for _, p := range f.Parts {
		lines, at = append(lines, source.Before[at:p.Old.Start]...), p.Old.End
		switch p.Kind {
		case fold.Spacing:
			lines = append(lines, source.Before[p.Old.Start:p.Old.End]...)
		case fold.MovedHere:
			lines = append(lines, sources[p.Move.From.File].Before[p.Origin:p.Origin+p.New.Len()]...)
		default:
			lines = append(lines, source.After[p.New.Start:p.New.End]...)
		}
	}
	return strings.Join(append(lines, source.Before[at:]...), "")
}

func goTokens(text string) (tokens []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(text)), []byte(text), nil, scanner.ScanComments)
	for _, tok, literal := s.Scan(); tok != token.EOF; _, tok, literal = s.Scan() {
		tokens = append(tokens, tok.String()+literal)
	}
	return tokens
}

// checkParts fails unless the parts hold each changed line once, in order, and no other line.
func checkParts(t *testing.T, source fold.Source, f *fold.File) {
	t.Helper()
	var want, got [2][]int
	add := func(to *[2][]int, ranges ...fold.Range) {
		for side, r := range ranges {
			for n := r.Start; n < r.End; n++ {
				to[side] = append(to[side], n)
			}
		}
	}
	for _, e := range diff.Edits(source.Before, source.After) {
		add(&want, fold.Range{Start: e.OldStart, End: e.OldEnd}, fold.Range{Start: e.NewStart, End: e.NewEnd})
	}
	var last fold.Part
	for _, p := range f.Parts {
		add(&got, p.Old, p.New)
		if !slices.Equal(source.Before[last.Old.End:p.Old.Start], source.After[last.New.End:p.New.Start]) {
			t.Fatalf("the lines between %+v and %+v differ", last, p)
		}
		last = p
	}
	if !slices.Equal(want[0], got[0]) || !slices.Equal(want[1], got[1]) {
		t.Fatalf("the parts hold the lines %v, want %v", got, want)
	}
}

// checkMoves fails unless each line with words that was folded as it left arrives once, or is shown as lost.
func checkMoves(t *testing.T, sources []fold.Source, files []*fold.File) {
	t.Helper()
	balance := map[[2]int]int{}
	count := func(file, start, lines, by int) {
		for n := start; n < start+lines; n++ {
			if strings.Trim(sources[file].Before[n], "\t}\n") != "" {
				balance[[2]int{file, n}] += by
			}
		}
	}
	for i, f := range files {
		if f == nil {
			continue
		}
		for _, p := range f.Parts {
			switch p.Kind {
			case fold.MovedAway:
				count(i, p.Old.Start, p.Old.Len(), 1)
			case fold.MovedHere:
				count(p.Move.From.File, p.Origin, p.New.Len(), -1)
			case fold.ChangedInMove:
				count(p.Move.From.File, p.Origin, len(p.Was), -1)
				if !slices.Equal(p.Was, sources[p.Move.From.File].Before[p.Origin:p.Origin+len(p.Was)]) {
					t.Fatalf("%q is not what stood at line %d", p.Was, p.Origin+1)
				}
			}
		}
	}
	for at, n := range balance {
		if n != 0 {
			t.Fatalf("line %d of file %d left %d times more than it arrived", at[1]+1, at[0], n)
		}
	}
}

// checkScrambled folds the diff of a seed and checks all that is promised of it.
func checkScrambled(t *testing.T, seed uint64) fold.Total {
	// Go may differ in the white space between its tokens. A file in an unknown language must come out byte for byte.
	extension := []string{".go", ".txt"}[seed%2]
	sources := scrambled(rand.New(rand.NewPCG(seed, 1)), extension)
	files := find(t, sources...)
	checkMoves(t, sources, files)
	for i, f := range files {
		if f == nil {
			continue
		}
		checkParts(t, sources[i], f)
		got, want := rebuilt(sources, i, f), strings.Join(sources[i].After, "")
		if got != want && (extension != ".go" || !slices.Equal(goTokens(got), goTokens(want))) {
			t.Fatalf("seed %d: file %d is\n%s\nbut reads as\n%s\nfrom\n%s", seed, i, want, got, describe(sources, files))
		}
	}
	return fold.Count(files)
}

var seeds = flag.Uint64("seeds", 1500, "random diffs to fold")

func TestShownAndFoldedLinesRebuildTheNewFile(t *testing.T) {
	var total fold.Total
	for seed := range *seeds {
		count := checkScrambled(t, seed)
		total.Spacing, total.Moved = total.Spacing+count.Spacing, total.Moved+count.Moved
	}
	if total.Spacing < 1000 || total.Moved < 1000 {
		t.Errorf("only %+v lines were folded, which proves little", total)
	}
}

// function returns code that shares its shape and its common lines with every other.
func function(name string, steps int) string {
	text := fmt.Sprintf("func handle%s(order Order) error {\n", name)
	for i := range steps {
		text += fmt.Sprintf("\terr = step%s_%d(order)\n\tif err != nil {\n\t\treturn err\n\t}\n\n", name, i)
	}
	return text + fmt.Sprintf("\treturn finish%s(order)\n}\n\n", name)
}

func TestPlantedMovesAreFound(t *testing.T) {
	for seed := range uint64(200) {
		r := rand.New(rand.NewPCG(seed, 2))
		// Each odd file gains a function of the file before it, every other time with one line changed.
		var sources []fold.Source
		for pair := range 1 + r.IntN(4) {
			var funcs [2][]string
			for side := range funcs {
				for n := range 1 + r.IntN(5) {
					funcs[side] = append(funcs[side], function(fmt.Sprintf("F%d_%d_%d", pair, side, n), 2+r.IntN(5)))
				}
			}
			from, to := strings.Join(funcs[0], ""), strings.Join(funcs[1], "")
			moved := funcs[0][r.IntN(len(funcs[0]))]
			arrived := strings.Replace(moved, "_1(order)", "_1(order, edited)", pair%2)
			grown := slices.Insert(funcs[1], r.IntN(len(funcs[1])+1), arrived)
			sources = append(sources, change("from.go", from, strings.Replace(from, moved, "", 1)), change("to.go", to, strings.Join(grown, "")))
		}
		files := find(t, sources...)
		for i, f := range files {
			if f == nil || !slices.ContainsFunc(f.Parts, func(p fold.Part) bool { return p.Move != nil && p.Move.From.File == i&^1 && p.Move.To.File == i|1 }) {
				t.Fatalf("seed %d: file %d lacks its move in\n%s", seed, i, describe(sources, files))
			}
		}
		shown := describe(sources, files)
		if edited := len(sources) / 4; strings.Count(shown, "(order") != 2*edited || strings.Count(shown, "edited") != edited {
			t.Fatalf("seed %d: want only the %d edited lines shown, before and after, in\n%s", seed, edited, shown)
		}
	}
}

// BenchmarkFind folds 2,000 files and about 100,000 changed lines. In "alike", every file holds the same lines.
func BenchmarkFind(b *testing.B) {
	for name, nameOf := range map[string]func(int) string{"distinct": func(i int) string { return fmt.Sprint(i) }, "alike": func(int) string { return "" }} {
		sources := make([]fold.Source, 2000)
		for i := range sources {
			sources[i] = change("a.go", function(nameOf(i), 5)+others+others+others+others, others+others+others+others+function(nameOf((i+7)%2000), 4))
		}
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				find(b, sources...)
			}
		})
	}
}
