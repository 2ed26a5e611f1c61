package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/dialog"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
	"code-timeline/tui/text"
	"code-timeline/tui/theme"
	"code-timeline/tui/tree"
)

// treeBesideAt is the width from which the tree can stand beside the file.
const treeBesideAt = 60

type filesCollectedMsg struct {
	view  *fileView
	from  collection
	files []*tree.File
}

// collection is what the tree's files were gathered from.
type collection struct {
	data     *pane.Data
	proposal *store.Summary
}

// fileView is the full-file view: the tree, the entry's reason, and the file.
type fileView struct {
	env  *pane.Env
	file reader
	tree *tree.Tree
	// treeWhenWide and treeWhenNarrow say whether the tree shows while it does not have the focus.
	treeWhenWide, treeWhenNarrow bool
	inTree                       bool
	collected                    collection
	collecting                   bool
	// leave goes back to where the reviewer was before jumping to an entry from a line's history. It is nil if there
	// was no such jump.
	leave func()
	// askedLine is the line given on the command line. It is kept until the first survey says whether that line is
	// unexplained.
	askedLine int

	width, treeWidth, reasonRows int
}

// open shows a subject in one of its files. That is path or an earlier name of it, or else the subject's first file.
func (v *fileView) open(s act.Subject, path string) {
	if paths := s.Paths(); len(paths) > 0 && !slices.Contains(paths, path) {
		path = v.formerName(s, path, paths)
	}
	v.leave, v.askedLine = nil, 0
	v.file.open(s, path)
	v.file.goToOwnThread()
}

// visit shows a line under the entry that wrote it, and sets leave to come back.
func (v *fileView) visit(s act.Subject, path string, line int) {
	r := &v.file
	from, fromPath, place, earlier := r.subject.Key(), r.path, r.viewer.Place(), v.leave
	v.open(s, path)
	r.onArrival(func() { r.viewer.GoTo(path, line) })
	v.leave = func() {
		v.open(find(r.data, from), fromPath)
		r.onArrival(func() { r.viewer.Restore(place) })
		v.leave = earlier
	}
}

// formerName finds which of an entry's paths was later renamed to path; failing that, its first.
func (v *fileView) formerName(s act.Subject, path string, paths []string) string {
	if _, isEntry := s.(act.Entry); !isEntry {
		return paths[0]
	}
	names := []string{path}
	for i := 0; i < len(names); i++ {
		for _, entry := range v.file.data.Index.Touching(names[i]) {
			for _, f := range entry.Files {
				if f.Path == names[i] && f.OldPath != "" && !slices.Contains(names, f.OldPath) {
					names = append(names, f.OldPath)
				}
			}
		}
		if slices.Contains(paths, names[i]) {
			return names[i]
		}
	}
	return paths[0]
}

// follow takes in new data. The file stays on screen even if its subject is gone.
func (v *fileView) follow(data *pane.Data) {
	r := &v.file
	if data != r.data {
		before := r.subject
		r.data, r.subject = data, find(data, before.Key())
		if u, ok := before.(act.Unexplained); ok && r.subject.Key() == "" {
			r.subject = successor(allChanges(data), u.Span)
		}
	}
	if v.askedLine > 0 && data.Surveys > 0 {
		if r.subject.Key() == "" {
			r.subject = changeAt(data, r.path, v.askedLine)
		}
		v.askedLine = 0
	}
	if r.showing() {
		v.tree.SetOpen(r.content.today(r.path), r.subject.Key())
	}
}

func (v *fileView) update(msg tea.Msg) pane.Effect {
	if msg, ok := msg.(filesCollectedMsg); ok && msg.view == v {
		v.collecting, v.collected = false, msg.from
		v.tree.SetFiles(msg.files)
	}
	return v.file.update(msg)
}

