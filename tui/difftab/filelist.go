package difftab

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor/netdiff"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
	"code-timeline/tui/tree"
)

// fileList lists the scope's files in the order of the work, or by folder.
type fileList struct {
	*tree.Tree
	// hidden keeps it off a wide screen while it does not have the focus.
	hidden, focused bool
	width           int
}

func (l *fileList) setFiles(files []*file) {
	listed := make([]*tree.File, len(files))
	for n, f := range files {
		listed[n] = &tree.File{Path: f.Path}
	}
	if !l.Flat {
		tree.Sort(listed)
	}
	l.SetFiles(listed)
	l.focused = l.focused && len(files) > 0
}

// nextListLayout says what the key for the tree does next.
func (p *Pane) nextListLayout() string {
	switch l := &p.list; {
	case l.width == 0:
		return "files"
	case l.Flat:
		return "by folder"
	default:
		return "hide the files"
	}
}

// cycleList goes from no list to the order of the work, to folders, and to none again.
func (p *Pane) cycleList() pane.Effect {
	switch l := &p.list; {
	case l.width == 0 && p.width < sideBySideAt:
		l.Flat, l.focused = true, true
	case l.width == 0:
		l.Flat, l.hidden = true, false
	case l.Flat:
		l.Flat = false
	default:
		l.Flat, l.hidden, l.focused = true, l.hidden || p.width >= sideBySideAt, false
	}
	p.list.setFiles(p.listing.files)
	return nil
}

// showListed turns the code to the file under the list's cursor, and reports whether that is on one.
func (p *Pane) showListed() bool {
	node, ok := p.list.Current()
	if !ok || node.File == nil {
		return false
	}
	if n := p.listing.byPath[node.File.Path]; n != p.viewer.File() {
		p.viewer.GoToFile(n)
	}
	return true
}

// doInList performs an action while the list has the focus, and reports whether it is one of the list's.
func (p *Pane) doInList(action keys.Action) (pane.Effect, bool) {
	l := &p.list
	switch {
	case action == keys.Search:
		return p.findFile(), true
	case action == keys.Back:
		l.focused = false
	case (action == keys.Open || action == keys.Right) && p.showListed():
		l.focused = false
		p.viewer.Unfold(p.viewer.File())
	case action == keys.Open:
		l.Do(keys.Fold)
	case action == keys.Fold && p.showListed():
		return nil, false
	case l.Do(action):
		p.showListed()
	default:
		return nil, false
	}
	return nil, true
}

func (p *Pane) findFile() pane.Effect {
	l := &p.list
	return dialog.Find(p.env, dialog.Query{
		Subject: "file names",
		Step:    l.Move,
		Change:  func(query string) string { return text.Count(l.Filter(query), "file") },
		Done: pane.Call(func() pane.Effect {
			l.focused = !p.showListed()
			p.follow()
			l.Filter("")
			return nil
		}),
	})
}

// describeFile draws a file's state and its size.
func (p *Pane) describeFile(path string) (sign, tally string) {
	th, f := p.env.Theme, p.listing.files[p.listing.byPath[path]]
	switch f.state {
	case netdiff.Read:
		sign = th.Paint(th.Pens.Good, "✓")
	case netdiff.PartlyRead:
		sign = th.Paint(th.Pens.Warn, "◐")
	default:
		sign = th.Paint(th.Pens.Accent, "○")
	}
	if f.hasThreads() {
		tally = th.Paint(th.Pens.Warn, fmt.Sprintf("✎%d ", f.shown.threads))
	}
	return sign, tally + drawSize(th, f.size)
}

func drawSize(th *theme.Theme, size netdiff.Size) string {
	parts := []string{th.Paint(th.Pens.Added.Sign, fmt.Sprintf("+%d", size.Added)), th.Paint(th.Pens.Removed.Sign, fmt.Sprintf("−%d", size.Removed))}
	if size.Removed == 0 {
		parts = parts[:1]
	}
	if size.Added == 0 {
		parts = slices.Delete(parts, 0, 1)
	}
	return strings.Join(parts, " ")
}
