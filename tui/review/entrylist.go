package review

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/lipgloss"

	"code-timeline/capture"
	"code-timeline/store"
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

type rowKind uint8

const (
	subjectRow rowKind = iota
	headingRow
	jumpRow
	rejectionRow
	placeRow
)

type row struct {
	kind    rowKind
	key     string
	label   string
	subject act.Subject
}

func (r row) Key() string { return r.key }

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
	// airy puts a blank row between sections.
	airy          bool
	width, height int
}

func (l *entryList) current() act.Subject {
	r, _ := l.rows.Current()
	return r.subject
}

// use brings the rows up to date. Only the tab on screen pays for that.
func (l *entryList) use(data *pane.Data) {
	if data != l.data {
		l.data = data
		l.rebuild()
	}
}

func (l *entryList) rebuild() {
	before, first := l.current(), len(l.rows.Rows()) == 0
	b := builder{filter: &l.filter, airy: l.airy}
	switch l.tab {
	case Pending:
		b.pending(l.data)
		b.elsewhere(l.data.Elsewhere, l.unfolded, l.env.Keys.Press(keys.Elsewhere))
	case History:
		b.withStatus(l.data.Index, store.StatusChange)
	case Rejected:
		b.withStatus(l.data.Index, store.StatusRejected)
	}
	l.rows.SetRows(b.rows)
	switch {
	case first && l.rows.Select(l.saved):
	case first && l.tab != Pending:
		l.rows.Do(keys.Bottom)
	case before.Change != nil && before.Change.Commit == nil && l.rows.CurrentKey() != before.Key():
		l.rows.Select(successor(l.data, before.Change.Span).Key())
	}
}

// successor finds the unexplained change that one became when its lines were edited again.
func successor(data *pane.Data, old capture.Span) act.Subject {
	var best act.Subject
	distance := func(u *capture.Unexplained) int { return max(u.LineStart-old.LineStart, old.LineStart-u.LineStart) }
	for i := range data.Pending.Unexplained {
		if u := &data.Pending.Unexplained[i]; u.Path == old.Path && (best.Change == nil || distance(u) < distance(best.Change)) {
			best.Change = u
		}
	}
	return best
}

// find returns the subject with this key, wherever it is listed.
func find(data *pane.Data, key string) act.Subject {
	if entry := data.Index.Find(key); entry != nil {
		return act.Subject{Entry: entry}
	}
	for _, list := range [][]capture.Unexplained{data.Pending.Unexplained, data.Pending.UnexplainedCommits} {
		for i := range list {
			if s := (act.Subject{Change: &list[i]}); s.Key() == key {
				return s
			}
		}
	}
	for _, thread := range data.Loose {
		if s := (act.Subject{Thread: thread}); s.Key() == key {
			return s
		}
	}
	return act.Subject{}
}

type builder struct {
	filter  *filter
	rows    []row
	heading string
	airy    bool
}

// addHeading starts the section that is waiting for its first row, if there is one.
func (b *builder) addHeading() {
	if b.heading != "" {
		if b.airy && len(b.rows) > 0 {
			b.rows = append(b.rows, row{kind: headingRow})
		}
		b.rows, b.heading = append(b.rows, row{kind: headingRow, label: b.heading}), ""
	}
}

func (b *builder) add(s act.Subject) {
	if !b.filter.admits(s) {
		return
	}
	b.addHeading()
	if s.Is(store.StatusChange) && s.Entry.Relation.Type == store.RelationJump {
		b.rows = append(b.rows, row{kind: jumpRow, label: s.Entry.Relation.Note})
	}
	b.rows = append(b.rows, row{key: s.Key(), subject: s})
	if s.Is(store.StatusRejected) && s.Entry.DecisionNote != "" {
		b.rows = append(b.rows, row{kind: rejectionRow, label: s.Entry.DecisionNote})
	}
}

func (b *builder) withStatus(index *store.Index, status store.Status) {
	for _, entry := range index.All() {
		if entry.Status == status {
			b.add(act.Subject{Entry: entry})
		}
	}
}

