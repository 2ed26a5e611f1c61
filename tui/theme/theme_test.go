package theme

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/charmbracelet/x/ansi"
)

func environment(pairs string) func(string) string {
	return func(name string) string {
		for pair := range strings.FieldsSeq(pairs) {
			if value, ok := strings.CutPrefix(pair, name+"="); ok {
				return value
			}
		}
		return ""
	}
}

func TestEnvironmentGivesDepthAndGuess(t *testing.T) {
	for _, c := range []struct {
		env   string
		depth Depth
		dark  bool
	}{
		{"TERM=dumb", Plain, true},
		{"TERM=xterm-256color COLORTERM=truecolor NO_COLOR=1", Mono, true},
		{"TERM=xterm COLORFGBG=0;15", Colors16, false},
		{"TERM=tmux-256color COLORFGBG=15;default;0", Colors256, true},
		{"TERM=screen-256color COLORTERM=truecolor", Colors256, true},
		{"TERM=screen-256color COLORTERM=truecolor TMUX=1", TrueColor, true},
		{"TERM=xterm-kitty", TrueColor, true},
	} {
		env := environment(c.env)
		if depth, dark := DetectDepth(env), GuessDark(env); depth != c.depth || dark != c.dark {
			t.Errorf("%s: depth %d, dark %v; want %d, %v", c.env, depth, dark, c.depth, c.dark)
		}
	}
}

func TestNamedBackgroundOverridesTheTerminal(t *testing.T) {
	for _, name := range Names {
		follows := New(name, true, TrueColor).Dark && !New(name, false, TrueColor).Dark
		if follows != (name == "auto" || name == "colorblind") {
			t.Errorf("%s follows the terminal: %v", name, follows)
		}
	}
}

func TestEachDepthUsesOnlyItsCodes(t *testing.T) {
	forbidden := map[Depth]string{Plain: "\x1b", Mono: `[\[;][349]\d[;m]`, Colors16: `[34]8;`, Colors256: `[34]8;2;`}
	for depth, pattern := range forbidden {
		th := New("auto", true, depth)
		row := th.Select(th.Bad.Render("x")+th.ActiveTab.Render("y")+th.Match.Render("z"), true)
		box := strings.Join(th.Frame(Frame{Title: th.Brand.Render("t"), Width: 9, Height: 3}, []string{row}), "")
		if regexp.MustCompile(pattern).MatchString(box) {
			t.Errorf("depth %d draws %q", depth, box)
		}
		if depth != Plain && row == ansi.Strip(row) {
			t.Errorf("depth %d does not mark the selection", depth)
		}
	}
}

func luminance(rgb uint32) float64 {
	channel := func(shift int) float64 {
		return math.Pow((float64(rgb>>shift&0xff)/255+0.055)/1.055, 2.4)
	}
	return 0.2126*channel(16) + 0.7152*channel(8) + 0.0722*channel(0)
}

func TestCodeHasContrastOnEveryBackground(t *testing.T) {
	for _, name := range Names {
		th := New(name, true, TrueColor)
		p := th.Pens
		terminal := Pen{BG: Color{TrueColor, map[bool]uint32{true: 0x1e1e1e, false: 0xffffff}[th.Dark]}}
		backs := []Pen{terminal, p.Surface, p.Cursor, p.Selection}
		for _, c := range []Change{p.Added, p.Removed, p.Proposed} {
			backs = append(backs, c.Line, c.Cursor)
		}
		for _, back := range backs {
			for _, fore := range []Pen{p.Muted, p.Keyword, p.Type, p.Function, p.String, p.Number, p.Comment} {
				a, b := luminance(fore.FG.value)+0.05, luminance(back.BG.value)+0.05
				if ratio := max(a/b, b/a); ratio < 3.5 {
					t.Errorf("%s: %06x on %06x has a contrast of %.1f", name, fore.FG.value, back.BG.value, ratio)
				}
			}
		}
	}
}

func TestFrame(t *testing.T) {
	got := New("", true, Plain).Frame(Frame{Title: "Diff", Status: "1/2", Width: 12, Height: 4}, []string{"far too long a row"})
	want := []string{"╭─ Diff ───╮", "│far too l…│", "│          │", "╰──── 1/2 ─╯"}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
	th := New("", true, TrueColor)
	for width := range 12 {
		for height := range 4 {
			rows := th.Frame(Frame{Title: "世界世界", Status: "status", Width: width, Height: height}, []string{"世界世界世界"})
			if len(rows) != height || slices.ContainsFunc(rows, func(row string) bool { return ansi.StringWidth(row) != width }) {
				t.Errorf("%dx%d: %q", width, height, rows)
			}
		}
	}
}
