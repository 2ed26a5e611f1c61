package jsonout

import (
	"strings"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
)

// Status is what is pending in a project. A list that is set to nil is left out.
type Status struct {
	Proposals          []Ref               `json:"proposals,omitzero"`
	Accepted           []Ref               `json:"accepted,omitzero"`
	Unreviewed         []Ref               `json:"unreviewed,omitzero"`
	ReviewedByOthers   []Ref               `json:"reviewedByOthers,omitzero"`
	Failing            []Ref               `json:"failing,omitzero"`
	Drifted            []Ref               `json:"drifted,omitzero"`
	Comments           []Comment           `json:"comments,omitzero"`
	Unexplained        []Span              `json:"unexplained,omitzero"`
	UnexplainedCommits []UnexplainedCommit `json:"unexplainedCommits,omitzero"`
	// Unread is set only by ct status, and only if there is unread work on top of read work.
	Unread *Unread `json:"unread,omitempty"`
	// Git is left out when the repository is gone.
	Git *Git `json:"git,omitempty"`
}

// Ref names an entry.
type Ref struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	// DecisionNote is what the reviewer said on accepting a proposal.
	DecisionNote string `json:"decisionNote,omitempty"`
}

// Span is a run of unexplained lines. Both numbers are 0 for a file that has no lines to show.
type Span struct {
	File      string `json:"file"`
	LineStart int    `json:"lineStart"`
	LineEnd   int    `json:"lineEnd"`
	// Preexisting says that the edit was there before the agent's conversation began.
	Preexisting bool `json:"preexisting,omitempty"`
	// Staged says that only git's index holds the edit, and that the lines are numbered as there.
	Staged bool `json:"staged,omitempty"`
	// Entry is the id of the entry whose lines the edit rewrites. That entry is also listed as drifted.
	Entry string `json:"entry,omitempty"`
	// By is "person" or a host, where hooks saw who made the edit. Several have commas between them.
	By            string   `json:"by,omitempty"`
	Conversations []string `json:"conversations,omitempty"`
	// Shared says that the tool calls of those conversations overlapped, so that any of them may record the edit.
	Shared bool `json:"shared,omitempty"`
	// Background says that it was made between tool calls, by hand or by a background command.
	Background bool `json:"background,omitempty"`
}

// UnexplainedCommit is a commit of this clone's with edits that no entry explains.
type UnexplainedCommit struct {
	Commit  string   `json:"commit"`
	Subject string   `json:"subject"`
	Files   []string `json:"files"`
}

// Git is the state of the working tree.
type Git struct {
	Branch string `json:"branch"`
	Clean  bool   `json:"clean"`
	Ahead  int    `json:"ahead"`
	Behind int    `json:"behind,omitempty"`
	// Operation is a merge, rebase or the like that is under way.
	Operation string `json:"operation,omitempty"`
}

// Comment is a thread: the reviewer's comment and what followed it.
type Comment struct {
	ID string `json:"id"`
	// ChangeID is empty for a comment on lines that belong to no entry.
	ChangeID  string    `json:"changeId"`
	File      string    `json:"file"`
	LineStart int       `json:"lineStart"`
	LineEnd   int       `json:"lineEnd"`
	Text      string    `json:"text"`
	Author    string    `json:"author,omitempty"`
	Quote     string    `json:"quote,omitempty"`
	Replies   []Message `json:"replies,omitempty"`
	// Answered says that the agent spoke last, so the reviewer is next.
	Answered bool `json:"answered,omitempty"`
	Resolved bool `json:"resolved,omitempty"`
	// Delivered says that an agent was given the comment, and has yet to answer.
	Delivered bool `json:"delivered,omitempty"`
	// Imported says that the comment was written on GitHub.
	Imported bool `json:"imported,omitempty"`
	// Outdated says that the quoted lines are no longer in the file.
	Outdated bool `json:"outdated,omitempty"`
}

// Message is a turn in a thread after the first.
type Message struct {
	Role     store.Role `json:"role"`
	Text     string     `json:"text"`
	Author   string     `json:"author,omitempty"`
	Imported bool       `json:"imported,omitempty"`
}

// StaleTest is an entry whose files have changed since its test result.
type StaleTest struct {
	Ref
	Changed []string `json:"changed"`
}

