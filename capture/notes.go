package capture

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture/delta"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// attachNotes gives each line note to the delta that holds its line.
func (w *Workspace) attachNotes(r *repo.Repo, req *Request, deltas []*delta.Delta) error {
	numbering := map[*delta.Delta]func(LineNote) int{}
	for _, note := range req.LineNotes {
		candidates, err := w.deltasNamed(r, note.Path, deltas)
		if err != nil {
			return err
		}
		if strings.TrimSpace(note.Text) == "" {
			return fmt.Errorf("lineNotes: the note on %s:%d has no text; write it or leave it out", candidates[0].Path, note.Line)
		}
		placed := false
		for _, d := range candidates {
			if numbering[d] == nil {
				numbering[d] = noteNumbering(d)
			}
			if line := numbering[d](note); line > 0 && !placed {
				x := d.Explanation()
				x.Lines, placed = append(x.Lines, store.LineNote{Line: line, Text: note.Text}), true
			}
		}
		if !placed {
			return fmt.Errorf("lineNotes: %s has no line %d in this entry; %s", candidates[0].Path, note.Line, numberingHint(candidates[0]))
		}
	}
	for name, summary := range req.Summaries {
		if candidates, err := w.deltasNamed(r, name, deltas); err == nil && summary != "" {
			candidates[0].Explanation().Summary = summary
		}
	}
	for d := range numbering {
		if x := d.Explanations.After; x != nil {
			slices.SortStableFunc(x.Lines, func(a, b store.LineNote) int { return cmp.Compare(a.Line, b.Line) })
		}
	}
	return nil
}

func (w *Workspace) deltasNamed(r *repo.Repo, name string, deltas []*delta.Delta) ([]*delta.Delta, error) {
	if name == "" && len(deltas) == 1 {
		return deltas, nil
	}
	path, _ := w.resolve(r, name)
	named := slices.DeleteFunc(slices.Clone(deltas), func(d *delta.Delta) bool { return d.Path != path })
	if len(named) == 0 {
		return nil, fmt.Errorf("lineNotes: %q is not one of the entry's files; add it to files or leave the note out", name)
	}
	return named, nil
}

// noteNumbering returns a function that turns a note's line number, as the request gave it, into the one that the delta
// uses. The function returns 0 if the delta has no such line.
func noteNumbering(d *delta.Delta) func(LineNote) int {
	var onDisk []int
	var disk *journal.DiskLines
	if d.Content == store.ContentText {
		disk = d.Change.State().DiskLines(d.Path)
		onDisk = diff.Match(len(d.Change.After.Lines), diff.Edits(d.Change.After.Lines, d.Result.Lines))
	}
	return func(note LineNote) int {
		switch {
		case note.Line < 1:
			return 0
		case d.Content == store.ContentProposed || d.Content == store.ContentTyped:
			given := d.FragmentLines(store.SideAfter)
			if d.Content == store.ContentTyped && !note.InFragment && slices.Contains(given, note.Line) {
				return note.Line
			}
			if note.Line > len(given) {
				return 0
			}
			return given[note.Line-1]
		case d.Content != store.ContentText:
			return note.Line
		case note.InFragment:
			return fragmentLine(d.Hunks, note.Line)
		}
		if line := disk.AsStored(note.Line); line > 0 && line <= len(onDisk) {
			return onDisk[line-1] + 1
		}
		return 0
	}
}

func fragmentLine(hunks []store.Hunk, n int) int {
	for _, h := range hunks {
		_, after, _ := diff.Split(h)
		if n <= len(after) {
			return h.NewStart + max(n, 1) - 1
		}
		n -= len(after) + 1
	}
	return 0
}

func numberingHint(d *delta.Delta) string {
	if d.Content == store.ContentProposed {
		return "count lines from 1 within after"
	}
	return "count lines as in the file on disk; the entry changes lines " + Span{d.Path, d.LineStart, d.LineEnd}.lines()
}
