package code

import (
	"fmt"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/code/prose"
	"code-timeline/tui/text"
)

// note is the explanation of one line. If it is attached to the heading, it explains the file.
type note struct {
	side store.Side
	text string
}

// thread is a comment thread at its place on the page.
type thread struct {
	*capture.PlacedThread
	// messageLines holds the lines of each message.
	messageLines [][]prose.Line
	// quoted holds the lines that were commented on.
	quoted []string
	// fixes and undeliverable are this thread's part of Document.Fixes and Document.Undeliverable.
	fixes         map[string]*store.Entry
	undeliverable string
	// start and end are the numbers of the lines that the thread is drawn at. They are 0 if those lines are not on the
	// page.
	start, end int
	// fileMissing says that the thread's file is not on the page.
	fileMissing bool
	// opened shows a resolved thread in full.
	opened bool
}

// newThread reads an agent's messages as Markdown, and leaves a reviewer's as typed.
func newThread(placed *capture.PlacedThread, fixes map[string]*store.Entry) *thread {
	t := &thread{PlacedThread: placed, fixes: map[string]*store.Entry{}}
	for _, line := range placed.Thread.Anchor.Quote {
		t.quoted = append(t.quoted, string(line))
	}
	for _, m := range placed.Thread.Messages {
		if entry := fixes[m.ID]; entry != nil {
			t.fixes[m.ID] = entry
		}
		if m.Role == store.RoleAgent {
			t.messageLines = append(t.messageLines, prose.Render(m.Text))
		} else {
			t.messageLines = append(t.messageLines, prose.Verbatim(m.Text))
		}
	}
	return t
}

// attachNotes attaches the delta's explanations to their lines, and returns how many there are. One whose line is not
// on the page goes under the file's heading.
func (f *file) attachNotes() (count int) {
	if f.delta == nil {
		return 0
	}
	f.notes = map[int][]note{}
	attach := func(at int, side store.Side, prefix, said string) {
		if said = strings.TrimSpace(text.Block(said)); said != "" {
			f.notes[at] = append(f.notes[at], note{side, prefix + said})
			count++
		}
	}
	explain := func(e *store.Explanation, side store.Side, summaryPrefix, lineName string) {
		if e == nil {
			return
		}
		attach(heading, side, summaryPrefix, e.Summary)
		for _, n := range e.Lines {
			if at := f.findRecorded(side, n.Line); at != none {
				attach(at, side, "", n.Text)
			} else {
				attach(heading, side, fmt.Sprintf(lineName, n.Line), n.Text)
			}
		}
	}
	explain(f.delta.Explanations.Before, store.SideBefore, "Before: ", "Line %d before the change: ")
	explain(f.delta.Explanations.After, store.SideAfter, "", "Line %d as recorded: ")
	return count
}

func (p *Page) attachThread(t *thread) {
	if len(t.Thread.Messages) == 0 {
		return
	}
	p.allThreads = append(p.allThreads, t)
	var home *file
	for _, f := range p.files {
		if !f.isAbout(t) {
			continue
		}
		if side, span, first, last := f.locate(t); last != none {
			t.start, t.end = span.LineStart, max(span.LineEnd, span.LineStart)
			f.attachThread(t, last)
			for i := first; i <= last && !t.Thread.Resolved; i++ {
				f.commented[i] = f.commented[i] || f.lines[i].number(side) > 0
			}
			return
		}
		if home == nil {
			home = f
		}
	}
	if home != nil {
		home.attachThread(t, heading)
	} else {
		t.fileMissing = true
		p.threads = append(p.threads, t)
	}
}

func (f *file) isAbout(t *thread) bool {
	for _, name := range [...]string{t.Thread.Anchor.Path, t.Now.Path, t.Recorded.Path} {
		if name != "" && (name == f.path || f.delta != nil && name == f.delta.Path) {
			return true
		}
	}
	return false
}

// locate finds a thread's first and last line. Last is none if they are not in this section.
func (f *file) locate(t *thread) (side store.Side, span capture.Span, first, last int) {
	side, span, find := store.SideAfter, t.Recorded, f.findRecorded
	switch onRemoved := t.Thread.Anchor.Side == store.SideBefore; {
	case onRemoved && t.Recorded.LineStart == 0 && t.EntryID == "" && !t.Outdated:
		side, span = store.SideBefore, capture.Span{LineStart: t.Thread.Anchor.LineStart, LineEnd: t.Thread.Anchor.LineEnd}
	case onRemoved:
		side = store.SideBefore
	case f.mode == modeProposal && f.findRecorded(side, span.LineStart) != none:
	case t.Outdated && f.mode != modeDiff:
		return side, span, none, none
	case f.mode != modeDiff || t.EntryID == "" && !t.Outdated:
		// The after side of an unexplained change is today's file.
		side, span, find = f.todaySide(), t.Now, f.find
	}
	first, last = find(side, span.LineStart), find(side, max(span.LineEnd, span.LineStart))
	if first == none || last == none {
		first, last = max(first, last), max(first, last)
	}
	return side, span, first, last
}

func (f *file) attachThread(t *thread, at int) {
	if f.threads == nil {
		f.threads, f.commented = map[int][]*thread{}, map[int]bool{}
	}
	f.threads[at] = append(f.threads[at], t)
	f.folded = f.folded && t.Thread.Resolved
}

func (t *thread) shownWhole() bool { return !t.Thread.Resolved || t.opened }
