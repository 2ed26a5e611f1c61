package weave

import "slices"

// Follow finds quoted lines again in a file that may have changed. above and below are the lines that surrounded the
// quote, and line is the number that its first line had. If the quote is gone, Follow returns the place where it was,
// and false. Lines count from 1.
func Follow(above, quote, below []string, line int, file []string) (first, last int, found bool) {
	match := Locate(slices.Concat(above, quote, below), line-1-len(above), file)
	end := len(above) + len(quote)
	var surviving []int
	recognised := !slices.ContainsFunc(quote, HasWords) && !slices.Contains(match[len(above):end], -1)
	for i, at := range match[len(above):end] {
		if at >= 0 {
			surviving, recognised = append(surviving, at), recognised || HasWords(quote[i])
		}
	}
	if recognised && len(surviving) > 0 {
		return surviving[0] + 1, surviving[len(surviving)-1] + 1, true
	}
	if at := Once(quote, file); at >= 0 {
		return at + 1, at + len(quote), true
	}
	// The quote is gone. Its place keeps the same distance from the nearest surviving line above it, but stays above
	// the nearest surviving line below it.
	start, lo, hi := line-1, 0, len(file)
	for i := len(match) - 1; i >= end; i-- {
		if match[i] >= 0 {
			start, hi = match[i]-(i-len(above)), match[i]
		}
	}
	for i, at := range match[:len(above)] {
		if at >= 0 {
			start, lo = at+len(above)-i, at+1
		}
	}
	first = max(min(max(min(start, hi-1), lo)+1, len(file)), 1)
	return first, max(first, min(hi, first+len(quote)-1)), false
}

// Once returns the index of a run of lines in a file. It returns -1 unless the run has words and occurs exactly once.
func Once(run, file []string) int {
	at := nearest(run, 0, file)
	if at < 0 || !slices.ContainsFunc(run, HasWords) || nearest(run, 0, file[at+1:]) >= 0 {
		return -1
	}
	return at
}
