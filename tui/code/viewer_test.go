package code

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/code/syntax"
	"code-timeline/tui/theme"
)

func everyHundredth(line int) bool { return line%100 == 0 }

func longDiff() Document {
	return Document{Key: "long", Files: []File{change("a.go", numbered(350, nil), numbered(350, everyHundredth))}}
}

func describe(t Target) string {
	return fmt.Sprintf("%s %d-%d recorded=%v line=%d", t.Side, t.LineStart, t.LineEnd, t.Recorded, t.Line)
}

func TestTargetNumbersLinesForAComment(t *testing.T) {
	diffOnly := func() Document { return Document{Files: []File{explained()}} }
	for _, c := range []struct {
		name       string
		v          *Viewer
		want, copy string
	}{
		{"removed line", open(diffOnly(), 80, 24).do(NextHunk), "before 19-19 recorded=true line=19", "round(item"},
		{"both kinds", open(diffOnly(), 80, 24).do(NextHunk, ToggleSelect, Down, Down), "after 19-20 recorded=true line=20", "item.Qty\n\t}\n"},
		{"upwards", open(diffOnly(), 80, 24).do(NextHunk, Up, ToggleSelect, Up), "after 17-18 recorded=true line=17", "0.0\n\tfor"},
		{"left of a split", open(diffOnly(), 140, 24).do(NextHunk, Left), "before 19-19 recorded=true line=19", "round(item"},
		{"right of a split", open(diffOnly(), 140, 24).do(NextHunk, Left, Right), "after 19-19 recorded=true line=19", "+= item"},
		{"past a thread", open(wholeFile(), 80, 24).do(NextHunk, Down, Down, ToggleSelect, Down), "after 24-25 recorded=false line=25", "(sum)\n}\n"},
		{"today's line", open(wholeFile(), 80, 24), "after 21-21 recorded=false line=21", "+= item"},
		{"removed in a whole file", open(wholeFile(), 80, 24).do(Up), "before 19-19 recorded=true line=21", "round(item"},
		{"proposed line", open(proposal(), 80, 24), "after 19-19 recorded=true line=22", "+= item"},
		{"line that a proposal replaces", open(proposal(), 80, 24).do(Up), "after 21-21 recorded=false line=21", "round(item"},
		{"heading", open(diffOnly(), 80, 24), " 0-0 recorded=false line=19", "cart/total.go"},
	} {
		if got := describe(c.v.Target()); got != c.want || !strings.Contains(c.v.Copy(), c.copy) {
			t.Errorf("%s: got %q copying %q, want %q with %q", c.name, got, c.v.Copy(), c.want, c.copy)
		}
	}
}

func TestSelectionStaysInItsFile(t *testing.T) {
	d := Document{Files: []File{change("a", "1\n", "2\n3\n"), change("b", "1\n", "2\n")}}
	v := open(d, 80, 24).do(NextHunk, ToggleSelect, Down, Down, Down, PageDown, Bottom)
	if got := v.Target(); got.Path != "a" || got.LineEnd != 2 || v.Copy() != "2\n3\n" {
		t.Errorf("selected %s of %s", describe(got), got.Path)
	}
	if !v.Cancel() || v.Cancel() || v.Target().Selecting {
		t.Error("Cancel should drop the selection, once")
	}
}

func TestEachMessageTakesTheFocus(t *testing.T) {
	v := open(entry(), 80, 24)
	var seen []string
	for v.Do(NextThread) {
		seen = append(seen, v.Target().Message.ID)
	}
	v.Do(Down)
	seen = append(seen, v.Target().Message.ID)
	for v.Do(PrevThread) {
		seen = append(seen, v.Target().Message.ID)
	}
	if want := []string{"a0", "c0", "b0", "b1", "b0", "c0", "a0"}; !slices.Equal(seen, want) {
		t.Errorf("visited %v, want %v", seen, want)
	}
	wantIn(t, v.do(NextThread, Toggle).text(), "No: prices have fractions.")
}

