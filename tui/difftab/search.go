package difftab

import (
	"context"
	"errors"
	"fmt"

	"code-timeline/advisor/netdiff"
	"code-timeline/tui/code"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// search finds text in the loaded files as it is typed, and in the others once it is submitted.
func (p *Pane) search() pane.Effect {
	start, query := p.viewer.Place(), ""
	return dialog.Find(p.env, dialog.Query{
		Subject: "the code of every file",
		Change: func(typed string) string {
			query = typed
			p.viewer.Restore(start)
			found := text.Count(p.viewer.Search(query), "result")
			if len(p.unsearched()) > 0 {
				found += fmt.Sprintf(" so far; %s searches the rest", p.env.Keys.Press(keys.Submit))
			}
			return found
		},
		Step: func(direction int) { pane.StepMatch(p.viewer, direction) },
		Done: pane.Call(func() pane.Effect { return p.searchOn(query, start) }),
	})
}

// unsearched returns the files of which the viewer lacks the present version.
func (p *Pane) unsearched() (files []*netdiff.File) {
	for _, f := range p.listing.files {
		if f.unloaded() || f.shown.file.Version() != f.Version() {
			files = append(files, f.File)
		}
	}
	return files
}

func (p *Pane) searchOn(query string, start code.Place) pane.Effect {
	w, diff := p.data.Workspace, p.listing.diff
	if query == "" || len(p.unsearched()) == 0 {
		return nil
	}
	// The loaded files are counted too, since they may be unloaded by the time that the counts are in.
	return pane.Prepare("Searching "+text.Count(len(diff.Files), "file"), func(ctx context.Context) (map[string]int, error) {
		counts := map[string]int{}
		for _, f := range diff.Files {
			c, err := diff.Load(ctx, f)
			switch {
			case errors.Is(err, netdiff.ErrChanged):
			case err != nil || ctx.Err() != nil:
				return nil, errors.Join(err, ctx.Err())
			default:
				counts[f.Path] = code.CountMatches(lines(c), query, pane.Decoder(ctx, w))
			}
		}
		return counts, nil
	}, func(counts map[string]int) pane.Effect {
		p.viewer.Restore(start)
		if p.viewer.SearchAll(query, counts) == 0 {
			return pane.Say("No match in any file.")
		}
		return nil
	})
}
