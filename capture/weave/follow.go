package weave

import "slices"

// Follow finds quoted lines again in a file, helped by the lines that were
// around them and the number that the first had. If none of them is left, it
// returns the place where they were and false. Lines count from 1.
func Follow(above, quote, below []string, line int, file []string) (first, last int, found bool) {
	match := Locate(slices.Concat(above, quote, below), line-1-len(above), file)
	end := len(above) + len(quote)
	var standing []int
	telling := !slices.ContainsFunc(quote, HasWords) && !slices.Contains(match[len(above):end], -1)
	for i, at := range match[len(above):end] {
		if at >= 0 {
			standing, telling = append(standing, at), telling || HasWords(quote[i])
		}
	}
	if telling && len(standing) > 0 {
		return standing[0] + 1, standing[len(standing)-1] + 1, true
	}
	if at := Once(quote, file); at >= 0 {
		return at + 1, at + len(quote), true
	}
	// The lines keep their distance from the nearest one above that stands, and stay above the nearest one below.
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

// Once returns where a run of lines stands in a file if it is there once and has words, else -1.
func Once(run, file []string) int {
	at := nearest(run, 0, file)
	if at < 0 || !slices.ContainsFunc(run, HasWords) || nearest(run, 0, file[at+1:]) >= 0 {
		return -1
	}
	return at
}