func TestThreadAwayFromItsLinesQuotesThem(t *testing.T) {
	outside, elsewhere := comment("a", "a.go", 5, 5, "Outside."), comment("b", "b.go", 7, 7, "Elsewhere.")
	outside.Recorded, outside.Thread.Anchor.Quote = capture.Span{}, []store.Text{"quoted\n"}
	d := longDiff()
	d.Threads = []capture.PlacedThread{outside, elsewhere}
	for _, want := range []string{"b.go line 7", "Elsewhere.", "> quoted", "Outside."} {
		wantIn(t, open(d, 80, 24).text(), want)
	}
}

func TestExplanationAndLineLightEachOther(t *testing.T) {
	v := open(Document{Files: []File{explained()}}, 80, 40).do(NextHunk, Down)
	if strings.Contains(v.text(), "Keeps the fraction") {
		t.Error("explanations should start folded")
	}
	wantIn(t, withNotes(v).text(), "╎        └ Keeps the fraction")
	wantIn(t, v.do(Down).text(), "╎   19•+")
	v.ShowNotes(false)
	wantIn(t, v.cursorText(), "19•+")
}

func TestLinesWithoutAnExplanationAreDimmed(t *testing.T) {
	th := theme.New("dark", true, theme.TrueColor)
	v := openIn(th, Document{Files: []File{explained()}}, 80, 40)
	v.settle()
	keyword := string(th.Pens.Keyword.Append(nil))
	wantIn(t, strings.Join(v.Rows(), ""), keyword+"for")
	screen := strings.Join(withNotes(v).Rows(), "")
	wantIn(t, screen, keyword+"import")
	if strings.Contains(screen, keyword+"for") {
		t.Error("a line without an explanation kept its colours")
	}
}

func TestContextExpandsOnlyFromSidesThatMatch(t *testing.T) {
	v := open(longDiff(), 80, 60).do(Down)
	wantIn(t, v.cursorText(), "96 unchanged lines")
	wantIn(t, v.do(Toggle).cursorText(), "76 unchanged lines")
	wantIn(t, v.text(), "// line 77\n")
	wantIn(t, v.do(ExpandAll, Top).text(), "// line 1\n")
	wantIn(t, v.do(ExpandAll).text(), "96 unchanged lines")

	stale := longDiff()
	stale.Files[0].After[0] = "edited since\n"
	v = open(stale, 80, 60)
	if wantIn(t, v.text(), "93 unchanged lines\n"); v.Do(ExpandAll) {
		t.Error("context came from a side that the hunks do not produce")
	}
}

func TestJumpsByHunkAndFile(t *testing.T) {
	d := longDiff()
	d.Files = append(d.Files, change("yarn.lock", "a\n", "b\n"), change("z.go", "a\n", "b\n"))
	v := open(d, 80, 24)
	var stops []string
	for v.Do(NextHunk) {
		stops = append(stops, fmt.Sprint(v.Target().Path, v.Target().LineStart))
	}
	for v.Do(PrevFile) {
		stops = append(stops, v.Target().Path)
	}
	if want := []string{"a.go100", "a.go200", "a.go300", "z.go1", "z.go", "yarn.lock", "a.go"}; !slices.Equal(stops, want) {
		t.Errorf("stopped at %v, want %v", stops, want)
	}
	if !v.GoTo("a.go", 150) || v.GoTo("a.go", 351) {
		t.Error("GoTo should reach exactly the lines of the file")
	}
	wantIn(t, v.cursorText(), "// line 150")
}

func TestGeneratedFileFoldsUnlessItIsTheWholeChange(t *testing.T) {
	const notice = "// Code generated by a tool. DO NOT EDIT.\n"
	edited := func() File { return change("api.go", notice+"a\n", notice+"b\n") }
	for name, c := range map[string]struct {
		files  []File
		folded bool
	}{
		"beside its source":     {[]File{edited(), change("api.yaml", "a\n", "b\n")}, true},
		"alone":                 {[]File{edited()}, false},
		"a lock file alone":     {[]File{change("Cargo.lock", "a\n", "b\n")}, true},
		"the delta adds notice": {[]File{change("api.go", "a\n", notice+"b\n"), edited()}, false},
	} {
		if got := open(Document{Files: c.files}, 80, 24).Target().Folded; got != c.folded {
			t.Errorf("%s: folded is %v", name, got)
		}
	}
}

