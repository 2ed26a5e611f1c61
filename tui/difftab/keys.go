package difftab

import (
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/netdiff"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// onScope holds the actions that need no file, and onFile those that do.
var (
	onScope = map[keys.Action]func(*Pane) pane.Effect{
		keys.NetDiff: (*Pane).chooseScope, keys.Filter: (*Pane).toggleUnread, keys.Back: (*Pane).back,
		keys.NextEntry:    func(p *Pane) pane.Effect { return p.step(1) },
		keys.PrevEntry:    func(p *Pane) pane.Effect { return p.step(-1) },
		keys.FoldMoves:    func(p *Pane) pane.Effect { return p.env.ToggleFoldMoves() },
		keys.Send:         func(p *Pane) pane.Effect { return act.Send(p.env, p.data.Workspace) },
		keys.CopyComments: func(p *Pane) pane.Effect { return act.CopyComments(p.data.Workspace) },
	}
	onFile = map[keys.Action]func(*Pane) pane.Effect{
		keys.Mark: (*Pane).pressMark, keys.Reopen: (*Pane).markUnread, keys.Why: (*Pane).why, keys.Open: (*Pane).enter,
		keys.Comment: (*Pane).comment, keys.Edit: (*Pane).edit, keys.Search: (*Pane).search,
		keys.Tree: (*Pane).cycleList, keys.NextPane: (*Pane).switchFocus, keys.Explanations: (*Pane).toggleTitlesOnly,
		keys.Reject: (*Pane).revert, keys.Revert: (*Pane).revert,
		keys.Copy:   func(p *Pane) pane.Effect { return pane.CopyFrom(p.viewer) },
		keys.Reply:  func(p *Pane) pane.Effect { return p.onThread(keys.Reply) },
		keys.Delete: func(p *Pane) pane.Effect { return p.onThread(keys.Delete) },
	}
)

// Ready implements pane.Pane.
func (p *Pane) Ready(action keys.Action) bool {
	l := p.listing
	switch {
	case action == keys.NetDiff:
		return p.data.Surveys > 0
	case l.asOf == dataVersion{} || p.goal.path != "":
		return false
	case action == keys.NextEntry || action == keys.PrevEntry:
		return p.data.Surveys > 0
	case len(l.files) == 0 || onScope[action] != nil:
		return true
	}
	onScreen, near := p.viewer.Wanted()
	switch action {
	case keys.Mark:
		if p.focus().At.Thread == nil {
			// A mark goes on the version that is on screen, so it must not wait for a newer one to load.
			return !slices.Contains(onScreen, p.viewer.File()) || !l.files[p.viewer.File()].unloaded()
		}
		return p.upToDate(onScreen)
	case keys.Why, keys.Open, keys.Reply, keys.Delete, keys.Edit, keys.Reject, keys.Revert:
		return p.upToDate(onScreen[:min(len(onScreen), 1)])
	case keys.NextThread, keys.PrevThread:
		return p.upToDate(p.needed())
	case keys.Comment:
		_, waits := p.firstOf(onScreen[:min(len(onScreen), 1)], func(f *file) bool { return f.unloaded() || !f.shown.explained })
		return !waits
	case keys.NextFile, keys.PrevFile, keys.NextPane, keys.Top, keys.Bottom:
		return true
	case keys.Down, keys.Up:
		near = nil
	}
	_, waits := p.firstOf(append(onScreen, near...), (*file).unloaded)
	return !waits || p.list.focused
}

// upToDate reports whether some files are loaded as they are now, with their reasons and threads.
func (p *Pane) upToDate(places []int) bool {
	_, waits := p.firstOf(places, func(f *file) bool { return f.unloaded() || p.outdated(f) })
	return p.listed() && !waits
}

// Do implements pane.Pane.
func (p *Pane) Do(action keys.Action) (pane.Effect, bool) {
	defer p.follow()
	if p.list.focused {
		if effect, ok := p.doInList(action); ok {
			return effect, true
		}
	}
	_, moves := pane.ViewerAction(action)
	switch {
	case onScope[action] != nil:
		return onScope[action](p), true
	case onFile[action] == nil && !moves:
		return nil, false
	case action == keys.Mark && p.listing.isEmptyTopic():
		return p.reviewEmptyTopic(), true
	case len(p.listing.files) == 0:
		return pane.Say("There is no file here. %s chooses another diff.", p.env.Keys.Press(keys.NetDiff)), true
	case moves:
		p.list.focused = p.list.focused && slices.Contains([]keys.Action{keys.NextFile, keys.PrevFile, keys.Fold, keys.Split, keys.Wrap}, action)
		return pane.Move(p.viewer, action), true
	}
	return onFile[action](p), true
}

// back ends a selection or a search, or else goes from a single commit back to the whole diff.
func (p *Pane) back() pane.Effect {
	if !p.viewer.Cancel() && p.steps.at > 0 {
		p.stepTo(0, "")
	}
	return nil
}

func (p *Pane) pressMark() pane.Effect {
	if p.focus().At.Thread != nil {
		return p.onThread(keys.Mark)
	}
	return p.markRead()
}

// enter opens what the cursor is on: a reason, a fold, or else the whole file.
func (p *Pane) enter() pane.Effect {
	switch at := p.viewer.Target(); {
	case at.Kind == code.OnReason:
		return p.openReason()
	case at.Kind == code.OnGap || at.Folded:
		return pane.Move(p.viewer, keys.Fold)
	default:
		return pane.Move(p.viewer, keys.Expand)
	}
}

func (p *Pane) edit() pane.Effect {
	f := p.focus()
	if f.OnOwnMessage() {
		return act.EditMessage(p.env, f)
	}
	var shown []string
	if s := p.listing.files[p.viewer.File()].shown; s != nil && s.content != nil {
		shown = s.content.After
	}
	return act.OpenEditorFrom(p.env, p.data.Workspace, f.At.Path, shown, p.viewer.Target().Line)
}

func (p *Pane) switchFocus() pane.Effect {
	p.list.focused = !p.list.focused
	return nil
}

func (p *Pane) toggleTitlesOnly() pane.Effect {
	o := p.viewer.Options()
	o.TitlesOnly = !o.TitlesOnly
	p.viewer.SetOptions(o)
	return nil
}

// Mouse implements pane.Pane.
func (p *Pane) Mouse(event tea.MouseMsg) pane.Effect {
	l := &p.list
	defer p.follow()
	switch {
	case len(p.listing.files) == 0:
	case event.X >= l.width:
		pane.ViewerMouse(p.viewer, event, l.width+1, 1)
		l.focused = l.focused && !pane.Clicked(event)
	case pane.Wheel(event) != 0:
		l.Move(pane.Wheel(event))
		p.showListed()
	case pane.Clicked(event) && l.Click(event.Y):
		if l.focused = !p.showListed(); l.focused {
			l.Do(keys.Fold)
		}
	}
	return nil
}

// Hints implements pane.Pane.
func (p *Pane) Hints() []keys.Hint {
	var hints []keys.Hint
	offer := func(show bool, action keys.Action, label string) {
		if show {
			hints = append(hints, keys.Offer(action, label))
		}
	}
	l, f := p.listing, p.focus()
	n, hasFile := p.current()
	at := f.At
	switch {
	case at.Selecting || at.Thread != nil:
		return act.Hints(p.env, f)
	case hasFile && l.files[n].read():
		offer(true, keys.Reopen, "not read")
		offer(slices.ContainsFunc(l.files, func(f *file) bool { return !f.read() }), keys.Mark, "next unread")
	default:
		offer(hasFile, keys.Mark, "read")
		offer(l.isEmptyTopic(), keys.Mark, "review its entries")
	}
	offer(p.list.focused, keys.Open, "open")
	offer(p.list.focused, keys.Search, "find a file")
	offer(at.Reason != nil && at.Reason.Kind == code.FromEntry && at.Kind == code.OnLine && at.Side == store.SideAfter, keys.Why, "history")
	offer(at.Reason != nil && at.Reason.Kind == code.FromEntry && (at.Kind != code.OnLine || at.Side != store.SideAfter), keys.Why, "its entry")
	offer(at.Reason != nil && at.Reason.Kind == code.FromCommit, keys.Why, "its commit")
	offer(hasFile, keys.Comment, "comment")
	offer(true, keys.NetDiff, "scope")
	offer(f.Edits != nil && at.Reason != nil && at.Reason.Kind != code.FromCommit, keys.Reject, "revert")
	offer(p.steps.at > 0 && p.steps.at < len(p.steps.all), keys.NextEntry, "next commit")
	offer(p.steps.at > 0, keys.Back, "whole diff")
	offer(l.scope.Unread, keys.Filter, "show all")
	offer(hasFile && !p.list.focused, keys.NextPane, "files")
	offer(p.steps.at == 0 && hasFile && p.mayHaveCommits(), keys.NextEntry, "by commit")
	offer(hasFile && !p.env.FoldMoves, keys.FoldMoves, "fold moves")
	offer(hasFile && p.env.FoldMoves, keys.FoldMoves, "unfold moves")
	offer(hasFile && !l.scope.Unread, keys.Filter, "only unread")
	offer(slices.ContainsFunc(l.files, (*file).hasThreads), keys.NextThread, "next comment")
	offer(at.Kind == code.OnLine, keys.Open, "full file")
	offer(hasFile, keys.NextHunk, "next hunk")
	offer(hasFile && !p.list.focused, keys.Search, "search")
	offer(hasFile && p.list.width > 0, keys.Tree, p.nextListLayout())
	offer(!hasFile, keys.ShowPending, "Pending")
	offer(!hasFile, keys.Quit, "quit")
	return hints
}

// mayHaveCommits reports whether the scope is of a kind that can be stepped through.
func (p *Pane) mayHaveCommits() bool {
	diff, survey := p.listing.diff, p.data.Pending.Survey
	switch diff.Scope.Kind {
	case netdiff.Branch:
		return survey != nil && survey.Git.Commit != diff.From
	case netdiff.Range:
		return strings.Contains(diff.Scope.Range, "..")
	default:
		return false
	}
}
