package review

import (
	"code-timeline/tui/pane"
	"code-timeline/tui/theme"
)

const (
	// ageStep is for how many seconds a drawn row's age is trusted.
	ageStep = 10
	// maxCachedRows is a few screens.
	maxCachedRows = 512
)

// rowLook is everything besides its key that decides how a row without the cursor is drawn.
type rowLook struct {
	data  *pane.Data
	theme *theme.Theme
	width int
	time  int64
}

// rowCache keeps drawn rows, since styling a screenful again would be most of the cost of a key.
type rowCache struct {
	look rowLook
	rows map[string]string
}

func (c *rowCache) use(look rowLook) {
	if look != c.look || len(c.rows) > maxCachedRows {
		c.look, c.rows = look, map[string]string{}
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
