package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/vt"
)

// Sizes in pixels.
const cellWidth, cellHeight, fontSize, baseline, padding = 9, 20, 15, 15, 14

// strokes draws the box characters within a cell, as terminals do themselves,
// because a font's own do not meet from row to row.
var strokes = map[string]string{
	"─": "M0 10H9", "│": "M4.5 0V20", "├": "M4.5 0V20M4.5 10H9", "┤": "M4.5 0V20M4.5 10H0",
	"┬": "M0 10H9M4.5 10V20", "┴": "M0 10H9M4.5 10V0", "┼": "M0 10H9M4.5 0V20", "└": "M4.5 0V10H9",
	"┃": "M3.5 0V20M4.5 0V20M5.5 0V20",
	"╭": "M9 10Q4.5 10 4.5 15V20", "╮": "M0 10Q4.5 10 4.5 15V20", "╰": "M9 10Q4.5 10 4.5 5V0", "╯": "M0 10Q4.5 10 4.5 5V0",
}

// blocks gives the width of the characters that fill the left of a cell.
var blocks = map[string]float64{"▌": 4.5, "▎": 2.5}

// picture draws a terminal's screen cell by cell, as SVG.
func picture(screen *vt.Emulator) (svg string, width, height int) {
	width, height = screen.Width()*cellWidth+2*padding, screen.Height()*cellHeight+2*padding
	var backs, glyphs strings.Builder
	for y := range screen.Height() {
		for x := range screen.Width() {
			cell := screen.CellAt(x, y)
			if cell == nil || cell.Width == 0 {
				continue
			}
			left, top := padding+x*cellWidth, padding+y*cellHeight
			fore, back := colors(screen, cell.Style)
			if back != hex(screen.BackgroundColor()) {
				fmt.Fprintf(&backs, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, left, top, cell.Width*cellWidth, cellHeight, back)
			}
			glyphs.WriteString(glyph(cell, left, top, fore))
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="%d">`+
		`<rect width="100%%" height="100%%" fill="%s"/>%s%s</svg>`, width, height, fontSize, hex(screen.BackgroundColor()), &backs, &glyphs), width, height
}

func colors(screen *vt.Emulator, style uv.Style) (fore, back string) {
	fore, back = hex(screen.ForegroundColor()), hex(screen.BackgroundColor())
	if style.Fg != nil {
		fore = hex(style.Fg)
	}
	if style.Bg != nil {
		back = hex(style.Bg)
	}
	if style.Attrs&uv.AttrReverse != 0 {
		return back, fore
	}
	return fore, back
}

func glyph(cell *uv.Cell, left, top int, fore string) string {
	var attributes string
	for _, a := range []struct {
		set  bool
		text string
	}{
		{cell.Style.Attrs&uv.AttrBold != 0, ` font-weight="bold"`},
		{cell.Style.Attrs&uv.AttrItalic != 0, ` font-style="italic"`},
		{cell.Style.Attrs&uv.AttrFaint != 0, ` opacity=".6"`},
		{cell.Style.Underline != uv.UnderlineNone, ` text-decoration="underline"`},
	} {
		if a.set {
			attributes += a.text
		}
	}
	switch content := cell.Content; {
	case strings.TrimSpace(content) == "":
		return ""
	case strokes[content] != "":
		return fmt.Sprintf(`<path transform="translate(%d %d)" d="%s" fill="none" stroke="%s"%s/>`, left, top, strokes[content], fore, attributes)
	case blocks[content] > 0:
		return fmt.Sprintf(`<rect x="%d" y="%d" width="%g" height="%d" fill="%s"/>`, left, top, blocks[content], cellHeight, fore)
	default:
		return fmt.Sprintf(`<text x="%d" y="%d" fill="%s"%s>%s</text>`, left, top+baseline, fore, attributes, html.EscapeString(content))
	}
}

func hex(c color.Color) string {
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
