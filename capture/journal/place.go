package journal

import "code-timeline/capture/weave"

// Place is a run of today's lines in a file. Zeros stand for the whole file.
type Place struct {
	Path               string
	LineStart, LineEnd int
}

// numbersToday returns, for each line of a weave, its number in today's file. A removed line gets the number of the
// line that is now in its place.
func numbersToday(w weave.Weave) []int {
	numbers, count := make([]int, len(w)), 0
	for i, l := range w {
		if numbers[i] = count + 1; l.Removed == nil && !weave.IsFact(l.Text) {
			count++
		}
	}
	for i := range numbers {
		numbers[i] = min(numbers[i], count)
	}
	return numbers
}
