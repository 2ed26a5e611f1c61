package review

import (
	"context"
	"fmt"

	"code-timeline/tui/act"
)

// OpenEntry selects an entry, in Pending if it waits there, and may give its detail the focus.
func (p *Pane) OpenEntry(id string, inDetail bool) {
	p.ShowTab(Pending)
	p.Reveal(id)
	p.browser.inDetail = inDetail && p.Selected() == find(p.data, id).Key()
}

// AtRest reports whether an entry's detail has the focus and has no selection or search, which the back key would end
// first.
func (p *Pane) AtRest() bool {
	return !p.inFile && p.browser.inDetail && !p.browser.detail.viewer.Narrowed()
}

// OpenFile opens the full-file view at a line, under the entry that wrote it if one did. It blocks.
func (p *Pane) OpenFile(ctx context.Context, path string, line int) error {
	view, err := p.data.Workspace.View(ctx, nil, path)
	if err != nil {
		return err
	}
	if line > len(view.Lines) && len(view.Lines) > 0 {
		return fmt.Errorf("%s has no line %d; its last is %d", path, line, len(view.Lines))
	}
	var author act.Subject = act.Nothing{}
	for _, b := range view.Blame {
		if b.Entry != nil && b.LineStart <= line && line <= b.LineEnd {
			author = find(p.data, b.Entry.ID)
		}
	}
	file := &p.files.file
	p.unrestored, p.inFile, file.data = nil, true, p.data
	p.files.open(author, path)
	p.files.askedLine = line
	file.arrive = func() { file.viewer.GoTo(path, min(line, len(view.Lines))) }
	return nil
}
