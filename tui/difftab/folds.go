package difftab

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture/fold"
	"code-timeline/tui/pane"
)

// folds holds the changes of white space and the moved code of the whole scope, while folding them is turned on.
type folds struct {
	byPath map[string]*fold.File
	total  fold.Total
	// contents is the value of listing.contents for which they were last looked for. cancel is set while that search
	// runs.
	contents int
	cancel   context.CancelFunc
}

func (f *folds) drop() {
	if f.cancel != nil {
		f.cancel()
	}
	*f = folds{}
}

type foldedMsg struct {
	pane     *Pane
	listing  *listing
	contents int
	byPath   map[string]*fold.File
	total    fold.Total
	err      error
}

// findFolds looks through every file, since code may have moved between any two.
func (p *Pane) findFolds() pane.Effect {
	l, f := p.listing, &p.folds
	if !p.env.FoldMoves && f.contents != 0 {
		f.drop()
		l.edition++
		return p.load()
	}
	if !p.env.FoldMoves || f.contents == l.contents || f.cancel != nil {
		return nil
	}
	msg, diff := foldedMsg{pane: p, listing: l, contents: l.contents}, l.diff
	load, cancel := pane.Load(func(ctx context.Context) tea.Msg {
		found, err := fold.Find(ctx, len(diff.Files), func(n int) (fold.Source, error) {
			if diff.Files[n].Generated {
				return fold.Source{}, nil
			}
			c, err := diff.Load(ctx, diff.Files[n])
			if err != nil {
				return fold.Source{}, ctx.Err() // The file says why under its own heading.
			}
			return fold.Source{Delta: &c.Delta, Before: c.Before, After: c.After}, nil
		})
		if ctx.Err() != nil {
			return nil
		}
		msg.byPath, msg.total, msg.err = map[string]*fold.File{}, fold.Count(found), err
		for n, folds := range found {
			msg.byPath[diff.Files[n].Path] = folds
		}
		return msg
	}).Cancellable()
	f.contents, f.cancel = l.contents, cancel
	return load
}

func (p *Pane) takeFolds(msg foldedMsg) pane.Effect {
	f := &p.folds
	if msg.listing != p.listing || msg.contents != f.contents {
		return nil
	}
	f.byPath, f.total, f.cancel = msg.byPath, msg.total, nil
	p.listing.edition++
	if msg.err != nil {
		return pane.Notice{Level: pane.Warning, Text: fmt.Sprintf("Nothing is folded: %v", msg.err)}
	}
	return nil
}
