package bar

import (
	"slices"

	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	maxNoticeRows = 5
	maxKept       = 200
)

// Footer shows the keys that matter now. A notice is drawn to their left until the next key is pressed.
type Footer struct {
	env    *pane.Env
	notice pane.Notice
	kept   []pane.Notice
	unseen int
}

// NewFooter returns a footer with nothing to say.
func NewFooter(env *pane.Env) *Footer { return &Footer{env: env} }

// Say shows a notice. It also keeps it for the list of messages, unless its level is Info or it repeats a warning.
func (f *Footer) Say(n pane.Notice) {
	f.notice = n
	if n.Level == pane.Info || n.Level == pane.Warning && slices.Contains(f.kept, n) {
		return
	}
	f.kept = append(f.kept[max(len(f.kept)-maxKept, 0):], n)
	if n.Level == pane.Warning {
		f.unseen++
	}
}

// Clear takes the notice down.
func (f *Footer) Clear() { f.notice = pane.Notice{} }

// Unseen counts the warnings since the messages were last opened.
func (f *Footer) Unseen() int { return f.unseen }

// Messages returns the effect that lists the kept notices, newest first.
func (f *Footer) Messages() pane.Effect {
	if len(f.kept) == 0 {
		return pane.Say("No messages yet.")
	}
	f.unseen = 0
	kept := slices.Clone(f.kept)
	return dialog.Tell(f.env, dialog.Text{Title: "Messages", Width: 110, Rows: func(width int, th *theme.Theme) []string {
		var rows []string
		for _, n := range slices.Backward(kept) {
			rows = append(rows, n.Rows(th, width)...)
		}
		return rows
	}})
}

// Contents is what the footer may show beside a notice.
type Contents struct {
	// Hints are dropped from the end when they do not fit, and Pinned never are.
	Hints, Pinned []keys.Hint
	// Activity is what is going on in the background. A notice hides it.
	Activity string
}

// Draw lays the footer out in width cells. A notice too long for it comes back as rows to put above it.
func (f *Footer) Draw(o Contents, width int) (above []string, row Bar) {
	pinned := f.hints(o.Pinned, width)
	room := width - pinned.width()
	switch rows := f.notice.Rows(f.env.Theme, width-2); {
	case f.notice.Text == "" && o.Activity != "":
		row = Bar{{" " + f.env.Theme.Accent.Render(text.Truncate(o.Activity, room/2)) + " ", keys.Jobs}}
	case f.notice.Text == "":
	case len(rows) == 1 && text.Width(rows[0])+2 <= room:
		row = Bar{{text: " " + rows[0] + " "}}
	case len(rows) == 1:
		return nil, Bar{{text: " " + rows[0]}}
	default:
		if len(rows) > maxNoticeRows {
			rows = append(rows[:maxNoticeRows-1], f.env.Theme.Muted.Render("  … "+f.env.Keys.Press(keys.Messages)+" shows all of it"))
		}
		above = pane.Indent(" ", rows)
	}
	row = append(row, f.hints(o.Hints, room-row.width())...)
	return above, slices.Concat(row, Bar{{text: text.Spaces(max(room-row.width(), 0))}}, pinned)
}

func (f *Footer) hints(hints []keys.Hint, room int) Bar {
	var bar Bar
	th := f.env.Theme
	for _, h := range hints {
		if h.Action != "" {
			h.Key = f.env.Keys.Key(h.Action)
		}
		if h.Key == "" {
			continue
		}
		label := " " + th.Paint(theme.Pen{Attr: theme.Bold}.Over(th.Pens.Accent), h.Key) + " " + th.Paint(th.Pens.Muted, h.Label) + " "
		if room -= text.Width(label); room < 0 {
			break
		}
		bar = append(bar, segment{label, h.Action})
	}
	return bar
}
