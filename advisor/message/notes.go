package message

import (
	"slices"
	"strings"
)

// Note is what one entry says: its title and its reason.
type Note struct{ Title, Reason string }

// Arrange lays out a topic's notes so that nothing is said twice under its name. The lead is the reason of the first
// note whose title is the name, and the rest are the other notes in order. A reason that has been given already, or
// that only repeats its title, is left empty, and a note that then adds nothing is left out.
func Arrange(name string, notes []Note) (lead string, rest []Note) {
	titles, reasons := map[string]bool{normalized(name): true}, map[string]bool{}
	fresh := func(n Note) string {
		reason := normalized(n.Reason)
		if reasons[reason] || reason == normalized(n.Title) {
			return ""
		}
		reasons[reason] = true
		return strings.TrimSpace(n.Reason)
	}
	first := slices.IndexFunc(notes, func(n Note) bool { return normalized(n.Title) == normalized(name) })
	if first >= 0 {
		lead = fresh(notes[first])
	}
	for _, n := range notes {
		if n.Reason = fresh(n); n.Reason != "" || !titles[normalized(n.Title)] {
			rest, titles[normalized(n.Title)] = append(rest, n), true
		}
	}
	return lead, rest
}

// normalized returns the same text for texts that differ only in case, white space or a final period.
func normalized(text string) string {
	return strings.TrimSuffix(strings.ToLower(strings.Join(strings.Fields(text), " ")), ".")
}
