package weave

// Status says whether a step's edits have a reason, or need none.
type Status uint8

const (
	// Open edits are unexplained.
	Open Status = iota
	// Dismissed edits belong to no entry, and the reviewer has said that they need none.
	Dismissed
	// Recorded edits are in an entry.
	Recorded
	// Reformatted edits change only the white space of an entry's lines, which stay that entry's.
	Reformatted
	// Merged edits were made by git itself.
	Merged
)

// Owner names what a step belongs to: one file of an entry, or a dismissal. The zero Owner is nobody.
type Owner struct {
	// ID is the id of the entry or the dismissal, and File is the index among the entry's files.
	ID   string
	File int
	// Sum is a checksum of that file's record. It changes if the entry is corrected and has another file at that index.
	Sum uint32
}

// Step takes a file from one version to the next. Each line points at the step that added it and the step that removed
// it, so steps are compared by address. The journal stores steps with gob, so the field names of Step, Actor and Owner
// must not change.
type Step struct {
	// Seq orders the uncommitted steps of a file.
	Seq    int
	Actor  Actor
	Status Status
	Owner  Owner
	// Commit is empty while the step is uncommitted.
	Commit string
	// Key is set for an open step in a commit. It is a hash of the changed lines, so it stays the same after a rebase.
	Key string
}

// Selection picks some of a weave's steps. It is never called with nil, because every version includes the base.
type Selection func(*Step) bool

// All picks every step.
func All(*Step) bool { return true }

// None picks no step.
func None(*Step) bool { return false }

// Not picks the steps that s leaves out.
func (s Selection) Not() Selection { return func(step *Step) bool { return !s(step) } }

// Picks reports whether s picks the step. Unlike s itself it accepts nil, which it never picks.
func (s Selection) Picks(step *Step) bool { return step != nil && s(step) }

// InEntry reports whether the step belongs to an entry. It is false for nil.
func (s *Step) InEntry() bool { return s != nil && (s.Status == Recorded || s.Status == Reformatted) }

// Unowned reports whether the step is open or dismissed. It is false for nil.
func (s *Step) Unowned() bool { return s != nil && (s.Status == Open || s.Status == Dismissed) }

// Uncommitted reports whether there is a step and no commit holds it.
func (s *Step) Uncommitted() bool { return s != nil && s.Commit == "" }

// Committed reports whether there is a step and a commit holds it.
func (s *Step) Committed() bool { return s != nil && s.Commit != "" }
