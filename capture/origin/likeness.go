package origin

import "slices"

// Alike reports whether two lines could be two versions of one.
func Alike(a, b string) bool { return pairsOf(a).likeness(pairsOf(b)) >= leastLikeness }

// pairs lists the pairs of neighbouring bytes in a line, sorted.
type pairs []uint16

func pairsOf(text string) pairs {
	p := make(pairs, max(len(text)-1, 0))
	for i := range p {
		p[i] = uint16(text[i])<<8 | uint16(text[i+1])
	}
	slices.Sort(p)
	return p
}

// likeness is the share of their pairs that two lines have in common, from 0 to 1. This is Dice's coefficient.
func (p pairs) likeness(other pairs) float64 {
	shared := 0
	for i, j := 0, 0; i < len(p) && j < len(other); {
		switch {
		case p[i] < other[j]:
			i++
		case p[i] > other[j]:
			j++
		default:
			shared, i, j = shared+1, i+1, j+1
		}
	}
	return float64(2*shared) / float64(max(len(p)+len(other), 1))
}
