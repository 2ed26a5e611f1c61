package dialog

import (
	"slices"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/sahilm/fuzzy"

	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	minMenuWidth = 44
	maxMenuWidth = 96
	maxMenuRows  = 16
)

// Choice is one thing that a dialog offers. Its texts are untrusted.
type Choice struct {
	// Key picks the choice at once in a menu or a pager.
	Key          string
	Label, Aside string
	// Alias is another name by which a picker finds the choice.
	Alias  string
	Effect pane.Effect
}

type menuRow struct {
	Choice
	id string
}

func (r menuRow) Key() string { return r.id }

type menuRows []menuRow

func (r menuRows) Len() int            { return len(r) }
func (r menuRows) String(i int) string { return r[i].Label + " " + r[i].Alias }

// Menu offers choices, by their keys or through a fuzzy filter.
type Menu struct {
	env    *pane.Env
	title  string
	all    menuRows
	rows   list.List[menuRow]
	filter *field
	// create, if set, makes an extra choice from the typed text when no choice has that name.
	create func(name string) Choice
	// byName is set in the palette, where enter must not run a command that only loosely matches. waiting is then set,
	// and no row is selected, until the query starts a command's name or the cursor is moved.
	byName, waiting bool
	natural         int
	width, height   int
}

// Choose returns the effect that opens a short menu, with the cursor on the choice at start.
func Choose(env *pane.Env, title string, start int, choices ...Choice) pane.Effect {
	m := newMenu(env, title, choices)
	m.rows.Select(strconv.Itoa(start))
	return pane.Show{Dialog: m}
}

// Pick returns the effect that opens a menu which narrows as its user types.
func Pick(env *pane.Env, title string, choices []Choice) pane.Effect {
	return pane.Show{Dialog: newPicker(env, title, choices)}
}

// PickOrName is Pick that also offers what was typed, as a new name. A choice's alias must be its name in lower case.
func PickOrName(env *pane.Env, title, placeholder string, choices []Choice, create func(name string) Choice) pane.Effect {
	m := newPicker(env, title, choices)
	m.create, m.filter.input.Placeholder, m.filter.input.PlaceholderStyle = create, placeholder, env.Theme.Muted
	return pane.Show{Dialog: m}
}

func newPicker(env *pane.Env, title string, choices []Choice) *Menu {
	m := newMenu(env, title, choices)
	filter := newField(env, " › ")
	m.filter = &filter
	return m
}

func newMenu(env *pane.Env, title string, choices []Choice) *Menu {
	m := &Menu{env: env, title: text.Line(title), natural: minMenuWidth}
	for i, c := range choices {
		c.Label, c.Aside = text.Line(c.Label), text.Line(c.Aside)
		m.all = append(m.all, menuRow{c, strconv.Itoa(i)})
		m.natural = max(m.natural, text.Width(c.Label)+text.Width(c.Aside)+11)
	}
	m.natural = min(max(m.natural, text.Width(m.title)+6), maxMenuWidth)
	m.rows.SetRows(m.all)
	return m
}

// above is the number of rows between the border and the choices.
func (m *Menu) above() int {
	if m.filter != nil {
		return 1
	}
	return 0
}

// Layout implements pane.Dialog.
func (m *Menu) Layout(width, height int) int {
	m.width = fitWidth(m.natural, width)
	m.height = min(min(max(len(m.all), len(m.rows.Rows()), 1), maxMenuRows)+2+m.above(), height)
	if m.width == width && m.height+2*minMargin > height {
		m.height = height // Strips of the pane above and below would read as part of the menu.
	}
	m.rows.SetHeight(m.height - 2 - m.above())
	if m.filter != nil {
		m.filter.setWidth(m.width - 3)
	}
	return 0
}

// Typing implements pane.Dialog.
func (m *Menu) Typing() bool { return m.filter != nil }

// Key implements pane.Dialog.
func (m *Menu) Key(key tea.KeyMsg) (pane.Effect, bool) {
	name, scope := keys.Name(key), keys.ScopeText
	if m.filter == nil {
		scope = keys.ScopeGlobal
		if i := slices.IndexFunc(m.all, func(r menuRow) bool { return r.Choice.Key == keys.Latin(name) }); i >= 0 {
			return m.all[i].Effect, true
		}
	}
	switch action, _ := m.env.Keys.Lookup(scope, name); {
	case action == keys.Open || action == keys.Submit:
		return m.pick()
	case action == keys.Back || action == keys.Cancel || action == keys.Quit:
		return nil, true
	case arrow(key) != 0:
		m.move(arrow(key))
	case m.filter == nil:
		m.rows.Do(action)
	case m.filter.key(key):
		m.narrow(strings.ToLower(strings.TrimSpace(m.filter.input.Value())))
	}
	return nil, false
}

