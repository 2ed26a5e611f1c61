package store

import (
	"cmp"
	"reflect"
	"time"
)

// Story is an entry's title and reason, with the other text that describes the change.
type Story struct {
	Title       string   `json:"title"`
	Explanation string   `json:"explanation"`
	Unit        Unit     `json:"unit"`
	Relation    Relation `json:"relation"`
	Author      string   `json:"author,omitempty"`
}

// Code is an entry's files, and whether they are written.
type Code struct {
	Written     bool      `json:"written"`
	Date        time.Time `json:"date"`
	Branch      string    `json:"branch,omitempty"`
	Base        string    `json:"base,omitempty"`
	ProposedAt  time.Time `json:"proposedAt,omitzero"`
	AppliedAt   time.Time `json:"appliedAt,omitzero"`
	AppliedNote string    `json:"appliedNote,omitempty"`
	Files       []File    `json:"files,omitempty"`
	Proposed    []File    `json:"proposed,omitempty"`
}

// Verdict is the decision on a proposal. Status is empty while there is none.
type Verdict struct {
	Status    Status    `json:"status,omitempty"`
	DecidedAt time.Time `json:"decidedAt,omitzero"`
	Relayed   bool      `json:"relayed,omitempty"`
}

// Review says whether the entry is reviewed, and which drift was acknowledged.
type Review struct {
	Verified  bool   `json:"verified"`
	DriftSeen string `json:"driftSeen,omitempty"`
}

