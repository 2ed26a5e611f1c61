package tui

import (
	"context"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/netdiff"
	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/review"
)

// Start says where the reviewer opens. The zero value is where it was left.
type Start struct {
	// Diff opens the Diff tab on a scope.
	Diff *netdiff.Scope
	// EntryID selects the entry with this full id.
	EntryID string
	// Path, from the repository's root, opens a file at Line, or with 0 at its top.
	Path string
	Line int
}

// begin goes to where the reviewer was asked to open. It blocks.
func (m *model) begin(s Start) error {
	p := m.project
	switch {
	case s.Diff != nil:
		m.perform(pane.ShowDiff{Scope: *s.Diff, Path: s.Path, Line: s.Line})
		m.layout()
		return p.diff.Preload(m.ctx)
	case s.EntryID != "":
		m.active = p.review
		p.review.OpenEntry(s.EntryID, false)
	case s.Path != "":
		m.active = p.review
		return p.review.OpenFile(m.ctx, s.Path, s.Line)
	default:
		p.untouched = true
	}
	return nil
}

// unreadBranchMsg reports that some of the branch's diff is unread.
type unreadBranchMsg struct{ project *project }

// lookForUnreadBranch runs after the first survey. On a colleague's branch, nothing waits in Pending and nothing was
// recorded, so it checks whether to open the branch's diff instead.
func (m *model) lookForUnreadBranch() pane.Effect {
	p := m.project
	w, survey := p.workspace(), p.shown.Pending.Survey
	if !m.idleInEmptyPending() || survey == nil || slices.ContainsFunc(p.shown.Index.All(), func(e *store.Summary) bool {
		return e.Origin.Branch == survey.Git.Branch
	}) {
		return nil
	}
	return pane.Load(func(ctx context.Context) tea.Msg {
		// Errors are ignored: a branch with no base has no diff to offer, and the Diff tab says why if it is opened. A
		// branch with no commits of its own is skipped too. Its diff can hold only edits made since the survey, and
		// those are about to show in Pending.
		if diff, err := netdiff.Open(ctx, w, netdiff.Scope{Unread: true}); err != nil || len(diff.Files) == 0 || diff.From == survey.Git.Commit {
			return nil
		}
		return unreadBranchMsg{p}
	})
}

func (m *model) idleInEmptyPending() bool {
	p := m.project
	return p.untouched && m.active == p.review && p.review.Tab() == review.Pending && p.review.Selected() == "" &&
		p.shown.Counts.Pending == 0 && m.dialogs.Top() == nil
}

func (m *model) showUnreadBranch(msg unreadBranchMsg) pane.Effect {
	if msg.project != m.project || !m.idleInEmptyPending() {
		return nil
	}
	return pane.All{pane.ShowDiff{}, pane.Say("Nothing is recorded on this branch, so here is its diff. %s goes to Pending.", m.env.Keys.Press(keys.ShowPending))}
}
