package review

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"code-timeline/advisor/delivery"
	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/weave"
	"code-timeline/store"
	"code-timeline/tui/act"
	"code-timeline/tui/code"
	"code-timeline/tui/keys"
	"code-timeline/tui/pane"
)

// Whole files are loaded, for context and syntax colours, up to this many files and lines. Beyond that only the hunks
// are shown.
const (
	maxFilesWithSides = 60
	maxLinesOfSides   = 250_000
)

const maxGistWords = 200

// request is everything that a load reads from the model.
type request struct {
	workspace *capture.Workspace
	keys      *keys.Map
	subject   act.Subject
	// index is nil before the first survey.
	index     *store.Index
	foldMoves bool
	// path is set for the full-file view.
	path  string
	facts facts
}

// facts is what the heading says of an entry beyond the entry itself.
type facts struct {
	state       capture.State
	drift       *capture.Drift
	reformatted bool
	// topic is empty unless somebody named it.
	topic string
	// revertedBy is the change that reverts a committed entry.
	revertedBy *store.Summary
	// person is not known before the first survey, which the first frame does not wait for.
	person pane.Person
}

// content is a subject as loaded. Two equal contents draw the same page.
type content struct {
	subject act.Subject
	// entry is the whole of a subject that is an entry, and otherwise nil.
	entry   *store.Entry
	facts   facts
	files   []code.File
	threads []capture.PlacedThread
	// fixes holds the entries that answer the threads, and unreachable the ids of the threads that no agent can be
	// given.
	fixes       map[string]*store.Entry
	unreachable []string
	// gist is the start of the reason as one plain line, for the full-file view.
	gist string
	// stale lists the entry's files that have changed since its test result.
	stale []string
}

// load reads a subject. An entry's detail needs no git process unless it has comments.
func (q request) load(ctx context.Context) (*content, error) {
	c, path := &content{subject: q.subject, facts: q.facts}, q.path
	var deltas []store.File
	var err error
	switch s := q.subject.(type) {
	case act.Entry:
		if c.entry, err = q.workspace.Timeline.Get(s.ID); err != nil {
			return nil, err
		}
		deltas = c.entry.Files
	case act.Unexplained:
		if deltas, err = q.workspace.UnexplainedFiles(ctx, *s.Unexplained); err != nil {
			return nil, err
		}
	case act.Thread:
		path = cmp.Or(path, s.Now.Path)
	}
	if path == "" {
		c.files = q.diffs(c.entry, deltas)
		err = q.annotate(ctx, c)
	} else {
		c.files, err = q.wholeFile(ctx, c, deltas, path)
	}
	if err != nil {
		return nil, err
	}
	if q.path != "" && c.entry != nil {
		c.gist = gist(c.entry.Explanation)
	}
	if c.threads, err = q.threads(ctx, c, path); err != nil {
		return nil, err
	}
	if c.entry != nil && q.facts.person.Known {
		stale, _ := q.workspace.ChangedSinceTest(ctx, c.entry) // A repository that cannot be read is reported by the survey.
		c.stale = stale[c.entry.ID]
	}
	c.fixes = map[string]*store.Entry{}
	for _, t := range c.threads {
		maps.Copy(c.fixes, q.workspace.Timeline.FixesOf(t.Thread))
	}
	c.unreachable, _ = delivery.Unreachable(ctx, q.workspace, c.threads) // The threads are worth showing without it.
	return c, nil
}

func gist(reason string) string {
	words := strings.Fields(act.PlainReason(reason))
	return strings.Join(words[:min(len(words), maxGistWords)], " ")
}

func (q request) diffs(entry *store.Entry, deltas []store.File) []code.File {
	files, lines := make([]code.File, len(deltas)), 0
	for i := range deltas {
		f := &files[i]
		f.Delta = &deltas[i]
		if entry != nil && i < maxFilesWithSides && lines < maxLinesOfSides {
			if before, after, ok := q.workspace.Sides(f.Delta); ok {
				f.Before, f.After, lines = before, after, lines+len(after)
			}
		}
	}
	if entry == nil {
		return files
	}
	for i := range entry.Proposed {
		proposed := &entry.Proposed[i]
		if !slices.ContainsFunc(deltas, func(written store.File) bool { return sameEdit(&written, proposed) }) {
			files = append(files, code.File{Delta: proposed, Label: "as proposed"})
		}
	}
	return files
}

func sameEdit(a, b *store.File) bool {
	return a.Path == b.Path && slices.Equal(changedLines(a), changedLines(b))
}

