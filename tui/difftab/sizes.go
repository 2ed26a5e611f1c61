package difftab

import (
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/netdiff"
	"code-timeline/tui/pane"
)

type measuredMsg struct {
	pane     *Pane
	listing  *listing
	contents int
	sizes    []netdiff.Size
	err      error
}

// measure counts the lines of every file, once the screen is filled.
func (p *Pane) measure() pane.Effect {
	l := p.listing
	if p.sizing || l.measured == l.contents || p.loads.lines {
		return nil
	}
	p.sizing = true
	msg, diff := measuredMsg{pane: p, listing: l, contents: l.contents}, l.diff
	return pane.Load(func(ctx context.Context) tea.Msg {
		msg.sizes, msg.err = diff.Sizes(ctx)
		return msg
	})
}

func (p *Pane) takeSizes(msg measuredMsg) pane.Effect {
	l := p.listing
	if p.sizing = false; msg.listing != l || msg.contents != l.contents {
		return nil
	}
	switch l.measured = l.contents; {
	case errors.Is(msg.err, netdiff.ErrChanged):
		p.writes++
		return nil
	case msg.err != nil:
		return pane.Notice{Level: pane.Warning, Text: fmt.Sprintf("The sizes of the files could not be counted: %v", msg.err)}
	}
	for n, size := range msg.sizes {
		l.files[n].size = size
		p.viewer.SetCounts(n, size.Added, size.Removed)
	}
	return nil
}
