// Package bar owns the reviewer's first and last rows: the header with the tabs
// and their counts, and the footer with the keys and the latest notice.
package bar

import (
	"fmt"
	"slices"
	"strings"

	"code-timeline/store"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
)

// segment is a styled part of a bar, and what a click on it does.
type segment struct {
	text   string
	action keys.Action
}

// Bar is a drawn row that can be clicked.
type Bar []segment

func (b Bar) String() string {
	var row strings.Builder
	for _, s := range b {
		row.WriteString(s.text)
	}
	return row.String()
}

func (b Bar) width() int { return text.Width(b.String()) }

// At returns the action under a column, or "".
func (b Bar) At(x int) keys.Action {
	for _, s := range b {
		if x -= text.Width(s.text); x < 0 {
			return s.action
		}
	}
	return ""
}

// Header is what the first row says.
type Header struct {
	// Data is nil while no project is open.
	Data *pane.Data
	// Active is the action that shows the pane on screen.
	Active keys.Action
	// Advice is the most pressing of AdviceCount items of git advice.
	Advice      string
	AdviceCount int
	// Job is the clock of a running job.
	Job      string
	Warnings int
}

// detail is how much the header shows. Draw tries each level in turn until the header fits the screen.
type detail int

const (
	everything detail = iota
	oneRun
	shortAdvice
	noAdvice
	shortBadges
	shortNames
	signsOnly
	shortRejected
	bareTabs
	leastDetail
)

const shortAdviceWidth = 19

// Draw lays the header out in width cells.
func (h Header) Draw(env *pane.Env, width int) Bar {
	if h.Data == nil {
		return Bar{{text: " " + env.Theme.Brand.Render("ct")}}
	}
	for d := everything; ; d++ {
		left, right := slices.Concat(h.identity(env, d), h.tabs(env, d)), h.badges(env, d)
		if gap := width - left.width() - right.width(); gap > 0 || d == leastDetail {
			return slices.Concat(left, Bar{{text: text.Spaces(max(gap, 0))}}, right)
		}
	}
}

func (h Header) identity(env *pane.Env, d detail) Bar {
	if d == leastDetail {
		return nil
	}
	th, w, limit := env.Theme, h.Data.Workspace, 28
	if d >= shortNames {
		limit = 10
	}
	bar := Bar{{" " + th.Brand.Render(text.Truncate(text.Line(w.Project.Name), limit)) + " ", keys.ShowProjects}}
	if survey := h.Data.Pending.Survey; survey != nil {
		git := survey.Git
		branch := text.Truncate(text.Line(git.Branch), limit)
		if branch == "" {
			branch = git.Commit[:min(len(git.Commit), 7)]
		}
		if d < shortNames {
			branch = "⎇ " + branch
		}
		label := th.Muted.Render(branch)
		if git.Ahead > 0 {
			label += th.Accent.Render(fmt.Sprintf(" ↑%d", git.Ahead))
		}
		if git.Behind > 0 {
			label += th.Warn.Render(fmt.Sprintf(" ↓%d", git.Behind))
		}
		if git.Operation != "" {
			label += " " + th.Warn.Render(git.Operation)
		}
		bar = append(bar, segment{label + " ", keys.ShowGit})
	}
	return bar
}

func (h Header) tabs(env *pane.Env, d detail) Bar {
	th, counts, advised := env.Theme, h.Data.Counts, ""
	if h.AdviceCount > 0 {
		advised = fmt.Sprint(h.AdviceCount)
	}
	tabs := []struct {
		action      keys.Action
		name, count string
	}{
		{keys.ShowPending, "Pending", fmt.Sprint(counts.Pending)}, {keys.ShowHistory, "History", fmt.Sprint(counts.History)},
		{keys.ShowRejected, "Rejected", fmt.Sprint(counts.Rejected)}, {keys.ShowGit, "Git", advised}, {keys.ShowDiff, "Diff", ""},
	}
	var bar Bar
	for _, tab := range tabs {
		key, label := env.Keys.Key(tab.action), strings.TrimSpace(tab.name+" "+tab.count)
		switch {
		case tab.action == h.Active:
			label = th.ActiveTab.Render(" " + key + " " + label + " ")
		case d >= bareTabs:
			label = th.Muted.Render(" " + key + " ")
		case d == shortRejected && tab.action == keys.ShowRejected:
			label = th.Muted.Render(" " + key + " Rej ")
		default:
			label = th.Muted.Render(" "+key+" ") + th.Tab.Render(label+" ")
		}
		if d < shortBadges {
			label = " " + label
		}
		bar = append(bar, segment{label, tab.action})
	}
	if h.Advice != "" && d < noAdvice {
		advice := text.Line(h.Advice)
		if d == shortAdvice {
			advice = text.Truncate(advice, shortAdviceWidth)
		}
		bar = append(bar, segment{th.Muted.Render(" → " + advice), keys.ShowGit})
	}
	return bar
}

func (h Header) badges(env *pane.Env, d detail) Bar {
	th, w := env.Theme, h.Data.Workspace
	var bar Bar
	add := func(label string, action keys.Action) {
		if d < shortBadges {
			label = " " + label
		}
		bar = append(bar, segment{label + " ", action})
	}
	worded := func(sign, words string) string {
		if d >= signsOnly {
			return sign
		}
		return sign + " " + words
	}
	switch {
	case w.Repo == nil && d >= signsOnly:
		add(th.Warn.Render("no repo"), keys.Link)
	case w.Repo == nil:
		add(th.Warn.Render("repository not found"), keys.Link)
	case !w.Linked():
		add(th.Warn.Render("not linked"), keys.Link)
	}
	if h.Job != "" {
		add(th.Accent.Render(h.Job), keys.Jobs)
	}
	if h.Warnings > 0 {
		add(th.Warn.Render(worded(fmt.Sprintf("⚠ %d", h.Warnings), "("+env.Keys.Press(keys.Messages)+")")), keys.Messages)
	}
	if n := len(h.Data.Pending.Failing); n > 0 {
		add(th.Bad.Render(worded(fmt.Sprintf("✗ %d", n), "failing")), keys.ShowPending)
	}
	if len(h.Data.Runs) > 0 {
		add(h.qa(env, d), keys.ShowRuns)
	}
	return bar
}

// qaStripRuns is how many runs the strip shows when there is room.
const qaStripRuns = 5

func (h Header) qa(env *pane.Env, d detail) string {
	th, runs := env.Theme, h.Data.Runs
	shown := runs[len(runs)-1:]
	if d == everything {
		shown = runs[max(len(runs)-qaStripRuns, 0):]
	}
	strip := th.Muted.Render("QA")
	if d < shortNames {
		strip += " "
	}
	for _, run := range shown {
		strip += RunSign(env, run)
	}
	if last := runs[len(runs)-1]; d < shortBadges {
		where := text.Truncate(text.Line(last.Environment), 14)
		strip += " " + th.Muted.Render(strings.TrimSpace(where+" "+pane.Age(env.Now(), last.At)))
	}
	return strip
}

// RunSign returns the sign of a QA run's result.
func RunSign(env *pane.Env, run store.Run) string {
	if run.Result == store.RunPass {
		return env.Theme.Good.Render("✓")
	}
	return env.Theme.Bad.Render("✗")
}