func changedLines(f *store.File) []store.HunkLine {
	var lines []store.HunkLine
	for _, hunk := range f.Hunks {
		for _, line := range hunk.Lines {
			if line.Changed() {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

func (q request) wholeFile(ctx context.Context, c *content, deltas []store.File, path string) ([]code.File, error) {
	view, err := q.workspace.View(ctx, c.entry, path)
	if err != nil {
		return nil, err
	}
	file := code.File{View: view}
	if i := slices.IndexFunc(deltas, func(f store.File) bool { return f.Path == path }); i >= 0 {
		file.Delta = &deltas[i]
		switch s := q.subject.(type) {
		case act.Entry:
			file.Before, file.After, _ = q.workspace.Sides(file.Delta)
		case act.Unexplained:
			if s.Commit == nil && !s.Staged {
				file.View = highlighted(*view, file.Delta.Hunks)
			} else if hunks, found := renumbered(file.Delta.Hunks, view.Lines); found && view.Source == capture.ViewDisk {
				file.View = highlighted(*view, hunks)
			}
		}
	}
	return []code.File{file}, nil
}

// renumbered moves the hunks of a committed or staged change to where their lines are in today's file. It fails if a
// hunk, with its context, is neither at its old place nor at exactly one other.
func renumbered(hunks []store.Hunk, today []string) (moved []store.Hunk, found bool) {
	next := 0
	for _, hunk := range hunks {
		_, after, _ := diff.Split(hunk)
		at := hunk.NewStart - 1
		if at < 0 || at+len(after) > len(today) || !slices.Equal(after, today[at:at+len(after)]) {
			at = weave.Once(after, today)
		}
		if len(after) == 0 || at < next {
			return nil, false
		}
		hunk.NewStart, next = at+1, at+1
		moved = append(moved, hunk)
	}
	return moved, true
}

// highlighted returns the view with the lines of an unexplained change marked. The hunks must be numbered as the file
// on disk is.
func highlighted(view capture.FileView, hunks []store.Hunk) *capture.FileView {
	view.Now = map[int]int{}
	for _, hunk := range hunks {
		for _, line := range hunk.Numbered() {
			if line.Kind() == store.LineRemoved {
				if last := len(view.Removed) - 1; last < 0 || view.Removed[last].Above != line.New {
					view.Removed = append(view.Removed, capture.RemovedRun{Above: line.New, OldStart: line.Old})
				}
				run := &view.Removed[len(view.Removed)-1]
				run.Lines = append(run.Lines, line.Text())
				continue
			}
			if line.Kind() == store.LineAdded {
				view.Own = append(view.Own, line.New)
			}
			view.Now[line.New] = line.New
		}
	}
	return &view
}

// threads returns the subject's threads. If only one file is shown, it leaves out those on other files.
func (q request) threads(ctx context.Context, c *content, path string) ([]capture.PlacedThread, error) {
	if c.entry != nil && len(c.entry.Threads) == 0 {
		return nil, nil
	}
	threads, err := q.workspace.Threads(ctx, c.entry)
	if u, ok := q.subject.(act.Unexplained); ok && path == "" {
		path = u.Path
	}
	return slices.DeleteFunc(threads, func(t capture.PlacedThread) bool {
		anchored := t.Thread.Anchor.Path
		if c.entry == nil && t.Thread.Resolved {
			return true // A resolved thread with no entry would otherwise stay on the file for ever.
		}
		return path != "" && anchored != "" && anchored != path && t.Now.Path != c.today(path)
	}), err
}

// today returns the name that the shown file has now.
func (c *content) today(path string) string {
	if view := c.view(); view != nil {
		return view.Path
	}
	return path
}

func (c *content) view() *capture.FileView {
	if len(c.files) == 1 {
		return c.files[0].View
	}
	return nil
}

func (q request) document(ctx context.Context, key string, c *content) code.Document {
	d := code.Document{
		Key: key, Files: c.files, Threads: c.threads, Fixes: c.fixes, Undeliverable: pane.Undeliverable(q.keys, c.unreachable),
		Decoder: pane.Decoder(ctx, q.workspace),
	}
	if q.path != "" {
		return d
	}
	h := heading{keys: q.keys, content: c}
	for _, t := range c.threads {
		if said := t.Thread.Messages; t.Thread.Answered() && t.Thread.Anchor.Path != "" {
			h.answers = append(h.answers, gist(said[len(said)-1].Text))
		}
	}
	d.Header, d.Remarks = h.header, h.remarks
	if c.entry != nil {
		d.Reason = c.entry.Explanation
	}
	return d
}
