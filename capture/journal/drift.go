package journal

import (
	"slices"
	"strings"

	"code-timeline/capture/weave"
)

// Loss is one line of drift. An edit with no entry has removed a line that an entry added, or has put back a line that
// an entry removed.
type Loss struct {
	EntryID, Path string
	// Line is the number of that place in today's file, or 0 for the file as a whole.
	Line int
	Text string
	// By is the step that did it.
	By weave.Step
	// Undone says that the place is back to HEAD's version, so that there is no unexplained line to show for it.
	Undone bool
}

// Losses lists the drift in the state's files, in order. The state must be settled.
func (s *State) Losses() []Loss {
	var losses []Loss
	for _, w := range s.files {
		if !w.Has((*weave.Step).Unowned) {
			continue
		}
		path, undone, today := w.Name(weave.All), undoneLines(w), numbersToday(w)
		if names := w.Names(); path == "" && len(names) > 0 {
			path = names[len(names)-1]
		}
		rewritten := map[string]int{}
		for _, l := range w {
			if l.Removed == nil && l.Added.InEntry() {
				rewritten[l.Text] = l.Added.Seq
			}
		}
		for i, l := range w {
			again, known := rewritten[l.Text]
			switch {
			case !l.Added.InEntry() || !l.Removed.Unowned() || known && again > l.Removed.Seq:
			case l.Removed.Status == weave.Dismissed && l.Added.Committed():
			case weave.IsFact(l.Text):
				if strings.HasPrefix(l.Text, weave.FactContent) || undone[i] {
					losses = append(losses, Loss{l.Added.Owner.ID, path, 0, path, *l.Removed, undone[i]})
				}
			case undone[i] || weave.HasWords(l.Text) && !gainedNewline(w, i):
				losses = append(losses, Loss{l.Added.Owner.ID, path, today[i], l.Text, *l.Removed, undone[i]})
			}
		}
		losses = append(losses, restored(w, path, undone, today)...)
	}
	return slices.CompactFunc(losses, func(a, b Loss) bool { return a == b && a.Text == a.Path })
}

// restored lists the lines that an entry removed and that have been put back. It skips the places where the entry also
// added lines, since Losses reports those.
func restored(w weave.Weave, path string, undone []bool, today []int) []Loss {
	var losses []Loss
	for start, end := range w.Runs((*weave.Step).Uncommitted) {
		run := w[start:end]
		if !undone[start] || slices.ContainsFunc(run, func(l weave.Line) bool { return l.Added.InEntry() && l.Added.Uncommitted() && l.Removed.Unowned() }) {
			continue
		}
		for i, l := range run {
			if l.Removed.InEntry() && !l.Added.Uncommitted() {
				loss := Loss{EntryID: l.Removed.Owner.ID, Path: path, Line: today[start+i], Text: l.Text, Undone: true}
				if weave.IsFact(l.Text) {
					loss.Line, loss.Text = 0, path
				}
				losses = append(losses, loss)
			}
		}
	}
	return losses
}

// gainedNewline reports whether a file's last line was removed only to be added again with a newline.
func gainedNewline(w weave.Weave, at int) bool {
	return !strings.HasSuffix(w[at].Text, "\n") && slices.ContainsFunc(w[at:], func(l weave.Line) bool {
		return l.Removed == nil && strings.TrimRight(l.Text, "\r\n") == w[at].Text
	})
}
