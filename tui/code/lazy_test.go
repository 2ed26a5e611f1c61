package code

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"code-timeline/tui/theme"
)

// netFiles has files of several lengths, whose changed lines take turns among a dozen reasons.
func netFiles() []File {
	var files []File
	for n := range 6 {
		changed := func(line int) bool { return line%(n+2) == 0 && line%40 < 28 }
		f := change(fmt.Sprintf("file%d.go", n), numbered(12+15*n, nil), numbered(12+15*n, changed))
		for k := range 12 {
			r := Reason{
				Kind: ReasonKind(k % 3), ID: fmt.Sprint(k), Title: strings.Repeat("世界 \x1b[2J", k), Source: "a source · \a",
				Text: strings.Repeat("Because of `this`.\n\n- and\tthat\n", k),
			}
			for line := k + 1; line <= len(f.After); line += 12 {
				r.Added, r.Removed = append(r.Added, Run{line, line}), append(r.Removed, Run{line, line})
			}
			f.Reasons = append(f.Reasons, r)
		}
		f.Reasons = append(f.Reasons, Reason{Title: "About the whole file"})
		files = append(files, f)
	}
	return files
}

func TestFilesComeAndGoUnderAnyActions(t *testing.T) {
	files := netFiles()
	headings := func() Document {
		d := Document{Key: "net", Net: true}
		for _, f := range files {
			d.Files = append(d.Files, File{Delta: f.Delta, Unloaded: true})
		}
		return d
	}
	v, r := openIn(theme.New("dark", true, theme.TrueColor), headings(), 150, 24), rand.New(rand.NewPCG(3, 3))
	for step := range 600 {
		switch n := r.IntN(len(files)); r.IntN(8) {
		case 0:
			before := v.Target()
			wasLoaded := !v.file().unloaded
			v.Fill(n, Prepare(Document{Net: true, Files: files[n : n+1]}))
			if after := v.Target(); wasLoaded && describe(after) != describe(before) {
				t.Fatalf("step %d: loading a file moved the cursor from %s to %s", step, describe(before), describe(after))
			}
		case 1:
			if n != v.File() && r.IntN(3) == 0 {
				v.Unload(n)
			}
		case 2:
			v.SetRead(n, r.IntN(4) == 0, r.IntN(2) == 0)
		default:
			act(v, r, headings)
		}
		checkScreen(t, v)
		cached := v.Rows()
		if v.relayout(); !slices.Equal(cached, v.Rows()) {
			t.Fatalf("step %d: the cached screen differs from\n%s", step, v.text())
		}
	}
}

func TestAHunksReasonsStayBesideItAsItScrolls(t *testing.T) {
	f := change("a.go", "", numbered(100, nil))
	f.Reasons = []Reason{{ID: "a", Title: "The only reason", Added: []Run{{1, 100}}}}
	for _, width := range []int{100, 160} {
		v := open(Document{Net: true, Files: []File{f}}, width, 20).do(Bottom)
		wantIn(t, v.text(), "The only reason")
	}
}
