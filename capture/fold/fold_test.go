package fold_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"code-timeline/capture/diff"
	"code-timeline/capture/fold"
	"code-timeline/store"
)

func change(path, before, after string) fold.Source {
	a, b := diff.Lines(before), diff.Lines(after)
	return fold.Source{Delta: &store.File{Path: path, Hunks: diff.Hunks(a, b, diff.Edits(a, b))}, Before: a, After: b}
}

func find(t testing.TB, sources ...fold.Source) []*fold.File {
	t.Helper()
	files, err := fold.Find(t.Context(), len(sources), func(i int) (fold.Source, error) { return sources[i], nil })
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// describe writes a line for each fold, and the lines that are shown. A file with no fold is left out.
func describe(sources []fold.Source, files []*fold.File) string {
	var out strings.Builder
	write := func(mark string, lines []string) {
		for _, line := range lines {
			out.WriteString(mark + line)
		}
	}
	for i, f := range files {
		if f == nil {
			continue
		}
		for _, p := range f.Parts {
			switch p.Kind {
			case fold.Spacing:
				fmt.Fprintf(&out, "spacing -%d +%d\n", p.Old.Len(), p.New.Len())
			case fold.MovedAway:
				fmt.Fprintf(&out, "%d to %s:%d\n", p.Old.Len(), p.Move.To.Path, p.Move.To.Start+1)
			case fold.MovedHere:
				fmt.Fprintf(&out, "%d from %s:%d\n", p.New.Len(), p.Move.From.Path, p.Origin+1)
			default:
				write("was ", p.Was)
				write("-", sources[i].Before[p.Old.Start:p.Old.End])
				write("+", sources[i].After[p.New.Start:p.New.End])
			}
		}
	}
	return out.String()
}

func indent(text, by string) string {
	return by + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+by) + "\n"
}

const (
	goHead = "package cart\n"
	goBody = "sum := price * quantity\nsum -= voucher(customer)\nlog.Print(\"total\", sum)\n"
	goFunc = "func total(items []Item) (sum float64) {\n\tfor _, item := range items {\n\t\tsum += item.Price\n\t}\n\tlog.Print(sum)\n\treturn round(sum)\n}\n"
	pyFunc = "def total(items):\n    prices = [item.price for item in items]\n    return round(sum(prices))\n"
	others = "var a = 1\nvar b = 2\nvar c = 3\nvar d = 4\nvar e = 5\nvar f = 6\nvar g = 7\nvar h = 8\n"
)

