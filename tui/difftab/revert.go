package difftab

import (
	"context"
	"slices"
	"strconv"

	"code-timeline/capture"
	"code-timeline/capture/revert"
	"code-timeline/capture/weave"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/dialog"
	"code-timeline/tui/pane"
)

// revert takes back the selection, the hunk or the file. Where several reasons share it, it asks whose edits are meant.
func (p *Pane) revert() pane.Effect {
	edits := p.viewer.Edits()
	if edits == nil || p.list.focused && !edits.Whole {
		return pane.Say("Move onto a changed line, or select some, to revert them.")
	}
	w := p.data.Workspace
	if p.viewer.Target().Selecting {
		p.viewer.Cancel()
	}
	reasons := slices.DeleteFunc(edits.Reasons, func(r *code.Reason) bool { return r.Kind == code.FromCommit })
	if len(reasons) == 0 {
		return pane.Say("No entry wrote this, only a commit. git revert takes a commit back.")
	}
	return p.withLinesToday(act.ShownSpan(edits), pane.Say("These lines are not in the working tree, so there is nothing to revert."), func(at capture.Span) pane.Effect {
		choices := make([]dialog.Choice, len(reasons))
		for i, reason := range reasons {
			r := act.Revert{Workspace: w, Request: revert.Request{ID: reason.ID, At: []capture.Span{at}}, Of: act.Quote(reason.Title), Part: act.SpanLabel(at)}
			if reason.Kind == code.Unexplained {
				r.Of, r.Part = "the unexplained edit at "+r.Part, ""
			}
			choices[i] = dialog.Choice{Key: digit(i), Label: reason.Title, Aside: reason.Source, Effect: r.Preview(p.env)}
		}
		if len(choices) == 1 {
			return choices[0].Effect
		}
		return dialog.Choose(p.env, "Revert whose edits at "+act.SpanLabel(at)+"?", 0, choices...)
	})
}

// digit returns the key of the choice at place i of a menu. Past the ninth it is a blank.
func digit(i int) string {
	const digits = 9
	if i >= digits {
		return " "
	}
	return strconv.Itoa(i + 1)
}

// withLinesToday finds where some lines of the cursor's file are in the working tree, and calls then with that place.
// If they are not there, the effect otherwise is carried out instead.
func (p *Pane) withLinesToday(shown capture.Span, otherwise pane.Effect, then func(capture.Span) pane.Effect) pane.Effect {
	s := p.listing.files[p.viewer.File()].shown
	if shown.LineStart == 0 || s == nil || s.content == nil {
		return then(shown)
	}
	w, version := p.data.Workspace, s.content.After
	return pane.Prepare("Finding the lines", func(ctx context.Context) (capture.Span, error) {
		view, err := w.View(ctx, nil, shown.Path)
		if err != nil || view.Source != capture.ViewDisk || shown.LineEnd > len(version) {
			return capture.Span{}, err
		}
		today := weave.Align(version, view.Lines)
		return capture.Span{Path: shown.Path, LineStart: today[shown.LineStart-1] + 1, LineEnd: today[shown.LineEnd-1] + 1}, nil
	}, func(today capture.Span) pane.Effect {
		if today.LineStart == 0 || today.LineEnd == 0 {
			return otherwise
		}
		return then(today)
	})
}
