// Package jsonout holds the JSON shapes that scripts and agents read, so that the
// command line and the MCP server give the same answer. They are promises:
// fields may be added, and are never renamed, removed or given a new meaning.
// An empty list is [], not null.
package jsonout

import (
	"slices"
	"strings"
	"time"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/store"
)

// IDForm writes an id: FullID for scripts, store.ShortID for agents.
type IDForm func(id string) string

// FullID is the IDForm that keeps an id whole.
func FullID(id string) string { return id }

// Entry is one entry. In a list it has no code and no comments.
type Entry struct {
	ID           string         `json:"id"`
	Status       store.Status   `json:"status"`
	Date         time.Time      `json:"date"`
	Title        string         `json:"title"`
	Explanation  string         `json:"explanation"`
	Unit         store.Unit     `json:"unit"`
	Relation     store.Relation `json:"relation"`
	Topic        string         `json:"topic,omitempty"`
	Fixes        string         `json:"fixes,omitempty"`
	Reverts      []string       `json:"reverts,omitempty"`
	Reverted     bool           `json:"reverted,omitempty"`
	Author       string         `json:"author,omitempty"`
	Agent        store.Agent    `json:"agent,omitzero"`
	Branch       string         `json:"branch,omitempty"`
	Commit       *string        `json:"commit"`
	Verified     bool           `json:"verified"`
	ReviewedBy   []string       `json:"reviewedBy,omitempty"`
	Note         string         `json:"note"`
	DecisionNote string         `json:"decisionNote"`
	Relayed      bool           `json:"relayed,omitempty"`
	AppliedNote  string         `json:"appliedNote,omitempty"`
	Test         Test           `json:"test"`
	Comments     []Comment      `json:"comments,omitempty"`
	Files        []File         `json:"files"`
	// Reformatted says that the white space of its lines was changed with no entry, harmlessly or by a commit hook.
	Reformatted bool `json:"reformatted,omitempty"`
	// EditedByReviewer says that a person has edited the code of a proposal, so that it is not what the agent sent.
	EditedByReviewer bool `json:"editedByReviewer,omitempty"`
	// Wording says who wrote the present title and reason of an entry that has had others. Lists leave these four out.
	Wording         *Wording     `json:"wording,omitempty"`
	EarlierWordings []Wording    `json:"earlierWordings,omitempty"`
	Regroupings     []Regrouping `json:"regroupings,omitempty"`
	Squashed        []Squashed   `json:"squashed,omitempty"`
	// Proposed is the code that was proposed, once other code has been written for it.
	Proposed []File `json:"proposed,omitempty"`
}

// Test is an entry's test state.
type Test struct {
	Status  store.TestStatus `json:"status"`
	Command string           `json:"command"`
	Note    string           `json:"note"`
	// Stale says that the code has changed since the result, and Changed in which files. Lists leave both out.
	Stale   bool     `json:"stale,omitempty"`
	Changed []string `json:"changed,omitempty"`
}

// SetChanged notes the files that have changed since the result.
func (t *Test) SetChanged(paths []string) { t.Stale, t.Changed = len(paths) > 0, paths }

// File is an entry's delta to one file.
type File struct {
	File      string         `json:"file"`
	OldFile   string         `json:"oldFile"`
	Added     int            `json:"added"`
	Removed   int            `json:"removed"`
	LineStart int            `json:"lineStart"`
	LineEnd   int            `json:"lineEnd"`
	Kind      store.FileKind `json:"kind"`
	Content   store.Content  `json:"content"`

	Approximate bool `json:"approximate,omitempty"`
	Overlaps    bool `json:"overlaps,omitempty"`
	// Later is set on an edit that was kept with the entry after it was recorded.
	Later store.Later `json:"later,omitzero"`
	// Diff is the unified hunks of captured code. Typed and proposed code has Before and After instead.
	Diff      string           `json:"diff,omitempty"`
	Before    string           `json:"before,omitempty"`
	After     string           `json:"after,omitempty"`
	LineNotes []store.LineNote `json:"lineNotes,omitempty"`
}

