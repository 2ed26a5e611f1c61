package review

import (
	"context"
	"reflect"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/capture"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/theme"
)

// version is everything that a loaded page depends on. When the wanted version differs from the one shown, the page is
// loaded again.
type version struct {
	page, subject, rev, drift string
	topic, revertedBy         string
	surveys                   int
	foldMoves                 bool
}

type loadedMsg struct {
	reader  *reader
	version version
	content *content
	// page is nil if the content is what the reader already shows.
	page *code.Page
	err  error
}

// reader keeps a code viewer showing one subject. It runs one load at a time,
// so scrolling through a list loads where the cursor rests, not all that it passed.
type reader struct {
	env            *pane.Env
	viewer         *code.Viewer
	notesByDefault bool
	// keepsMarks is set in Pending, where one press too many must not clear a mark.
	keepsMarks bool
	// compact is set while the reader has only a few rows, under the list on a narrow screen.
	compact bool

	data    *pane.Data
	subject act.Subject
	// path is the file of the full-file view, and page identifies what is wanted on screen.
	path, page string
	// arrive runs once the page has loaded.
	arrive func()

	shown   version
	content *content
	err     error
	loading bool

	oldDrift driftCheck

	width, height int
}

// open shows a subject. If that page is already showing, the place in it is kept.
func (r *reader) open(s act.Subject, path string) {
	page := s.Key() + "\x00" + path
	if page != r.page {
		r.page, r.arrive = page, nil
	}
	r.subject, r.path = s, path
}

// forget empties the reader, so that the next page starts afresh and nothing stale shows meanwhile.
func (r *reader) forget() {
	r.viewer.Show(nil)
	r.page, r.shown, r.content = "", version{}, nil
}

// onArrival runs f once the wanted page shows, which may be now.
func (r *reader) onArrival(f func()) {
	if r.showing() {
		f()
	} else {
		r.arrive = f
	}
}

// goToOwnThread scrolls to a subject that is a thread, since its page is the whole file.
func (r *reader) goToOwnThread() {
	thread, ok := r.subject.(act.Thread)
	if !ok {
		return
	}
	r.onArrival(func() {
		r.viewer.Do(code.Top)
		for r.viewer.Do(code.NextThread) {
			if at := r.viewer.Target().Thread; at != nil && at.Thread.ID == thread.Thread.ID {
				return
			}
		}
	})
}

func (r *reader) drift() *capture.Drift {
	e, ok := r.subject.(act.Entry)
	if !ok {
		return nil
	}
	if d := driftOf(r.data, e.ID); d != nil {
		return d
	}
	return r.oldDrift.of(e.Summary)
}

func (r *reader) wanted() version {
	v := version{page: r.page, subject: r.subject.Key(), surveys: r.data.Surveys, foldMoves: r.env.FoldMoves}
	if e, ok := r.subject.(act.Entry); ok {
		v.rev = e.Rev
		if topic := r.data.Index.Topics().Of(e.ID); topic != nil && topic.Named {
			v.topic = topic.Name
		}
		if reverter := r.data.Reverts[e.ID]; reverter != nil {
			v.revertedBy = reverter.ID
		}
	}
	if d := r.drift(); d != nil {
		v.drift = d.Key
	}
	return v
}

func (r *reader) blank() bool { return r.subject.Key() == "" && r.path == "" }

// ready reports whether an action may run. Moving needs only the right page; anything else needs it up to date.
func (r *reader) ready(action keys.Action) bool {
	if _, moves := pane.ViewerAction(action); moves && action != keys.NextThread && action != keys.PrevThread {
		return r.blank() || r.shown.page == r.page
	}
	return r.blank() || r.shown == r.wanted()
}

func (r *reader) update(msg tea.Msg) pane.Effect {
	switch msg := msg.(type) {
	case loadedMsg:
		if msg.reader == r {
			r.loaded(msg)
		}
	case driftCheckedMsg:
		r.oldDrift.done(msg)
	}
	r.applyNotes()
	return pane.Background(r.viewer.Update(msg))
}

