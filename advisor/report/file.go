package report

import (
	"fmt"
	"html/template"
	"strings"

	"code-timeline/advisor/markup"
	"code-timeline/store"
)

// fileView is one file's diff with what was said about its lines. Its text is masked.
type fileView struct {
	Path, OldPath  string
	Added, Removed int
	Remarks        []string
	Summaries      []string
	Hunks          [][]row
	// Strays holds the explanations of lines that the diff does not show.
	Strays []strayNote

	byLine map[sideLine]*row
}

type sideLine struct {
	before bool
	line   int
}

type strayNote struct{ Place, Text string }

// row is one line of a diff. Old or New is 0 on the side that lacks it.
type row struct {
	Sign     string
	Old, New int
	Text     string
	// Unended marks a last line that has no newline.
	Unended bool
	Notes   []string
	Threads []threadView
	// Code is Text in colour, for the page alone.
	Code template.HTML
}

func (d *Document) file(f *store.File) *fileView {
	v := &fileView{
		Path: markup.Name(d.secrets.text(f.Path)), OldPath: markup.Name(d.secrets.text(f.OldPath)),
		Added: f.Added, Removed: f.Removed, Remarks: remarks(f),
	}
	for _, h := range f.Hunks {
		if len(h.Lines) > 0 {
			v.Hunks = append(v.Hunks, d.rows(h, f.Content == store.ContentText))
		}
	}
	d.explain(v, store.SideBefore, f.Explanations.Before)
	d.explain(v, store.SideAfter, f.Explanations.After)
	return v
}

// rows numbers a hunk's lines. exact says that a missing newline is a fact about the file.
func (d *Document) rows(h store.Hunk, exact bool) []row {
	rows := make([]row, len(h.Lines))
	texts := make([]string, len(h.Lines))
	crlf, lf := false, false
	for i, line := range h.Numbered() {
		r := &rows[i]
		r.Sign = line.Kind().Sign()
		if line.On(store.SideBefore) {
			r.Old = line.Old
		}
		if line.On(store.SideAfter) {
			r.New = line.New
		}
		text, ended := strings.CutSuffix(line.Text(), "\n")
		texts[i], r.Unended = strings.ReplaceAll(text, "\n", "␊"), exact && !ended
		if ended {
			carriage := strings.HasSuffix(text, "\r")
			crlf, lf = crlf || carriage, lf || !carriage
		}
	}
	// The hunk is masked whole, because a private key runs over many lines.
	for i, text := range strings.SplitN(d.secrets.text(strings.Join(texts, "\n")), "\n", len(rows)) {
		// If the hunk has both kinds of line ending, they may be what changed, so the carriage returns stay visible.
		if crlf && !lf {
			text = strings.TrimSuffix(text, "\r")
		}
		rows[i].Text = markup.Visible(text)
	}
	return rows
}

// row finds a line of one side, or returns nil if the diff does not show it.
func (v *fileView) row(side store.Side, line int) *row {
	if v.byLine == nil {
		v.byLine = map[sideLine]*row{}
		for _, hunk := range v.Hunks {
			for i := range hunk {
				v.byLine[sideLine{true, hunk[i].Old}] = &hunk[i]
				v.byLine[sideLine{false, hunk[i].New}] = &hunk[i]
			}
		}
	}
	if line == 0 {
		return nil
	}
	return v.byLine[sideLine{side == store.SideBefore, line}]
}

func (d *Document) explain(v *fileView, side store.Side, x *store.Explanation) {
	if x == nil {
		return
	}
	if strings.TrimSpace(x.Summary) != "" {
		summary := d.secrets.text(x.Summary)
		if side == store.SideBefore {
			summary = "Before: " + summary
		}
		v.Summaries = append(v.Summaries, summary)
	}
	for _, n := range x.Lines {
		text := d.secrets.text(n.Text)
		if r := v.row(side, n.Line); r != nil {
			r.Notes = append(r.Notes, text)
		} else {
			v.Strays = append(v.Strays, strayNote{lineLabel(side, n.Line), text})
		}
	}
}

func lineLabel(side store.Side, line int) string {
	if side == store.SideBefore {
		return fmt.Sprintf("Old line %d", line)
	}
	return fmt.Sprintf("Line %d", line)
}

// remarks returns the facts about a file that its diff does not show, such as "new file".
func remarks(f *store.File) []string {
	var list []string
	for _, remark := range []struct {
		applies bool
		text    string
	}{
		{f.Kind == store.FileAdded, "new file"},
		{f.Kind == store.FileDeleted, "deleted"},
		{f.OldMode != "" && f.Mode != "" && f.OldMode != f.Mode, markup.Line("mode " + f.OldMode + " → " + f.Mode)},
		{f.Content == store.ContentBinary, fmt.Sprintf("binary, %d bytes", f.Size)},
		{f.Content == store.ContentLarge, fmt.Sprintf("too large to show, %d bytes", f.Size)},
		{f.Content == store.ContentIgnored, "ignored by git, recorded by name only"},
		{f.Withheld, "git hides or encrypts it, so its lines are left out"},
		{f.Content == store.ContentSecret && !f.Withheld, "may hold secrets, recorded by name only"},
		{f.Content == store.ContentTyped, "as given, not checked against git"},
		{f.Later.Label() != "", markup.Line(f.Later.Label())},
		{f.Approximate, "approximate, may repeat earlier entries"},
		{f.Overlaps, "overlaps an edit that was not the agent's"},
	} {
		if remark.applies {
			list = append(list, remark.text)
		}
	}
	return list
}
