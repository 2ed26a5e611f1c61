package code

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
	"code-timeline/tui/theme"
)

var update = flag.Bool("update", false, "rewrite the golden screens")

const totalBefore = `// Package cart prices an order.
package cart

import "math"

// Item is one line of an order.
type Item struct {
	Price float64
	Qty   float64
}

// Total is what the customer pays.
func Total(items []Item) float64 {
	if len(items) == 0 {
		return 0
	}
	sum := 0.0
	for _, item := range items {
		sum += round(item.Price * item.Qty)
	}
	return sum
}

// round goes to the nearest cent.
func round(x float64) float64 {
	return math.Round(x*100) / 100
}

const currency = "EUR"
`

var totalAfter = strings.NewReplacer(
	"round(item.Price * item.Qty)", "item.Price * item.Qty",
	"\treturn sum\n", "\t// Rounding here, once, is what the invoice does too, so the two can never differ by a cent.\n\treturn round(sum)\n",
).Replace(totalBefore)

// change is the File for an edit, with both sides at hand.
func change(path, before, after string) File {
	a, b := diff.Lines(before), diff.Lines(after)
	delta := &store.File{Path: path, Kind: store.FileModified, Content: store.ContentText, Hunks: diff.Hunks(a, b, diff.Edits(a, b))}
	delta.Added, delta.Removed = diff.Count(delta.Hunks)
	return File{Delta: delta, Before: a, After: b}
}

func with(f File, edit func(*store.File)) File {
	edit(f.Delta)
	return f
}

func explained() File {
	return with(change("cart/total.go", totalBefore, totalAfter), func(f *store.File) {
		f.Explanations.Before = &store.Explanation{Lines: []store.LineNote{{Line: 19, Text: "Lost a fraction on every line."}}}
		f.Explanations.After = &store.Explanation{Summary: "Rounding moves out of the loop.", Lines: []store.LineNote{
			{Line: 19, Text: "Keeps the fraction until the end."}, {Line: 4, Text: "Still needed by round."}, {Line: 99, Text: "Past the end."},
		}}
	})
}

// comment is a thread whose messages alternate between the reviewer and the agent.
func comment(id, path string, start, end int, said ...string) capture.PlacedThread {
	span := capture.Span{Path: path, LineStart: start, LineEnd: end}
	t := capture.PlacedThread{Now: span, Recorded: span}
	t.EntryID, t.Thread = "entry", store.Thread{ID: id, Anchor: store.Anchor{Path: path, LineStart: start, LineEnd: end}}
	for i, s := range said {
		role := [...]store.Role{store.RoleReviewer, store.RoleAgent}[i%2]
		t.Thread.Messages = append(t.Thread.Messages, store.Message{ID: fmt.Sprint(id, i), Role: role, Text: s})
	}
	return t
}

func entry() Document {
	resolved := comment("c", "cart/total.go", 17, 17, "Start from an integer?", "No: prices have fractions.")
	resolved.Thread.Resolved = true
	return Document{
		Key:    "entry",
		Header: func(int, *theme.Theme) []string { return []string{"Round once, on the total"} },
		Reason: "Each `List<Item>` line was rounded on its own, so a cart of many cheap items drifted a cent away from the invoice.\n\n" +
			"- The sum keeps its fractions, however many lines there are and however cheap each one is.\n- Only the result is rounded.",
		Files: []File{explained(), change("go.sum", "a v1\n", "a v2\n")},
		Threads: []capture.PlacedThread{
			comment("a", "", 0, 0, "Does the invoice agree?"),
			comment("b", "cart/total.go", 21, 22, "Is this half up or half even?", "Half away from zero, as `math.Round` does."),
			resolved,
		},
	}
}

// wholeFile is the explained change after two lines were added above it by another entry.
func wholeFile() Document {
	f := explained()
	view := &capture.FileView{
		Path: "cart/sum.go", Source: capture.ViewDisk, Content: store.ContentText,
		Lines: diff.Lines("// Copyright.\n\n" + totalAfter), Now: map[int]int{}, Own: []int{21, 23, 24},
		Removed: []capture.RemovedRun{{Above: 21, OldStart: 19, Lines: f.Before[18:19]}, {Above: 23, OldStart: 21, Lines: f.Before[20:21]}},
		Blame:   []capture.Blame{{LineStart: 16, LineEnd: 18, Entry: &store.Summary{ID: "other", Title: "Price an empty cart"}}},
	}
	for n := range f.After {
		view.Now[n+1] = n + 3
	}
	thread := comment("b", "cart/total.go", 22, 22, "Half up?")
	thread.Now = capture.Span{Path: view.Path, LineStart: 24, LineEnd: 24}
	return Document{Key: "whole", Files: []File{{Delta: f.Delta, View: view}}, Threads: []capture.PlacedThread{thread}}
}

