package dialog

import (
	"strings"

	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	helpWidth     = 156
	helpKeysWidth = 18
	twoColumnsAt  = 120
)

// Help returns the effect that lists the keys which apply in scope.
func Help(env *pane.Env, scope keys.Scope) pane.Effect {
	var groups []keys.Group
	for _, g := range env.Keys.Groups() {
		if scope.Includes(g.Scope) || g.Scope == keys.ScopeText {
			groups = append(groups, g)
		}
	}
	return Tell(env, Text{Title: "Keys", Width: helpWidth, Rows: func(width int, th *theme.Theme) []string {
		if width < twoColumnsAt {
			return append(essentials(env, width, th), helpColumn(groups, width, th)...)
		}
		half := (len(groups) + 1) / 2
		left, right := helpColumn(groups[:half], width/2-2, th), helpColumn(groups[half:], width/2, th)
		left = append(left, make([]string, max(len(right)-len(left), 0))...)
		for i := range left {
			left[i] = text.Fit(left[i], width/2)
		}
		return pane.Beside(left, right)
	}})
}

// essentials lists the keys for getting around. It goes at the top of a one-column help, where they would otherwise be
// several pages down.
func essentials(env *pane.Env, width int, th *theme.Theme) []string {
	var parts []string
	for _, h := range []keys.Hint{
		keys.Offer(keys.Down, "down"), keys.Offer(keys.Up, "up"), keys.Offer(keys.NextPane, "pane"), keys.Offer(keys.Open, "open"),
		keys.Offer(keys.Back, "back"), keys.Offer(keys.Search, "search"), keys.Offer(keys.Undo, "undo"),
		keys.Offer(keys.ShowProjects, "projects"), keys.Offer(keys.Palette, "command palette"), keys.Offer(keys.Quit, "quit"),
	} {
		if key := env.Keys.Key(h.Action); key != "" {
			parts = append(parts, th.Key.Render(key)+" "+th.Text.Render(h.Label))
		}
	}
	return append(pane.Flow(parts, "   ", width), "")
}

func helpColumn(groups []keys.Group, width int, th *theme.Theme) []string {
	var rows []string
	for i, g := range groups {
		if i > 0 {
			rows = append(rows, "")
		}
		rows = append(rows, th.Heading.Render(g.Title))
		for _, b := range g.Bindings {
			if len(b.Keys) == 0 {
				continue
			}
			names := strings.Join(b.Keys, " ")
			names = text.Fit(names, max(text.Width(names)+1, min(helpKeysWidth, width/3)))
			rows = append(rows, pane.Indent(th.Key.Render(names), pane.Paragraph(th.Text, b.Help, width-text.Width(names)))...)
		}
	}
	return rows
}

// Palette returns the effect that offers every action by name: extra first, then those that apply in scope, then the
// rest. Enter runs an action only if its name begins with what was typed, or the cursor was moved onto it.
func Palette(env *pane.Env, scope keys.Scope, extra []Choice) pane.Effect {
	var here, elsewhere []Choice
	for _, g := range env.Keys.Groups() {
		for _, b := range g.Bindings {
			choice := Choice{
				Label: strings.ToUpper(b.Help[:1]) + b.Help[1:], Aside: env.Keys.Key(b.Action),
				Alias: strings.ReplaceAll(string(b.Action), "_", " "), Effect: pane.Press(b.Action),
			}
			switch {
			case g.Scope == keys.ScopeText || b.Action == keys.Palette:
			case scope.Includes(g.Scope):
				here = append(here, choice)
			default:
				choice.Aside = g.Title
				elsewhere = append(elsewhere, choice)
			}
		}
	}
	palette := newPicker(env, "Commands", append(append(extra, here...), elsewhere...))
	palette.byName, palette.waiting = true, true
	return pane.Show{Dialog: palette}
}