func TestSearchReachesHiddenLinesAndWrapsAround(t *testing.T) {
	v := open(longDiff(), 80, 24)
	if v.Search("Eur") != 0 || v.Search("eur") != 353 || v.Search("ITEMS[35]") != 0 || v.Search("items[35") != 2 {
		t.Fatal("a query should ignore case unless it has a capital")
	}
	wantIn(t, v.cursorText(), "// line 35\n")
	wantIn(t, v.do(NextMatch).cursorText(), "// line 350")
	wantIn(t, v.do(NextMatch).Status(), "match 1/2")
	wantIn(t, v.do(PrevMatch).Status(), "match 2/2")
}

func TestMinifiedLineIsReachableToItsEnd(t *testing.T) {
	long := strings.Repeat("var 世=1;", 20_000)
	for _, noWrap := range []bool{false, true} {
		v := open(Document{Files: []File{change("a.js", long+"old\n", long+"needle\n")}}, 80, 24)
		v.SetOptions(Options{NoWrap: noWrap})
		v.Search("needle")
		wantIn(t, v.cursorText(), "needle")
	}
}

func TestMouse(t *testing.T) {
	v := open(longDiff(), 140, 12)
	v.Click(10, 5)
	wantIn(t, describe(v.Target()), "before 100-100")
	v.Click(100, 5)
	v.Drag(100, 7)
	wantIn(t, describe(v.Target()), "after 100-102")
	v.Click(10, 1)
	wantIn(t, v.text(), "76 unchanged lines")
	v.Scroll(5)
	wantIn(t, strings.Split(v.text(), "\n")[1], "// line 81")
	v.Click(10, 0)
	if !v.Target().Folded {
		t.Errorf("a click on the pinned heading should fold the file:\n%s", v.text())
	}
}

func TestPlaceSurvivesResizeAndRestart(t *testing.T) {
	v := withNotes(open(entry(), 80, 12)).do(NextHunk, NextHunk, Down, Down, Down, Down)
	before := v.text()
	v.SetSize(20, 5)
	wantIn(t, v.text(), "▌")
	if v.SetSize(80, 12); v.text() != before {
		t.Errorf("after a resize:\n%s\nwant:\n%s", v.text(), before)
	}
	saved, err := json.Marshal(v.Place())
	var place Place
	if err != nil || json.Unmarshal(saved, &place) != nil {
		t.Fatal(err)
	}
	again := withNotes(open(entry(), 80, 12))
	if again.Restore(place); again.text() != before {
		t.Errorf("restored:\n%s\nwant:\n%s", again.text(), before)
	}
}

func TestReloadFollowsTheLineAndSurvivesShrinking(t *testing.T) {
	file := func(content string) Document {
		view := &capture.FileView{Path: "a.go", Source: capture.ViewDisk, Lines: change("", "", content).After}
		return Document{Key: "a.go", Files: []File{{View: view}}}
	}
	v := open(file(numbered(100, nil)), 80, 24)
	v.GoTo("a.go", 50)
	v.do(ToggleSelect, Down).Show(Prepare(file("one\ntwo\n" + numbered(100, nil))))
	wantIn(t, describe(v.Target()), "after 52-53")
	v.Show(Prepare(file("one\ntwo\n")))
	wantIn(t, v.cursorText(), "two")
	v.Show(Prepare(file("")))
	wantIn(t, v.cursorText(), "empty")
}

func TestReloadKeepsFoldsAndExpansion(t *testing.T) {
	v := open(entry(), 80, 70).do(NextFile, ExpandAll, NextFile, Toggle, PrevThread, PrevThread, Toggle)
	before := v.text()
	if v.Show(Prepare(entry())); v.text() != before {
		t.Errorf("after a reload:\n%s\nwant:\n%s", v.text(), before)
	}
}

