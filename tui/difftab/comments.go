package difftab

import (
	"maps"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// placeThreads finds a file's threads in its diff, with the entries that answer them.
func placeThreads(w *capture.Workspace, refs []store.ThreadRef, c *netdiff.Content) ([]capture.PlacedThread, map[string]*store.Entry) {
	if len(refs) == 0 {
		return nil, nil
	}
	threads := w.ThreadsInFile(refs, capture.FileSides{Path: c.File.Path, OldPath: c.File.OldPath, Before: c.Before, After: c.After})
	fixes := map[string]*store.Entry{}
	for i := range threads {
		maps.Copy(fixes, w.Timeline.FixesOf(threads[i].Thread))
		threads[i].Now.Path = c.File.Path
	}
	return threads, fixes
}

// focus describes the cursor to package act.
func (p *Pane) focus() act.Focus {
	f := act.Focus{Subject: act.Nothing{}, Workspace: p.data.Workspace, Index: p.data.Index}
	if !p.list.focused {
		f.At, f.Edits = p.viewer.Target(), p.viewer.Edits()
	} else if n, ok := p.current(); ok {
		f.At = code.Target{Kind: code.OnFile, Path: p.listing.files[n].Path}
	}
	return f
}

// comment writes on the selected lines, or else on the file. It goes to the first entry that wrote any of them.
func (p *Pane) comment() pane.Effect {
	at, s := p.focus().At, p.listing.files[p.viewer.File()].shown
	if at.Thread != nil && !at.Selecting {
		return p.onThread(keys.Reply)
	}
	place := act.DiffPlace{Span: capture.Span{Path: at.Path}, Commit: p.listing.diff.To}
	if at.LineStart > 0 && s != nil && s.content != nil {
		place.LineStart, place.LineEnd, place.Side, place.Lines, place.Commit = at.LineStart, at.LineEnd, at.Side, s.content.After, s.diff.To
		if at.Side == store.SideBefore {
			place.Lines = s.content.Before
		}
		for line := at.LineStart; s.reasons != nil && line <= at.LineEnd && place.EntryID == ""; line++ {
			if e := s.reasons.Line(at.Side, line).Entry; e != nil {
				place.EntryID = e.ID
			}
		}
	}
	if at.Selecting {
		p.viewer.Cancel()
	}
	return act.CommentInDiff(p.env, place)
}

// onThread performs an action that needs the cursor on a thread.
func (p *Pane) onThread(action keys.Action) pane.Effect {
	effect, _ := act.Do(p.env, action, p.focus())
	return effect
}

func (f *file) hasThreads() bool { return f.shown != nil && f.shown.threads > 0 }
