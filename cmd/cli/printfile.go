package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
	"code-timeline/tui/text"
)

// printFile prints a file's diff for a person, with line numbers and explanations.
func (a *App) printFile(ctx context.Context, w *capture.Workspace, f *store.File) {
	a.Printf("\n%s  %s\n", a.paint(styleBold, f.Path), text.Line(fileFacts(f)))
	before, after := notesByLine(f.Explanations.Before), notesByLine(f.Explanations.After)
	for i, hunk := range w.FileToShow(ctx, store.File{Path: f.Path, Hunks: diff.FileHunks(f)}).Hunks {
		if i > 0 {
			a.Printf("%s\n", a.paint(styleFaint, "          ⋯"))
		}
		a.printHunk(hunk, before, after)
	}
}

// printHunk puts each note under its line, by the number on that side.
func (a *App) printHunk(hunk store.Hunk, before, after map[int]string) {
	for _, line := range hunk.Numbered() {
		code := text.Code(line.Text())
		switch line.Kind() {
		case store.LineRemoved:
			a.printCode(styleRed, fmt.Sprintf("%5d       - %s", line.Old, code), before[line.Old])
		case store.LineAdded:
			a.printCode(styleGreen, fmt.Sprintf("      %5d + %s", line.New, code), after[line.New])
		case store.LineContext:
			a.printCode(styleNone, fmt.Sprintf("%5d %5d   %s", line.Old, line.New, code), cmp.Or(after[line.New], before[line.Old]))
		}
	}
}

func (a *App) printCode(colour style, row, note string) {
	a.Printf("%s\n", a.paint(colour, row))
	if note != "" {
		a.Printf("%s\n", a.paint(styleCyan, "              └ "+note))
	}
}

func notesByLine(explanation *store.Explanation) map[int]string {
	notes := map[int]string{}
	if explanation != nil {
		for _, note := range explanation.Lines {
			notes[note.Line] = note.Text
		}
	}
	return notes
}

// fileFacts gives a file's counts, and whatever sets it apart from an ordinary edit.
func fileFacts(f *store.File) string {
	facts := []string{fmt.Sprintf("+%d -%d", f.Added, f.Removed)}
	switch f.Kind {
	case store.FileRenamed:
		facts = append(facts, "renamed from "+f.OldPath)
	case store.FileAdded, store.FileDeleted:
		facts = append(facts, string(f.Kind))
	}
	if f.OldMode != "" && f.Mode != "" && f.OldMode != f.Mode {
		facts = append(facts, "mode "+f.OldMode+" to "+f.Mode)
	}
	switch f.Content {
	case store.ContentTyped:
		facts = append(facts, "typed by hand, not checked against git")
	case store.ContentProposed:
		facts = append(facts, "proposed, not written")
	case store.ContentBinary, store.ContentLarge:
		facts = append(facts, fmt.Sprintf("%s, %s", f.Content, text.Count(int(f.Size), "byte")))
	case store.ContentIgnored, store.ContentSecret:
		facts = append(facts, string(f.Content)+", recorded by name only")
	}
	if label := f.Later.Label(); label != "" {
		facts = append(facts, label)
	}
	if f.Approximate {
		facts = append(facts, "approximate")
	}
	if f.Overlaps {
		facts = append(facts, "overlaps an edit that was not the agent's")
	}
	return strings.Join(facts, ", ")
}
