package store

import (
	"time"

	"code-timeline/store/jsonfile"
)

// Format is the version of the JSON files that this build writes.
const Format = 1

// Status is an entry's place in the state machine.
type Status string

// Only a change is history; the other three are stages of a proposal.
const (
	StatusChange   Status = "change"
	StatusProposal Status = "proposal"
	StatusAccepted Status = "accepted"
	StatusRejected Status = "rejected"
)

// Entry is one reviewable unit. It keeps its ID through every status.
//
// To add a field, declare it under one name here, in Parts and in Clocks. It is then saved, cloned,
// merged, shared and exported with no further code. Do not add it to Story, Test or another part that the
// first release knows: that release would drop it from the part's fingerprint, and take that for an edit.
type Entry struct {
	Format int    `json:"format"`
	ID     string `json:"id"`
	Status Status `json:"status"`
	// Date orders the history. Applying a proposal sets it to the time of applying.
	Date        time.Time `json:"date"`
	Title       string    `json:"title"`
	Explanation string    `json:"explanation"`
	Unit        Unit      `json:"unit"`
	Relation    Relation  `json:"relation"`
	// Fixes is the id of the entry or the comment that this change answers.
	Fixes string `json:"fixes,omitempty"`
	// Reverts lists the committed entries whose code this change takes back.
	Reverts []string `json:"reverts,omitempty"`
	// Topic is the topic that the entry was put in. TopicRename holds a topic's new name, which is stored in its
	// entries because a topic has no file of its own.
	Topic       Membership `json:"inTopic,omitzero"`
	TopicRename TopicName  `json:"topicRename,omitzero"`
	// Author is the git identity of whoever recorded the entry.
	Author string `json:"author,omitempty"`
	// Agent is the conversation that wrote the code, or that proposed it.
	Agent  Agent  `json:"agent,omitzero"`
	Origin Origin `json:"origin,omitzero"`
	// Commit is the stamp: the commit that holds the entry, or empty.
	Commit string `json:"commit,omitempty"`

	// Verified says that somebody has reviewed the entry, and Marks who.
	Verified bool  `json:"verified"`
	Marks    Marks `json:"marks,omitzero"`
	// PulledMark is the tick of a mark with no name that came from a teammate. It is never shared.
	PulledMark int64 `json:"pulledMark,omitempty"`
	// Note belongs to the reviewer; no agent writes it.
	Note   string `json:"note"`
	Test   Test   `json:"test"`
	Tested Tested `json:"tested,omitzero"`
	// DriftSeen identifies the drift that the reviewer acknowledged.
	DriftSeen string `json:"driftSeen,omitempty"`

	DecidedAt    time.Time `json:"decidedAt,omitzero"`
	DecisionNote string    `json:"decisionNote,omitempty"`
	// Relayed says that an agent passed the reviewer's decision on.
	Relayed     bool      `json:"relayed,omitempty"`
	ProposedAt  time.Time `json:"proposedAt,omitzero"`
	AppliedAt   time.Time `json:"appliedAt,omitzero"`
	AppliedNote string    `json:"appliedNote,omitempty"`
	// Overruled is the status that one person gave a proposal while another applied it.
	Overruled Status `json:"overruled,omitempty"`

	// Files is the written code of a change, or the proposed code otherwise.
	Files []File `json:"files"`
	// Proposed keeps the proposed code once a proposal is applied.
	Proposed []File   `json:"proposed,omitempty"`
	Threads  []Thread `json:"threads,omitempty"`

	Wordings    Wordings    `json:"wordings,omitempty"`
	Regroupings Regroupings `json:"regroupings,omitempty"`
	Regrouped   Regrouped   `json:"regrouped,omitzero"`
	// MovedThreads came from another entry with their lines. In an entry as it is shown, they are among Threads.
	MovedThreads []Thread `json:"movedThreads,omitempty"`
	// AsStored is set on a regrouped entry as it is shown. It keeps the values that Stored needs to put back.
	AsStored *StoredForm `json:"-"`

	// Clocks order the revisions of the entry's parts. The timeline keeps them.
	Clocks Clocks `json:"clocks,omitzero"`
	// ImportedNotes lists the ids of the note versions that an import brought. It is never shared or exported.
	ImportedNotes []string `json:"importedNotes,omitempty"`
	// Extra is the members of the entry's file that this build does not know.
	Extra jsonfile.Extra `json:"-"`
}

