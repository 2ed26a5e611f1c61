package tui

import (
	"testing"

	"code-timeline/tui/config"
	"code-timeline/tui/theme"
)

func BenchmarkKeyInAListOf10000(b *testing.B) {
	s := newShop(b)
	s.addHistory(10_000)
	for _, c := range []struct {
		name         string
		first, timed []string
	}{
		{"moving", nil, []string{"k", "j"}},
		{"with every row selected", []string{"g", "v", "G"}, []string{"k", "j"}},
		{"in a search that every row matches", []string{"/", "chang"}, []string{"e", "backspace"}},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := openReviewer(b, s.store, s.w, config.Default()).resize(200, 50).press("2").press(c.first...)
			r.m.env.Theme = theme.New("dark", true, theme.TrueColor)
			presses := keyMessages(c.timed...)
			for i := 0; b.Loop(); i++ {
				r.send(presses[i%len(presses)])
				r.m.View()
			}
		})
	}
}
