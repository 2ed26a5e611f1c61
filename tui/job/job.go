// Package job owns slow work that the reviewer can watch and cancel, such as a
// test or an agent: its output, its progress and the dialog that shows them.
package job

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture"
	"code-timeline/tui/keys"
	"code-timeline/tui/list"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
)

const (
	// A job redraws the screen at most every redrawEvery while it prints, and every tickEvery while it is silent.
	redrawEvery = 30 * time.Millisecond
	tickEvery   = time.Second
	maxWidth    = 132
	minHeight   = 8
	maxHeight   = 32
)

// DoneMsg reports that a job ended.
type DoneMsg struct {
	Saved pane.Saved
	Err   error
}

type progressMsg struct{ job *Job }

// Job is one run. It is also the dialog that shows it.
type Job struct {
	env     *pane.Env
	spec    pane.Job
	out     output
	started time.Time
	stop    chan struct{}
	ended   chan struct{}

	lines []string
	first int
	// bottom is the number of the line after the last on screen, or 0 to follow the output.
	bottom int
	// result is set once the job has ended.
	result        *pane.Notice
	cancelled     bool
	width, height int
}

// Start returns a job and the effect that runs it.
func Start(env *pane.Env, spec pane.Job, w *capture.Workspace) (*Job, pane.Effect) {
	j := &Job{env: env, spec: spec, started: env.Now(), stop: make(chan struct{}), ended: make(chan struct{})}
	j.out.wrote = make(chan struct{}, 1)
	run := pane.Load(func(ctx context.Context) tea.Msg {
		defer close(j.ended)
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		go func() {
			select {
			case <-j.stop:
				cancel()
			case <-ctx.Done():
			}
		}()
		saved, err := spec.Do(ctx, w, &j.out)
		return DoneMsg{saved, err}
	})
	return j, pane.All{run, pane.Load(j.await)}
}

func (j *Job) await(context.Context) tea.Msg {
	select {
	case <-j.ended:
		return nil
	case <-j.out.wrote:
		time.Sleep(redrawEvery)
	case <-time.After(tickEvery):
	}
	return progressMsg{j}
}

// Progress takes in new output.
func (j *Job) Progress(msg tea.Msg) pane.Effect {
	if msg, ok := msg.(progressMsg); ok && msg.job == j && j.Running() {
		j.lines, j.first = j.out.snapshot()
		return pane.Load(j.await)
	}
	return nil
}

// Finish records how the job ended, and returns the notice that says so.
func (j *Job) Finish(msg DoneMsg) pane.Notice {
	j.lines, j.first = j.out.snapshot()
	result := pane.Notice{Level: pane.Success, Text: msg.Saved.Text}
	switch {
	case msg.Err != nil && j.cancelled:
		result = pane.Say("Cancelled: %s", j.spec.Title)
	case msg.Err != nil:
		result = pane.Fail(msg.Err)
	}
	j.result = &result
	return result
}

// Running reports whether the job has yet to finish.
func (j *Job) Running() bool { return j.result == nil }

// Cancel asks the job to stop.
func (j *Job) Cancel() {
	if j.Running() && !j.cancelled {
		j.cancelled = true
		close(j.stop)
	}
}

// Ended is closed once the job's work has returned.
func (j *Job) Ended() <-chan struct{} { return j.ended }

// Title names the job, as inert text.
func (j *Job) Title() string { return text.Line(j.spec.Title) }

// Clock returns a spinner and how long the job has been running.
func (j *Job) Clock() string {
	elapsed := max(j.env.Now().Sub(j.started).Truncate(time.Second), 0)
	return fmt.Sprintf("%c %s", []rune("◐◓◑◒")[elapsed/time.Second%4], elapsed)
}

// Latest returns the last line of output that is not blank.
func (j *Job) Latest() string {
	for _, line := range slices.Backward(j.lines) {
		if line = strings.TrimSpace(line); line != "" {
			return line
		}
	}
	return ""
}

// Layout implements pane.Dialog.
func (j *Job) Layout(width, height int) int {
	j.width = min(width, maxWidth)
	rows := 2 + len(j.resultRows())
	for i := 0; i < len(j.lines) && rows < maxHeight; i++ {
		rows += len(j.wrap(i))
	}
	j.height = min(max(rows, minHeight), maxHeight, height)
	return 0
}

// Typing implements pane.Dialog.
func (j *Job) Typing() bool { return false }

