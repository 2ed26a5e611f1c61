package code

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/store"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

// Layout is how the two sides of a diff are arranged.
type Layout int

// Auto splits where the viewer is wide enough and there are two sides to compare.
const (
	Auto Layout = iota
	Unified
	Split
)

// Options are a viewer's settings.
type Options struct {
	Layout Layout
	NoWrap bool
	// TitlesOnly draws each reason as one row above its hunk, at any width.
	TitlesOnly bool
	// These are the keys that hints name, for Toggle, for showing explanations and for showing only what is unread.
	ToggleKey, NotesKey, UnreadKey string
}

// upperThird is a value of cursorRow that puts the cursor a third of the way down, whatever the height.
const upperThird = -1

// Viewer shows one page at a time. It is not safe for concurrent use.
type Viewer struct {
	theme   *theme.Theme
	options Options
	// width is the width of the code, and aside that of the column of reasons, which is 0 if there is no column.
	width, aside, height int
	focused              bool
	notes                bool
	skimming             bool

	page    *Page
	laidOut map[spot][]item
	asides  map[*reason]*wrappedReason

	cursor position
	// cursorRow is the screen row wanted for the cursor, which decides what else is on screen.
	cursorRow int
	side      store.Side // the half of a split that the cursor keeps to
	column    int        // how far unwrapped code is scrolled
	anchor    int        // the other end of the selection in the cursor's file, or none
	search    search
}

// New returns a viewer with no page and no size.
func New(th *theme.Theme, o Options) *Viewer {
	return &Viewer{theme: th, options: o, laidOut: map[spot][]item{}, asides: map[*reason]*wrappedReason{}, side: store.SideAfter, anchor: none}
}

// Show shows a page, or with nil nothing. A page with the key of the present one
// keeps the place, the selection, the search and whatever was folded or expanded.
func (v *Viewer) Show(p *Page) {
	if p != nil && v.page != nil && p.key == v.page.key {
		v.reload(p)
		return
	}
	v.page, v.cursorRow, v.side, v.column, v.anchor, v.search = p, 0, store.SideAfter, 0, none, search{}
	v.relayout()
	v.SetSize(v.width+v.aside, v.height)
	if p == nil {
		return
	}
	v.cursor = v.first()
	if p.header == nil && len(p.reason) == 0 && len(p.files) > 0 && p.files[0].mode != modeDiff && len(p.files[0].changes) > 0 {
		v.cursor, v.cursorRow = position{spot: spot{0, p.files[0].firstChange()}}, upperThird
	}
}

// firstChange returns the first changed line that is on the after side, if the first run has one.
func (f *file) firstChange() int {
	for i := f.changes[0]; i < len(f.lines) && f.lines[i].changed(); i++ {
		if f.lines[i].kind == added {
			return i
		}
	}
	return f.changes[0]
}

// SetSize sets the size in cells. The cursor stays on screen.
func (v *Viewer) SetSize(width, height int) {
	aside := v.asideWidth(width)
	if width = max(width-aside, 0); width != v.width || aside != v.aside {
		v.relayout()
	}
	v.width, v.aside, v.height = width, aside, max(height, 0)
}

// SetTheme changes the theme.
func (v *Viewer) SetTheme(th *theme.Theme) {
	if th != v.theme {
		v.theme = th
		v.relayout()
	}
}

// SetFocus shows or hides the cursor.
func (v *Viewer) SetFocus(focused bool) { v.focused = focused }

// Options returns the settings, as toggled since they were set.
func (v *Viewer) Options() Options { return v.options }

// SetOptions changes the settings.
func (v *Viewer) SetOptions(o Options) {
	if o != v.options {
		v.rearrange(func() {
			v.options, v.column = o, 0
			v.SetSize(v.width+v.aside, v.height)
		})
	}
}

// ShowNotes shows or folds the per-line explanations.
func (v *Viewer) ShowNotes(on bool) {
	if on != v.notes {
		v.rearrange(func() { v.notes = on })
	}
}

// NotesShown reports whether explanations are shown.
func (v *Viewer) NotesShown() bool { return v.notes }

// NoteCount returns the number of explanations on the page.
func (v *Viewer) NoteCount() int {
	if v.page == nil {
		return 0
	}
	return v.page.notes
}

// rearrange makes a change that adds or removes items, and keeps the cursor on the item that it was on.
func (v *Viewer) rearrange(change func()) {
	if v.page == nil {
		change()
		return
	}
	was := *v.item(v.at())
	change()
	v.relayout()
	if was.kind == itemNote || was.kind == itemMessage {
		i := slices.IndexFunc(v.items(v.cursor.spot), func(it item) bool {
			return it.note == was.note && it.thread == was.thread && (it.message == was.message || !it.thread.shownWhole())
		})
		v.cursor.item, v.cursor.row = max(i, 0), 0
	}
}

// Narrowed reports whether there is a selection or a search.
func (v *Viewer) Narrowed() bool { return v.anchor != none || v.search.query != "" }

// Cancel drops the selection, or else the search, and reports whether there was one.
func (v *Viewer) Cancel() bool {
	switch {
	case v.anchor != none:
		v.anchor = none
	case v.search.query != "":
		v.search = search{}
	default:
		return false
	}
	return true
}

// Status says in plain words where the cursor is.
func (v *Viewer) Status() string {
	if v.page == nil {
		return ""
	}
	var parts []string
	if v.anchor != none {
		parts = append(parts, text.Count(len(v.selection()), "line")+" selected")
	}
	if v.search.query != "" {
		parts = append(parts, v.search.status())
	}
	if v.column > 0 {
		parts = append(parts, fmt.Sprintf("column %d", v.column+1))
	}
	switch files := len(v.page.files); {
	case files > 1 && v.cursor.file == head:
		parts = append(parts, text.Count(files, "file"))
	case files > 1:
		parts = append(parts, fmt.Sprintf("file %d/%d", v.cursor.file+1, files))
	}
	if f := v.file(); f != nil {
		if hunk, _ := slices.BinarySearch(f.changes, v.cursor.line+1); hunk > 0 && len(f.changes) > 1 {
			parts = append(parts, fmt.Sprintf("hunk %d/%d", hunk, len(f.changes)))
		}
		if last := f.nearestNumber(len(f.lines) - 1); f.mode != modeDiff && last > 0 {
			parts = append(parts, fmt.Sprintf("line %d/%d", f.nearestNumber(v.cursor.line), last))
		}
	}
	if rows := v.screen(); len(rows) > 0 {
		if _, more := v.step(rows[len(rows)-1], 1); more {
			parts = append(parts, "↓ more")
		}
	}
	return strings.Join(parts, separator)
}

// file returns the cursor's file, or nil in the head.
func (v *Viewer) file() *file {
	if v.cursor.file == head {
		return nil
	}
	return v.page.files[v.cursor.file]
}
