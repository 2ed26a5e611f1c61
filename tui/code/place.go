package code

import (
	"hash/crc32"
	"slices"
)

// maxShift is how many lines away a saved place is looked for, when the file has changed.
const maxShift = 5000

// Place is where a reader was, in a form that can be stored as JSON and
// outlasts edits to the file. It holds none of the file's text.
type Place struct {
	// File identifies a section of the page, and is empty above the first.
	File string `json:"file,omitempty"`
	// Line counts the section's lines from 1, with 0 for its heading.
	Line int `json:"line,omitempty"`
	// Text and Around are checksums of the line, alone and with its neighbours.
	Text   uint32 `json:"text,omitempty"`
	Around uint32 `json:"around,omitempty"`
	// Gap says that the line was hidden, and the cursor on the row that stood for it.
	Gap       bool   `json:"gap,omitempty"`
	Message   string `json:"message,omitempty"`
	Item      int    `json:"item,omitempty"`
	Row       int    `json:"row,omitempty"`
	ScreenRow int    `json:"screenRow,omitempty"`
}

// Place returns where the cursor is.
func (v *Viewer) Place() Place {
	if v.page == nil {
		return Place{}
	}
	var place Place
	if f := v.file(); f != nil {
		place = f.place(v.cursor.line)
	}
	place.Item, place.Row, place.ScreenRow = v.cursor.item, v.cursor.row, v.cursorRow
	if it := v.item(v.at()); it.kind == itemMessage {
		place.Message = it.thread.Thread.Messages[it.message].ID
	}
	return place
}

func (f *file) place(i int) Place {
	place := Place{File: f.key, Line: i + 1}
	if i != heading && i < len(f.lines) {
		_, place.Gap = f.gapAt(i)
		place.Text, place.Around = f.checksum(i, 0), f.checksum(i, 2)
	}
	return place
}

func (f *file) checksum(i, around int) (sum uint32) {
	const enough = 200
	for _, l := range f.lines[max(i-around, 0):min(i+around+1, len(f.lines))] {
		sum = crc32.Update(sum+1, crc32.IEEETable, []byte(l.text[:min(len(l.text), enough)]))
	}
	return sum
}

// follow finds a place's line again: the nearest with the same neighbours, or
// with the same text, or else the one with its index.
func (f *file) follow(place Place) int {
	was := min(place.Line, len(f.lines)) - 1
	if was < 0 {
		return heading
	}
	best := none
	for distance := 0; distance <= min(maxShift, len(f.lines)); distance++ {
		for _, i := range [...]int{was + distance, was - distance} {
			if i < 0 || i >= len(f.lines) || f.checksum(i, 0) != place.Text {
				continue
			}
			if f.checksum(i, 2) == place.Around {
				return i
			}
			if best == none {
				best = i
			}
		}
	}
	if best == none {
		return was
	}
	return best
}

// Restore goes back to a place, or as near as the page allows. It does nothing
// for the zero Place, or one in a file that the page lacks.
func (v *Viewer) Restore(place Place) {
	if v.page == nil || place == (Place{}) {
		return
	}
	p := v.first()
	if n := slices.IndexFunc(v.page.files, func(f *file) bool { return f.key == place.File }); n >= 0 {
		f := v.page.files[n]
		p.spot = spot{n, f.follow(place)}
		if f.folded = f.folded && p.line == heading; !place.Gap && p.line != heading && !f.inFold(p.line) {
			f.reveal(p.line, p.line+1)
		}
		v.relayout()
	} else if place.File != "" || p.file != head {
		return
	}
	p.item, p.row = max(place.Item, 0), max(place.Row, 0)
	if i := slices.IndexFunc(v.items(p.spot), func(it item) bool {
		return it.kind == itemMessage && it.thread.Thread.Messages[it.message].ID == place.Message
	}); i >= 0 && place.Message != "" {
		p.item = i
	}
	v.cursor, v.cursorRow, v.anchor = p, place.ScreenRow, none
}

// reload replaces the page by a newer version of itself.
func (v *Viewer) reload(p *Page) {
	place, anchor, current := v.Place(), Place{}, v.search.current
	if v.anchor != none {
		anchor = v.file().place(v.anchor)
	}
	p.inherit(v.page)
	v.page, v.anchor = p, none
	v.cursor = v.first()
	v.relayout()
	v.Restore(place)
	if f := v.file(); f != nil && f.key == anchor.File && v.cursor.line != heading {
		v.anchor = f.follow(anchor)
	}
	v.search = newSearch(v.search.query, p, v.search.unloaded)
	v.search.current = max(min(current, len(v.search.matches)-1), 0)
}

// inherit copies from the old page what the reader folded, expanded and opened, and the colours of unchanged files.
func (p *Page) inherit(old *Page) {
	previous := make(map[string]*file, len(old.files))
	for _, f := range old.files {
		previous[f.key] = f
	}
	for n, f := range p.files {
		switch was := previous[f.key]; {
		case was == nil:
		case f.unloaded && !was.unloaded:
			p.files[n] = was // It stays on screen until Fill brings the newer one.
		default:
			f.inherit(was)
		}
	}
	reopen(p.allThreads, old.allThreads)
}

func (f *file) inherit(was *file) {
	// A file that has only now turned out to be generated stays folded.
	if f.read == was.read && slices.ContainsFunc(f.tags, tag.folds) == slices.ContainsFunc(was.tags, tag.folds) {
		f.folded = was.folded && (f.folded || f.read || len(f.threads) <= len(was.threads))
	}
	if slices.Equal(f.lines, was.lines) && f.sameParts(was) {
		f.lines, f.colors, f.hidden = was.lines, was.colors, was.hidden
		f.revealAttachments()
	}
}

// reopen opens the resolved threads that the reader had opened.
func reopen(threads, old []*thread) {
	opened := map[string]bool{}
	for _, t := range old {
		opened[t.Thread.ID] = t.opened
	}
	for _, t := range threads {
		t.opened = opened[t.Thread.ID] && t.Thread.Resolved
	}
}
