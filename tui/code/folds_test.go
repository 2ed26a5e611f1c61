package code

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/fold"
	"code-timeline/store"
	"code-timeline/tui/theme"
)

const pythonTotal = "def total(items):\n    prices = [item.price for item in items]\n    return round(sum(prices))\n"

// rearranged moves a function to a new file and changes a line of it, indents a loop, and moves Python into a class.
func rearranged() Document {
	start, end := strings.Index(totalBefore, "// Total is"), strings.Index(totalBefore, "// round goes")
	function := totalBefore[start:end]
	return Document{Key: "rearranged", Files: []File{
		change("cart/total.go", totalBefore, strings.Replace(totalBefore, function, "", 1)),
		with(change("cart/sum.go", "", "package cart\n\n"+strings.Replace(function, "sum := 0.0", "sum := shipping", 1)),
			func(f *store.File) { f.Kind = store.FileAdded }),
		change("pay.go", "func pay() {\n\tcharge(card,\n\t\tamount)\n\tsend(receipt)\n}\n", "func pay() {\n\tif due {\n\t\tcharge(card, amount)\n\t\tsend(receipt)\n\t}\n}\n"),
		change("align.go", numbered(20, nil), strings.Replace(numbered(20, nil), "items[9], ", "items[9],\n\t\t", 1)),
		change("old.py", "import os\n"+pythonTotal, "import os\n"),
		change("new.py", "class Cart:\n", "class Cart:\n  "+strings.ReplaceAll(pythonTotal, "\n ", "\n   ")),
	}}
}

func withFolds(t *testing.T, d Document) Document {
	t.Helper()
	found, err := fold.Find(t.Context(), len(d.Files), func(i int) (fold.Source, error) {
		return fold.Source{Delta: d.Files[i].Delta, Before: d.Files[i].Before, After: d.Files[i].After}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for i := range d.Files {
		d.Files[i].Folds = found[i]
	}
	return d
}

func TestFoldedScreens(t *testing.T) {
	golden(t, "folds", open(withFolds(t, rearranged()), 90, 70).text())
	golden(t, "folds-split", open(withFolds(t, rearranged()), 130, 70).text())
}

func TestFoldsCloseUnderTheCursorAndOpenOnRequest(t *testing.T) {
	const hidden = "if len(items) == 0"
	v := open(rearranged(), 90, 70)
	v.GoTo("cart/sum.go", 5)
	v.Show(Prepare(withFolds(t, rearranged())))
	wantIn(t, v.cursorText(), "moved here from cart/total.go:12")
	if v.do(Top, NextHunk); strings.Contains(v.text(), hidden) {
		t.Errorf("going to a hunk opened its fold:\n%s", v.text())
	}
	wantIn(t, v.cursorText(), "−12 moved, with changes, to cart/sum.go:3")
	wantIn(t, v.do(Toggle).text(), hidden)
	v.Show(Prepare(withFolds(t, rearranged())))
	wantIn(t, v.text(), hidden)
	v.Search("receipt")
	wantIn(t, v.cursorText(), "send(receipt)")
	v.Show(Prepare(rearranged()))
	if strings.Contains(v.text(), "moved") {
		t.Errorf("folds are left:\n%s", v.text())
	}
}

func TestAFoldHidesNoCommentAndNoLaterEdit(t *testing.T) {
	d := withFolds(t, rearranged())
	d.Threads = []capture.PlacedThread{comment("a", "cart/sum.go", 5, 5, "Can it be empty?")}
	edited := change("pay.go", strings.Join(d.Files[2].Before, ""), strings.Replace(strings.Join(d.Files[2].After, ""), "receipt", "invoice", 1))
	edited.Folds = d.Files[2].Folds
	d.Files[2] = edited
	screen := open(d, 90, 90).text()
	wantIn(t, screen, "Can it be empty?")
	wantIn(t, screen, "send(invoice)")
}

func TestEveryChangedLineIsDrawnOrCounted(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 3))
	counts, folded := regexp.MustCompile(`[−+](\d+) `), 0
	for n := range 200 {
		var lines []string
		for range 40 {
			lines = append(lines, []string{"}\n", "\n", fmt.Sprintf("total += priceOf(item%d,\n", r.IntN(50))}[min(r.IntN(6), 2)])
		}
		before := strings.Join(lines, "")
		for range 3 {
			at := r.IntN(30)
			block := slices.Clone(lines[at : at+8])
			block[r.IntN(8)] = "edited()\n"
			lines = slices.Insert(slices.Delete(lines, at, at+8), r.IntN(30), block...)
			at = r.IntN(40)
			lines[at] = strings.Replace(lines[at], "(", "(\n", 1)
		}
		source := change("a.go", before, strings.Join(lines, ""))
		v := open(withFolds(t, Document{Files: []File{source}}), 100, 200)
		v.SetOptions(Options{Layout: []Layout{Unified, Split}[n%2]})
		f, seen := v.page.files[0], 0
		for _, p := range v.screen() {
			it := v.item(p)
			for _, c := range it.cells {
				if p.row == 0 && c.line != none && f.lines[c.line].changed() && !f.lines[c.line].lostInMove() {
					seen++
				}
			}
			if it.kind == itemGap {
				for _, count := range counts.FindAllStringSubmatch(it.rows[0].text, -1) {
					lines, _ := strconv.Atoi(count[1])
					seen, folded = seen+lines, folded+lines
				}
			}
		}
		if want := source.Delta.Added + source.Delta.Removed; seen != want {
			t.Fatalf("%d of %d changed lines are in\n%s", seen, want, v.text())
		}
	}
	if folded < 1000 {
		t.Errorf("only %d lines were folded, which proves little", folded)
	}
}

func TestAnyActionsAmongFolds(t *testing.T) {
	r := rand.New(rand.NewPCG(4, 4))
	reload := func() Document {
		if r.IntN(4) == 0 {
			return rearranged()
		}
		return withFolds(t, rearranged())
	}
	v := openIn(theme.New("dark", true, theme.TrueColor), reload(), 130, 24)
	for step := range 1000 {
		act(v, r, reload)
		checkScreen(t, v)
		if v.cursorText() == "" && v.item(v.at()).kind != itemBlank {
			t.Fatalf("step %d: no cursor in\n%s", step, v.text())
		}
		if target := v.Target(); target.Kind == OnLine && (target.LineStart < 1 || target.LineEnd < target.LineStart) {
			t.Fatalf("step %d: the target is %s in\n%s", step, describe(target), v.text())
		}
	}
}
