package store

import (
	"cmp"
	"reflect"
	"time"

	"code-timeline/store/jsonfile"
)

// Parts is an entry cut into the pieces that change independently, or some of
// those pieces. Merging is idempotent, commutative and associative, so copies
// that have seen the same revisions are equal.
type Parts struct {
	ID           string           `json:"id"`
	Story        Part[Story]      `json:"story,omitzero"`
	Code         Part[Code]       `json:"code,omitzero"`
	Verdict      Part[Verdict]    `json:"verdict,omitzero"`
	Review       Part[Review]     `json:"review,omitzero"`
	Marks        Marks            `json:"marks,omitzero"`
	Test         Part[Test]       `json:"test,omitzero"`
	Tested       Part[Tested]     `json:"tested,omitzero"`
	Agent        Part[Agent]      `json:"agent,omitzero"`
	Fixes        Part[string]     `json:"fixes,omitzero"`
	Reverts      Part[[]string]   `json:"reverts,omitzero"`
	Topic        Part[Membership] `json:"inTopic,omitzero"`
	TopicRename  Part[TopicName]  `json:"topicRename,omitzero"`
	Note         NoteVersions     `json:"note,omitzero"`
	DecisionNote NoteVersions     `json:"decisionNote,omitzero"`
	Threads      []Thread         `json:"threads,omitempty"`
	Wordings     Wordings         `json:"wordings,omitempty"`
	Regroupings  Regroupings      `json:"regroupings,omitempty"`
	MovedThreads []Thread         `json:"movedThreads,omitempty"`

	Local Part[Local]    `json:"-"`
	Extra jsonfile.Extra `json:"-"`
	// ImportedNotes is Entry.ImportedNotes. A merge keeps the receiver's.
	ImportedNotes []string `json:"-"`
	// PulledMark is Entry.PulledMark.
	PulledMark int64 `json:"-"`
	// Regrouped is Entry.Regrouped. A merge keeps the receiver's.
	Regrouped Regrouped `json:"-"`
}

// Part is a value with its clock. The zero Part is absent, and yields to any other.
type Part[T any] struct {
	Clock Clock `json:"clock"`
	Value T     `json:"value"`
}

// Story is what an entry says.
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

// Review is what the reviewer has seen.
type Review struct {
	Verified  bool   `json:"verified"`
	DriftSeen string `json:"driftSeen,omitempty"`
}

