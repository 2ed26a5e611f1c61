package review

import (
	"fmt"
	"strings"

	"code-timeline/advisor"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// elsewhere lists the entries that wait in other worktrees and on other branches. Unless they are unfolded, each
// worktree or branch gets one line with a count.
func (b *builder) elsewhere(places []advisor.Place, unfolded bool, key string) {
	for i, place := range places {
		if unfolded {
			b.heading = "On " + text.Line(place.Name())
			b.byTopic(place.Entries)
			continue
		}
		if i == 0 {
			b.heading = "Elsewhere (" + key + " shows them)"
			b.addHeading()
		}
		b.rows = append(b.rows, row{kind: placeRow, label: placeSummary(place)})
	}
}

func placeSummary(place advisor.Place) string {
	return fmt.Sprintf("%d on %s", len(place.Entries), text.Line(place.Name()))
}

// elsewhereAdvice gives the same counts as a sentence, for when Pending is otherwise empty.
func (l *entryList) elsewhereAdvice() string {
	var places []string
	for _, place := range l.data.Elsewhere {
		places = append(places, placeSummary(place))
	}
	return "Entries wait elsewhere: " + strings.Join(places, ", ") + ". " + l.env.Keys.Press(keys.Elsewhere) + " shows them."
}

func (p *Pane) toggleElsewhere() pane.Effect {
	if len(p.data.Elsewhere) == 0 {
		return pane.Say("Nothing waits in another worktree or on another branch.")
	}
	l := &p.browser.lists[Pending]
	l.unfolded, l.data = !l.unfolded || p.browser.tab != Pending, nil
	p.ShowTab(Pending)
	if l.unfolded {
		l.rows.Select(p.data.Elsewhere[0].Entries[0].ID)
	}
	return nil
}
