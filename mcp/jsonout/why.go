package jsonout

import (
	"time"

	"code-timeline/capture"
	"code-timeline/capture/origin"
	"code-timeline/capture/why"
	"code-timeline/store"
)

// Reason is a row of the answer to "why".
type Reason struct {
	Blame
	// Earlier has the entries that wrote those of the lines which this one only reformatted or moved.
	Earlier []Blame `json:"earlier,omitempty"`
}

// NewReasons gives the answer to "why".
func NewReasons(reasons []why.Reason, form IDForm) []Reason {
	return each(reasons, func(r why.Reason) Reason {
		return Reason{NewBlames([]capture.Blame{r.Blame}, form)[0], NewBlames(r.Earlier, form)}
	})
}

// LineEvent is a row of a line's history. Its lineStart and lineEnd are the line's number today.
type LineEvent struct {
	Blame
	Change origin.Kind `json:"change"`
	// File, Line and Text are the line as the entry left it.
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`

	Date       time.Time   `json:"date"`
	Actor      string      `json:"actor"`
	Author     string      `json:"author,omitempty"`
	Agent      store.Agent `json:"agent,omitzero"`
	Commit     *string     `json:"commit"`
	Verified   bool        `json:"verified"`
	ReviewedBy []string    `json:"reviewedBy,omitempty"`
	Comments   []Comment   `json:"comments,omitempty"`
}

// NewLineHistory gives the history of the line that has this number today.
func NewLineHistory(events []why.LineEvent, line int, form IDForm) []LineEvent {
	return each(events, func(event why.LineEvent) LineEvent {
		e := NewSummary(event.Entry, form)
		row := LineEvent{
			Blame:  Blame{LineStart: line, LineEnd: line, ID: e.ID, Title: e.Title, Explanation: e.Explanation},
			Change: event.Kind, File: event.Path, Line: event.Line, Text: event.Text,
			Date: e.Date, Actor: event.Actor, Author: e.Author, Agent: e.Agent, Verified: e.Verified, ReviewedBy: event.Reviewers,
			Comments: each(event.Threads, func(t store.Thread) Comment { return NewComment(event.Entry.ID, t, form) }),
		}
		if event.Commit != "" {
			row.Commit = new(event.Commit)
		}
		return row
	})
}