// NewSummary gives an entry as lists show it.
func NewSummary(e *store.Summary, form IDForm) Entry {
	entry := Entry{
		ID: form(e.ID), Status: e.Status, Date: e.Date.UTC().Truncate(time.Millisecond), Title: e.Title, Explanation: e.Explanation,
		Unit: e.Unit, Relation: e.Relation, Fixes: form(e.Fixes), Author: e.Author, Agent: e.Agent, Branch: e.Origin.Branch,
		Verified: e.Verified, ReviewedBy: e.ReviewedBy(), Note: e.Note, DecisionNote: e.DecisionNote, Relayed: e.Relayed, Reverted: e.Reverted(), EditedByReviewer: e.CodeEdited,
		Test: Test{Status: e.Test.Status, Command: e.Test.Command, Note: e.Test.Note},
		Files: each(e.Files, func(f store.FileSummary) File {
			return File{
				File: f.Path, OldFile: f.OldPath, Added: f.Added, Removed: f.Removed,
				LineStart: f.LineStart, LineEnd: f.LineEnd, Kind: f.Kind, Content: f.Content,
			}
		}),
	}
	for _, id := range e.Reverts {
		entry.Reverts = append(entry.Reverts, form(id))
	}
	if e.Commit != "" {
		entry.Commit = new(e.Commit)
	}
	return entry
}

// NewSummaries gives a list of entries.
func NewSummaries(index *store.Index, entries []*store.Summary, form IDForm) []Entry {
	return each(entries, func(e *store.Summary) Entry {
		entry := NewSummary(e, form)
		entry.Topic = index.Topics().NameOf(e.ID)
		return entry
	})
}

// TopicName returns the name of an entry's topic, for Entry.Topic. It is empty for a proposal, and if the index cannot be read.
func TopicName(t *store.Timeline, id string) string {
	index, err := t.Index()
	if err != nil {
		return ""
	}
	return index.Topics().NameOf(id)
}

// NewEntry gives an entry with its code and comments.
func NewEntry(e *store.Entry, form IDForm) Entry {
	entry := NewSummary(e.Summary(), form)
	entry.AppliedNote = e.AppliedNote
	entry.setHistory(e, form)
	entry.Reformatted = slices.ContainsFunc(e.Files, func(f store.File) bool { return f.Later.Hook })
	entry.Files, entry.Proposed = each(e.Files, newFile), each(e.Proposed, newFile)
	entry.Comments = each(e.VisibleThreads(), func(t store.Thread) Comment { return NewComment(e.ID, t, form) })
	return entry
}

func newFile(f store.File) File {
	file := File{
		File: f.Path, OldFile: f.OldPath, Added: f.Added, Removed: f.Removed,
		LineStart: f.LineStart, LineEnd: f.LineEnd, Kind: f.Kind, Content: f.Content,
		Approximate: f.Approximate, Overlaps: f.Overlaps, Later: f.Later, Before: string(f.Before), After: string(f.After),
	}
	if f.Before == "" && f.After == "" {
		if _, hunks, found := strings.Cut(diff.Patch([]store.File{f}), "\n@@ "); found {
			file.Diff = "@@ " + hunks
		}
	}
	if f.Explanations.After != nil {
		file.LineNotes = f.Explanations.After.Lines
	}
	return file
}

// Blame ties a run of a file's lines, as numbered today, to the entry that wrote them.
type Blame struct {
	LineStart   int    `json:"lineStart"`
	LineEnd     int    `json:"lineEnd"`
	ID          string `json:"id"`
	Title       string `json:"title"`
	Explanation string `json:"explanation"`
}

// NewBlames gives the answer to "why".
func NewBlames(blames []capture.Blame, form IDForm) []Blame {
	return each(blames, func(b capture.Blame) Blame {
		return Blame{LineStart: b.LineStart, LineEnd: b.LineEnd, ID: form(b.Entry.ID), Title: b.Entry.Title, Explanation: b.Entry.Explanation}
	})
}

// WithStatus selects what a list of changes or proposals holds, oldest first.
func WithStatus(index *store.Index, status store.Status) []*store.Summary {
	var selected []*store.Summary
	for _, e := range index.All() {
		if e.Status == status {
			selected = append(selected, e)
		}
	}
	return selected
}

// Lines writes a range of lines as "8" or "8-11".
func Lines(start, end int) string {
	return strings.TrimPrefix(capture.Span{LineStart: start, LineEnd: end}.String(), ":")
}

// each converts a list, and never returns nil.
func each[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
