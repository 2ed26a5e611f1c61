package weave

import (
	"slices"
	"strings"
	"unicode"

	"code-timeline/capture/diff"
)

// maxRepeats is how often a line may occur in a file and still help to place a hunk.
const maxRepeats = 200

// HasWords reports whether a line has a letter, a digit or a character outside ASCII. Lines without words, such as
// blank ones and lone brackets, recur too often to show that two pieces of code are the same.
func HasWords(line string) bool {
	return strings.IndexFunc(line, func(c rune) bool { return c > unicode.MaxASCII || unicode.IsLetter(c) || unicode.IsDigit(c) }) >= 0
}

// Squeeze joins lines and removes all their white space.
func Squeeze(lines ...string) string {
	text := make([]byte, 0, 128)
	for _, line := range lines {
		text = appendSqueezed(text, line)
	}
	return string(text)
}

// SqueezeEach removes all white space from each line.
func SqueezeEach(lines []string) []string {
	squeezed := make([]string, len(lines))
	for i, line := range lines {
		squeezed[i] = Squeeze(line)
	}
	return squeezed
}

func appendSqueezed(text []byte, line string) []byte {
	for i := range len(line) {
		if c := line[i]; c != ' ' && (c < '\t' || c > '\r') {
			text = append(text, c)
		}
	}
	return text
}

// Align returns, for each line of from, its index in to, or -1 if it is gone. A line whose white space has changed
// still counts as the same line.
func Align(from, to []string) []int {
	edits := diff.Edits(from, to)
	match := diff.Match(len(from), edits)
	for _, e := range edits {
		if e.Added() == 0 || e.Removed() == 0 {
			continue
		}
		loose := diff.Edits(SqueezeEach(from[e.OldStart:e.OldEnd]), SqueezeEach(to[e.NewStart:e.NewEnd]))
		for i, at := range diff.Match(e.Removed(), loose) {
			if at >= 0 {
				match[e.OldStart+i] = e.NewStart + at
			}
		}
	}
	return match
}

// Locate finds an excerpt in a file that may have changed since. start is the index that the excerpt's first line used
// to have. The result gives, for each line of the excerpt, its index in the file, or -1 if it is gone.
func Locate(excerpt []string, start int, file []string) []int {
	match := slices.Repeat([]int{-1}, len(excerpt))
	at := nearest(excerpt, start, file)
	if at >= 0 {
		for i := range match {
			match[i] = at + i
		}
		return match
	}
	at, found := likeliest(excerpt, start, file)
	if !found {
		return match
	}
	// Lines may have come and gone inside the excerpt, so it is compared with a wider stretch.
	margin := len(excerpt) + 10
	from, to := max(at-margin, 0), min(at+len(excerpt)+margin, len(file))
	for i, at := range Align(excerpt, file[from:to]) {
		if at >= 0 {
			match[i] = from + at
		}
	}
	return match
}

// nearest returns the index closest to start at which the file has the whole excerpt unchanged, or -1.
func nearest(excerpt []string, start int, file []string) int {
	start = min(max(start, 0), len(file))
	for distance := 0; distance <= len(file); distance++ {
		for _, at := range [...]int{start - distance, start + distance} {
			if at >= 0 && at+len(excerpt) <= len(file) && slices.Equal(excerpt, file[at:at+len(excerpt)]) {
				return at
			}
		}
	}
	return -1
}

// likeliest returns the index at which the excerpt would have to start for most of its lines to match the file's. A
// rare line counts for more than a common one, and a tie goes to the index closest to start.
func likeliest(excerpt []string, start int, file []string) (best int, found bool) {
	places := make(map[string][]int, len(excerpt))
	for _, line := range excerpt {
		if HasWords(line) {
			places[strings.TrimSpace(line)] = nil
		}
	}
	for i, line := range file {
		if at, wanted := places[strings.TrimSpace(line)]; wanted {
			places[strings.TrimSpace(line)] = append(at, i)
		}
	}
	votes := map[int]float64{}
	for i, line := range excerpt {
		if at := places[strings.TrimSpace(line)]; len(at) <= maxRepeats {
			for _, place := range at {
				votes[place-i] += 1 / float64(len(at))
			}
		}
	}
	most := 0.0
	for at, count := range votes {
		closer := abs(at-start) < abs(best-start) || abs(at-start) == abs(best-start) && at < best
		if count > most || count == most && closer {
			best, most = at, count
		}
	}
	return best, most > 0
}