// NewStaleTests gives the test results whose files have changed since.
func NewStaleTests(tests []advisor.StaleTest, form IDForm) []StaleTest {
	return each(tests, func(t advisor.StaleTest) StaleTest {
		return StaleTest{Ref{ID: form(t.Entry.ID), Title: t.Entry.Title}, t.Changed}
	})
}

// NewRefs names some entries.
func NewRefs(entries []*store.Summary, form IDForm) []Ref {
	return each(entries, func(e *store.Summary) Ref { return Ref{ID: form(e.ID), Title: e.Title} })
}

// NewSpans gives runs of lines.
func NewSpans(spans []capture.Span) []Span {
	return each(spans, func(s capture.Span) Span { return Span{File: s.Path, LineStart: s.LineStart, LineEnd: s.LineEnd} })
}

// NewStatus gives what is pending, with every list present.
func NewStatus(p *advisor.Pending, form IDForm) Status {
	status := Status{
		Proposals: NewRefs(p.Proposals, form),
		Accepted: each(p.Accepted, func(e *store.Summary) Ref {
			return Ref{ID: form(e.ID), Title: e.Title, DecisionNote: e.DecisionNote}
		}),
		Unreviewed:       NewRefs(p.Unreviewed, form),
		ReviewedByOthers: NewRefs(p.ReviewedByOthers, form),
		Failing:          NewRefs(p.Failing, form),
		Drifted:          each(p.Drifted, func(d capture.Drift) Ref { return Ref{ID: form(d.Entry.ID), Title: d.Entry.Title} }),
		Comments:         NewComments(p.Comments, form),
		Unexplained: each(p.Unexplained, func(u capture.Unexplained) Span {
			span := Span{File: u.Path, LineStart: u.LineStart, LineEnd: u.LineEnd, Preexisting: u.Preexisting, Staged: u.Staged}
			maker := u.Attribution()
			span.By, span.Conversations, span.Shared, span.Background = maker.String(), maker.Conversations, maker.Shared, maker.Background
			if u.Entry != nil {
				span.Entry = form(u.Entry.ID)
			}
			return span
		}),
		UnexplainedCommits: each(p.UnexplainedCommits, func(u capture.Unexplained) UnexplainedCommit {
			return UnexplainedCommit{Commit: form(u.Commit.ID), Subject: u.Commit.Subject, Files: u.Commit.Files}
		}),
	}
	if p.Survey != nil {
		git := p.Survey.Git
		status.Git = &Git{Branch: git.Branch, Clean: git.Clean(), Ahead: git.Ahead, Behind: git.Behind, Operation: git.Operation}
	}
	return status
}

// NewComment gives a thread at the lines where it was written.
func NewComment(entryID string, t store.Thread, form IDForm) Comment {
	comment := Comment{
		ID: form(t.ID), ChangeID: form(entryID), File: t.Anchor.Path, LineStart: t.Anchor.LineStart, LineEnd: t.Anchor.LineEnd,
		Answered: t.Answered(), Resolved: t.Resolved,
		Quote: strings.Join(each(t.Anchor.Quote, func(line store.Text) string { return strings.TrimRight(string(line), "\r\n") }), "\n"),
	}
	if len(t.Messages) > 0 {
		comment.Text, comment.Author, comment.Imported = t.Messages[0].Text, t.Messages[0].Author, t.Messages[0].Imported()
		comment.Replies = each(t.Messages[1:], func(m store.Message) Message {
			return Message{Role: m.Role, Text: m.Text, Author: m.Author, Imported: m.Imported()}
		})
	}
	return comment
}

// NewComments gives threads at the lines where they are today.
func NewComments(threads []capture.PlacedThread, form IDForm) []Comment {
	return each(threads, func(t capture.PlacedThread) Comment { return placedComment(t, form) })
}

// placedComment gives a thread at the lines where it is today.
func placedComment(t capture.PlacedThread, form IDForm) Comment {
	comment := NewComment(t.EntryID, t.Thread, form)
	comment.Outdated, comment.Delivered = t.Outdated, t.Delivered
	if t.Now.Path != "" {
		comment.File, comment.LineStart, comment.LineEnd = t.Now.Path, t.Now.LineStart, t.Now.LineEnd
	}
	return comment
}
