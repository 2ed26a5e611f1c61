package review

import (
	"code-timeline/tui/pane"
	"code-timeline/tui/theme"
)

const (
	// ageStep is how many seconds a drawn row is reused before the age in it is drawn again.
	ageStep = 10
	// maxCachedRows is a few screens.
	maxCachedRows = 512
)

// rowInputs is everything besides its key that decides how a row without the cursor is drawn.
type rowInputs struct {
	data  *pane.Data
	theme *theme.Theme
	width int
	time  int64
}

// rowCache keeps drawn rows, since styling a screenful again would be most of the cost of a key.
type rowCache struct {
	inputs rowInputs
	rows   map[string]string
}

func (c *rowCache) use(inputs rowInputs) {
	if inputs != c.inputs || len(c.rows) > maxCachedRows {
		c.inputs, c.rows = inputs, map[string]string{}
	}
}

func (c *rowCache) get(key string, draw func() string) string {
	row, ok := c.rows[key]
	if !ok {
		row = draw()
		c.rows[key] = row
	}
	return row
}
