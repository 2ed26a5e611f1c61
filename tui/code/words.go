package code

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"code-timeline/capture/diff"
)

// extent is a run of bytes in a line.
type extent struct{ start, end int }

// maxWordDiff is the longest line that is compared word by word. In a longer
// one, all that lies between the common start and the common end is marked.
const maxWordDiff = 1000

// changedWords returns the parts of two versions of a line that differ, or
// nothing when so little is shared that the marks would only be noise.
func changedWords(before, after string) (inBefore, inAfter []extent) {
	if max(len(before), len(after)) > maxWordDiff {
		inBefore, inAfter = changedMiddle(before, after)
	} else {
		a, b := words(before), words(after)
		for _, e := range diff.Edits(a, b) {
			inBefore = addExtent(inBefore, before, extent{length(a[:e.OldStart]), length(a[:e.OldEnd])})
			inAfter = addExtent(inAfter, after, extent{length(b[:e.NewStart]), length(b[:e.NewEnd])})
		}
	}
	shared := visibleLength(before)
	for _, e := range inBefore {
		shared -= visibleLength(before[e.start:e.end])
	}
	if 2*shared < min(visibleLength(before), visibleLength(after)) || 4*shared < max(visibleLength(before), visibleLength(after)) {
		return nil, nil
	}
	return inBefore, inAfter
}

func changedMiddle(before, after string) (inBefore, inAfter []extent) {
	limit := min(len(before), len(after))
	start, tail := 0, 0
	for start < limit && before[start] == after[start] {
		start++
	}
	for start+tail < limit && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for start > 0 && start < len(before) && !utf8.RuneStart(before[start]) {
		start--
	}
	return addExtent(nil, before, extent{start, len(before) - tail}), addExtent(nil, after, extent{start, len(after) - tail})
}

// addExtent joins marks that only spaces separate.
func addExtent(to []extent, s string, e extent) []extent {
	switch n := len(to); {
	case e.start == e.end:
		return to
	case n > 0 && visibleLength(s[to[n-1].end:e.start]) == 0:
		to[n-1].end = e.end
		return to
	default:
		return append(to, e)
	}
}

// words cuts a line into identifiers and single other characters.
func words(s string) []string {
	inWord := func(r rune) bool {
		return r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unicode.Is(unicode.Han, r)
	}
	var out []string
	for s != "" {
		size := len(s) - len(strings.TrimLeftFunc(s, inWord))
		if size == 0 {
			_, size = utf8.DecodeRuneInString(s)
		}
		out, s = append(out, s[:size]), s[size:]
	}
	return out
}

func length(words []string) (n int) {
	for _, word := range words {
		n += len(word)
	}
	return n
}

func visibleLength(s string) int { return len(s) - strings.Count(s, " ") }
