package review

import (
	"context"
	"maps"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// history lists the changes, oldest first, with a heading for each day and for each commit within it.
func (b *builder) history(index *store.Index, zone *time.Location) {
	var nextDay time.Time
	// run holds the entries since the last commit's heading.
	var run []*store.Summary
	b.rows = slices.Grow(b.rows, len(index.All())*5/4)
	for _, entry := range index.All() {
		if entry.Status != store.StatusChange || !b.filter.admits(act.Entry{Summary: entry}) {
			continue
		}
		newDay := !entry.Date.Before(nextDay)
		if len(run) > 0 && (newDay || entry.Commit != run[0].Commit) {
			b.inOrder(run)
			run = run[:0]
		}
		if newDay {
			nextDay = midnight(entry.Date.In(zone)).AddDate(0, 0, 1)
			b.rows = append(b.rows, row{kind: dayRow, first: entry})
		}
		if len(run) == 0 {
			b.rows = append(b.rows, row{kind: commitRow, label: entry.Commit})
		}
		run = append(run, entry)
	}
	if len(run) > 0 {
		b.inOrder(run)
	}
}

func midnight(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, t.Location())
}

func dayLabel(now, then time.Time) string {
	switch day, today := midnight(then.In(now.Location())), midnight(now); {
	case day.Equal(today):
		return "Today"
	case day.Equal(today.AddDate(0, 0, -1)):
		return "Yesterday"
	case day.Year() == today.Year():
		return day.Format("Monday 2 January")
	default:
		return day.Format("Monday 2 January 2006")
	}
}

// commitSubjects holds the first lines of the commits that History has had on screen.
type commitSubjects struct {
	// known has "" for a commit that this clone lacks.
	known   map[string]string
	loading bool
}

type subjectsReadMsg struct {
	into     *commitSubjects
	subjects map[string]string
}

// syncSubjects asks git for the subject lines of the commits on screen that are not known yet.
func (l *entryList) syncSubjects(msg tea.Msg) pane.Effect {
	c := &l.subjects
	if msg, ok := msg.(subjectsReadMsg); ok && msg.into == c {
		c.loading = false
		maps.Copy(msg.subjects, c.known)
		c.known = msg.subjects
	}
	if c.loading || l.data == nil || l.data.Surveys == 0 || l.data.Workspace.Repo == nil {
		return nil
	}
	subjects, r := map[string]string{}, l.data.Workspace.Repo
	for _, row := range l.rows.Visible() {
		if _, known := c.known[row.label]; row.kind == commitRow && row.label != "" && !known {
			subjects[row.label] = ""
		}
	}
	if len(subjects) == 0 {
		return nil
	}
	c.loading = true
	return pane.Load(func(ctx context.Context) tea.Msg {
		// If git cannot give a commit's subject, its heading shows only the id.
		present, _ := r.Existing(ctx, slices.Collect(maps.Keys(subjects)))
		found, _ := r.SubjectsOf(ctx, present)
		maps.Copy(subjects, found)
		return subjectsReadMsg{c, subjects}
	})
}

func (l *entryList) commitLabel(commit string, width int) string {
	th := l.env.Theme
	if commit == "" {
		return th.Muted.Render("┄ no commit")
	}
	return th.Muted.Render("● " + text.Line(commit[:min(len(commit), 7)]) + " " + clip(l.subjects.known[commit], width))
}
