package code

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/theme"
)

var (
	documents  = []func() Document{entry, wholeFile, proposal, oddFiles, longDiff, func() Document { return Document{} }}
	colorCodes = regexp.MustCompile("\x1b\\[[0-9;]*m")
)

func checkScreen(t *testing.T, v *Viewer) {
	t.Helper()
	rows := v.Rows()
	if len(rows) != v.height {
		t.Fatalf("%dx%d has %d rows", v.width, v.height, len(rows))
	}
	for _, row := range rows {
		if plain := colorCodes.ReplaceAllString(row, ""); ansi.StringWidth(plain) != v.width+v.aside || strings.ContainsFunc(plain, unicode.IsControl) {
			t.Fatalf("%dx%d has the row %q", v.width, v.height, row)
		}
	}
}

func TestEverySizeFits(t *testing.T) {
	th := theme.New("light", false, theme.Colors256)
	for _, document := range documents {
		v := withNotes(openIn(th, document(), 0, 0))
		for width := 0; width <= 250; width += 1 + width/8 {
			v.SetOptions(Options{Layout: Layout(width % 3), NoWrap: width%4 == 0})
			v.SetSize(width, []int{0, 1, 5, 70}[min(width%7, 3)])
			checkScreen(t, v)
		}
	}
}

// act does something that a reader might.
func act(v *Viewer, r *rand.Rand, reload func() Document) {
	switch r.IntN(16) {
	case 0:
		v.SetSize(20+r.IntN(140), 1+r.IntN(30))
	case 1:
		v.Scroll(r.IntN(21) - 10)
	case 2:
		v.Click(r.IntN(v.width), r.IntN(v.height))
	case 3:
		v.Drag(0, r.IntN(v.height+4)-2)
	case 4:
		v.ShowNotes(!v.NotesShown())
	case 5:
		v.Search([]string{"", "e", "round", "世"}[r.IntN(4)])
	case 6:
		v.Show(Prepare(reload()))
	case 7:
		v.Cancel()
	default:
		v.Do(Action(r.IntN(int(ToggleSelect) + 1)))
	}
}

func TestAnyActionsKeepTheCursorInViewAndTheCacheTrue(t *testing.T) {
	th := theme.New("dark", true, theme.TrueColor)
	for seed, document := range documents[:len(documents)-1] {
		r := rand.New(rand.NewPCG(1, uint64(seed)))
		v := openIn(th, document(), 80, 24)
		for step := range 400 {
			act(v, r, document)
			checkScreen(t, v)
			cached, target := v.Rows(), v.Target()
			if v.relayout(); !slices.Equal(cached, v.Rows()) {
				t.Fatalf("document %d, step %d: the cached screen differs from\n%s", seed, step, v.text())
			}
			if v.cursorText() == "" && v.item(v.at()).kind != itemBlank {
				t.Fatalf("document %d, step %d: no cursor in\n%s", seed, step, v.text())
			}
			if target.Kind == OnLine && (target.LineStart < 1 || target.LineEnd < target.LineStart || v.Copy() == "") {
				t.Fatalf("document %d, step %d: the target is %s in\n%s", seed, step, describe(target), v.text())
			}
		}
	}
}

func TestEveryLayoutShowsEachSideWholeAndInOrder(t *testing.T) {
	r := rand.New(rand.NewPCG(2, 2))
	random := func() string {
		var out strings.Builder
		for range r.IntN(25) {
			out.WriteString([]string{"sum += price", "sum += cost", "return sum", "return nil", "}", ""}[r.IntN(6)] + "\n")
		}
		return out.String()
	}
	for n := range 200 {
		before, after := random(), random()
		v := open(Document{Files: []File{change("a.go", before, after)}}, 80, 200)
		v.SetOptions(Options{Layout: []Layout{Unified, Split}[n%2]})
		f := v.page.files[0]
		f.hidden = nil
		var left, right string
		for _, p := range v.screen() {
			if cells := v.item(p).cells; len(cells) > 0 {
				if i := cells[0].line; i != none && f.lines[i].kind != added {
					left += f.lines[i].raw
				}
				if i := cells[len(cells)-1].line; i != none && f.lines[i].kind != removed {
					right += f.lines[i].raw
				}
			}
		}
		if before != after && (left != before || right != after) {
			t.Fatalf("%q to %q is drawn as\n%s", before, after, v.text())
		}
	}
}

// FuzzDocument draws what a hand-edited or imported entry might hold.
func FuzzDocument(f *testing.F) {
	f.Add(" a\n-b\n+c", "a\nb", 1, 2, uint8(80))
	f.Add("+\x1b[2J\t世\xff\n\n?x", "", -5, 1<<40, uint8(21))
	f.Add("", "\u0301", 0, 0, uint8(140))
	f.Fuzz(func(t *testing.T, hunk, text string, start, line int, width uint8) {
		h := store.Hunk{OldStart: start, NewStart: line}
		for marked := range strings.Lines(hunk) {
			h.Lines = append(h.Lines, store.HunkLine(marked))
		}
		notes := &store.Explanation{Summary: text, Lines: []store.LineNote{{Line: line, Text: text}}}
		delta := &store.File{Path: text, OldPath: hunk, Hunks: []store.Hunk{h, {}, h}, Explanations: store.Explanations{Before: notes, After: notes}}
		lines := slices.Collect(strings.Lines(text))
		view := &capture.FileView{Path: text, Lines: lines, Own: []int{line}, Removed: []capture.RemovedRun{{Above: start, OldStart: line, Lines: lines}}}
		v := withNotes(openIn(theme.New("", true, theme.Colors16), Document{
			Files:   []File{{Delta: delta, Before: lines}, {Delta: delta, View: view}},
			Threads: []capture.PlacedThread{comment("a", text, start, line, text, hunk)},
		}, int(width), 40))
		v.Restore(Place{File: v.page.files[0].key, Line: line, Item: start, Row: line, ScreenRow: start})
		v.settle()
		v.Search(text)
		for a := range ToggleSelect + 1 {
			v.Do(a)
			v.Copy()
			checkScreen(t, v)
		}
	})
}
