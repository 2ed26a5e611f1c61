package store

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// Summary is what lists and searches need of an entry, which is nearly everything but its code.
// To add a field, copy it in Entry.Summary and list it at the end of laterFields.
type Summary struct {
	ID                 string
	Status             Status
	Date               time.Time
	Title, Explanation string
	Unit               Unit
	Relation           Relation
	Fixes              string
	Reverts            []string
	Topic              Membership
	TopicRename        TopicName
	Author             string
	Agent              Agent
	Origin             Origin
	Commit             string
	// Reviewers holds the marks, a line for each. ReviewedBy and HasMarkOf read it.
	Reviewers string
	// CodeEdited says that a person has edited the code of a proposal.
	CodeEdited         bool
	Verified, Relayed  bool
	Note, DecisionNote string
	Test               Test
	Files              []FileSummary
	// OpenThreads counts the unresolved threads, and AnsweredThreads those of them whose last message is the agent's.
	OpenThreads, AnsweredThreads int
	ThreadIDs                    []string
	// Comments is the text of the visible messages of all its threads, each ended by a newline.
	Comments string
	// Into is set if the entry was squashed away, and names the entry that has its code. Only Index.WithSquashed lists
	// such entries.
	Into string
	// Shape is empty unless a squash or a split has involved the entry. It then changes whenever one replaces its code.
	Shape string
	// Related holds the ids of the entries in those squashes and splits. RelatedTo reads it.
	Related string
	// Rev changes whenever the entry's file does. It is empty outside an Index.
	Rev string
}

// FileSummary is a File without its code.
type FileSummary struct {
	Path, OldPath                      string
	Kind                               FileKind
	Content                            Content
	Added, Removed, LineStart, LineEnd int
	// Shape is that of the entry's Summary.
	Shape string
}

// Summary returns the file without its code.
func (f *File) Summary() FileSummary {
	return FileSummary{
		Path: f.Path, OldPath: f.OldPath, Kind: f.Kind, Content: f.Content,
		Added: f.Added, Removed: f.Removed, LineStart: f.LineStart, LineEnd: f.LineEnd, Shape: f.Shape,
	}
}

// Summary returns the entry's summary.
func (e *Entry) Summary() *Summary {
	s := &Summary{
		ID: e.ID, Status: e.Status, Date: e.Date.UTC(), Title: e.Title, Explanation: e.Explanation, Unit: e.Unit,
		Relation: e.Relation, Fixes: e.Fixes, Author: e.Author, Agent: e.Agent, Origin: e.Origin, Commit: e.Commit, Verified: e.Verified,
		Reviewers: e.reviewers(), Relayed: e.Relayed, Note: e.Note, DecisionNote: e.DecisionNote, Test: e.Test,
		Reverts: e.Reverts, Topic: e.Topic, TopicRename: e.TopicRename,
	}
	s.CodeEdited = slices.ContainsFunc(e.Files, func(f File) bool { return f.Content == ContentProposed && !f.Later.Date.IsZero() })
	if e.AsStored != nil {
		s.Into, s.Shape, s.Related = e.Regrouped.Into, e.shape(), strings.Join(e.Regroupings.related(), " ")
	}
	s.Test.At = s.Test.At.UTC()
	for i := range e.Files {
		s.Files = append(s.Files, e.Files[i].Summary())
		// A file that a caller has just added to the entry has no Shape yet.
		s.Files[i].Shape = cmp.Or(s.Shape, s.Files[i].Shape)
	}
	for _, th := range e.Threads {
		s.ThreadIDs = append(s.ThreadIDs, th.ID)
	}
	var said strings.Builder
	for _, th := range e.VisibleThreads() {
		for _, m := range th.Messages {
			said.WriteString(m.Text + "\n")
		}
		if !th.Resolved {
			s.OpenThreads++
		}
		if th.Answered() {
			s.AnsweredThreads++
		}
	}
	s.Comments = said.String()
	return s
}

// fields lists a record's fields in their stored order. The same calls write a record or read it, as c says.
// The first release reads and writes this layout too, so it must never change.
func (r *indexRecord) fields(c *codec) {
	c.texts(&r.ID, (*string)(&r.Status), &r.Title, &r.Explanation, &r.Unit.Type, &r.Unit.Name,
		(*string)(&r.Relation.Type), &r.Relation.Note, &r.Author,
		&r.Origin.Worktree, &r.Origin.Branch, &r.Origin.Base, &r.Origin.Call, &r.Commit, &r.Note, &r.DecisionNote,
		(*string)(&r.Test.Status), &r.Test.Command, &r.Test.Note)
	c.revAndLaterFields(r)
	c.flags(&r.gone, &r.Verified, &r.Relayed)
	c.int64s(&r.stat.size, &r.stat.modified)
	c.times(&r.Date, &r.Test.At)
	c.ints(&r.OpenThreads, &r.AnsweredThreads)
	c.textList(&r.ThreadIDs)
	c.fileCount(&r.Files)
	for i := range r.Files {
		f := &r.Files[i]
		c.texts(&f.Path, &f.OldPath, (*string)(&f.Kind), (*string)(&f.Content))
		c.ints(&f.Added, &f.Removed, &f.LineStart, &f.LineEnd)
	}
}

// laterFields lists the fields that the first release does not know. Add a new one at the very end:
// an older record then stops short of it, and the next scan makes that record again.
func (r *indexRecord) laterFields(c *codec) {
	c.texts(&r.Agent.Host, &r.Agent.Model, &r.Agent.Conversation, &r.Fixes, &r.Reviewers, &r.Comments,
		&r.Topic.ID, &r.Topic.Name, &r.Topic.Recorded, &r.TopicRename.ID, &r.TopicRename.Name, &r.Into, &r.Shape, &r.Related)
	c.int64s(&r.Topic.Tick, &r.TopicRename.Tick)
	c.flags(&r.CodeEdited)
	c.textList(&r.Reverts)
	c.texts(&c.shown)
}

func compareSummaries(a, b *Summary) int {
	if c := a.Date.Compare(b.Date); c != 0 {
		return c
	}
	return cmp.Compare(a.ID, b.ID)
}

func (s *Summary) touches(path string) bool {
	return slices.ContainsFunc(s.Files, func(f FileSummary) bool { return f.Path == path || f.OldPath == path })
}
