package advisor

import (
	"github.com/charmbracelet/x/ansi"

	"code-timeline/advisor/markup"
	"code-timeline/capture"
	"code-timeline/store"
)

const (
	// maxNamed is how many things a line names before it counts the rest.
	maxNamed = 4
	// titleColumns is the width that a title is cut to when a line names its entry.
	titleColumns = 48
)

func named[T any](things []T, separator string, name func(T) string) string {
	return markup.List(things, maxNamed, separator, name)
}

func shortName(name string) string       { return ansi.Truncate(markup.Line(name), titleColumns, "…") }
func shortTitle(e *store.Summary) string { return shortName(e.Title) }
func quotedName(t *store.Topic) string   { return "“" + shortName(t.Name) + "”" }

func entryID(e *store.Summary) string   { return store.ShortID(e.ID) }
func entryName(e *store.Summary) string { return entryID(e) + " " + shortTitle(e) }

func spanName(s capture.Span) string { return markup.Name(s.String()) }

func maskedInMessage(secrets int) string {
	return markup.Count(secrets, "secret is", "secrets are") + " masked in the message"
}

// PlaceOf returns the lines of an entry's first file, as recorded. A message about the entry as a whole points there.
func PlaceOf(e *store.Summary) capture.Span {
	if len(e.Files) == 0 {
		return capture.Span{}
	}
	return capture.Span{Path: e.Files[0].Path, LineStart: e.Files[0].LineStart, LineEnd: e.Files[0].LineEnd}
}