// Local is what holds for one clone only.
type Local struct {
	Commit   string `json:"commit,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	Call     string `json:"call,omitempty"`
}

// IsZero reports whether the part is absent.
func (p Part[T]) IsZero() bool { return p.Clock == Clock{} }

// Rewritten returns the same revision with another spelling of its value: masked, or exact again.
func (p Part[T]) Rewritten(value T, masked bool) Part[T] {
	return Part[T]{Clock: Clock{Tick: p.Clock.Tick, Sum: digest(value), Masked: masked}, Value: value}
}

// undated is the date of a part that has none of its own.
var undated time.Time

// newPart leaves out a value that is blank and was never anything else.
func newPart[T any](c Clock, value T, blank bool, first time.Time) Part[T] {
	if blank && c == (Clock{}) {
		return Part[T]{}
	}
	return Part[T]{Clock: c.settled(digest(value), tickOf(first)), Value: value}
}

func (p Part[T]) merge(other Part[T]) Part[T] {
	if other.Clock.compare(p.Clock) > 0 {
		return other
	}
	return p
}

func (p Part[T]) beyond(known Part[T]) Part[T] {
	if p.Clock.compare(known.Clock) > 0 {
		return p
	}
	return Part[T]{}
}

// follow makes p the revision after earlier, if their values differ.
func (p *Part[T]) follow(earlier Part[T], tick int64) {
	if p.Clock.Sum == earlier.Clock.Sum {
		p.Clock = earlier.Clock
		return
	}
	p.Clock = earlier.Clock.next(p.Clock.Sum, tick)
}

// Parts cuts the entry into its parts, which share its files.
func (e *Entry) Parts() Parts {
	e = e.Stored()
	story := Story{Title: e.Title, Explanation: e.Explanation, Unit: e.Unit, Relation: e.Relation, Author: e.Author}
	code := Code{
		Written: e.Status == StatusChange, Date: e.Date, Branch: e.Origin.Branch, Base: e.Origin.Base,
		ProposedAt: e.ProposedAt, AppliedAt: e.AppliedAt, AppliedNote: e.AppliedNote, Files: e.Files, Proposed: e.Proposed,
	}
	verdict := Verdict{Status: e.verdictStatus(), DecidedAt: e.DecidedAt, Relayed: e.Relayed}
	local := Local{Commit: e.Commit, Worktree: e.Origin.Worktree, Call: e.Origin.Call}
	return Parts{
		ID:            e.ID,
		Story:         newPart(e.Clocks.Story, story, false, undated),
		Code:          newPart(e.Clocks.Code, code, false, e.Date),
		Verdict:       newPart(e.Clocks.Verdict, verdict, verdict == Verdict{}, e.DecidedAt),
		Review:        e.reviewPart(),
		Marks:         e.Marks,
		PulledMark:    e.PulledMark,
		Test:          newPart(e.Clocks.Test, e.Test, e.Test == Test{Status: TestUntested}, e.Test.At),
		Tested:        newPart(e.Clocks.Tested, e.Tested, e.Tested.IsZero(), e.Tested.At),
		Agent:         newPart(e.Clocks.Agent, e.Agent, e.Agent == Agent{}, undated),
		Fixes:         newPart(e.Clocks.Fixes, e.Fixes, e.Fixes == "", undated),
		Reverts:       newPart(e.Clocks.Reverts, e.Reverts, len(e.Reverts) == 0, undated),
		Topic:         newPart(e.Clocks.Topic, e.Topic, e.Topic == Membership{}, undated),
		TopicRename:   newPart(e.Clocks.TopicRename, e.TopicRename, e.TopicRename == TopicName{}, undated),
		Local:         newPart(e.Clocks.Local, local, local == Local{}, undated),
		Note:          e.Clocks.Note.settled(e.Note),
		DecisionNote:  e.Clocks.DecisionNote.settled(e.DecisionNote),
		Threads:       settledThreads(e.Threads),
		Wordings:      e.Wordings,
		Regroupings:   e.Regroupings.settled(),
		Regrouped:     e.Regrouped,
		MovedThreads:  settledThreads(e.MovedThreads),
		Extra:         e.Extra,
		ImportedNotes: e.ImportedNotes,
	}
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

// impliedVerdict is the decision that a change stands for.
func impliedVerdict(appliedAt time.Time) Status {
	if appliedAt.IsZero() {
		return StatusProposal
	}
	return StatusAccepted
}

// Whole reports whether the parts are enough to make an entry.
func (p Parts) Whole() bool { return !p.Story.IsZero() && !p.Code.IsZero() }

// Entry puts whole parts together.
func (p Parts) Entry() *Entry {
	story, code, verdict, local := p.Story.Value, p.Code.Value, p.Verdict.Value, p.Local.Value
	e := &Entry{
		ID: p.ID, Status: cmp.Or(verdict.Status, StatusProposal), Date: code.Date,
		Title: story.Title, Explanation: story.Explanation, Unit: story.Unit, Relation: story.Relation, Author: story.Author, Agent: p.Agent.Value,
		Origin: Origin{Worktree: local.Worktree, Branch: code.Branch, Base: code.Base, Call: local.Call}, Commit: local.Commit,
		Verified: p.Marks.verified(p.Review), Marks: p.Marks, PulledMark: p.PulledMark, DriftSeen: p.Review.Value.DriftSeen,
		Note: p.Note.Text(), Test: p.Test.Value, Tested: p.Tested.Value,
		DecidedAt: verdict.DecidedAt, DecisionNote: p.DecisionNote.Text(), Relayed: verdict.Relayed,
		ProposedAt: code.ProposedAt, AppliedAt: code.AppliedAt, AppliedNote: code.AppliedNote,
		Files: code.Files, Proposed: code.Proposed, Threads: p.Threads, Extra: p.Extra,
		Fixes: p.Fixes.Value, Clocks: p.clocks(), ImportedNotes: p.ImportedNotes,
		Reverts: p.Reverts.Value, Topic: p.Topic.Value, TopicRename: p.TopicRename.Value,
		Wordings: p.Wordings, Regroupings: p.Regroupings, Regrouped: p.Regrouped, MovedThreads: p.MovedThreads,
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
	return Clocks{
		Story: p.Story.Clock, Code: p.Code.Clock, Verdict: p.Verdict.Clock, Review: p.Review.Clock,
		Test: p.Test.Clock, Tested: p.Tested.Clock, Agent: p.Agent.Clock, Fixes: p.Fixes.Clock, Local: p.Local.Clock,
		Reverts: p.Reverts.Clock, Topic: p.Topic.Clock, TopicRename: p.TopicRename.Clock,
		Note: p.Note.stored(), DecisionNote: p.DecisionNote.stored(),
	}
}

// Merge returns the later revision of each part, and every note and comment of both.
func (p Parts) Merge(other Parts) Parts {
	return Parts{
		ID:            cmp.Or(p.ID, other.ID),
		Story:         p.Story.merge(other.Story),
		Code:          p.Code.merge(other.Code),
		Verdict:       p.Verdict.merge(other.Verdict),
		Review:        p.Review.merge(other.Review),
		Marks:         p.Marks.merge(other.Marks),
		PulledMark:    max(p.PulledMark, other.PulledMark),
		Test:          p.Test.merge(other.Test),
		Tested:        p.Tested.merge(other.Tested),
		Agent:         p.Agent.merge(other.Agent),
		Fixes:         p.Fixes.merge(other.Fixes),
		Reverts:       p.Reverts.merge(other.Reverts),
		Topic:         p.Topic.merge(other.Topic),
		TopicRename:   p.TopicRename.merge(other.TopicRename),
		Local:         p.Local.merge(other.Local),
		Note:          p.Note.merge(other.Note),
		DecisionNote:  p.DecisionNote.merge(other.DecisionNote),
		Threads:       mergeThreads(p.Threads, other.Threads),
		Wordings:      p.Wordings.merge(other.Wordings),
		Regroupings:   p.Regroupings.merge(other.Regroupings),
		Regrouped:     p.Regrouped,
		MovedThreads:  mergeThreads(p.MovedThreads, other.MovedThreads),
		Extra:         p.Extra.Union(other.Extra),
		ImportedNotes: p.ImportedNotes,
	}
}

// Beyond returns those of p's parts that would change known, and whether there are any.
func (p Parts) Beyond(known Parts) (Parts, bool) {
	news := Parts{
		Story: p.Story.beyond(known.Story), Code: p.Code.beyond(known.Code), Verdict: p.Verdict.beyond(known.Verdict),
		Review: p.Review.beyond(known.Review), Test: p.Test.beyond(known.Test), Agent: p.Agent.beyond(known.Agent), Local: p.Local.beyond(known.Local),
		Note: p.Note.beyond(known.Note), DecisionNote: p.DecisionNote.beyond(known.DecisionNote),
		Marks: p.Marks.beyond(known.Marks), Tested: p.Tested.beyond(known.Tested),
		Fixes: p.Fixes.beyond(known.Fixes), Threads: threadsBeyond(p.Threads, known.Threads),
		Reverts: p.Reverts.beyond(known.Reverts), Topic: p.Topic.beyond(known.Topic), TopicRename: p.TopicRename.beyond(known.TopicRename),
		Wordings: p.Wordings.beyond(known.Wordings), Regroupings: p.Regroupings.beyond(known.Regroupings),
		MovedThreads: threadsBeyond(p.MovedThreads, known.MovedThreads),
	}
	found := !reflect.ValueOf(news).IsZero()
	news.ID = p.ID
	return news, found
}

// settle gives every part its clock, and returns the parts. One that changed behind its clock was
// edited by hand, and is dated saved, the time of the entry's file.
func (e *Entry) settle(saved time.Time) Parts {
	if !e.Verified {
		// Whoever clears the field in the entry's own file, by hand or with the first release, clears every mark.
		e.Marks = e.Marks.cleared(tickOf(saved))
	}
	p := e.Parts()
	date := func(settled *Clock, stored Clock) {
		if *settled != stored && !saved.IsZero() {
			settled.Tick = max(settled.Tick, tickOf(saved))
		}
	}
	date(&p.Story.Clock, e.Clocks.Story)
	date(&p.Verdict.Clock, e.Clocks.Verdict)
	date(&p.Review.Clock, e.Clocks.Review)
	date(&p.Test.Clock, e.Clocks.Test)
	date(&p.Agent.Clock, e.Clocks.Agent)
	date(&p.Fixes.Clock, e.Clocks.Fixes)
	date(&p.Reverts.Clock, e.Clocks.Reverts)
	date(&p.Topic.Clock, e.Clocks.Topic)
	date(&p.TopicRename.Clock, e.Clocks.TopicRename)
	date(&p.Local.Clock, e.Clocks.Local)
	if p.Code.Value.Written {
		date(&p.Code.Clock, e.Clocks.Code)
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

// stamp advances the clock of each part that differs from old.
func (e *Entry) stamp(old Parts, at time.Time) {
	e.Clocks = old.clocks()
	if e.Status != StatusChange {
		e.Overruled = ""
	}
	tick := tickOf(at)
	review := e.stampReview(old, tick)
	p := e.Parts()
	p.Review = review
	p.Story.follow(old.Story, tick)
	p.Verdict.follow(old.Verdict, tick)
	p.Test.follow(old.Test, tick)
	p.Tested.follow(old.Tested, tick)
	p.Agent.follow(old.Agent, tick)
	p.Fixes.follow(old.Fixes, tick)
	p.Reverts.follow(old.Reverts, tick)
	p.Topic.follow(old.Topic, tick)
	p.TopicRename.follow(old.TopicRename, tick)
	p.Local.follow(old.Local, tick)
	if p.Code.Value.Written == old.Code.Value.Written {
		// Explaining a proposal's lines must not outrank a teammate's applying it.
		tick = 0
	} else {
		// That holds also if both happen in the millisecond in which the proposal was made.
		tick = max(tick, old.Code.Clock.Tick+2)
	}
	p.Code.follow(old.Code, tick)
	p.Note = old.Note.written(e.Note, at)
	p.DecisionNote = old.DecisionNote.written(e.DecisionNote, at)
	e.Clocks, e.Threads = p.clocks(), stampedThreads(old.Threads, e.Threads, at)
	e.MovedThreads = stampedThreads(old.MovedThreads, e.MovedThreads, at)
	e.Wordings, e.Regroupings = old.Wordings.merge(e.Wordings), old.Regroupings.merge(p.Regroupings)
}
