package code

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"code-timeline/tui/text"
)

// maxMatches is where a search stops counting.
const maxMatches = 100_000

// search is a literal query, which ignores case unless it has a capital.
type search struct {
	query   string
	fold    bool
	matches []match
	current int
	// unloaded holds, by path, the number of matches in files whose lines are not at hand.
	unloaded map[string]int
}

type match struct {
	spot
	offset int
}

func compareMatches(a, b match) int {
	return cmp.Or(a.file-b.file, a.line-b.line, a.offset-b.offset)
}

// Search finds a query in the page's code, hidden lines included, moves to the
// first match from the cursor on, and returns how many there are. An empty query ends the search.
func (v *Viewer) Search(query string) int { return v.SearchAll(query, nil) }

// SearchAll is Search on a page with unloaded files, given what CountMatches found in each by its path.
func (v *Viewer) SearchAll(query string, counts map[string]int) int {
	if v.page == nil {
		return 0
	}
	v.search = newSearch(text.Line(query), v.page, counts)
	if s := &v.search; len(s.matches) > 0 {
		i, _ := slices.BinarySearchFunc(s.matches, match{spot: v.cursor.spot}, compareMatches)
		v.showMatch(i)
	}
	return len(v.search.matches)
}

// CountMatches returns how many matches Search would find in a file. It is safe for concurrent use.
func CountMatches(source File, query string, decoder Decoder) int {
	f := &file{path: source.Delta.Path}
	f.layOutDelta(source)
	f.decode(decoder)
	return len(newSearch(text.Line(query), &Page{files: []*file{f}}, nil).matches)
}

func newSearch(query string, p *Page, unloaded map[string]int) search {
	s := search{query: query, fold: !strings.ContainsFunc(query, unicode.IsUpper), unloaded: unloaded}
	if query == "" {
		return s
	}
	for n, f := range p.files {
		// The matches of an unloaded file stand at its heading until its lines come.
		for k := 0; f.unloaded && k < unloaded[f.path]; k++ {
			if s.matches = append(s.matches, match{spot{n, heading}, k}); len(s.matches) == maxMatches {
				return s
			}
		}
		for i := range f.lines {
			line := f.lines[i].text
			for at := s.index(line, 0); at >= 0; at = s.index(line, at+len(query)) {
				if s.matches = append(s.matches, match{spot{n, i}, at}); len(s.matches) == maxMatches {
					return s
				}
			}
		}
	}
	return s
}

// index returns the first match in line from an offset on, or -1.
func (s *search) index(line string, from int) int {
	if !s.fold {
		if i := strings.Index(line[from:], s.query); i >= 0 {
			return from + i
		}
		return -1
	}
	first := s.query[0]
	for i := from; i+len(s.query) <= len(line); i++ {
		candidate := line[i]|0x20 == first|0x20 || first >= utf8.RuneSelf && line[i] >= 0xc0
		if candidate && strings.EqualFold(line[i:i+len(s.query)], s.query) {
			return i
		}
	}
	return -1
}

func (s *search) status() string {
	switch len(s.matches) {
	case 0:
		return "no match"
	case maxMatches:
		return fmt.Sprintf("match %d/%d+", s.current+1, maxMatches)
	default:
		return fmt.Sprintf("match %d/%d", s.current+1, len(s.matches))
	}
}

// goToMatch goes to the next or the previous match, around the ends of the page.
func (v *Viewer) goToMatch(dir int) bool {
	s := &v.search
	if len(s.matches) == 0 {
		return false
	}
	i := s.current + dir
	if s.matches[s.current].spot != v.cursor.spot {
		i, _ = slices.BinarySearchFunc(s.matches, match{spot: v.cursor.spot}, compareMatches)
		i += min(dir, 0)
	}
	v.showMatch(i)
	return true
}

func (v *Viewer) showMatch(i int) {
	s := &v.search
	s.current = (i + len(s.matches)) % len(s.matches)
	m := s.matches[s.current]
	if v.showLine(m.spot); m.line == heading {
		return
	}
	cells := v.items(m.spot)[0].cells
	c := cells[slices.IndexFunc(cells, func(c cell) bool { return c.line == m.line })]
	if !v.options.NoWrap {
		row, _ := slices.BinarySearchFunc(c.rows, m.offset, func(e extent, offset int) int { return e.end - 1 - offset })
		v.jump(position{spot: m.spot, row: row})
	} else if m.offset < c.rows[0].start || m.offset+len(s.query) > c.rows[0].end {
		v.column = max(text.Width(c.text[:m.offset])-v.geometry(v.file()).code/3, 0)
		v.relayout()
	}
}

// matchMarks marks the matches in one row of a line.
func (fr *frame) matchMarks(file, line int, part extent) []mark {
	s := &fr.search
	var marks []mark
	i, _ := slices.BinarySearchFunc(s.matches, match{spot{file, line}, part.start - len(s.query)}, compareMatches)
	for ; i < len(s.matches) && s.matches[i].spot == (spot{file, line}) && s.matches[i].offset < part.end; i++ {
		pen := fr.pens.Match
		if i == s.current {
			pen = fr.pens.CurrentMatch
		}
		marks = append(marks, mark{s.matches[i].offset, s.matches[i].offset + len(s.query), pen})
	}
	return marks
}
