package review

import (
	"context"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/pane"
)

// cheapCheck is the longest that a check may take and still be repeated after every survey.
const cheapCheck = 100 * time.Millisecond

type driftCheckedMsg struct {
	check *driftCheck
	// drift is nil if there is none, or it was acknowledged.
	drift *capture.Drift
	cost  time.Duration
}

// driftCheck looks for drift in the entry on screen. The survey is not enough, because it leaves out what happened to a
// teammate's entry before the project was linked.
type driftCheck struct {
	asked version
	drift *capture.Drift
	cost  time.Duration
	// cancel is set while a check runs.
	cancel context.CancelFunc
}

// of returns the drift found in an entry, or nil.
func (c *driftCheck) of(entry *store.Summary) *capture.Drift {
	if c.asked.subject == entry.ID && c.asked.rev == entry.Rev {
		return c.drift
	}
	return nil
}

// cancelUnless stops a running check unless it is for this subject. On a file with a long history, a check can take
// seconds.
func (c *driftCheck) cancelUnless(subject string) {
	if c.cancel != nil && c.asked.subject != subject {
		c.cancel()
		c.asked = version{}
	}
}

func (c *driftCheck) start(w *capture.Workspace, entry *store.Entry, v version) pane.Effect {
	same := c.asked.subject == v.subject && c.asked.rev == v.rev
	if c.cancel != nil || same && (c.asked.surveys == v.surveys || c.cost > cheapCheck) {
		return nil
	}
	if c.asked = v; !same {
		c.drift = nil
	}
	left, cancel := context.WithCancel(context.Background())
	c.cancel = cancel
	return pane.Load(func(ctx context.Context) tea.Msg {
		defer cancel()
		defer context.AfterFunc(ctx, cancel)()
		began := time.Now()
		drift, err := w.DriftOf(left, entry)
		// A repository that cannot be read is reported by the survey.
		if err != nil || drift != nil && drift.Key == entry.DriftSeen {
			drift = nil
		}
		return driftCheckedMsg{c, drift, time.Since(began)}
	})
}

func (c *driftCheck) done(msg driftCheckedMsg) {
	if msg.check == c {
		c.cancel, c.drift, c.cost = nil, msg.drift, msg.cost
	}
}
