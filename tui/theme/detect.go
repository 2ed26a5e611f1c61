package theme

import (
	"runtime"
	"strconv"
	"strings"
)

// Depth is how much styling a terminal takes.
type Depth uint8

// Plain has no escape codes at all. Mono has attributes such as bold but no
// colour, which is what NO_COLOR asks for.
const (
	Plain Depth = iota
	Mono
	Colors16
	Colors256
	TrueColor
)

// DetectDepth reads the terminal's depth from the environment.
func DetectDepth(getenv func(string) string) Depth {
	term, colorterm := getenv("TERM"), strings.ToLower(getenv("COLORTERM"))
	mentions := func(words ...string) bool {
		for _, word := range words {
			if strings.Contains(term, word) {
				return true
			}
		}
		return false
	}
	// GNU screen passes COLORTERM on but garbles such colours; tmux converts them.
	gnuScreen := strings.HasPrefix(term, "screen") && getenv("TMUX") == ""
	switch {
	case term == "dumb":
		return Plain
	case getenv("NO_COLOR") != "" || strings.HasPrefix(term, "vt"):
		return Mono
	case (colorterm == "truecolor" || colorterm == "24bit") && !gnuScreen,
		mentions("direct", "kitty", "ghostty", "alacritty", "wezterm", "foot"),
		term == "" && runtime.GOOS == "windows":
		return TrueColor
	case mentions("256color"):
		return Colors256
	default:
		return Colors16
	}
}

// GuessDark says whether the background is dark without asking the terminal:
// by COLORFGBG where that is set, and otherwise yes.
func GuessDark(getenv func(string) string) bool {
	colors := getenv("COLORFGBG")
	background, err := strconv.Atoi(colors[strings.LastIndexByte(colors, ';')+1:])
	return err != nil || background < 7 || background == 8
}
