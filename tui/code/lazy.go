package code

import (
	"slices"

	"code-timeline/tui/text"
)

// A page of many files starts with their headings alone. Its owner asks which files are Wanted,
// prepares each as a page of its own, and gives it to Fill. Unload gives the memory back.

func newUnloaded(source File) *file {
	f := &file{path: source.Delta.Path, delta: source.Delta, read: source.Read, unloaded: true}
	f.index()
	f.describeDiff(source)
	if source.Problem != "" {
		f.caution("cannot be shown", text.Line(source.Problem))
	}
	return f
}

// leastRows is the fewest rows that a file will take once it is loaded.
func (f *file) leastRows() int {
	if f.folded || f.delta == nil {
		return 1
	}
	return 2 + max(f.delta.Added, f.delta.Removed)
}

// Wanted returns the unfolded files that are on screen, the cursor's first, and
// then those that are at most a screen above or below them.
func (v *Viewer) Wanted() (onScreen, near []int) {
	if v.page == nil || len(v.page.files) == 0 {
		return nil, nil
	}
	files, cursor := v.page.files, max(v.cursor.file, 0)
	first, last := cursor, cursor
	// An unloaded file is drawn in a few rows, but will push those after it off the screen.
	rows := 0
	for _, p := range v.screen() {
		first = min(first, max(p.file, 0))
		if p.file > last && rows < v.height {
			last = p.file
		}
		if rows++; p.file >= cursor && p.line == heading && p.item == 0 && files[p.file].unloaded {
			rows += files[p.file].leastRows()
		}
	}
	add := func(list []int, n int) []int {
		if files[n].folded {
			return list
		}
		return append(list, n)
	}
	for n := cursor; n <= last; n++ {
		onScreen = add(onScreen, n)
	}
	for n := cursor - 1; n >= first; n-- {
		onScreen = add(onScreen, n)
	}
	for _, edge := range [...]struct{ from, step int }{{last, 1}, {first, -1}} {
		for n, rows := edge.from+edge.step, 0; n >= 0 && n < len(files) && rows < v.height; n += edge.step {
			near, rows = add(near, n), rows+files[n].leastRows()
		}
	}
	return onScreen, near
}

// Fill replaces file n by the one file of part, and keeps the reader's place in it.
func (v *Viewer) Fill(n int, part *Page) {
	was, f := v.page.files[n], part.files[0]
	var place, anchor Place
	if v.cursor.file == n {
		if place = v.Place(); v.anchor != none {
			anchor = was.place(v.anchor)
		}
	}
	s := &v.search
	awaited := was.unloaded && v.cursor.file == n && len(s.matches) > 0 && s.matches[s.current].file == n
	f.read, f.partlyRead = was.read, was.partlyRead
	f.folded = f.folded || f.read
	f.inherit(was)
	reopen(part.allThreads, was.allThreads())
	v.page.files[n] = f
	v.relayout()
	if v.cursor.file == n {
		v.cursor = position{spot: spot{n, heading}}
		v.Restore(place)
		if anchor != (Place{}) && v.cursor.line != heading {
			v.anchor = f.follow(anchor)
		}
	}
	if s.query != "" {
		current := s.current
		*s = newSearch(s.query, v.page, s.unloaded)
		if s.current = max(min(current, len(s.matches)-1), 0); awaited && len(s.matches) > 0 {
			v.showMatch(s.current)
		}
	}
}

func (f *file) allThreads() (threads []*thread) {
	for _, at := range f.threads {
		threads = append(threads, at...)
	}
	return threads
}

// Unload drops the lines of file n, which must not be the cursor's.
func (v *Viewer) Unload(n int) {
	was := v.page.files[n]
	delta := *was.delta
	delta.Hunks = nil
	f := &file{key: was.key, path: was.path, delta: &delta, tags: was.tags, read: was.read, partlyRead: was.partlyRead, folded: was.folded, unloaded: true}
	f.index()
	v.page.files[n] = f
	v.relayout()
	if s := &v.search; s.query != "" {
		if s.unloaded == nil {
			s.unloaded = map[string]int{}
		}
		s.unloaded[f.path] = 0
		for i := range s.matches {
			if m := &s.matches[i]; m.file == n {
				m.line, m.offset = heading, s.unloaded[f.path]
				s.unloaded[f.path]++
			}
		}
	}
}

// SetRead marks file n read and folds it, or does the opposite. Its heading may also say that some of it is read.
func (v *Viewer) SetRead(n int, read, partly bool) {
	f := v.page.files[n]
	if f.partlyRead != partly {
		f.partlyRead = partly
		v.relayout()
	}
	if f.read == read {
		return
	}
	if read && v.cursor.file == n {
		v.jump(position{spot: spot{n, heading}})
		v.anchor = none
	}
	f.read, f.folded = read, read || slices.ContainsFunc(f.tags, tag.folds)
	v.relayout()
}

// folds reports whether a file with this tag starts folded.
func (t tag) folds() bool { return t.text == generatedTag || t.text == lockFileTag }

// GoToFile puts the cursor on the heading of file n, near the top of the screen.
func (v *Viewer) GoToFile(n int) {
	v.cursor, v.cursorRow, v.anchor = position{spot: spot{n, heading}}, 0, none
}

// Unfold shows the lines of file n.
func (v *Viewer) Unfold(n int) {
	if f := v.page.files[n]; f.folded {
		f.folded = false
		v.relayout()
	}
}

// File returns the place of the cursor's file on the page, and 0 above the first.
func (v *Viewer) File() int { return max(v.cursor.file, 0) }

// SetCounts gives the heading of file n its numbers of added and removed lines, unless it is loaded and knows them.
// They are written into the Delta that the file was given.
func (v *Viewer) SetCounts(n, added, removed int) {
	if f := v.page.files[n]; f.unloaded {
		f.delta.Added, f.delta.Removed = added, removed
		delete(v.laidOut, spot{n, heading})
	}
}
