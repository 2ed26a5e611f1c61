package dialog

import (
	"fmt"
	"slices"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	cardsWidth = 100
	// keyedCards is how many cards have a digit for a key.
	keyedCards = 9
	// cardMargin is what the cursor's mark and the digit take of each row.
	cardMargin = 4
)

// Card is a choice that takes several rows.
type Card struct {
	Rows   code.Rows
	Effect pane.Effect
}

// CardList describes a Cards dialog.
type CardList struct {
	Title string
	// Cards must not be empty.
	Cards []Card
	// Verb says what choosing a card does.
	Verb string
	// Action is the action that opened the dialog. Pressing its key again chooses the selected card.
	Action keys.Action
}

// Cards offers choices that each take several rows.
type Cards struct {
	env     *pane.Env
	content CardList
	// rows holds all the cards as drawn. starts holds the index of each card's first row, and one more for the end.
	rows          []string
	starts        []int
	drawn         *theme.Theme
	cursor, top   int
	width, height int
}

// Browse returns the effect that opens a list of cards.
func Browse(env *pane.Env, d CardList) pane.Effect {
	return pane.Show{Dialog: &Cards{env: env, content: d}}
}

// Layout implements pane.Dialog.
func (c *Cards) Layout(width, height int) int {
	if width = fitWidth(cardsWidth, width); width != c.width || c.drawn != c.env.Theme {
		c.width, c.drawn, c.rows, c.starts = width, c.env.Theme, nil, nil
		for _, card := range c.content.Cards {
			c.starts = append(c.starts, len(c.rows))
			c.rows = append(append(c.rows, card.Rows(max(width-cardMargin-3, 1), c.drawn)...), "")
		}
		c.starts, c.rows = append(c.starts, len(c.rows)), c.rows[:len(c.rows)-1]
	}
	c.height = min(len(c.rows)+2, height)
	c.top = max(min(c.top, len(c.rows)-c.room()), 0)
	return 0
}

func (c *Cards) room() int { return max(c.height-2, 1) }

// move goes some cards down. A step first scrolls through a card that does not fit on the screen.
func (c *Cards) move(cards int) {
	switch first, end := c.starts[c.cursor], c.starts[c.cursor+1]-1; {
	case cards == 1 && end > c.top+c.room(), cards == -1 && first < c.top:
		c.top += cards
	default:
		c.cursor = max(min(c.cursor+cards, len(c.content.Cards)-1), 0)
		if c.starts[c.cursor] != first {
			c.top = min(max(c.top, c.starts[c.cursor+1]-1-c.room()), c.starts[c.cursor])
		}
	}
}

// Typing implements pane.Dialog.
func (c *Cards) Typing() bool { return false }

// Key implements pane.Dialog.
func (c *Cards) Key(key tea.KeyMsg) (pane.Effect, bool) {
	name := keys.Name(key)
	for n, card := range c.content.Cards[:min(len(c.content.Cards), keyedCards)] {
		if name == fmt.Sprint(n+1) {
			return card.Effect, true
		}
	}
	action, _ := c.env.Keys.Lookup(keys.ScopeEntries, name)
	if action == keys.Open || action == c.content.Action {
		return c.content.Cards[c.cursor].Effect, true
	}
	const cardsPerPage = 4
	cards, _ := list.Distance(action, cardsPerPage, len(c.content.Cards))
	c.move(cards)
	return nil, action == keys.Back || action == keys.Quit
}

// Mouse implements pane.Dialog.
func (c *Cards) Mouse(event tea.MouseMsg) (pane.Effect, bool) {
	switch {
	case !pane.Clicked(event):
		c.move(min(max(pane.Wheel(event), -1), 1))
	case outside(event, c.width, c.height):
		return nil, true
	case event.Y > 0 && event.Y < c.height-1:
		return c.content.Cards[c.cardAt(c.top+event.Y-1)].Effect, true
	}
	return nil, false
}

func (c *Cards) cardAt(row int) int {
	next, _ := slices.BinarySearch(c.starts, row+1)
	return next - 1
}

// Hints implements pane.Dialog.
func (c *Cards) Hints() []keys.Hint {
	return []keys.Hint{keys.Offer(keys.Open, c.content.Verb), {Key: "↑↓", Label: "move"}, keys.Offer(keys.Back, "close")}
}

// View implements pane.Dialog.
func (c *Cards) View() []string {
	th := c.env.Theme
	var rows []string
	for i := c.top; i < min(c.top+c.room(), len(c.rows)); i++ {
		n, mark, digit := c.cardAt(i), " ", " "
		if n == c.cursor && i < c.starts[n+1]-1 {
			mark = th.Accent.Render("▌")
		}
		if i == c.starts[n] && n < keyedCards {
			digit = th.Key.Render(fmt.Sprint(n + 1))
		}
		rows = append(rows, mark+digit+"  "+c.rows[i])
	}
	status := fmt.Sprintf("%d/%d", c.cursor+1, len(c.content.Cards))
	if below := len(c.rows) - c.top - c.room(); below > 0 {
		status = fmt.Sprintf("↓ %d more · %s", below, status)
	}
	return th.Frame(theme.Frame{
		Title: th.Strong.Render(text.Line(c.content.Title)), Status: th.Muted.Render(status), Width: c.width, Height: c.height, Focused: true,
	}, rows)
}