func (v *fileView) sync() pane.Effect {
	want := collection{data: v.file.data}
	if e, ok := v.file.subject.(act.Entry); ok && !e.IsChange() {
		want.proposal = e.Summary
	}
	if v.collecting || v.collected == want {
		return v.file.sync()
	}
	v.collecting = true
	return pane.All{v.file.sync(), pane.Load(func(context.Context) tea.Msg {
		return filesCollectedMsg{view: v, from: want, files: tree.Collect(want.data, want.proposal)}
	})}
}

func (v *fileView) treeShown() *bool {
	if v.width >= sideBySideAt {
		return &v.treeWhenWide
	}
	return &v.treeWhenNarrow
}

func (v *fileView) layout(width, height int) {
	v.width, v.treeWidth, v.reasonRows = width, 0, 0
	switch {
	case width < treeBesideAt && v.inTree:
		v.treeWidth = width
	case width >= treeBesideAt && (v.inTree || *v.treeShown()):
		v.treeWidth = min(max(width/4, 28), 44)
	}
	if height >= stackedAt {
		v.reasonRows = 2 + min(height/9, 2+height/44)
	}
	v.tree.SetSize(v.treeWidth, height)
	if v.treeWidth < width {
		v.file.layout(width-v.treeWidth, height-v.reasonRows, !v.inTree)
	}
}

func (v *fileView) view() []string {
	if v.treeWidth == v.width {
		return v.tree.View(true)
	}
	th, r := v.env.Theme, &v.file
	title := th.Strong.Render("Full file")
	if paths := r.subject.Paths(); len(paths) > 1 {
		title += th.Muted.Render(fmt.Sprintf(" %d of %d", slices.Index(paths, r.path)+1, len(paths)))
	}
	if v.reasonRows == 0 && r.subject.Key() != "" {
		title += th.Muted.Render(" · " + r.subject.Label())
	}
	rows := append(v.reason(), r.view(title, !v.inTree)...)
	if v.treeWidth == 0 {
		return rows
	}
	return pane.Beside(v.tree.View(v.inTree), rows)
}

// reason draws the strip that keeps the entry's reason in sight while its file scrolls.
func (v *fileView) reason() []string {
	th, s, width, height := v.env.Theme, v.file.subject, v.file.width, max(v.reasonRows-2, 0)
	frame := theme.Frame{Width: width, Height: v.reasonRows}
	if s.Key() != "" {
		frame.Title = sign(v.env, s) + " " + th.Strong.Render(s.Label())
	}
	style, reason := th.Muted, "No entry is selected for this file."
	switch s := s.(type) {
	case act.Entry:
		if style, reason = th.Text, ""; v.file.content != nil {
			reason = v.file.content.gist
		}
		parts := []string{stateLabel(th, s.Summary, v.env.Person)}
		if v.file.drift() != nil {
			parts = append(parts, th.Warn.Render("≠ drift"))
		}
		if s.IsChange() {
			parts = append(parts, testLabel(th, s.Test, v.file.content != nil && len(v.file.content.stale) > 0))
		}
		frame.Status = strings.Join(append(parts, th.Muted.Render(pane.Ago(v.env.Now(), s.Date))), th.Faint.Render(" · "))
	case act.Unexplained:
		reason, frame.Status = "No entry explains the highlighted lines.", th.Warn.Render("? unexplained")
	case act.Thread:
		reason = "A comment on lines that belong to no entry."
	}
	rows := text.Wrap(clip(reason, width*(height+1)), max(width-4, 1))
	if len(rows) > height && height > 0 {
		rows[height-1] = text.Truncate(rows[height-1]+" "+rows[height]+"…", max(width-4, 1))
	}
	for i := range rows[:min(len(rows), height)] {
		rows[i] = " " + style.Render(rows[i])
	}
	return th.Frame(frame, rows)
}

func (v *fileView) ready(action keys.Action) bool {
	return v.collected.data != nil && v.file.ready(action)
}