func (m *Menu) move(rows int) {
	if !m.waiting {
		m.rows.Move(rows)
	}
	m.waiting = false
}

func (m *Menu) pick() (pane.Effect, bool) {
	if m.waiting {
		return nil, false
	}
	row, ok := m.rows.Current()
	return row.Effect, ok
}

// narrow filters the choices. It lists exact names first, then names that start with the query, then choices that
// contain it, and then fuzzy matches.
func (m *Menu) narrow(query string) {
	rows := m.all
	m.waiting = m.byName
	if query != "" {
		var named, begun, containing, rest, loose menuRows
		for i, row := range m.all {
			switch {
			case row.Alias == query:
				named = append(named, row)
			case strings.HasPrefix(row.Alias, query):
				begun = append(begun, row)
			case strings.Contains(strings.ToLower(m.all.String(i)), query):
				containing = append(containing, row)
			default:
				rest = append(rest, row)
			}
		}
		for _, match := range fuzzy.FindFrom(query, rest) {
			loose = append(loose, rest[match.Index])
		}
		if m.create != nil && len(named) == 0 {
			created := m.create(strings.TrimSpace(m.filter.input.Value()))
			created.Label = text.Line(created.Label)
			begun = append(begun, menuRow{created, "new"})
		}
		rows = slices.Concat(named, begun, containing, loose)
		m.waiting = m.byName && len(named)+len(begun) == 0
	}
	m.rows.SetRows(rows)
	m.rows.Do(keys.Top)
}

// Mouse implements pane.Dialog.
func (m *Menu) Mouse(event tea.MouseMsg) (pane.Effect, bool) {
	if rows := pane.Wheel(event); rows != 0 {
		m.move(rows)
	}
	if !pane.Clicked(event) {
		return nil, false
	}
	if outside(event, m.width, m.height) {
		return nil, true
	}
	if hit, _ := m.rows.Click(event.Y - 1 - m.above()); hit {
		m.waiting = false
		return m.pick()
	}
	return nil, false
}

func outside(event tea.MouseMsg, width, height int) bool {
	return event.X < 0 || event.X >= width || event.Y < 0 || event.Y >= height
}

// Hints implements pane.Dialog.
func (m *Menu) Hints() []keys.Hint {
	if m.waiting {
		return []keys.Hint{{Key: "↑↓", Label: "pick from the list"}, keys.Offer(keys.Cancel, "close")}
	}
	if m.filter != nil {
		return []keys.Hint{keys.Offer(keys.Submit, "choose"), {Key: "↑↓", Label: "move"}, keys.Offer(keys.Cancel, "close")}
	}
	return []keys.Hint{keys.Offer(keys.Open, "choose"), {Key: "↑↓", Label: "move"}, keys.Offer(keys.Back, "close")}
}

// View implements pane.Dialog.
func (m *Menu) View() []string {
	th := m.env.Theme
	rows := m.rows.View(func(r menuRow, selected bool) string {
		label := th.Text.Render(r.Label)
		if r.Choice.Key != "" {
			label = th.Key.Render(r.Choice.Key) + "  " + label
		}
		aside := text.Truncate(r.Aside, max(m.width-text.Width(label)-7, m.width/4))
		return m.env.Row(" "+label, th.Muted.Render(aside), m.width-2, selected && !m.waiting, true)
	})
	if len(rows) == 0 {
		rows = []string{th.Muted.Render("  Nothing matches.")}
	}
	if m.filter != nil {
		rows = append([]string{m.filter.input.View()}, rows...)
	}
	frame := theme.Frame{Title: th.Strong.Render(m.title), Width: m.width, Height: m.height, Focused: true}
	if m.waiting && strings.TrimSpace(m.filter.input.Value()) != "" {
		frame.Status = th.Muted.Render("No command has that name")
	}
	return th.Frame(frame, rows)
}
