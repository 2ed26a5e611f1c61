package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/mcp/jsonout"
	"code-timeline/store"
	"code-timeline/tui/text"
)

// printCorrections prints the fields that say how an entry has been reworded, squashed and split.
func (a *App) printCorrections(shown jsonout.Entry) {
	if w := shown.Wording; w != nil && len(shown.EarlierWordings) > 0 && w.Date.After(shown.EarlierWordings[0].Date) {
		a.printField("Reworded", signature(w.Date, writerOf(*w)))
	}
	for _, r := range shown.Regroupings {
		var from []string
		for _, id := range r.From {
			from = append(from, store.ShortID(id))
		}
		label, what := "Squashed", strings.Join(from, ", ")+" into "+store.ShortID(r.To)
		if r.Kind == "split" {
			label, what = "Split", store.ShortID(r.To)+" off "+strings.Join(from, ", ")
		}
		state := map[jsonout.RegroupingState]string{
			jsonout.Undone:     "\nThis was undone.",
			jsonout.Overruled:  "\nThis does not count: these entries were also regrouped in another clone.",
			jsonout.Incomplete: "\nThis counts once the records of all these entries are here.",
		}
		a.printField(label, fmt.Sprintf("%s, %s%s", what, signature(r.Date, r.By), state[r.State]))
	}
}

// printEarlierWordings prints the entry's own, newest first, and then those of the entries whose code it has.
func (a *App) printEarlierWordings(shown jsonout.Entry) {
	for _, w := range slices.Backward(shown.EarlierWordings) {
		a.Printf("\nEarlier wording  %s\n", a.paint(styleFaint, signature(w.Date, writerOf(w))))
		a.Printf("  %s\n", text.Line(w.Title))
		a.printIndented(w.Explanation)
	}
	for _, s := range shown.Squashed {
		a.Printf("\nIncludes %s\n  %s\n", a.shortID(s.ID), text.Line(s.Title))
		a.printIndented(s.Explanation)
		a.printField("  Note", s.Note)
	}
}

func writerOf(w jsonout.Wording) string {
	if !w.ByAgent {
		return w.By
	}
	return strings.TrimSuffix(cmp.Or(w.Agent.Host, "an agent")+" for "+w.By, " for ")
}

func signature(date time.Time, by string) string {
	return strings.TrimSuffix(date.Local().Format(dateLayout)+" by "+by, " by ")
}
