package code

import (
	"fmt"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/theme"
)

// largeFile is a whole file with 200 explained lines spread over it.
func largeFile(lines int) Document {
	view := &capture.FileView{Path: "a.go", Source: capture.ViewDisk, Lines: change("", "", numbered(lines, nil)).After, Now: map[int]int{}}
	notes := &store.Explanation{}
	for n := range 200 {
		line := 1 + n*lines/200
		view.Own, view.Now[line] = append(view.Own, line), line
		notes.Lines = append(notes.Lines, store.LineNote{Line: line, Text: "Adds the price of one item to the total."})
	}
	delta := &store.File{Path: "a.go", Added: 200, Explanations: store.Explanations{After: notes}}
	return Document{Files: []File{{Delta: delta, View: view}}}
}

func manyFiles() Document {
	var d Document
	for n := range 2000 {
		d.Files = append(d.Files, change(fmt.Sprintf("pkg%d/total.go", n), totalBefore, totalAfter))
	}
	return d
}

// BenchmarkKey measures all that one key costs the viewer: the move, the search for colouring to do, and the frame.
func BenchmarkKey(b *testing.B) {
	minified := strings.Repeat("var a=1;", 25_000)
	for _, c := range []struct {
		name string
		doc  Document
	}{
		{"500 lines", largeFile(500)},
		{"50000 lines", largeFile(50_000)},
		{"2000 files", manyFiles()},
		{"200 KB line", Document{Files: []File{change("a.js", minified, minified+"b")}}},
	} {
		b.Run(c.name, func(b *testing.B) {
			v := withNotes(openIn(theme.New("dark", true, theme.TrueColor), c.doc, 160, 48))
			v.settle()
			for b.Loop() {
				if !v.Do(Down) {
					v.Do(Top)
				}
				v.Update(nil)
				v.Rows()
				v.Status()
				v.Target()
			}
		})
	}
}

func BenchmarkPrepare(b *testing.B) {
	everyFortieth := func(line int) bool { return line%40 == 0 }
	for name, d := range map[string]Document{
		"entry":            entry(),
		"12000 lines diff": {Files: []File{change("a.go", numbered(12_000, nil), numbered(12_000, everyFortieth))}},
		"50000 lines":      largeFile(50_000),
		"2000 files":       manyFiles(),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Prepare(d)
			}
		})
	}
}
