package review

import (
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

const (
	// sideBySideAt is the width from which the list and the detail fit side by side.
	sideBySideAt = 100
	// stackedAt is the height from which a narrow screen shows the detail under the list.
	stackedAt = 16
	// spacedAt is the height from which a blank row separates the sections of a list.
	spacedAt = 28
)

// browser is a list beside the detail of its selected row.
type browser struct {
	env      *pane.Env
	lists    [3]entryList
	tab      Tab
	detail   reader
	inDetail bool
	wide     bool
	// listRows is the height of the list on a narrow screen. It is 0 while the detail fills the screen.
	listRows int
}

func (b *browser) list() *entryList { return &b.lists[b.tab] }

// empty reports whether the cursor is on nothing, so that there is no detail to show.
func (b *browser) empty() bool { return b.list().rows.CurrentKey() == "" }

// follow points the detail at the selected row.
func (b *browser) follow(data *pane.Data) {
	b.list().use(data)
	b.list().extendSelection()
	b.detail.data, b.detail.keepsMarks = data, b.tab == Pending
	now, before := b.list().current(), b.detail.subject
	if now != before && now.Key() != before.Key() && !editedFurther(before, now) {
		b.detail.open(now, "")
		b.detail.goToOwnThread()
	}
	b.detail.subject = now
	b.inDetail = b.inDetail && now.Key() != ""
	if b.inDetail {
		b.list().selection = selection{}
	}
}

// editedFurther reports whether two subjects are unexplained changes on overlapping lines. Editing such a change gives
// it a new key, but the reader should keep its place in it.
func editedFurther(before, now act.Subject) bool {
	a, wasUnexplained := before.(act.Unexplained)
	b, isUnexplained := now.(act.Unexplained)
	return wasUnexplained && isUnexplained && a.Path == b.Path && a.LineStart <= b.LineEnd && b.LineStart <= a.LineEnd
}

func (b *browser) layout(width, height int) {
	l := b.list()
	b.wide, b.listRows = width >= sideBySideAt, height
	l.setSpaced(b.wide && height >= spacedAt)
	b.detail.compact = !b.wide && !b.inDetail
	switch {
	case b.empty():
		b.wide = false
		l.setSize(width, height)
	case b.wide:
		listWidth := min(max(width*36/100, 38), 76)
		l.setSize(listWidth, height)
		b.detail.layout(width-listWidth, height, b.inDetail)
	case b.inDetail:
		b.listRows = 0
		b.detail.layout(width, height, true)
	case height >= stackedAt:
		b.listRows = min(len(l.rows.Rows())+2, height*45/100)
		l.setSize(width, b.listRows)
		b.detail.layout(width, height-b.listRows, false)
	default:
		l.setSize(width, height)
		b.detail.layout(width, 0, false)
	}
}

func (b *browser) view() []string {
	switch {
	case b.empty():
		return b.list().view(true)
	case b.wide:
		return pane.Beside(b.list().view(!b.inDetail), b.detailView())
	case b.listRows == 0:
		return b.detailView()
	}
	return append(b.list().view(true), b.detailView()...)
}

func (b *browser) detailView() []string {
	if b.list().onUnread() {
		return b.list().unreadView(b.detail.width, b.detail.height)
	}
	th, title := b.env.Theme, ""
	if e, ok := b.detail.subject.(act.Entry); ok {
		title = th.Muted.Render(text.Line(store.ShortID(e.ID)) + " · " + pane.Ago(b.env.Now(), e.Date))
	}
	return b.detail.view(title, b.inDetail)
}

func (b *browser) ready(action keys.Action) bool {
	_, moves := list.Distance(action, 0, 0)
	return moves && !b.inDetail || action == keys.NextEntry || action == keys.PrevEntry || b.detail.ready(action)
}

func (b *browser) do(action keys.Action) (pane.Effect, bool) {
	l := b.list()
	if !b.inDetail {
		if effect, ok := l.doSelected(action); ok {
			return effect, true
		}
		if action == keys.Fold && l.toggleHunks() {
			return nil, true
		}
	}
	if effect, ok := b.navigate(action); ok {
		return effect, true
	}
	switch action {
	case keys.NextHunk, keys.PrevHunk, keys.NextFile, keys.PrevFile, keys.NextThread, keys.PrevThread, keys.Fold, keys.Expand:
		b.inDetail = !b.detail.blank()
	}
	return b.detail.do(action, b.inDetail, l.advanceFrom(l.rows.CurrentKey()))
}

// navigate handles the actions that move between rows and panes.
func (b *browser) navigate(action keys.Action) (pane.Effect, bool) {
	l := b.list()
	switch {
	case action == keys.NextEntry:
		return stepped(l.rows.Step(1), "last", l.tab), true
	case action == keys.PrevEntry:
		return stepped(l.rows.Step(-1), "first", l.tab), true
	case action == keys.NextPane:
		b.inDetail = !b.inDetail
	case action == keys.Back && b.inDetail:
		b.inDetail = b.detail.viewer.Cancel()
	case action == keys.Left && b.inDetail:
		b.inDetail = b.detail.viewer.Do(code.Left)
	case b.inDetail:
		return nil, false
	case action == keys.Back:
		l.clear()
	case action == keys.Right || action == keys.Left:
		b.inDetail = action == keys.Right
	case action == keys.Search:
		return l.search(), true
	case action == keys.NextMatch && l.filter.query != "":
		l.rows.Step(1)
	case action == keys.PrevMatch && l.filter.query != "":
		l.rows.Step(-1)
	default:
		return nil, l.rows.Do(action)
	}
	return nil, true
}

func stepped(moved bool, end string, tab Tab) pane.Effect {
	if moved {
		return nil
	}
	return pane.Say("This is the %s row in %s.", end, tab)
}

func (b *browser) mouse(event tea.MouseMsg) pane.Effect {
	l := b.list()
	x, y := 0, b.listRows
	if b.wide {
		x, y = l.width, 0
	}
	if event.X >= x && event.Y >= y {
		if _, cut := b.detail.viewer.CompactRows(); !cut || !b.detail.compact || !pane.Clicked(event) {
			pane.ViewerMouse(b.detail.viewer, event, x+1, y+1)
		}
		b.inDetail = b.inDetail || pane.Clicked(event)
		return nil
	}
	if rows := pane.Wheel(event); rows != 0 {
		l.rows.Move(min(max(rows, -1), 1))
	}
	if pane.Clicked(event) {
		hadFocus := !b.inDetail
		b.inDetail = false
		if _, again := l.rows.Click(event.Y - 1); again && hadFocus {
			return pane.Press(keys.Open)
		}
	}
	return nil
}

func (b *browser) hints() []keys.Hint {
	var hints []keys.Hint
	switch l := b.list(); {
	case l.selecting():
		return selectionHints()
	case l.onUnread():
		hints = []keys.Hint{keys.Offer(keys.Open, "read what is new"), keys.Offer(keys.Palette, "commands"), keys.Offer(keys.Quit, "quit")}
	case b.empty():
		hints = []keys.Hint{keys.Offer(keys.ShowDiff, "the branch's diff"), keys.Offer(keys.ShowProjects, "projects"), keys.Offer(keys.Palette, "commands"), keys.Offer(keys.Quit, "quit")}
	case b.inDetail:
		return append(b.detail.hints(true, keys.Offer(keys.Open, "full file"), keys.Offer(keys.Back, "list")),
			keys.Offer(keys.NextHunk, "next hunk"), keys.Offer(keys.Search, "search"), keys.Offer(keys.Split, "split"))
	default:
		own := []keys.Hint{keys.Offer(keys.Open, "full file"), keys.Offer(keys.NextPane, "diff")}
		if e, ok := l.current().(act.Entry); ok && e.IsChange() {
			own = append(own, keys.Offer(keys.NetDiff, "topic's diff"))
		}
		if u, ok := l.current().(act.Unexplained); ok && u.Parts != nil {
			own = slices.Insert(own, 0, keys.Offer(keys.Fold, "list its hunks"))
		}
		hints = append(b.detail.hints(false, own...),
			keys.Offer(keys.Select, "select"), keys.Offer(keys.Search, "search"), keys.Offer(keys.Palette, "commands"), keys.Offer(keys.Quit, "quit"))
		if b.tab == History {
			hints = slices.Insert(hints, 2, keys.Offer(keys.Filter, "filter"))
		}
	}
	if b.list().filter.String() != "" {
		hints = slices.Insert(hints, 0, keys.Offer(keys.Back, "show all"))
	}
	return hints
}