// pending lists an entry once, under the first thing that it waits for.
func (b *builder) pending(data *pane.Data) {
	p, listed := data.Pending, map[string]bool{}
	for _, place := range data.Elsewhere {
		for _, entry := range place.Entries {
			listed[entry.ID] = true
		}
	}
	section := func(heading string, entries []*store.Summary) {
		b.heading = heading
		for _, entry := range entries {
			if !listed[entry.ID] {
				listed[entry.ID] = true
				b.add(act.Subject{Entry: entry})
			}
		}
	}
	section("To decide", p.Proposals)
	section("To write", p.Accepted)
	section("To review", p.Unreviewed)
	section("Answered", p.Answered)
	section("Failing", p.Failing)
	var drifted []*store.Summary
	for _, d := range p.DriftedAlone() {
		if entry := data.Index.Find(d.Entry.ID); entry != nil {
			drifted = append(drifted, entry)
		}
	}
	section("Drifted", drifted)
	b.heading = "Unexplained"
	for i := range p.Unexplained {
		b.add(act.Subject{Change: &p.Unexplained[i]})
	}
	b.heading = "Commits with no entry"
	for i := range p.UnexplainedCommits {
		b.add(act.Subject{Change: &p.UnexplainedCommits[i]})
	}
	b.heading = "Comments outside entries"
	for _, thread := range data.Loose {
		b.add(act.Subject{Thread: thread})
	}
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

func (l *entryList) setAiry(airy bool) {
	if airy != l.airy && l.tab == Pending {
		l.airy = airy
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
	return th.Frame(frame, l.rows.View(func(r row, selected bool) string { return l.draw(r, selected, focused) }))
}

func (l *entryList) draw(r row, selected, focused bool) string {
	th, width := l.env.Theme, l.width-2
	switch r.kind {
	case headingRow:
		return " " + th.Heading.Render(r.label)
	case jumpRow:
		return l.env.Row(th.Jump.Render("↳ jump: "+clip(r.label, width)), "", width, false, false)
	case placeRow:
		return l.env.Row(th.Muted.Render("  "+r.label), "", width, false, false)
	case rejectionRow:
		return l.env.Row(th.Muted.Render("  └ "+clip(r.label, width)), "", width, false, false)
	}
	s := r.subject
	right := l.badges(s, width)
	title, style := s.Title(), th.Text
	if s.Entry == nil && (s.Change == nil || s.Change.Commit == nil) {
		title = text.TruncateLeft(title, max(width-text.Width(right)-5, 1))
	}
	switch {
	case selected:
		style = th.Strong
	case s.Entry != nil && s.Entry.Status != store.StatusChange && l.tab == Pending:
		style = th.Proposal
	}
	return l.env.Row(sign(l.env, s)+" "+style.Render(title), right, width, selected, focused)
}

// clip makes the start of a long text one inert line, without working through the rest.
func clip(s string, width int) string {
	const bytesPerCell = 8
	if limit := max(width, 0) * bytesPerCell; len(s) > limit {
		for limit > 0 && !utf8.RuneStart(s[limit]) {
			limit--
		}
		s = s[:limit]
	}
	return text.Line(s)
}

func sign(env *pane.Env, s act.Subject) string {
	switch {
	case s.Entry != nil:
		return env.Mark(s.Entry)
	case s.Change != nil:
		return env.Theme.Warn.Render("?")
	}
	return env.Theme.Accent.Render("✎")
}

// roomyRow is the width from which a row also shows its age.
const roomyRow = 44

func (l *entryList) badges(s act.Subject, width int) string {
	th := l.env.Theme
	var parts []string
	add := func(show bool, style lipgloss.Style, label string) {
		if show {
			parts = append(parts, style.Render(label))
		}
	}
	maker := makerBadge(s, width)
	switch entry := s.Entry; {
	case s.Change != nil && s.Change.Commit != nil:
		add(maker != "", th.Muted, maker)
		add(true, th.Muted, s.Change.Commit.ID[:7])
	case s.Change != nil:
		add(s.Change.Entry != nil, th.Warn, "≠ drift")
		add(s.Change.Staged, th.Muted, "staged")
		add(s.Change.Kind != store.FileModified, th.Muted, string(s.Change.Kind))
		add(maker != "", th.Muted, maker)
	case s.Thread != nil:
		add(s.Thread.Thread.Answered(), th.Accent, "↩ reply")
	default:
		add(entry.AnsweredThreads > 0, th.Accent, "↩ reply")
		add(entry.AnsweredThreads == 0 && entry.OpenThreads > 0, th.Muted, fmt.Sprintf("✎%d", entry.OpenThreads))
		add(driftOf(l.data, entry.ID) != nil, th.Warn, "≠ drift")
		add(entry.Test.Status == store.TestFailing, th.Bad, "✗ fails")
		add(fromElsewhere(entry.Origin, entry.Author), th.Muted, "@"+text.Truncate(firstName(entry.Author), 10))
		add(maker != "" && !fromElsewhere(entry.Origin, entry.Author), th.Muted, maker)
		add(width >= roomyRow, th.Muted, fmt.Sprintf("%3s", pane.Age(l.env.Now(), entry.Date)))
	}
	return strings.Join(parts, " ")
}

// fromElsewhere reports whether an entry was recorded on another machine, and names who did.
func fromElsewhere(origin store.Origin, author string) bool {
	return origin.Worktree == "" && author != ""
}

func firstName(author string) string {
	name, _, _ := strings.Cut(text.Line(author), " ")
	return name
}

func (l *entryList) emptyState() (heading, advice string) {
	press, w := l.env.Keys.Press, l.data.Workspace
	switch {
	case l.filter.String() != "":
		return "Nothing matches", press(keys.Back) + " shows everything again."
	case l.tab == Pending && l.data.Looks == 0:
		return "Looking at the working tree…", ""
	case l.tab == Pending && len(l.data.Elsewhere) > 0:
		return "Nothing waits on this branch", l.elsewhereAdvice()
	case l.tab == Rejected:
		return "No rejected proposals", press(keys.Reject) + " rejects a proposal in Pending. It is kept here with your reason, which the agent reads before it proposes again."
	case !w.Linked():
		return "This repository is not linked", "Uncommitted changes show in Pending, and your first mark links it. Run ct init to connect an agent, so that it records its reasons."
	case len(l.data.Index.All()) == 0:
		return "Nothing is recorded yet", "Run ct init to connect an agent, or record a change yourself with ct add. Entries appear here as they are recorded."
	case l.tab == History:
		return "No changes yet", "A proposal joins the history once it is accepted and written. " + press(keys.ShowPending) + " shows what is waiting."
	}
	return "✓ Nothing waits for you", "New entries appear here as they are recorded. " +
		press(keys.ShowGit) + " shows what to commit, and " + press(keys.ShowHistory) + " the history."
}