// proposal is the same change, not yet written, against a file that has since grown by two lines.
func proposal() Document {
	f := with(explained(), func(f *store.File) { f.Content = store.ContentProposed })
	today := change("", "// Copyright.\n\n"+totalBefore, "// Copyright.\n\n"+totalAfter)
	f.View = &capture.FileView{Path: f.Delta.Path, Source: capture.ViewDisk, Content: store.ContentText, Lines: today.Before, Proposed: today.Delta.Hunks}
	return Document{Key: "proposal", Files: []File{f}}
}

// oddFiles has one of every kind of name, content and label.
func oddFiles() Document {
	bare := func(f store.File) File { return File{Delta: &f} }
	return Document{Key: "odd", Reason: "\x1b[2J<div> &#27;[31m\n```html\n<b>&amp;</b>\n```", Files: []File{
		change("-a \"b\" 世界 🙂\x1b[31m.txt", "--- x\n-- x\nsame\n", "++i\nsame\n\x1b]0;title\a \u202eevil\n"),
		change("ending.txt", "one\ntwo", "one\ntwo\n"),
		change("crlf.txt", "one\ntwo\n", "one\r\ntwo\r\n"),
		change("bom.txt", "one\n\tx\ny \n", "\ufeffone\n    x\ny\n"),
		change("legacy.txt", "caf\xe9\n", "\x93th\xe9\x94\n"),
		change("columns.txt", "a\tb\n", "世界\tb\ne\u0301\tb\n"),
		with(change("new/name.go", "a\n", "a\n"), func(f *store.File) { f.Kind, f.OldPath = store.FileRenamed, "old/name.go" }),
		with(change("run.sh", "", ""), func(f *store.File) { f.OldMode, f.Mode = "100644", "100755" }),
		with(change("gone.txt", "a\n", ""), func(f *store.File) { f.Kind = store.FileDeleted }),
		with(change("link", "", "nowhere"), func(f *store.File) { f.Kind, f.Mode = store.FileAdded, "120000" }),
		with(change("merged.txt", "a\n", "b\n"), func(f *store.File) { f.Approximate, f.Overlaps = true, true }),
		with(change("api.go", "", "// Code generated by a tool. DO NOT EDIT.\n"), func(f *store.File) { f.Kind = store.FileAdded }),
		bare(store.File{Path: "logo.png", Kind: store.FileAdded, Content: store.ContentBinary, Size: 12 << 10}),
		bare(store.File{Path: "debug.log", Kind: store.FileAdded, Content: store.ContentLarge, Size: 100 << 20}),
		bare(store.File{Path: ".env", Content: store.ContentSecret}),
		bare(store.File{Path: "query.sql", Content: store.ContentTyped, LineStart: 7, Before: "select 1", After: "select 2"}),
	}}
}

// numbered returns n lines of Go, of which those that changed picks differ.
func numbered(n int, changed func(line int) bool) string {
	var out strings.Builder
	for line := 1; line <= n; line++ {
		name := "price"
		if changed != nil && changed(line) {
			name = "cost"
		}
		fmt.Fprintf(&out, "\ttotal += %s(items[%d], \"EUR\") // line %d\n", name, line, line)
	}
	return out.String()
}

func open(d Document, width, height int) *Viewer {
	return openIn(theme.New("dark", true, theme.Plain), d, width, height)
}

func openIn(th *theme.Theme, d Document, width, height int) *Viewer {
	v := New(th, Options{ToggleKey: "o", NotesKey: "i"})
	v.SetSize(width, height)
	v.SetFocus(true)
	v.Show(Prepare(d))
	return v
}

func (v *Viewer) do(actions ...Action) *Viewer {
	for _, a := range actions {
		v.Do(a)
	}
	return v
}

// settle runs the background jobs to their end.
func (v *Viewer) settle() {
	for cmd := v.Update(nil); cmd != nil; {
		cmd = v.Update(cmd())
	}
}

func (v *Viewer) text() string {
	rows := v.Rows()
	for i, row := range rows {
		rows[i] = strings.TrimRight(ansi.Strip(row), " ")
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n") + "\n"
}

// cursorText returns the first row that has the cursor's mark.
func (v *Viewer) cursorText() string {
	for row := range strings.Lines(v.text()) {
		if strings.Contains(row, "▌") {
			return row
		}
	}
	return ""
}

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if d := cmp.Diff(string(want), got); d != "" {
		t.Errorf("%s differs; go test -update accepts it:\n%s", path, d)
	}
}

func wantIn(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("want %q in:\n%s", want, got)
	}
}
