package tui

import (
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/vt"
	"pgregory.net/rapid"

	"code-timeline/tui/text"
)

func TestTheTerminalAlwaysShowsTheLastFrame(t *testing.T) {
	const width, height = 6, 4
	rapid.Check(t, func(t *rapid.T) {
		terminal := vt.NewEmulator(width, height)
		p := painter{out: terminal}
		for range 5 {
			rows := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "abcdef", "日本語", "x 本"}), height, height).Draw(t, "rows")
			want := strings.Join(rows, "\n")
			for i := range rows {
				rows[i] = text.Fit(rows[i], width)
			}
			p.paint(strings.Join(rows, "\n"))
			if got := terminal.String(); got != want {
				t.Fatalf("the terminal shows %q, want %q", got, want)
			}
		}
	})
}

func TestABurstOfInputIsDrawnOnce(t *testing.T) {
	p := painter{last: time.Now().Add(time.Hour)}
	reminders := 0
	for range 100 {
		if p.request(func() string { panic("drawn before a frame was due") }) != nil {
			reminders++
		}
	}
	equal(t, "reminders", reminders, 1)
}
