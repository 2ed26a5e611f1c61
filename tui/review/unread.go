package review

import (
	"context"
	"fmt"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor/netdiff"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	unreadKey   = "unread"
	unreadTitle = "New since you looked"
)

// unread is the state of Pending's row "New since you looked". The row appears when the person has read some of a
// branch, but not all.
type unread struct {
	// news is nil while there is nothing to offer.
	news *netdiff.News
	// asked is the data for which news was worked out, or is being worked out.
	asked   *pane.Data
	loading bool
}

type unreadFoundMsg struct {
	into *unread
	news *netdiff.News
}

// syncUnread works out what is unread whenever there is new data.
func (l *entryList) syncUnread(msg tea.Msg, data *pane.Data) pane.Effect {
	u := &l.unread
	if msg, ok := msg.(unreadFoundMsg); ok && msg.into == u {
		if (u.news == nil) != (msg.news == nil) {
			l.data = nil // The rows are built again when they are next used.
		}
		u.loading, u.news = false, msg.news
	}
	if u.loading || u.asked == data || data.Pending.Survey == nil || !data.Workspace.Linked() {
		return nil
	}
	u.loading, u.asked = true, data
	return pane.Load(func(ctx context.Context) tea.Msg {
		news, _ := netdiff.SinceRead(ctx, data.Workspace) // The Diff tab says why a branch cannot be compared.
		return unreadFoundMsg{u, news}
	})
}

// OffersUnread reports whether Pending has the row for what is new since the person looked.
func (p *Pane) OffersUnread() bool { return p.browser.lists[Pending].unread.news != nil }

func (l *entryList) onUnread() bool { return l.rows.CurrentKey() == unreadKey }

// unreadView is drawn in place of the detail while the cursor is on the row "New since you looked".
func (l *entryList) unreadView(width, height int) []string {
	news := l.unread.news
	advice := fmt.Sprintf("You have read some of %s. Left to read: %s, +%d −%d. %s shows just those lines, with their reasons. Reading them reviews their entries.",
		text.Line(news.Title), text.Count(news.Files, "file"), news.Added, news.Removed, l.env.Keys.Press(keys.Open))
	return l.env.Theme.Frame(theme.Frame{Width: width, Height: height}, l.env.Empty(width-2, height-2, unreadTitle, advice))
}
