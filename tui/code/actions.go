package code

import (
	"slices"

	"code-timeline/store"
)

// Action is something that a key asks of a viewer.
type Action int

// The actions.
const (
	Down Action = iota
	Up
	HalfPageDown
	HalfPageUp
	PageDown
	PageUp
	Top
	Bottom
	// Left and Right change sides in a split, and scroll code that is not wrapped.
	Left
	Right
	NextHunk
	PrevHunk
	NextFile
	PrevFile
	NextThread
	PrevThread
	NextMatch
	PrevMatch
	// Toggle expands a gap, opens or closes a resolved thread, or else folds or unfolds the file.
	Toggle
	// ExpandAll shows all the context of the file, or hides it again.
	ExpandAll
	ToggleSplit
	ToggleWrap
	ToggleSelect
)

// sidewaysStep is how many cells Left and Right scroll.
const sidewaysStep = 12

// Do performs an action, and reports false if there was nothing for it to do.
func (v *Viewer) Do(a Action) bool {
	if v.page == nil {
		return false
	}
	dir := 1
	if slices.Contains([]Action{Up, HalfPageUp, PageUp, PrevHunk, PrevFile, PrevThread, PrevMatch}, a) {
		dir = -1
	}
	switch a {
	case Down, Up:
		return v.stepCursor(dir)
	case HalfPageDown, HalfPageUp:
		return v.turnPage(dir * max(v.height/2, 1))
	case PageDown, PageUp:
		return v.turnPage(dir * max(v.height-2, 1))
	case Top:
		return v.goToEdge(-1)
	case Bottom:
		return v.goToEdge(1)
	case Left:
		return v.scrollSideways(-sidewaysStep) || v.switchSide(store.SideBefore)
	case Right:
		return v.switchSide(store.SideAfter) || v.scrollSideways(sidewaysStep)
	case NextHunk, PrevHunk:
		return v.goToHunk(dir)
	case NextFile, PrevFile:
		return v.goToFile(dir)
	case NextThread, PrevThread:
		return v.goToThread(dir)
	case NextMatch, PrevMatch:
		return v.goToMatch(dir)
	case Toggle:
		return v.toggle()
	case ExpandAll:
		return v.expandAll()
	case ToggleSplit:
		return v.toggleSplit()
	case ToggleWrap:
		o := v.options
		o.NoWrap = !o.NoWrap
		v.SetOptions(o)
		return true
	case ToggleSelect:
		return v.toggleSelect()
	default:
		return false
	}
}

func (v *Viewer) switchSide(side store.Side) bool {
	f := v.file()
	if f == nil || !v.isSplit(f) || v.anchor != none || v.item(v.at()).kind != itemCode {
		return false
	}
	other := f.pairs[f.lines[v.cursor.line].pair].line(side)
	moved := other != v.cursor.line || v.side != side && !f.lines[other].changed()
	v.side, v.cursor.line = side, other
	return moved
}

func (v *Viewer) scrollSideways(cells int) bool {
	cutOff := func(p position) bool {
		return slices.ContainsFunc(v.item(p).cells, func(c cell) bool { return c.line != none && c.rows[0].end < len(c.text) })
	}
	if !v.options.NoWrap || cells < 0 && v.column == 0 || cells > 0 && !slices.ContainsFunc(v.screen(), cutOff) {
		return false
	}
	v.column = max(v.column+cells, 0)
	v.relayout()
	return true
}

func (v *Viewer) toggle() bool {
	f, it := v.file(), v.item(v.at())
	_, v.cursorRow = v.top()
	switch {
	case it.kind == itemMessage && it.thread.Thread.Resolved:
		v.rearrange(func() { it.thread.opened = !it.thread.opened })
		return true
	case f == nil:
		return false
	case it.kind == itemGap:
		g, ok := f.gapAt(v.cursor.line)
		if !ok {
			return false
		}
		v.cursor.line = f.expand(g)
	default:
		if it.kind != itemHeading {
			v.jump(position{spot: spot{v.cursor.file, heading}})
		}
		f.folded, v.anchor = !f.folded, none
	}
	v.relayout()
	return true
}

func (v *Viewer) expandAll() bool {
	if v.cursor.file == head && len(v.page.files) > 0 {
		v.jump(position{spot: spot{0, heading}})
	}
	f := v.file()
	if f == nil {
		return false
	}
	_, v.cursorRow = v.top()
	changed := f.folded || len(f.hidden) > 0
	if changed {
		f.folded, f.hidden = false, nil
	} else {
		f.collapse()
		changed = len(f.hidden) > 0
	}
	v.relayout()
	return changed
}

// toggleSplit gives the file being read the other layout.
func (v *Viewer) toggleSplit() bool {
	if len(v.page.files) == 0 {
		return false
	}
	f := v.page.files[max(v.cursor.file, 0)]
	o, was := v.options, v.isSplit(f)
	if o.Layout = Split; was || v.options.Layout == Split {
		o.Layout = Unified
	}
	v.SetOptions(o)
	v.followSide()
	return v.isSplit(f) != was
}

// followSide makes the side of the cursor's line the current side of a split: before for a removed line, and otherwise
// after.
func (v *Viewer) followSide() {
	if f := v.file(); f != nil && v.cursor.line != heading && v.cursor.line < len(f.lines) && v.anchor == none {
		if v.side = store.SideAfter; f.lines[v.cursor.line].kind == removed {
			v.side = store.SideBefore
		}
	}
}

func (v *Viewer) toggleSelect() bool {
	switch {
	case v.anchor != none:
		v.anchor = none
	case v.item(v.at()).kind != itemCode:
		return false
	default:
		if v.file().lines[v.cursor.line].changed() {
			v.followSide()
		}
		v.anchor = v.cursor.line
	}
	return true
}