func TestVisibleRowsAreColoredFirstAndCorrectedLater(t *testing.T) {
	view := &capture.FileView{Path: "a.go", Source: capture.ViewDisk, Lines: change("", "", "/*\n"+numbered(600, nil)+"*/\n").After}
	v := openIn(theme.New("dark", true, theme.TrueColor), Document{Files: []File{{View: view}}}, 80, 24)
	v.GoTo("a.go", 500)
	v.Update(nil) // A caller may drop a command.
	job, twin := v.Update(nil), v.Update(nil)
	done := job()
	if twin() != nil || v.Update(nil) != nil {
		t.Error("a second job started beside the first")
	}
	colors := v.page.files[0].colors
	if job = v.Update(done); len(colors.spans[499]) < 2 || colors.spans[100] != nil {
		t.Errorf("the first job coloured %v on screen and %v off it", colors.spans[499], colors.spans[100])
	}
	for job != nil {
		job = v.Update(job())
	}
	if spans := colors.spans[499]; len(spans) != 1 || spans[0].Class != syntax.Comment {
		t.Errorf("a line inside a comment ended as %v", spans)
	}
}

func TestColoringKeepsAheadOfTheScreenOnBothSides(t *testing.T) {
	d := Document{Files: []File{change("a.go", numbered(1200, nil), numbered(1200, everyHundredth))}}
	v := openIn(theme.New("dark", true, theme.TrueColor), d, 80, 12)
	colors := v.page.files[0].colors
	v.settle()
	if first := slices.IndexFunc(colors.accuracy, func(a accuracy) bool { return a != exact }); first < sweepAhead || first > 1000 {
		t.Errorf("at the top, colours are exact up to line %d", first)
	}
	v.do(Bottom).settle()
	if i := slices.IndexFunc(colors.spans, func(spans []syntax.Span) bool { return len(spans) != 4 }); i >= 0 {
		t.Errorf("at the bottom, line %d has the spans %v", i, colors.spans[i])
	}
}

func TestACommentLongerThanTheFirstSweepIsColoredOnceItsEndIsNear(t *testing.T) {
	const length = 2 * sweepMargin
	// The lines are short because Chroma gives up on a match that takes a quarter of a second.
	view := &capture.FileView{Path: "a.go", Source: capture.ViewDisk, Lines: change("", "", "/*\n"+strings.Repeat("x\n", length)+"*/\n").After}
	v := openIn(theme.New("dark", true, theme.TrueColor), Document{Files: []File{{View: view}}}, 80, 24)
	colors := v.page.files[0].colors
	if v.settle(); colors.sweepEnd >= length {
		t.Errorf("at the top, the sweep was given %d lines", colors.sweepEnd)
	}
	v.do(Bottom).settle()
	if i := slices.IndexFunc(colors.spans, func(spans []syntax.Span) bool { return len(spans) != 1 || spans[0].Class != syntax.Comment }); i >= 0 {
		t.Errorf("at the bottom, line %d has the spans %v", i, colors.spans[i])
	}
}

func TestChangedWords(t *testing.T) {
	marked := func(s string, extents []extent) string {
		for _, e := range slices.Backward(extents) {
			s = s[:e.start] + "«" + s[e.start:e.end] + "»" + s[e.end:]
		}
		return s
	}
	for _, want := range [][2]string{
		{"sum += «round(»price«)»", "sum += price"},
		{"return «old value», nil", "return «new thing», nil"},
		{"// 你«好»世界", "// 你«们»世界"},
		{"nothing alike here", "x := y + 1"},
		{strings.Repeat("x;", 600) + "«é»;", strings.Repeat("x;", 600) + "«è»;"},
	} {
		plain := strings.NewReplacer("«", "", "»", "")
		before, after := plain.Replace(want[0]), plain.Replace(want[1])
		inBefore, inAfter := changedWords(before, after)
		if got := [2]string{marked(before, inBefore), marked(after, inAfter)}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
