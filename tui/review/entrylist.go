package review

import (
	"fmt"
	"slices"

	"code-timeline/capture"
	"code-timeline/tui/act"
	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// Tab is one of the three lists.
type Tab int

// The tabs, in the order of the header.
const (
	Pending Tab = iota
	History
	Rejected
)

func (t Tab) String() string { return [...]string{"Pending", "History", "Rejected"}[t] }

// entryList is one tab: its rows, cursor, search and filter.
type entryList struct {
	env    *pane.Env
	tab    Tab
	rows   list.List[row]
	filter filter
	// saved is the row to start on.
	saved string
	// data is what the rows were built from.
	data *pane.Data
	// unfolded lists the entries of other working trees and branches in Pending.
	unfolded bool
	// apart holds the paths of the files whose unexplained hunks are listed one by one, where they would otherwise
	// share a row.
	apart     map[string]bool
	selection selection
	// unread is used only in Pending, and subjects only in History.
	unread   unread
	subjects commitSubjects
	drawn    rowCache
	// spare is the slice that held the previous rows. The next rebuild reuses it.
	spare []row
	// spaced puts a blank row between sections.
	spaced        bool
	width, height int
}

func (l *entryList) current() act.Subject {
	if r, ok := l.rows.Current(); ok && r.kind == subjectRow {
		return r.subject
	}
	return act.Nothing{}
}

// use rebuilds the rows if the data is new. It is called only for the tab on screen.
func (l *entryList) use(data *pane.Data) {
	if data != l.data {
		l.data = data
		l.rebuild()
	}
}

func (l *entryList) rebuild() {
	before, first := l.current(), len(l.rows.Rows()) == 0
	l.filter.person, l.filter.topics = l.data.Person(), l.data.Index.Topics()
	b := builder{filter: &l.filter, spaced: l.spaced, rows: l.spare[:0]}
	switch l.tab {
	case Pending:
		if l.unread.news != nil && l.filter.String() == "" {
			b.rows = append(b.rows, row{kind: unreadRow, key: unreadKey})
		}
		b.pending(l.data, l.apart)
		b.elsewhere(l.data.Elsewhere, l.unfolded, l.env.Keys.Press(keys.Elsewhere))
	case History:
		b.history(l.data.Index, l.env.Now().Location())
	case Rejected:
		b.rejected(l.data)
	}
	l.spare = l.rows.Rows()
	l.rows.SetRows(b.rows)
	clear(l.spare) // Old rows must not keep an old index alive.
	switch u, wasUnexplained := before.(act.Unexplained); {
	case first && l.rows.Select(l.saved):
	case first && l.tab != Pending:
		l.rows.Do(keys.Bottom)
	case wasUnexplained && u.Commit == nil && l.rows.CurrentKey() != before.Key():
		l.rows.Select(successor(l.listedChanges(), u.Span).Key())
	}
	if l.unread.news != nil {
		l.rows.ShowTop()
	}
	l.keepSelection()
}

// find returns the subject with this key, wherever it is listed, or Nothing.
func find(data *pane.Data, key string) act.Subject {
	if entry := data.Index.Find(key); entry != nil {
		return act.Entry{Summary: entry}
	}
	for _, list := range [][]capture.Unexplained{data.Changes, data.Pending.Unexplained, data.Pending.UnexplainedCommits} {
		for i := range list {
			if s := (act.Unexplained{Unexplained: &list[i]}); s.Key() == key {
				return s
			}
		}
	}
	for _, thread := range data.Loose {
		if s := (act.Thread{PlacedThread: thread}); s.Key() == key {
			return s
		}
	}
	return act.Nothing{}
}

func driftOf(data *pane.Data, id string) *capture.Drift {
	if i := slices.IndexFunc(data.Pending.Drifted, func(d capture.Drift) bool { return d.Entry.ID == id }); i >= 0 {
		return &data.Pending.Drifted[i]
	}
	return nil
}

func (l *entryList) setSize(width, height int) {
	l.width, l.height = width, height
	l.rows.SetHeight(height - 2)
}

func (l *entryList) setSpaced(spaced bool) {
	if spaced != l.spaced && l.tab == Pending {
		l.spaced = spaced
		l.rebuild()
	}
}

func (l *entryList) view(focused bool) []string {
	th := l.env.Theme
	frame := theme.Frame{Title: th.Strong.Render(l.tab.String()), Width: l.width, Height: l.height, Focused: focused}
	if narrowed := l.filter.String(); narrowed != "" {
		frame.Title += " " + th.Accent.Render(text.Line(narrowed))
	}
	rank, total := l.rows.Position()
	if total == 0 {
		heading, advice := l.emptyState()
		return th.Frame(frame, l.env.Empty(l.width-2, l.height-2, heading, advice))
	}
	frame.Status = th.Muted.Render(fmt.Sprintf("%d/%d", rank, total))
	if l.selecting() {
		frame.Status = th.Accent.Render(text.Count(len(l.selection.chosen), "row")+" selected") + th.Faint.Render(" · ") + frame.Status
	}
	l.drawn.use(rowInputs{l.data, th, l.width, l.env.Now().Unix() / ageStep})
	return th.Frame(frame, l.rows.View(func(r row, selected bool) string {
		if r.kind != subjectRow || selected || l.selection.chosen[r.key] {
			return l.draw(r, selected, focused)
		}
		return l.drawn.get(r.key, func() string { return l.draw(r, false, false) })
	}))
}