// Parts is an entry cut into the pieces that change independently, or some of those pieces. It is what
// a merge works on, and what a record of the shared history holds. Merging is idempotent, commutative
// and associative, so two copies that have seen the same revisions are equal.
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

	// The rest is never written to the shared history.
	Local Part[Local]    `json:"-"`
	Extra jsonfile.Extra `json:"-"`
	// ImportedNotes is Entry.ImportedNotes. A merge keeps the receiver's.
	ImportedNotes []string `json:"-"`
	// PulledMark is Entry.PulledMark.
	PulledMark int64 `json:"-"`
	// Regrouped is Entry.Regrouped. A merge keeps the receiver's.
	Regrouped Regrouped `json:"-"`
}

// Clocks holds the clock of each Part of Parts, under the same name, and the versions of the two notes.
// A part that has no clock yet counts as unchanged since the entry was recorded.
type Clocks struct {
	Story        Clock        `json:"story,omitzero"`
	Code         Clock        `json:"code,omitzero"`
	Verdict      Clock        `json:"verdict,omitzero"`
	Review       Clock        `json:"review,omitzero"`
	Test         Clock        `json:"test,omitzero"`
	Tested       Clock        `json:"tested,omitzero"`
	Agent        Clock        `json:"agent,omitzero"`
	Fixes        Clock        `json:"fixes,omitzero"`
	Reverts      Clock        `json:"reverts,omitzero"`
	Topic        Clock        `json:"inTopic,omitzero"`
	TopicRename  Clock        `json:"topicRename,omitzero"`
	Local        Clock        `json:"local,omitzero"`
	Note         NoteVersions `json:"note,omitzero"`
	DecisionNote NoteVersions `json:"decisionNote,omitzero"`
}

// Clone returns a copy that shares nothing a caller may change.
func (e *Entry) Clone() *Entry { return deepCopy(e) }

// Unit names the piece of code that an entry is about, in free text.
type Unit struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

// RelationType says how a change follows the one before it.
type RelationType string

// A jump starts a new topic, and so a new commit.
const (
	RelationStart        RelationType = "start"
	RelationContinuation RelationType = "continuation"
	RelationJump         RelationType = "jump"
)

// Relation says how a change follows the one before it. A jump must have a note.
type Relation struct {
	Type RelationType `json:"type"`
	Note string       `json:"note"`
}

// TestStatus says whether, and how, something ran an entry's code.
type TestStatus string

// TestAuto needs a command.
const (
	TestUntested TestStatus = "untested"
	TestAuto     TestStatus = "auto"
	TestManual   TestStatus = "manual"
	TestFailing  TestStatus = "failing"
)

// Test is an entry's test state.
type Test struct {
	Status  TestStatus `json:"status"`
	Command string     `json:"command"`
	Note    string     `json:"note"`
	At      time.Time  `json:"at,omitzero"`
}

// Origin is where an entry was recorded.
type Origin struct {
	// Worktree is an absolute path, and empty for an entry from another machine.
	Worktree string `json:"worktree,omitempty"`
	Branch   string `json:"branch,omitempty"`
	// Base is the commit that was checked out, and is empty before the first commit.
	Base string `json:"base,omitempty"`
	// Call fingerprints the request and the files it saw, so that a repeated call is recognised.
	Call string `json:"call,omitempty"`
}

// ShortID is the form of an id that lists and agents are given.
func ShortID(id string) string {
	return id[:min(len(id), 8)]
}
