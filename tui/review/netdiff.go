package review

import (
	"code-timeline/advisor/netdiff"
	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// netDiff opens the Diff tab on what the subject is part of.
func (p *Pane) netDiff() pane.Effect {
	switch s := p.reader().subject; {
	case !p.inFile && p.browser.list().onUnread() && p.OffersUnread():
		return pane.ShowDiff{Scope: p.browser.list().unread.news.Scope}
	case s.Is(store.StatusChange):
		return pane.ShowDiff{Scope: netdiff.Scope{Kind: netdiff.Topic, Topic: s.Entry.ID}}
	case s.Entry != nil:
		return pane.Say("A proposal is not written, so it is in no net diff. %s shows the branch's.", p.env.Keys.Press(keys.ShowDiff))
	case s.Change != nil && s.Change.Commit != nil:
		return pane.ShowDiff{Scope: netdiff.Scope{Kind: netdiff.Range, Range: s.Change.Commit.ID}}
	case s.Change != nil:
		return pane.ShowDiff{Scope: netdiff.Scope{Kind: netdiff.Uncommitted}, Path: s.Change.Path, Line: s.Change.LineStart}
	case s.Thread != nil:
		return pane.ShowDiff{Path: s.Thread.Now.Path, Line: s.Thread.Now.LineStart}
	}
	return pane.ShowDiff{}
}
