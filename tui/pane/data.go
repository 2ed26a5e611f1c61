package pane

import (
	"maps"

	"code-timeline/advisor"
	"code-timeline/capture"
	"code-timeline/store"
)

// Data is what the panes know about a project. It is never changed once they have it; an update makes a new one.
type Data struct {
	Workspace *capture.Workspace
	Index     *store.Index
	// Reverts holds, by the id of a committed entry, the change that reverts it or a part of it.
	Reverts map[string]*store.Summary
	Pending *advisor.Pending
	// Changes is Pending's unexplained changes, with a file's many hunks gathered into one.
	Changes []capture.Unexplained
	// Loose holds the open threads that belong to no entry.
	Loose []*capture.PlacedThread
	// Elsewhere is the part of Pending that belongs to other working trees and branches.
	Elsewhere []advisor.Place
	// Surveys counts the surveys of the working tree so far. While it is 0, Pending holds only what the index knows.
	Surveys int
	// Runs are the QA runs, oldest first.
	Runs   []store.Run
	Counts Counts
}

// Counts is the size of each list.
type Counts struct{ Pending, Elsewhere, History, Rejected int }

// NewData returns a project's data from its index alone, before any survey.
func NewData(w *capture.Workspace, index *store.Index) *Data {
	return Data{Workspace: w, Pending: &advisor.Pending{}}.WithIndex(index, nil)
}

// WithWorkspace returns the data under another workspace of the same repository.
func (d Data) WithWorkspace(w *capture.Workspace) *Data {
	d.Workspace = w
	return &d
}

// WithIndex returns the data with newer entries and runs.
func (d Data) WithIndex(index *store.Index, runs []store.Run) *Data {
	d.Index, d.Reverts, d.Runs, d.Counts = index, index.Reverts(), runs, Counts{}
	maps.DeleteFunc(d.Reverts, func(_ string, change *store.Summary) bool { return !change.IsRevert() })
	for _, entry := range index.All() {
		if entry.Status == store.StatusChange {
			d.Counts.History++
		}
		if d.InRejected(entry) {
			d.Counts.Rejected++
		}
	}
	return d.join(*advisor.Waiting(index), d.Pending)
}

// InRejected reports whether an entry is listed under Rejected. One that was reverted after its commit is in History
// too.
func (d *Data) InRejected(entry *store.Summary) bool {
	return entry.Status == store.StatusRejected || d.Reverts[entry.ID] != nil
}

// WithSurvey returns the data after a survey of the working tree. If the survey failed, surveyed is nil.
func (d Data) WithSurvey(surveyed *advisor.Pending) *Data {
	d.Surveys++
	if surveyed == nil {
		return &d
	}
	d.Changes = capture.Gather(surveyed.Unexplained)
	return d.join(*d.Pending, surveyed)
}

// Person returns who is at the keyboard. That is not known before the first survey.
func (d *Data) Person() Person {
	return Person{Identity: d.Pending.Person, Known: d.Pending.Survey != nil}
}

// join builds Pending from two sources. The lists of entries come from the index, and everything that needs git comes
// from the last survey, which may be older.
func (d Data) join(entries advisor.Pending, git *advisor.Pending) *Data {
	entries.Drifted, entries.Comments, entries.Unexplained, entries.Survey = git.Drifted, git.Comments, nil, git.Survey
	entries.UnexplainedCommits, entries.Person, entries.ReviewedByOthers = git.UnexplainedCommits, git.Person, nil
	for _, surveyed := range git.ReviewedByOthers {
		if e := d.Index.Find(surveyed.ID); e != nil && e.Verified && !e.HasMarkOf(git.Person) {
			entries.ReviewedByOthers = append(entries.ReviewedByOthers, e)
		}
	}
	d.Loose = nil
	for i, thread := range git.Comments {
		if thread.EntryID == "" {
			d.Loose = append(d.Loose, &git.Comments[i])
		}
	}
	d.Elsewhere, d.Counts.Elsewhere = nil, 0
	if d.Workspace.Repo != nil {
		d.Elsewhere = entries.Elsewhere(d.Workspace.Repo.Root)
	}
	for _, place := range d.Elsewhere {
		d.Counts.Elsewhere += len(place.Entries)
	}
	d.Counts.Pending = entries.Count() + len(d.Changes) + len(d.Loose) - d.Counts.Elsewhere
	entries.Unexplained = git.Unexplained // Counted above as Changes, which spares gathering them again.
	d.Pending = &entries
	return &d
}
