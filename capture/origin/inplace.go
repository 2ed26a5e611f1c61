package origin

import (
	"strings"

	"code-timeline/capture/diff"
)

const (
	// maxWrapped is how far above a line the statement that it was wrapped from may start.
	maxWrapped = 32
	// leastLikeness is the lowest share of their pairs of characters that two lines must have in common to be versions
	// of one line.
	leastLikeness = 0.5
	// maxCompared bounds the pairs of lines that are compared to find one line's counterpart.
	maxCompared = 1 << 12
)

// comparison caches the comparison of one edit's old and new lines.
type comparison struct {
	// kept holds the old line that each new one equals, or -1.
	kept []int
	// oldText is all the old lines joined together.
	oldText string
}

func (c *Change) compare(edit int) *comparison {
	if c.compared[edit] == nil {
		e := c.edits[edit]
		var text strings.Builder
		for i := range e.Old {
			text.WriteString(unwrapped(e.Old, i))
		}
		c.compared[edit] = &comparison{diff.Match(len(e.New), diff.Edits(e.New, e.Old)), text.String()}
	}
	return c.compared[edit]
}

// respaced returns the old lines of its own edit that a new line differs from in white space alone.
func (c *Change) respaced(at Place) span {
	e, compared := c.edits[at.Edit], c.compare(at.Edit)
	if same := compared.kept[at.Line]; same >= 0 {
		return span{same, same + 1}
	}
	if !strings.Contains(compared.oldText, unwrapped(e.New, at.Line)) {
		return span{}
	}
	old, added := c.gapAround(at)
	from := rewrapped(e.Old[old.start:], e.New[added.start:], at.Line-added.start)
	return span{old.start + from.start, old.start + from.end}
}

// gapAround returns the old and the new lines between the nearest ones, above and below, that the edit kept.
func (c *Change) gapAround(at Place) (old, added span) {
	kept := c.compare(at.Edit).kept
	old, added = span{0, len(c.edits[at.Edit].Old)}, span{at.Line, at.Line}
	for added.start > 0 && kept[added.start-1] < 0 {
		added.start--
	}
	for added.end < len(kept) && kept[added.end] < 0 {
		added.end++
	}
	if added.start > 0 {
		old.start = kept[added.start-1] + 1
	}
	if added.end < len(kept) {
		old.end = kept[added.end]
	}
	return old, added
}

// rewrapped returns the old lines that hold the text of a new one, if lines around it were only split or joined.
func rewrapped(old, added []string, line int) span {
	for first := line; first >= max(line-maxWrapped, 0) && added[line] != ""; first-- {
		for start := range old {
			if from := sameText(old[start:], added[first:], line-first); from.size() > 0 {
				return span{start + from.start, start + from.end}
			}
		}
	}
	return span{}
}

// sameText reads both sides up to the first line break that they share. If they agree so far,
// and the given new line has been read, it returns the old lines that hold its text.
func sameText(old, added []string, line int) (from span) {
	if old[0] == "" {
		return span{}
	}
	oldAt, newAt, oldRest, newRest := 0, 0, unwrapped(old, 0), unwrapped(added, 0)
	for {
		shared := min(len(oldRest), len(newRest))
		if oldRest[:shared] != newRest[:shared] {
			return span{}
		}
		if newAt == line && shared > 0 {
			if from.size() == 0 {
				from.start = oldAt
			}
			from.end = oldAt + 1
		}
		switch oldRest, newRest = oldRest[shared:], newRest[shared:]; {
		case oldRest == "" && newRest == "":
			return from
		case oldRest == "" && oldAt+1 < len(old):
			oldAt++
			oldRest = unwrapped(old, oldAt)
		case newRest == "" && newAt+1 < len(added):
			newAt++
			newRest = unwrapped(added, newAt)
		default:
			return span{}
		}
	}
}

// unwrapped returns a line without the comma that formatters put before a closing bracket on the next one.
func unwrapped(lines []string, i int) string {
	if i+1 < len(lines) && strings.IndexAny(lines[i+1], ")]}") == 0 {
		return strings.TrimSuffix(lines[i], ",")
	}
	return lines[i]
}

// counterpart returns the old lines in a gap that a new line replaced, and whether it is similar to them. It pairs the
// two lines that are most alike, and then repeats that above or below the pair, wherever the line is.
func counterpart(e Edit, old, added span, line int) (replaced span, alike bool) {
	for old.size() > 0 {
		tried := added
		if old.size()*added.size() > maxCompared {
			tried = span{line, line + 1}
		}
		was, now, found := mostAlike(e, old, tried, old.start-added.start)
		switch {
		case !found && old.size() == added.size():
			was = old.start + line - added.start
			return span{was, was + 1}, false
		case !found:
			return old, false
		case now == line:
			return span{was, was + 1}, true
		case now < line:
			old.start, added.start = was+1, now+1
		default:
			old.end, added.end = was, now
		}
	}
	return span{}, false
}

// mostAlike prefers, among equals, the pair whose old line is nearest to the new one's number plus shift.
func mostAlike(e Edit, old, added span, shift int) (was, now int, found bool) {
	best, nearest := leastLikeness, 0
	oldPairs := make([]pairs, old.size())
	for i := range oldPairs {
		oldPairs[i] = pairsOf(e.Old[old.start+i])
	}
	for j := added.start; j < added.end; j++ {
		newPairs := pairsOf(e.New[j])
		for i := old.start; i < old.end; i++ {
			score, distance := newPairs.likeness(oldPairs[i-old.start]), max(i-j-shift, j+shift-i)
			if score > best || score == best && (!found || distance < nearest) {
				was, now, found, best, nearest = i, j, true, score, distance
			}
		}
	}
	return was, now, found
}
