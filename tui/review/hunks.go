package review

import (
	"slices"

	"code-timeline/capture"
	"code-timeline/tui/act"
	"code-timeline/tui/pane"
)

// changes lists unexplained changes. A file with many hunks gets one row, unless the reviewer asked for a row for each.
func (b *builder) changes(changes []capture.Unexplained, apart map[string]bool) {
	for i := range changes {
		u := &changes[i]
		if u.Parts == nil || !apart[u.Path] {
			b.add(act.Unexplained{Unexplained: u})
			continue
		}
		for j := range u.Parts {
			b.add(act.Unexplained{Unexplained: &u.Parts[j]})
		}
	}
}

// gathered returns the row that gathers a file's hunks, given that row or one of its hunks. It returns nil for any
// other change.
func gathered(data *pane.Data, change *capture.Unexplained) *capture.Unexplained {
	for i := range data.Changes {
		u := &data.Changes[i]
		if u == change && u.Parts != nil {
			return u
		}
		for j := range u.Parts {
			if &u.Parts[j] == change {
				return u
			}
		}
	}
	return nil
}

// toggleHunks lists the hunks under the cursor one by one, or gathers them again. It reports whether there were any.
func (l *entryList) toggleHunks() bool {
	u, ok := l.current().(act.Unexplained)
	if !ok {
		return false
	}
	whole := gathered(l.data, u.Unexplained)
	if whole == nil {
		return false
	}
	if l.apart == nil {
		l.apart = map[string]bool{}
	}
	l.apart[whole.Path] = !l.apart[whole.Path]
	l.rebuild()
	return true
}

// successor finds the unexplained change nearest to some old lines. It keeps the selection on a change whose key is
// gone, because its lines were edited again or it was gathered with others.
func successor(changes []*capture.Unexplained, old capture.Span) act.Subject {
	var best *capture.Unexplained
	distance := func(u *capture.Unexplained) int { return max(u.LineStart-old.LineStart, old.LineStart-u.LineEnd, 0) }
	for _, u := range changes {
		if u.Commit == nil && u.Path == old.Path && (best == nil || distance(u) < distance(best)) {
			best = u
		}
	}
	if best == nil {
		return act.Nothing{}
	}
	return act.Unexplained{Unexplained: best}
}

// changeAt returns the unexplained change that holds a line of the file on disk, if one does.
func changeAt(data *pane.Data, path string, line int) act.Subject {
	holds := func(u capture.Unexplained) bool { return !u.Staged && u.LineStart <= line && line <= u.LineEnd }
	for _, u := range allChanges(data) {
		if u.Path == path && slices.ContainsFunc(u.Hunks(), holds) {
			return act.Unexplained{Unexplained: u}
		}
	}
	return act.Nothing{}
}

func (l *entryList) listedChanges() []*capture.Unexplained {
	var changes []*capture.Unexplained
	for _, r := range l.rows.Rows() {
		if u, ok := r.subject.(act.Unexplained); ok {
			changes = append(changes, u.Unexplained)
		}
	}
	return changes
}

func allChanges(data *pane.Data) []*capture.Unexplained {
	changes := make([]*capture.Unexplained, len(data.Changes))
	for i := range changes {
		changes[i] = &data.Changes[i]
	}
	return changes
}
