package code

import (
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/tui/theme"
)

func withNotes(v *Viewer) *Viewer {
	v.ShowNotes(true)
	return v
}

func TestGoldenScreens(t *testing.T) {
	gone := wholeFile()
	gone.Files[0].View = &capture.FileView{Path: "cart/total.go", Source: capture.ViewDisk, Lines: diff.Lines("package cart\n"), Gone: true}
	gone.Threads[0].Outdated = true
	for name, v := range map[string]*Viewer{
		"entry":          open(entry(), 80, 50),
		"explained":      withNotes(open(Document{Files: []File{explained()}}, 80, 40)).do(NextHunk, Down),
		"split":          withNotes(open(entry(), 140, 60)).do(NextHunk),
		"narrow":         open(entry(), 30, 14).do(NextHunk, NextHunk),
		"sideways":       open(entry(), 60, 12).do(NextHunk, NextHunk, ToggleWrap, Right, ToggleSelect, Down),
		"whole-file":     withNotes(open(wholeFile(), 80, 24)).do(Up, Up, Up, Up, Up),
		"lines-are-gone": open(gone, 80, 30),
		"proposal":       withNotes(open(proposal(), 120, 50)),
		"odd-files":      open(oddFiles(), 80, 100),
	} {
		golden(t, name, v.text()+"\n"+v.Status()+"\n")
	}
}

func TestGoldenColors(t *testing.T) {
	var screens strings.Builder
	for _, depth := range []theme.Depth{theme.Mono, theme.Colors16, theme.Colors256, theme.TrueColor} {
		v := openIn(theme.New("dark", true, depth), Document{Files: []File{change("a.go", "if a {\nreturn 1\n", "if a {\nreturn 2\n")}}, 24, 4)
		v.settle()
		screens.WriteString(strings.ReplaceAll(strings.Join(v.Rows(), "\n"), "\x1b", "␛") + "\n\n")
	}
	golden(t, "colors", screens.String())
}