func TestWhatIsFolded(t *testing.T) {
	for name, c := range map[string]struct {
		sources []fold.Source
		want    string
	}{
		"lines put inside an if": {
			[]fold.Source{change("a.go", "func f() {\n"+indent(goBody, "\t")+"}\n", "func f() {\n\tif ok {\n"+indent(goBody, "\t\t")+"\t}\n}\n")},
			"+\tif ok {\nspacing -3 +3\n+\t}\n",
		},
		"a call wrapped anew": {
			[]fold.Source{change("a.js", "f(one, two);\n", "f(one,\n  two);\n")}, "spacing -1 +2\n",
		},
		"a real change among indented lines": {
			[]fold.Source{change("a.go", "a := 1\nb := 2\nc := 3\n", "\ta := 1\n\tb := 5\n\tc := 3\n")},
			"spacing -1 +1\n-b := 2\n+\tb := 5\nspacing -1 +1\n",
		},
		"Python's indentation":   {[]fold.Source{change("a.py", pyFunc, "if ok:\n"+indent(pyFunc, "    "))}, ""},
		"YAML's indentation":     {[]fold.Source{change("a.yml", "a:\n  b: 1\n", "a:\nb: 1\n")}, ""},
		"a Makefile's tab":       {[]fold.Source{change("Makefile", "all:\n\tcc a.c\n", "all:\n    cc a.c\n")}, ""},
		"the inside of a string": {[]fold.Source{change("a.go", "var s = `\nab\n`\n", "var s = `\n ab\n`\n")}, ""},
		"lines that another edit puts inside a string": {
			[]fold.Source{change("a.go", goHead+"var a = 1\nvar b = 2\nvar c = 3\n", goHead+"var s = `\nvar a = 1\n\tvar b = 2\nvar c = 3\n`\n")}, "",
		},
		"a line that crosses a brace": {[]fold.Source{change("a.go", "if a {\n\tpay()\n}\nend()\n", "if a {\n}\npay()\nend()\n")}, ""},
		"a move within a file": {
			[]fold.Source{change("a.go", goFunc+others, others+goFunc)}, "7 to a.go:9\n7 from a.go:1\n",
		},
		"a move between files, with a change inside": {
			[]fold.Source{change("a.go", goHead+goFunc, goHead), change("b.go", "", goHead+strings.Replace(goFunc, "item.Price", "item.Cost", 1))},
			"7 to b.go:2\n+package cart\n2 from a.go:2\nwas \t\tsum += item.Price\n+\t\tsum += item.Cost\n4 from a.go:5\n",
		},
		"a closing brace that the diff left behind": {
			[]fold.Source{change("a.go", "func a() {\n\tone()\n}\n"+goFunc, "func a() {\n\ttwo()\n}\n"), change("b.go", "", goFunc)},
			"-\tone()\n-}\n+\ttwo()\n6 to b.go:1\n7 from a.go:4\n",
		},
		"a line lost on the way": {
			[]fold.Source{change("a.go", goFunc, ""), change("b.go", "", strings.Replace(goFunc, "\tlog.Print(sum)\n", "", 1))},
			"7 to b.go:1\n4 from a.go:1\nwas \tlog.Print(sum)\n2 from a.go:6\n",
		},
		"moved and indented, where that means nothing": {
			[]fold.Source{change("a.go", goBody, ""), change("b.go", "", indent(goBody, "\t"))}, "3 to b.go:1\n3 from a.go:1\n",
		},
		"moved and indented, where that has meaning": {
			[]fold.Source{change("a.py", pyFunc, ""), change("b.py", "class Cart:\n", "class Cart:\n"+indent(pyFunc, "  "))},
			"3 to b.py:2\n" + indent(pyFunc, "was ") + indent(pyFunc, "+  "),
		},
		"moved out of a string and indented": {
			[]fold.Source{change("a.go", "var s = `\n"+goBody+"`\n", "var s = `\n`\n"), change("b.go", "", indent(goBody, "\t"))},
			"3 to b.go:1\n" + indent(goBody, "was ") + indent(goBody, "+\t"),
		},
		"a second copy is new code": {
			[]fold.Source{change("a.go", goFunc, ""), change("b.go", "", goFunc), change("c.go", "", goFunc)}, "7 to b.go:1\n7 from a.go:1\n",
		},
		"braces and common lines": {
			[]fold.Source{change("a.go", "if err != nil {\nreturn err\n}\n}\n\n", ""), change("b.go", "", "if err != nil {\nreturn err\n}\n}\n\n")}, "",
		},
		"hunks that do not fit the sides": {
			[]fold.Source{{Delta: change("a.go", "a  := 1\nb\n", "a := 1\nb\n").Delta, Before: []string{"a  := 1\n", "b\n"}, After: []string{"a := 1\n", "c\n"}}, {}}, "",
		},
	} {
		if d := cmp.Diff(c.want, describe(c.sources, find(t, c.sources...))); d != "" {
			t.Errorf("%s (-want +got):\n%s", name, d)
		}
	}
}

func TestAMoveSaysHowItChanged(t *testing.T) {
	files := find(t, change("a.py", "import os\n"+pyFunc, "import os\n"), change("b.py", "", indent(pyFunc, "  ")))
	want := fold.Move{
		From: fold.Place{File: 0, Path: "a.py", Range: fold.Range{Start: 1, End: 4}}, To: fold.Place{File: 1, Path: "b.py", Range: fold.Range{End: 3}},
		Changed: true, Reindented: true,
	}
	if d := cmp.Diff(want, *files[0].Parts[0].Move); d != "" {
		t.Error(d)
	}
	if total := fold.Count(files); total != (fold.Total{Moved: 3}) {
		t.Errorf("Count() = %+v, want only the 3 lines that left", total)
	}
}

func TestFoldsAreForTheTextThatWasRead(t *testing.T) {
	sources := []fold.Source{change("a.go", goFunc, ""), change("b.go", "", goFunc)}
	edited := change("b.go", "", strings.Replace(goFunc, "+=", "-=", 1))
	if f := find(t, sources...)[1]; !f.Fits(sources[1].Before, sources[1].After) || f.Fits(edited.Before, edited.After) {
		t.Error("Fits does not tell the file from an edited one")
	}
	files, err := fold.Find(t.Context(), 2, func(i int) (fold.Source, error) {
		source := sources[i]
		if i == 1 {
			sources[1] = edited
		}
		return source, nil
	})
	if err != nil || files[0] != nil || files[1] != nil {
		t.Errorf("a file edited during the search gave %v, %v; want no folds", files, err)
	}
}

func TestFindStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	loads := 0
	_, err := fold.Find(ctx, 100, func(int) (fold.Source, error) {
		loads++
		cancel()
		return fold.Source{}, nil
	})
	if !errors.Is(err, context.Canceled) || loads != 1 {
		t.Errorf("Find() = %v after %d loads", err, loads)
	}
}
