package review

import "code-timeline/tui/keys"

func (l *entryList) emptyState() (heading, advice string) {
	press, w := l.env.Keys.Press, l.data.Workspace
	diff := ""
	if w.Repo != nil {
		diff = press(keys.ShowDiff) + " shows the Diff tab, with this branch's commits and changes. "
	}
	switch {
	case l.filter.String() != "":
		return "Nothing matches", press(keys.Back) + " shows everything again."
	case l.tab == Pending && l.data.Surveys == 0:
		return "Looking at the working tree…", ""
	case l.tab == Pending && len(l.data.Elsewhere) > 0:
		return "Nothing waits on this branch", l.elsewhereAdvice()
	case l.tab == Rejected:
		return "Nothing is rejected or reverted", press(keys.Reject) + " rejects a proposal or reverts a change. It is kept here with your reason, which the agent reads before it tries again."
	case !w.Linked():
		return "This repository is not linked", diff + "Uncommitted changes show in Pending, and your first mark links it. Run ct init to connect an agent, so that it records its reasons."
	case len(l.data.Index.All()) == 0:
		return "Nothing is recorded yet", diff + "Run ct init to connect an agent, or record a change yourself with ct add. Entries appear here as they are recorded."
	case l.tab == History:
		return "No changes yet", "A proposal joins the history once it is accepted and written. " + press(keys.ShowPending) + " shows what is waiting."
	}
	return "✓ Nothing waits for you", "New entries appear here as they are recorded. " +
		press(keys.ShowDiff) + " shows the branch's diff, " + press(keys.ShowGit) + " what to commit, and " + press(keys.ShowHistory) + " the history."
}