// Local is the part that is true of one clone only, and is never shared.
type Local struct {
	Commit   string `json:"commit,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	Call     string `json:"call,omitempty"`
}

// Parts cuts the entry into its parts. Their files are not copied.
func (e *Entry) Parts() Parts {
	e = e.Stored()
	story := Story{Title: e.Title, Explanation: e.Explanation, Unit: e.Unit, Relation: e.Relation, Author: e.Author}
	code := Code{
		Written: e.Status == StatusChange, Date: e.Date, Branch: e.Origin.Branch, Base: e.Origin.Base,
		ProposedAt: e.ProposedAt, AppliedAt: e.AppliedAt, AppliedNote: e.AppliedNote, Files: e.Files, Proposed: e.Proposed,
	}
	verdict := Verdict{Status: e.verdictStatus(), DecidedAt: e.DecidedAt, Relayed: e.Relayed}
	local := Local{Commit: e.Commit, Worktree: e.Origin.Worktree, Call: e.Origin.Call}
	p := Parts{
		ID:            e.ID,
		Story:         newPart(e.Clocks.Story, story, false, undated),
		Code:          newPart(e.Clocks.Code, code, false, e.Date),
		Verdict:       newPart(e.Clocks.Verdict, verdict, verdict == Verdict{}, e.DecidedAt),
		Review:        e.reviewPart(),
		Marks:         e.Marks,
		PulledMark:    e.PulledMark,
		Test:          newPart(e.Clocks.Test, e.Test, e.Test == Test{Status: TestUntested}, e.Test.At),
		Tested:        newPart(e.Clocks.Tested, e.Tested, e.Tested.IsZero(), e.Tested.At),
		Local:         newPart(e.Clocks.Local, local, local == Local{}, undated),
		Note:          e.Clocks.Note.forText(e.Note),
		DecisionNote:  e.Clocks.DecisionNote.forText(e.DecisionNote),
		Threads:       clockedThreads(e.Threads),
		Wordings:      e.Wordings,
		Regroupings:   e.Regroupings.clocked(),
		Regrouped:     e.Regrouped,
		MovedThreads:  clockedThreads(e.MovedThreads),
		Extra:         e.Extra,
		ImportedNotes: e.ImportedNotes,
	}
	for _, f := range plainParts {
		f.part(&p).load(f.value(e), *f.clock(&e.Clocks))
	}
	return p
}

func (e *Entry) verdictStatus() Status {
	status := e.Status
	if status == StatusChange {
		status = cmp.Or(e.Overruled, impliedVerdict(e.AppliedAt))
	}
	if status == StatusProposal {
		return ""
	}
	return status
}

// impliedVerdict returns the decision that a change implies: accepted if it was applied from a proposal, and otherwise
// none.
func impliedVerdict(appliedAt time.Time) Status {
	if appliedAt.IsZero() {
		return StatusProposal
	}
	return StatusAccepted
}

// Whole reports whether the parts are enough to make an entry.
func (p Parts) Whole() bool { return !p.Story.IsZero() && !p.Code.IsZero() }

// Entry puts the parts together as an entry. They must be Whole.
func (p Parts) Entry() *Entry {
	story, code, verdict, local := p.Story.Value, p.Code.Value, p.Verdict.Value, p.Local.Value
	e := &Entry{
		ID: p.ID, Status: cmp.Or(verdict.Status, StatusProposal), Date: code.Date,
		Title: story.Title, Explanation: story.Explanation, Unit: story.Unit, Relation: story.Relation, Author: story.Author,
		Origin: Origin{Worktree: local.Worktree, Branch: code.Branch, Base: code.Base, Call: local.Call}, Commit: local.Commit,
		Verified: p.Marks.verified(p.Review), Marks: p.Marks, PulledMark: p.PulledMark, DriftSeen: p.Review.Value.DriftSeen,
		Note: p.Note.Text(), Test: p.Test.Value, Tested: p.Tested.Value,
		DecidedAt: verdict.DecidedAt, DecisionNote: p.DecisionNote.Text(), Relayed: verdict.Relayed,
		ProposedAt: code.ProposedAt, AppliedAt: code.AppliedAt, AppliedNote: code.AppliedNote,
		Files: code.Files, Proposed: code.Proposed, Threads: p.Threads, Extra: p.Extra,
		Clocks: p.clocks(), ImportedNotes: p.ImportedNotes,
		Wordings: p.Wordings, Regroupings: p.Regroupings, Regrouped: p.Regrouped, MovedThreads: p.MovedThreads,
	}
	for _, f := range plainParts {
		f.part(&p).store(f.value(e))
	}
	if code.Written {
		if e.Status != impliedVerdict(code.AppliedAt) {
			e.Overruled = e.Status
		}
		e.Status = StatusChange
	}
	e.fillDefaults()
	return e.shown()
}

func (p Parts) clocks() Clocks {
	clocks := Clocks{Note: p.Note.stored(), DecisionNote: p.DecisionNote.stored()}
	for _, f := range partFields {
		*f.clock(&clocks) = *f.part(&p).clock()
	}
	return clocks
}

// Merge returns the later revision of each part, and every note and comment of both.
func (p Parts) Merge(other Parts) Parts {
	for _, f := range partFields {
		if own, theirs := f.part(&p), f.part(&other); theirs.clock().compare(*own.clock()) > 0 {
			own.copyFrom(theirs)
		}
	}
	p.ID = cmp.Or(p.ID, other.ID)
	p.Marks, p.PulledMark = p.Marks.merge(other.Marks), max(p.PulledMark, other.PulledMark)
	p.Note, p.DecisionNote = p.Note.merge(other.Note), p.DecisionNote.merge(other.DecisionNote)
	p.Threads, p.MovedThreads = mergeThreads(p.Threads, other.Threads), mergeThreads(p.MovedThreads, other.MovedThreads)
	p.Wordings, p.Regroupings = p.Wordings.merge(other.Wordings), p.Regroupings.merge(other.Regroupings)
	p.Extra = p.Extra.Union(other.Extra)
	return p
}

// Beyond returns those of p's parts that a merge into known would take, and whether there are any.
func (p Parts) Beyond(known Parts) (Parts, bool) {
	news := Parts{
		Marks: p.Marks.beyond(known.Marks),
		Note:  p.Note.beyond(known.Note), DecisionNote: p.DecisionNote.beyond(known.DecisionNote),
		Threads: threadsBeyond(p.Threads, known.Threads), MovedThreads: threadsBeyond(p.MovedThreads, known.MovedThreads),
		Wordings: p.Wordings.beyond(known.Wordings), Regroupings: p.Regroupings.beyond(known.Regroupings),
	}
	for _, f := range partFields {
		if own := f.part(&p); own.clock().compare(*f.part(&known).clock()) > 0 {
			f.part(&news).copyFrom(own)
		}
	}
	found := !reflect.ValueOf(news).IsZero()
	news.ID = p.ID
	return news, found
}

// syncClocks brings the entry's clocks up to date with its values, and returns its parts. A value that does not
// match its clock was edited by hand, and counts as a revision made at saved, the time of the entry's file.
func (e *Entry) syncClocks(saved time.Time) Parts {
	if !e.Verified {
		// Whoever clears the field in the entry's own file, by hand or with the first release, clears every mark.
		e.Marks = e.Marks.cleared(tickOf(saved))
	}
	p := e.Parts()
	date := func(current *Clock, stored Clock) {
		if *current != stored && !saved.IsZero() {
			current.Tick = max(current.Tick, tickOf(saved))
		}
	}
	for _, f := range partFields {
		// The tested code keeps the date of its result, and an edit of a proposal's code must not outrank applying it.
		if keepsDate := f.name == "Tested" || f.name == "Code" && !p.Code.Value.Written; !keepsDate {
			date(f.part(&p).clock(), *f.clock(&e.Clocks))
		}
	}
	for i, th := range e.Threads {
		date(&p.Threads[i].Clock, th.Clock)
		for n, m := range th.Messages {
			date(&p.Threads[i].Messages[n].Clock, m.Clock)
		}
	}
	e.Clocks, e.Threads, e.MovedThreads, e.Regroupings = p.clocks(), p.Threads, p.MovedThreads, p.Regroupings
	return p
}

// advanceClocks makes each part that differs from old a new revision, made at the given time.
func (e *Entry) advanceClocks(old Parts, at time.Time) {
	e.Clocks = old.clocks()
	if e.Status != StatusChange {
		e.Overruled = ""
	}
	tick := tickOf(at)
	review := e.nextReview(old, tick)
	p := e.Parts()
	codeTick := int64(0) // Explaining a proposal's lines must not outrank a teammate's applying it.
	if p.Code.Value.Written != old.Code.Value.Written {
		// Applying wins even if both happen in the millisecond in which the proposal was made.
		codeTick = max(tick, old.Code.Clock.Tick+2)
	}
	for _, f := range partFields {
		switch f.name {
		case "Review":
			p.Review = review
		case "Code":
			p.Code.Clock.follow(old.Code.Clock, codeTick)
		default:
			f.part(&p).clock().follow(*f.part(&old).clock(), tick)
		}
	}
	p.Note = old.Note.written(e.Note, at)
	p.DecisionNote = old.DecisionNote.written(e.DecisionNote, at)
	e.Clocks, e.Threads = p.clocks(), advanceThreadClocks(old.Threads, e.Threads, at)
	e.MovedThreads = advanceThreadClocks(old.MovedThreads, e.MovedThreads, at)
	e.Wordings, e.Regroupings = old.Wordings.merge(e.Wordings), old.Regroupings.merge(p.Regroupings)
}
