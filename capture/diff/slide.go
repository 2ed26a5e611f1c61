package diff

import "strings"

// maxSlide bounds the places tried for one edit in a file of repeated lines.
const maxSlide = 100

// Shifted returns the edit moved down by n lines.
func (e Edit) Shifted(n int) Edit {
	return Edit{e.OldStart + n, e.OldEnd + n, e.NewStart + n, e.NewEnd + n}
}

// Slack returns how far up and down edits[i] can move and still give the same
// result. Only a pure insertion or removal among repeated lines has any.
func Slack(before, after []string, edits []Edit, i int) (up, down int) {
	floor, ceiling := 0, len(before)
	if i > 0 {
		floor = edits[i-1].OldEnd
	}
	if i+1 < len(edits) {
		ceiling = edits[i+1].OldStart
	}
	return slack(before, after, edits[i], floor, ceiling)
}

func slack(before, after []string, e Edit, floor, ceiling int) (up, down int) {
	if e.Added() > 0 && e.Removed() > 0 {
		return 0, 0
	}
	lines, start, end := movingSide(before, after, e)
	for up < min(e.OldStart-floor, maxSlide) && lines[start-1-up] == lines[end-1-up] {
		up++
	}
	for down < min(ceiling-e.OldEnd, maxSlide) && lines[start+down] == lines[end+down] {
		down++
	}
	return up, down
}

func movingSide(before, after []string, e Edit) (lines []string, start, end int) {
	if e.Removed() == 0 {
		return after, e.NewStart, e.NewEnd
	}
	return before, e.OldStart, e.OldEnd
}

// settle moves each edit that has slack to where a person would draw it:
// joined to a neighbouring edit, or else around a whole block.
func settle(before, after []string, edits []Edit) []Edit {
	settled := make([]Edit, 0, len(edits))
	for i := 0; i < len(edits); i++ {
		e := edits[i]
		floor, ceiling := 0, len(before)
		if len(settled) > 0 {
			floor = settled[len(settled)-1].OldEnd
		}
		if i+1 < len(edits) {
			ceiling = edits[i+1].OldStart
		}
		up, down := slack(before, after, e, floor, ceiling)
		switch {
		case len(settled) > 0 && e.OldStart-up == floor:
			last := settled[len(settled)-1]
			settled = settled[:len(settled)-1]
			edits[i] = Edit{last.OldStart, e.OldEnd - up, last.NewStart, e.NewEnd - up}
			i--
		case i+1 < len(edits) && e.OldEnd+down == ceiling:
			edits[i+1].OldStart, edits[i+1].NewStart = e.OldStart+down, e.NewStart+down
		case up+down == 0:
			settled = append(settled, e)
		default:
			lines, start, end := movingSide(before, after, e)
			best := down
			for shift := down - 1; shift >= -up; shift-- {
				if awkwardness(lines, start+shift, end+shift) < awkwardness(lines, start+best, end+best) {
					best = shift
				}
			}
			settled = append(settled, e.Shifted(best))
		}
	}
	return settled
}

func awkwardness(lines []string, start, end int) int {
	return cutCost(lines, start) + cutCost(lines, end)
}

// cutCost rates a cut above lines[at]: best after a blank line and before a shallow one.
func cutCost(lines []string, at int) int {
	if at == 0 || at == len(lines) {
		return 0
	}
	text := strings.TrimLeft(lines[at], " \t")
	switch {
	case strings.TrimSpace(lines[at-1]) == "":
		return len(lines[at]) - len(text)
	case strings.TrimSpace(text) == "":
		return 5
	case strings.ContainsAny(text[:1], "})]"):
		return 20 + len(lines[at]) - len(text)
	}
	return 10 + len(lines[at]) - len(text)
}
