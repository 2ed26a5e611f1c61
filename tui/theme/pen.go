package theme

import (
	"fmt"
	"strconv"

	"github.com/charmbracelet/lipgloss"
)

// Color is a terminal colour. The zero value is the terminal's own.
type Color struct {
	depth Depth
	value uint32 // an index, or 0xRRGGBB
}

// Attr is a set of text attributes.
type Attr uint8

// The attributes, in the order of attrCodes.
const (
	Bold Attr = 1 << iota
	Dim
	Italic
	Underline
	Reverse
)

const attrCodes = "12347"

// Pen is a style for text that is drawn in many small runs, where Lip Gloss
// would cost too much. The zero Pen draws plain text.
type Pen struct {
	FG, BG Color
	Attr   Attr
}

// Over returns p drawn on top of base: p's colours where it has any, and the attributes of both.
func (p Pen) Over(base Pen) Pen {
	if p.FG != (Color{}) {
		base.FG = p.FG
	}
	if p.BG != (Color{}) {
		base.BG = p.BG
	}
	base.Attr |= p.Attr
	return base
}

// Append appends the code that switches from any other pen to p.
func (p Pen) Append(b []byte) []byte {
	return append(p.appendParams(append(b, "\x1b[0"...)), 'm')
}

// Paint styles one clean line as a Lip Gloss style would, at a small part of the cost.
func (t *Theme) Paint(p Pen, s string) string {
	if t.Depth == Plain || p == (Pen{}) || s == "" {
		return s
	}
	return "\x1b[" + string(p.appendParams(make([]byte, 0, 48))[1:]) + "m" + s + "\x1b[0m"
}

func (p Pen) appendParams(b []byte) []byte {
	for i := range len(attrCodes) {
		if p.Attr&(1<<i) != 0 {
			b = append(b, ';', attrCodes[i])
		}
	}
	const foreground, background = 30, 40
	return p.BG.appendParams(p.FG.appendParams(b, foreground), background)
}

func (c Color) appendParams(b []byte, layer uint32) []byte {
	var params []uint32
	switch c.depth {
	case Colors16:
		params = []uint32{layer + c.value}
	case Colors256:
		params = []uint32{layer + 8, 5, c.value}
	case TrueColor:
		params = []uint32{layer + 8, 2, c.value >> 16, c.value >> 8 & 0xff, c.value & 0xff}
	}
	for _, n := range params {
		b = strconv.AppendUint(append(b, ';'), uint64(n), 10)
	}
	return b
}

func (c Color) lipgloss() lipgloss.TerminalColor {
	switch c.depth {
	case Colors16, Colors256:
		return lipgloss.ANSIColor(c.value)
	case TrueColor:
		return lipgloss.Color(fmt.Sprintf("#%06x", c.value))
	default:
		return lipgloss.NoColor{}
	}
}

func (p Pen) style(r *lipgloss.Renderer) lipgloss.Style {
	s := r.NewStyle().Foreground(p.FG.lipgloss()).Background(p.BG.lipgloss())
	return s.Bold(p.Attr&Bold != 0).Faint(p.Attr&Dim != 0).Italic(p.Attr&Italic != 0).Reverse(p.Attr&Reverse != 0)
}
