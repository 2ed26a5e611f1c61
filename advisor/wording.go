package advisor

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"code-timeline/advisor/report/markup"
	"code-timeline/capture"
	"code-timeline/store"
)

const (
	// maxNamed is how many things a line names before it counts the rest.
	maxNamed = 4
	// titleColumns is how much of a title stands for its entry in a line.
	titleColumns = 48
)

// counted writes "1 entry" or "3 entries".
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// named lists the first few things and counts the others.
func named[T any](things []T, separator string, name func(T) string) string {
	var names []string
	for _, thing := range things[:min(len(things), maxNamed)] {
		names = append(names, name(thing))
	}
	if more := len(things) - maxNamed; more > 0 {
		names = append(names, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(names, separator)
}

func shortTitle(e *store.Summary) string {
	return ansi.Truncate(markup.Line(e.Title), titleColumns, "…")
}

func entryID(e *store.Summary) string   { return store.ShortID(e.ID) }
func entryName(e *store.Summary) string { return entryID(e) + " " + shortTitle(e) }

func pathName(path string) string {
	return strings.ReplaceAll(markup.Visible(path), "\n", "␊")
}

func spanName(s capture.Span) string { return pathName(s.String()) }

func maskedInMessage(secrets int) string {
	return counted(secrets, "secret is", "secrets are") + " masked in the message"
}
