package review

import (
	"code-timeline/advisor/netdiff"
	"code-timeline/tui/act"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// netDiff opens the Diff tab on what the subject is part of.
func (p *Pane) netDiff() pane.Effect {
	if !p.inFile && p.browser.list().onUnread() && p.OffersUnread() {
		return pane.ShowDiff{Scope: p.browser.list().unread.news.Scope}
	}
	switch s := p.reader().subject.(type) {
	case act.Entry:
		if !s.IsChange() {
			return pane.Say("A proposal is not written, so it is in no net diff. %s shows the branch's.", p.env.Keys.Press(keys.ShowDiff))
		}
		return pane.ShowDiff{Scope: netdiff.Scope{Kind: netdiff.Topic, Topic: s.ID}}
	case act.Unexplained:
		if s.Commit != nil {
			return pane.ShowDiff{Scope: netdiff.Scope{Kind: netdiff.Range, Range: s.Commit.ID}}
		}
		return pane.ShowDiff{Scope: netdiff.Scope{Kind: netdiff.Uncommitted}, Path: s.Path, Line: s.LineStart}
	case act.Thread:
		return pane.ShowDiff{Path: s.Now.Path, Line: s.Now.LineStart}
	}
	return pane.ShowDiff{}
}
