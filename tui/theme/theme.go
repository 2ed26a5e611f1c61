// Package theme holds every colour of the reviewer, named by role.
//
// A Theme is immutable and reads no global state. Colour is never the only signal: whatever draws a state also gives it
// a sign or a word.
package theme

import (
	"io"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	_ "code-timeline/tui/theme/quiet" // Must be linked wherever Bubble Tea is.
)

// Names lists the themes. Those that name no background follow the terminal's.
var Names = []string{"auto", "dark", "light", "colorblind", "colorblind-dark", "colorblind-light"}

// Theme is the set of styles for one background and colour depth.
type Theme struct {
	Dark  bool
	Depth Depth

	// Text, by emphasis.
	Text, Strong, Muted, Faint, Accent lipgloss.Style
	// States.
	Good, Warn, Bad, Proposal, Jump, Added, Removed, Match lipgloss.Style
	// The sections of a list, the header and the footer.
	Heading, Brand, Tab, ActiveTab, Key, KeyHelp lipgloss.Style
	// Panes, dialogs and text inputs.
	Border, FocusBorder, Cursor lipgloss.Style

	// Pens draw code and prose.
	Pens Pens
}

// Pens are the styles of the code viewer.
type Pens struct {
	Muted, Faint, Border, Accent, Good, Warn, Proposal, Jump Pen
	// Surface lies under headings and comments, Cursor under the cursor's row,
	// Selection under selected rows and Linked under a line and its explanation.
	Surface, Cursor, Selection, Linked Pen
	Match, CurrentMatch                Pen
	Added, Removed, Proposed           Change

	Keyword, Type, Function, String, Number, Comment Pen
}

// Change styles one kind of changed line. Where Line has a text colour, it replaces the syntax colours.
type Change struct {
	Sign, Line, Cursor, Word Pen
}

// New returns the theme with one of Names, for a terminal whose background is dark or not.
func New(name string, dark bool, depth Depth) *Theme {
	dark = strings.HasSuffix(name, "dark") || dark && !strings.HasSuffix(name, "light")
	p := lightPalette()
	if dark {
		p = darkPalette()
	}
	if strings.HasPrefix(name, "colorblind") {
		p = p.withoutRedAndGreen(dark)
	}
	t := &Theme{Dark: dark, Depth: depth, Pens: newPens(p, depth)}
	t.setStyles(p)
	return t
}

func newPens(p palette, depth Depth) Pens {
	fg := func(s shade) Pen { return Pen{FG: s.at(depth)} }
	bg := func(s shade) Pen { return Pen{BG: s.at(depth)} }
	change := func(t tint) Change {
		if depth < Colors256 {
			return Change{Sign: Pen{FG: t.sign.at(depth), Attr: Bold}, Line: fg(t.sign), Word: Pen{Attr: Bold | Underline}}
		}
		return Change{Sign: fg(t.sign), Line: bg(t.line), Cursor: bg(t.cursor), Word: bg(t.word)}
	}
	pens := Pens{
		Muted: fg(p.muted), Faint: fg(p.faint), Border: fg(p.border), Accent: fg(p.accent),
		Good: fg(p.good), Warn: fg(p.warn), Proposal: fg(p.proposal), Jump: fg(p.jump),
		Surface: bg(p.surface), Cursor: bg(p.cursor), Selection: bg(p.selection), Linked: bg(p.selection),
		Match: bg(p.match), CurrentMatch: fg(p.onAccent).Over(bg(p.warn)),
		Added: change(p.added), Removed: change(p.removed), Proposed: change(p.proposed),
		Keyword: fg(p.keyword), Type: fg(p.typeName), Function: fg(p.function),
		String: fg(p.literal), Number: fg(p.number), Comment: fg(p.comment),
	}
	if depth < Colors256 {
		// The basic colours hold no tints, and their grey is the background of some terminals.
		pens.Faint.Attr, pens.Border.Attr, pens.Comment.Attr = Dim, Dim, Dim
		pens.Selection.Attr, pens.Linked.Attr = Reverse, Bold
		pens.Match.Attr, pens.CurrentMatch = Reverse, Pen{FG: p.warn.at(depth), Attr: Reverse | Bold | Underline}
	}
	return pens
}

func (t *Theme) setStyles(p palette) {
	r := lipgloss.NewRenderer(io.Discard)
	r.SetHasDarkBackground(t.Dark)
	r.SetColorProfile([...]termenv.Profile{
		Plain: termenv.Ascii, Mono: termenv.ANSI, Colors16: termenv.ANSI, Colors256: termenv.ANSI256, TrueColor: termenv.TrueColor,
	}[t.Depth])
	with := func(pen Pen, attr Attr) lipgloss.Style { return Pen{Attr: attr}.Over(pen).style(r) }
	pens := &t.Pens

	t.Text, t.Strong = with(Pen{}, 0), with(Pen{}, Bold)
	t.Muted, t.Faint, t.Accent = with(pens.Muted, 0), with(pens.Faint, 0), with(pens.Accent, 0)
	t.Good, t.Warn, t.Bad = with(pens.Good, 0), with(pens.Warn, 0), with(Pen{FG: p.bad.at(t.Depth)}, Bold)
	t.Proposal, t.Jump = with(pens.Proposal, 0), with(pens.Jump, 0)
	t.Added, t.Removed = with(pens.Added.Sign, 0), with(pens.Removed.Sign, 0)
	t.Match = with(pens.Match, Bold)
	t.Heading, t.Brand = with(pens.Muted, Bold), with(pens.Accent, Bold)
	t.Tab, t.ActiveTab = t.Muted, with(Pen{FG: p.onAccent.at(t.Depth), BG: pens.Accent.FG}, Bold)
	if t.Depth < Colors256 {
		t.ActiveTab = with(pens.Accent, Bold|Reverse)
	}
	t.Key, t.KeyHelp = with(pens.Accent, Bold), t.Muted
	t.Border, t.FocusBorder, t.Cursor = with(pens.Border, 0), t.Accent, with(Pen{}, Reverse)
}