// leavingActions holds the actions that close a finished job's dialog and are then carried out.
var leavingActions = []keys.Action{
	keys.ShowPending, keys.ShowHistory, keys.ShowRejected, keys.ShowGit, keys.ShowProjects, keys.Help, keys.Palette, keys.Undo,
}

func (j *Job) offersNext() bool {
	return j.spec.Next.Action != "" && !j.Running() && j.result.Level == pane.Success
}

// Key implements pane.Dialog.
func (j *Job) Key(key tea.KeyMsg) (pane.Effect, bool) {
	scope := keys.ScopeGlobal
	if j.offersNext() {
		scope = j.env.Keys.ScopeOf(j.spec.Next.Action)
	}
	action, _ := j.env.Keys.Lookup(scope, keys.Name(key))
	switch {
	case !j.Running() && slices.Contains(leavingActions, action), j.offersNext() && action == j.spec.Next.Action:
		return pane.Press(action), true
	case j.Running() && (keys.Latin(keys.Name(key)) == "x" || action == keys.Back && j.spec.Watch):
		j.Cancel()
	case action == keys.Open || action == keys.Back || action == keys.Quit || action == keys.Jobs:
		return nil, true
	case action == keys.Copy:
		return pane.Copy{Text: strings.Join(j.lines, "\n") + "\n", What: "the output"}, false
	}
	rows, _ := list.Distance(action, j.height-2, len(j.lines))
	j.scroll(rows)
	return nil, false
}

func (j *Job) end() int {
	if j.bottom == 0 {
		return len(j.lines)
	}
	return min(max(j.bottom-j.first, 1), len(j.lines))
}

func (j *Job) scroll(rows int) {
	// The top is reached when the lines above the end just fill the dialog.
	top, filled := 0, 0
	for ; top < len(j.lines) && filled < j.height-2; top++ {
		filled += len(j.wrap(top))
	}
	if filled > j.height-2 {
		top--
	}
	end := max(j.end()+rows, top, 1)
	if j.bottom = j.first + end; end >= len(j.lines) {
		j.bottom = 0
	}
}

func (j *Job) wrap(line int) []string { return text.Wrap(j.lines[line], max(j.width-4, 1)) }

// Mouse implements pane.Dialog.
func (j *Job) Mouse(event tea.MouseMsg) (pane.Effect, bool) {
	j.scroll(pane.Wheel(event))
	return nil, false
}

// Hints implements pane.Dialog.
func (j *Job) Hints() []keys.Hint {
	rest := []keys.Hint{{Key: "↑↓", Label: "scroll"}, keys.Offer(keys.Copy, "copy")}
	switch {
	case j.offersNext():
		return append([]keys.Hint{keys.Offer(keys.Back, "close"), j.spec.Next}, rest...)
	case !j.Running():
		return append([]keys.Hint{keys.Offer(keys.Back, "close")}, rest...)
	case j.spec.Watch:
		return append([]keys.Hint{keys.Offer(keys.Back, "cancel"), keys.Offer(keys.Open, "keep running in the background")}, rest...)
	}
	return append([]keys.Hint{{Key: "x", Label: "cancel"}, keys.Offer(keys.Back, "keep running in the background")}, rest...)
}

func (j *Job) resultRows() []string {
	if j.Running() {
		return nil
	}
	return append(make([]string, min(len(j.lines), 1)), j.result.Rows(j.env.Theme, j.width-4)...)
}

// View implements pane.Dialog.
func (j *Job) View() []string {
	th := j.env.Theme
	frame := theme.Frame{Title: th.Strong.Render(j.Title()), Width: j.width, Height: j.height, Focused: true}
	var rows []string
	switch {
	case !j.Running() && j.bottom == 0:
		rows = j.resultRows()
	case j.Running() && j.cancelled:
		frame.Status = th.Warn.Render("cancelling…")
	case j.Running():
		frame.Status = th.Accent.Render("running " + j.Clock())
	}
	if j.Running() && len(j.lines) == 0 {
		rows = []string{th.Muted.Render("No output yet.")}
	}
	for i := j.end() - 1; i >= 0 && len(rows) < j.height-2; i-- {
		rows = append(j.wrap(i), rows...)
	}
	return th.Frame(frame, pane.Indent(" ", rows[min(max(len(rows)-(j.height-2), 0), len(rows)):]))
}