func (v *fileView) do(action keys.Action, advance pane.Effect) (pane.Effect, bool) {
	switch {
	case action == keys.NextPane:
		v.inTree = !v.inTree
	case action == keys.Tree:
		*v.treeShown() = v.treeWidth == 0
		v.inTree = v.treeWidth == 0 && v.width < sideBySideAt
	case action == keys.NextFile:
		return v.stepFile(1), true
	case action == keys.PrevFile:
		return v.stepFile(-1), true
	case v.inTree && action == keys.Search:
		return v.findFile(), true
	case v.inTree && action == keys.Open:
		v.choose()
	case v.inTree && v.tree.Do(action):
	case action == keys.Open:
		if unfolds(v.file.focus(true).At) {
			v.file.viewer.Do(code.Toggle)
		}
	default:
		return v.file.do(action, !v.inTree, advance)
	}
	return nil, true
}

// back ends the innermost thing that is open: the tree's filter or focus, a selection or search, or a visit. It reports
// whether there was one.
func (v *fileView) back() bool {
	switch {
	case v.tree.Filtered():
		v.tree.Filter("")
	case v.inTree:
		v.inTree = false
	case v.file.viewer.Cancel():
	case v.leave != nil:
		v.leave()
	default:
		return false
	}
	return true
}

func (v *fileView) stepFile(direction int) pane.Effect {
	paths := v.file.subject.Paths()
	at := slices.Index(paths, v.file.path) + direction
	if at < 0 || at >= len(paths) {
		return pane.Say("This entry has no more files in that direction. %s opens the tree.", v.env.Keys.Press(keys.NextPane))
	}
	v.open(v.file.subject, paths[at])
	return nil
}

func (v *fileView) findFile() pane.Effect {
	return dialog.Find(v.env, dialog.Query{
		Subject: "file names",
		Step:    v.tree.Move,
		Change:  func(query string) string { return text.Count(v.tree.Filter(query), "file") },
		Done: pane.Call(func() pane.Effect {
			if v.tree.Filtered() {
				v.choose()
				v.tree.Filter("")
			}
			return nil
		}),
	})
}

// choose opens the node under the tree's cursor. A file opens with the current
// entry if that touched it, else with its unexplained lines or its newest entry.
func (v *fileView) choose() {
	node, ok := v.tree.Current()
	if !ok || node.File == nil {
		v.tree.Do(keys.Fold)
		return
	}
	s, entries := v.file.subject, node.File.Entries
	switch {
	case node.Entry != nil:
		s = act.Entry{Summary: node.Entry}
	case slices.ContainsFunc(entries, func(e *store.Summary) bool { return e.ID == s.Key() }):
	case node.File.Unexplained != nil:
		s = act.Unexplained{Unexplained: node.File.Unexplained}
	default:
		s = act.Entry{Summary: entries[len(entries)-1]}
	}
	v.open(s, node.File.Path)
	v.inTree = false
}

func (v *fileView) mouse(event tea.MouseMsg) {
	if event.X >= v.treeWidth {
		if event.Y > v.reasonRows || !pane.Clicked(event) {
			pane.ViewerMouse(v.file.viewer, event, v.treeWidth+1, v.reasonRows+1)
		}
		v.inTree = v.inTree && !pane.Clicked(event)
		return
	}
	if rows := pane.Wheel(event); rows != 0 {
		v.tree.Move(rows)
	}
	if pane.Clicked(event) && v.tree.Click(event.Y) {
		v.inTree = true
		v.choose()
	}
}

func (v *fileView) hints() []keys.Hint {
	if v.inTree {
		return []keys.Hint{
			keys.Offer(keys.Open, "open"), keys.Offer(keys.Search, "find a file"), keys.Offer(keys.Fold, "fold"),
			keys.Offer(keys.NextPane, "code"), keys.Offer(keys.Tree, "hide the tree"),
		}
	}
	own := []keys.Hint{keys.Offer(keys.Back, "back"), keys.Offer(keys.NextEntry, "next entry"), keys.Offer(keys.Why, "history")}
	if v.treeWidth == 0 {
		own = append(own, keys.Offer(keys.Tree, "tree"))
	}
	return append(v.file.hints(true, own...), keys.Offer(keys.NextHunk, "next hunk"), keys.Offer(keys.Search, "search"))
}
