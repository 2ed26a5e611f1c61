package advisor

import (
	"fmt"
	"strings"

	"code-timeline/advisor/report/markup"
	"code-timeline/capture"
	"code-timeline/store"
)

// CommentsMarkdown writes review comments for an agent that has no MCP: each
// with its place today, the lines it was made on and all that was said.
func CommentsMarkdown(threads []capture.PlacedThread) string {
	var out strings.Builder
	out.WriteString("# Review comments\n\nPlease address each of these, and say what you did about it.\n")
	for i, placed := range threads {
		fmt.Fprintf(&out, "\n## %d. %s\n", i+1, commentHeading(placed))
		var quote strings.Builder
		for _, line := range placed.Thread.Anchor.Quote {
			quote.WriteString(strings.TrimRight(string(line), "\r\n") + "\n")
		}
		if quote.Len() > 0 {
			fmt.Fprintf(&out, "\n%s\n", markup.Fence("", quote.String()))
		}
		for _, m := range placed.Thread.Messages {
			speaker := "Reviewer"
			if m.Role == store.RoleAgent {
				speaker = "Agent"
			}
			fmt.Fprintf(&out, "\n%s:\n\n%s\n", speaker, markup.Quote(markup.Visible(m.Text)))
		}
	}
	return out.String()
}

func commentHeading(placed capture.PlacedThread) string {
	if placed.Now.Path == "" {
		return "On entry " + store.ShortID(placed.EntryID)
	}
	heading := markup.Code(placed.Now.String())
	switch {
	case placed.Thread.Anchor.Side == store.SideBefore:
		heading += ", on lines that were removed"
	case placed.Outdated:
		heading += ", on lines that have changed since"
	}
	return heading
}
