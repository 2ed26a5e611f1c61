package store

import (
	"cmp"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Match is an entry found by Search.
type Match struct {
	*Summary
	Score int
	// Excerpt is a piece of the reason on one line, around the first word found there.
	Excerpt string
	// Comment is an excerpt of the entry's comments. It is empty if they hold none of the words.
	Comment string
}

// searchFields gives each searched field's score for a hit, and how many hits count.
var searchFields = [...]struct{ score, hits int }{
	{10, 1}, // title
	{6, 1},  // unit
	{3, 1},  // paths
	{2, 3},  // reason
	{4, 1},  // reason for the decision
	{2, 1},  // the reviewer's note and the jump's
	{1, 2},  // comments
}

// searchText is an entry's searched fields, joined, in lower case and without accents. ends says where each field
// stops.
type searchText struct {
	text string
	ends [len(searchFields)]int32
}

func newSearchText(s *Summary) searchText {
	paths := make([]string, 0, 2*len(s.Files))
	for _, f := range s.Files {
		paths = append(paths, f.Path, f.OldPath)
	}
	notes := []string{s.Note}
	if s.Relation.Type == RelationJump {
		notes = append(notes, s.Relation.Note)
	}
	fields := [len(searchFields)][]string{{s.Title}, {s.Unit.Name, s.Unit.Type}, paths, {s.Explanation}, {s.DecisionNote}, notes, {s.Comments}}
	var t searchText
	text := make([]byte, 0, 1024)
	for i, field := range fields {
		for _, piece := range field {
			text = append(appendFolded(text, piece), '\n')
		}
		t.ends[i] = int32(len(text))
	}
	t.text = string(text)
	return t
}

func (t *tables) searchTexts() []searchText {
	texts := make([]searchText, len(t.all))
	inParallel(len(texts), func(i int) { texts[i] = newSearchText(t.all[i]) })
	return texts
}

func (t *searchText) score(word string) int {
	score, field, hits := 0, 0, 0
	for at := 0; ; {
		i := strings.Index(t.text[at:], word)
		if i < 0 {
			return score
		}
		for at += i; at >= int(t.ends[field]); field++ {
			hits = 0
		}
		score += searchFields[field].score
		if hits++; hits < searchFields[field].hits {
			at += len(word)
		} else {
			at = int(t.ends[field])
		}
	}
}

// Search ranks the entries that hold any word of query, ignoring case and
// accents. More words found rank first, then a higher score, then the newer
// entry. A limit of 0 or less returns them all.
func (x *Index) Search(query string, limit int) []Match {
	words := searchWords(query)
	if len(words) == 0 {
		return nil
	}
	// A hit has its score in the high 32 bits and its position in the low ones, so sorting the numbers ranks the
	// entries.
	var hits []uint64
	for position, text := range x.searchTexts() {
		if score := text.rank(words); score > 0 {
			hits = append(hits, uint64(score)<<32|uint64(position))
		}
	}
	slices.Sort(hits)
	slices.Reverse(hits)
	if limit > 0 {
		hits = hits[:min(limit, len(hits))]
	}
	matches := make([]Match, len(hits))
	for i, hit := range hits {
		s := x.all[uint32(hit)]
		matches[i] = Match{Summary: s, Score: int(hit >> 32), Excerpt: excerpt(s.Explanation, words), Comment: commentExcerpt(s.Comments, words)}
	}
	return matches
}

// searchTexts yields each entry's position in All and its text.
func (x *Index) searchTexts() iter.Seq2[int, *searchText] {
	return func(yield func(int, *searchText) bool) {
		texts, next := x.base.texts(), 0
		for position, s := range x.all {
			var text *searchText
			if next < len(texts) && x.base.all[next] == s || x.recent[s.ID] == nil {
				// Entries that have not changed are in the same order as in the base.
				next += slices.Index(x.base.all[next:], s) + 1
				text = &texts[next-1]
			} else {
				text = new(newSearchText(s))
			}
			if !yield(position, text) {
				return
			}
		}
	}
}

func (t *searchText) rank(words []string) int {
	found, score := 0, 0
	for _, word := range words {
		if n := t.score(word); n > 0 {
			found, score = found+1, score+n
		}
	}
	// Finding one more word is worth more than the best score that the other words can have.
	return score + max(found-1, 0)*32*len(words)
}

// searchWords drops words of one or two letters, unless the query has no others.
func searchWords(query string) []string {
	const maxWords = 32
	var long, short []string
	for word := range strings.FieldsSeq(fold(query)) {
		word = cmp.Or(strings.Trim(word, `.,;:!?¿¡"'()`+"`"), word)
		list := &long
		if len(word) < 3 {
			list = &short
		}
		if len(*list) < maxWords && !slices.Contains(*list, word) {
			*list = append(*list, word)
		}
	}
	if len(long) == 0 {
		return short
	}
	return long
}

// ThreadMatch is a thread found by SearchThreads, with an excerpt of it around the first word found.
type ThreadMatch struct {
	Thread
	Excerpt string
}

// SearchThreads returns the threads that hold any word of query, in their order. It is for threads on no entry, which no index has.
func SearchThreads(threads []Thread, query string) []ThreadMatch {
	var matches []ThreadMatch
	words := searchWords(query)
	for _, th := range visibleThreads(threads) {
		var said strings.Builder
		for _, m := range th.Messages {
			said.WriteString(m.Text + "\n")
		}
		if found := commentExcerpt(said.String(), words); found != "" {
			matches = append(matches, ThreadMatch{th, found})
		}
	}
	return matches
}

// commentExcerpt quotes the line of the comments that holds most of the words, or returns "" if none holds any.
func commentExcerpt(comments string, words []string) string {
	best, most := "", 0
	for line := range strings.Lines(comments) {
		folded, found := fold(line), 0
		for _, word := range words {
			if strings.Contains(folded, word) {
				found++
			}
		}
		if found > most {
			best, most = line, found
		}
	}
	return excerpt(best, words)
}

func excerpt(reason string, words []string) string {
	const length, lead = 200, 8
	fields := strings.Fields(reason)
	if utf8.RuneCountInString(reason) <= length {
		return strings.Join(fields, " ")
	}
	first := slices.IndexFunc(fields, func(field string) bool {
		field = fold(field)
		return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(field, word) })
	})
	text := strings.Join(fields[max(0, first-lead):], " ")
	if first > lead {
		text = "…" + text
	}
	if runes := []rune(text); len(runes) > length {
		return string(runes[:length-1]) + "…"
	}
	return text
}

// fold returns s in lower case and without accents.
func fold(s string) string { return string(appendFolded(nil, s)) }

func appendFolded(out []byte, s string) []byte {
	for i := range len(s) {
		c := s[i]
		if c >= utf8.RuneSelf {
			for _, r := range norm.NFD.String(s[i:]) {
				if r < 0x300 || r > 0x36f {
					out = utf8.AppendRune(out, unicode.ToLower(r))
				}
			}
			break
		}
		if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		out = append(out, c)
	}
	return out
}
