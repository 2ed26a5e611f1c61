package difftab

import (
	"context"
	"errors"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture/fold"
	"code-timeline/tui/pane"
)

// folds is the white space and the moved code of the whole scope, while they are to be folded.
type folds struct {
	byPath map[string]*fold.File
	total  fold.Total
	// contents is the listing's that they were last looked for in, and cancel is set while that goes on.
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
	dropped, cancel := context.WithCancel(context.Background())
	f.contents, f.cancel = l.contents, cancel
	msg, diff := foldedMsg{pane: p, listing: l, contents: l.contents}, l.diff
	return pane.Load(func(ctx context.Context) tea.Msg {
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		found, err := fold.Find(dropped, len(diff.Files), func(n int) (fold.Source, error) {
			if diff.Files[n].Generated {
				return fold.Source{}, nil
			}
			c, err := diff.Load(dropped, diff.Files[n])
			if errors.Is(err, netdiff.ErrChanged) {
				return fold.Source{}, nil // The next listing has its new version.
			} else if err != nil {
				return fold.Source{}, err
			}
			return fold.Source{Delta: &c.Delta, Before: c.Before, After: c.After}, nil
		})
		if dropped.Err() != nil {
			return nil
		}
		msg.byPath, msg.total, msg.err = map[string]*fold.File{}, fold.Count(found), err
		for n, folds := range found {
			msg.byPath[diff.Files[n].Path] = folds
		}
		return msg
	})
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
