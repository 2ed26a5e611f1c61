package why

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"code-timeline/capture"
	"code-timeline/capture/origin"
	"code-timeline/store"
)

// LineEvent is what one entry did to a line.
type LineEvent struct {
	Entry *store.Summary
	Kind  origin.Kind
	// Path, Line and Text are the line as the entry left it, without its ending.
	Path string
	Line int
	Text string
	// Actor names the agent and the person whom it worked for, or the person alone.
	Actor string
	// Commit is empty while the edit is uncommitted.
	Commit    string
	Reviewers []string
	Threads   []store.Thread
}

// LineHistory returns every entry that shaped one of a file's lines, newest first. It follows the line through
// rewrites, renames and moves, also those that no entry explains. An entry that shaped it twice is given once.
func LineHistory(ctx context.Context, w *capture.Workspace, name string, line int) ([]LineEvent, error) {
	if line == 0 {
		return nil, errors.New("a history is that of one line; give its number")
	}
	f, err := w.BlameFile(ctx, name, line)
	if err != nil || line > len(f.LineWriters) {
		return nil, err
	}
	trace := newTracer(f.Look)
	var events []LineEvent
	err = trace.walk(ctx, trace.today(f)[line-1], func(l tracedLine, kind origin.Kind) {
		if e := trace.writer(l.step()); e != nil && !slices.ContainsFunc(events, isOf(e.ID)) {
			events = append(events, l.event(e, kind))
		}
	})
	// Code that was only typed, or committed where git cannot be searched, is known by its text and has no steps.
	if s := f.LineWriters[line-1]; s != nil && !slices.ContainsFunc(events, isOf(s.ID)) {
		if e := trace.look.Entry(s.ID); e != nil {
			event := newLineEvent(e, origin.Added, f.OnDisk.Lines[line-1])
			event.Path, event.Line, event.Commit = f.Path, line, e.Commit
			events = slices.Insert(events, 0, event)
		}
	}
	return events, err
}

func isOf(id string) func(LineEvent) bool {
	return func(e LineEvent) bool { return e.Entry.ID == id }
}

func (l tracedLine) event(e *store.Entry, kind origin.Kind) LineEvent {
	step, event := l.step(), newLineEvent(e, kind, l.text())
	event.Line, event.Commit = l.file.Number(l.at, step.Until()), step.Commit
	if step.Owner.File < len(e.Files) {
		event.Path, event.Actor = e.Files[step.Owner.File].Path, cmp.Or(e.Files[step.Owner.File].Later.By, event.Actor)
	}
	return event
}

func newLineEvent(e *store.Entry, kind origin.Kind, line string) LineEvent {
	actor := cmp.Or(e.Agent.Host, e.Agent.Model)
	if e.Agent.Host != "" && e.Agent.Model != "" {
		actor += " (" + e.Agent.Model + ")"
	}
	if actor != "" && e.Author != "" {
		actor += " for "
	}
	return LineEvent{
		Entry: e.Summary(), Kind: kind, Text: strings.TrimRight(line, "\r\n"),
		Actor: actor + e.Author, Reviewers: e.ReviewedBy(), Threads: e.VisibleThreads(),
	}
}
