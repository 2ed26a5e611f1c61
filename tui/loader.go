package tui

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/pane"
)

type indexReadMsg struct {
	loader    *loader
	workspace *capture.Workspace
	seq       int
	index     *store.Index
	runs      []store.Run
	warnings  []string
	err       error
}

type surveyedMsg struct {
	loader *loader
	seq    int
	// workspace replaces the loader's if the repository was linked or found again meanwhile.
	workspace *capture.Workspace
	pending   *advisor.Pending
	cost      time.Duration
	err       error
}

// loader keeps a project's data up to date. It reads the index at once, so that an entry shows as soon as it is
// recorded. The slower survey of the working tree follows, and only a write starts one while another is running.
type loader struct {
	data *pane.Data
	// cost is how long the last survey took.
	cost time.Duration

	seq                     int
	indexShown, surveyShown int
	// indexDue and surveyDue are the numbers of the first loads that will include the reviewer's own last write.
	indexDue, surveyDue int
	surveying           int
	again               bool
	problem             string
}

func newLoader(w *capture.Workspace) (*loader, error) {
	index, err := w.Timeline.Index()
	if err != nil {
		return nil, err
	}
	return &loader{data: pane.NewData(w, index)}, nil
}

// behind reports whether the data does not yet show the reviewer's own last write.
func (f *loader) behind() bool { return f.indexShown < f.indexDue || f.surveyShown < f.surveyDue }

// refresh reads the index and surveys the working tree again.
func (f *loader) refresh() pane.Effect {
	if f.surveying > 0 {
		f.again = true
		return f.readIndex()
	}
	return pane.All{f.readIndex(), f.survey()}
}

// wrote reloads what a write changed.
func (f *loader) wrote(w *capture.Workspace, survey bool) pane.Effect {
	if w != f.data.Workspace {
		f.data, survey = f.data.WithWorkspace(w), true
	}
	effects := pane.All{f.readIndex()}
	f.indexDue = f.seq
	if survey {
		effects = append(effects, f.survey())
		f.surveyDue = f.seq
	}
	return effects
}

func (f *loader) readIndex() pane.Effect {
	f.seq++
	msg := indexReadMsg{loader: f, workspace: f.data.Workspace, seq: f.seq}
	return pane.Load(func(context.Context) tea.Msg {
		var indexErr, runsErr error
		msg.index, indexErr = msg.workspace.Timeline.Index()
		msg.runs, runsErr = msg.workspace.Timeline.Runs()
		msg.err, msg.warnings = errors.Join(indexErr, runsErr), msg.workspace.Store.Warnings()
		return msg
	})
}

func (f *loader) survey() pane.Effect {
	f.seq++
	f.surveying++
	f.again = false
	msg := surveyedMsg{loader: f, seq: f.seq, workspace: f.data.Workspace}
	return pane.Load(func(ctx context.Context) tea.Msg {
		start := time.Now()
		msg.workspace = reopened(msg.workspace)
		msg.pending, msg.err = advisor.LoadPending(ctx, msg.workspace)
		if msg.err == nil && msg.pending.Survey != nil {
			var stamped int
			if stamped, msg.err = advisor.StampWhatIsSure(msg.workspace, msg.pending.Survey); stamped > 0 && msg.err == nil {
				msg.pending, msg.err = advisor.LoadPending(ctx, msg.workspace)
			}
		}
		msg.cost = time.Since(start)
		return msg
	})
}

// reopened returns a new workspace if the repository has been linked, lost or found again since w was opened. Otherwise
// it returns w.
func reopened(w *capture.Workspace) *capture.Workspace {
	dir := w.Project.RepoPath
	if w.Repo != nil {
		dir = w.Repo.Root
		if _, err := os.Stat(w.Repo.GitDir); err == nil && w.Linked() {
			return w
		}
	}
	if again, err := capture.Open(w.Store, w.Project.ID, dir); err == nil && (again.Repo != nil || w.Repo != nil) {
		return again
	}
	return w
}

func (f *loader) update(msg tea.Msg) pane.Effect {
	switch msg := msg.(type) {
	case indexReadMsg:
		if msg.loader == f {
			return f.indexRead(msg)
		}
	case surveyedMsg:
		if msg.loader == f {
			return f.surveyed(msg)
		}
	}
	return nil
}

func (f *loader) indexRead(msg indexReadMsg) pane.Effect {
	var effects pane.All
	for _, warning := range msg.warnings {
		effects = append(effects, pane.Notice{Level: pane.Warning, Text: warning})
	}
	if msg.seq < f.indexShown {
		return effects
	}
	f.indexShown = msg.seq
	if msg.index != nil && msg.workspace == f.data.Workspace && (msg.index != f.data.Index || !slices.Equal(msg.runs, f.data.Runs)) {
		f.data = f.data.WithIndex(msg.index, msg.runs)
	}
	return append(effects, f.report(msg.err))
}

func (f *loader) surveyed(msg surveyedMsg) pane.Effect {
	f.surveying--
	var effects pane.All
	if msg.seq > f.surveyShown {
		f.surveyShown, f.cost = msg.seq, msg.cost
		f.data = f.data.WithWorkspace(msg.workspace).WithSurvey(msg.pending)
		// A survey can change the store, when it takes in hand edits or pulled entries, so the index is read again.
		effects = pane.All{f.report(msg.err), f.readIndex()}
		if msg.err == nil {
			f.problem = ""
		}
	}
	if f.again && f.surveying == 0 {
		effects = append(effects, f.survey())
	}
	return effects
}

// report warns about an error, unless it is the same as the last one.
func (f *loader) report(err error) pane.Effect {
	if err == nil || err.Error() == f.problem {
		return nil
	}
	f.problem = err.Error()
	return pane.Notice{Level: pane.Warning, Text: f.problem}
}