// applyNotes shows or hides the explanations as the session remembers them for the entry.
func (r *reader) applyNotes() {
	if shown := r.env.Session.Explained(r.shown.subject, r.notesByDefault); shown != r.viewer.NotesShown() {
		r.viewer.ShowNotes(shown)
	}
}

// sync starts whatever load the subject calls for.
func (r *reader) sync() pane.Effect {
	r.oldDrift.cancelUnless(r.subject.Key())
	want := r.wanted()
	switch e, isEntry := r.subject.(act.Entry); {
	case r.loading || r.blank():
		return nil
	case r.shown != want:
		return r.load(want)
	case !isEntry || !e.IsChange() || r.content == nil || r.data.Pending.Survey == nil || r.content.facts.state == capture.StateLive:
		return nil
	}
	return r.oldDrift.start(r.data.Workspace, r.content.entry, want)
}

func (r *reader) load(v version) pane.Load {
	r.loading = true
	q := request{workspace: r.data.Workspace, keys: r.env.Keys, subject: r.subject, path: r.path, facts: facts{state: capture.StateUnknown, drift: r.drift()}}
	if q.foldMoves = v.foldMoves; v.surveys > 0 {
		q.index = r.data.Index
	}
	survey := r.data.Pending.Survey
	if e, ok := r.subject.(act.Entry); ok && survey != nil {
		q.facts.state, q.facts.reformatted = survey.State(e.ID), survey.Reformatted(e.ID)
	}
	q.facts.person, q.facts.topic, q.facts.revertedBy = r.data.Person(), v.topic, r.data.Reverts[v.subject]
	var showing *content
	if r.shown.page == v.page {
		showing = r.content
	}
	return func(ctx context.Context) tea.Msg {
		msg := loadedMsg{reader: r, version: v}
		if msg.content, msg.err = q.load(ctx); msg.err != nil {
			return msg
		}
		if reflect.DeepEqual(msg.content, showing) {
			msg.content = showing
		} else {
			msg.page = code.Prepare(q.document(ctx, v.page, msg.content))
		}
		return msg
	}
}

func (r *reader) loaded(msg loadedMsg) {
	r.loading = false
	if msg.version.page != r.page || msg.page == nil && msg.err == nil && msg.content != r.content {
		return
	}
	r.shown, r.content, r.err = msg.version, msg.content, msg.err
	if msg.page != nil {
		r.viewer.Show(msg.page)
	}
	r.applyNotes()
	if arrive := r.arrive; arrive != nil && msg.err == nil {
		r.arrive = nil
		arrive()
	}
}

func (r *reader) showing() bool {
	return !r.blank() && r.content != nil && r.shown.page == r.page
}

func (r *reader) layout(width, height int, focused bool) {
	r.width, r.height = width, height
	r.viewer.SetTheme(r.env.Theme)
	r.viewer.SetSize(max(width-2, 1), max(height-2, 1))
	r.viewer.SetFocus(focused)
}

func (r *reader) view(title string, focused bool) []string {
	th := r.env.Theme
	frame := theme.Frame{Title: title, Width: r.width, Height: r.height, Focused: focused}
	switch {
	case r.shown.page != r.page:
		// The last page stays up for the moment that the next takes to load, which spares a flicker.
		frame.Status = th.Muted.Render("loading…")
		if r.content == nil {
			return th.Frame(frame, nil)
		}
	case r.err != nil:
		return th.Frame(frame, r.env.Empty(r.width-2, r.height-2, "This cannot be shown", r.err.Error()))
	case r.viewer.Status() != "":
		frame.Status = th.Muted.Render(r.viewer.Status())
	}
	if r.compact {
		rows, _ := r.viewer.CompactRows()
		return th.Frame(frame, rows)
	}
	return th.Frame(frame, r.viewer.Rows())
}
