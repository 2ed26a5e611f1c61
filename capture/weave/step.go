package weave

// Status says whether anything accounts for a step's edits.
type Status uint8

const (
	// Open edits are unexplained.
	Open Status = iota
	// Dismissed edits were put aside by the reviewer, and belong to no entry.
	Dismissed
	// Recorded edits are in an entry.
	Recorded
	// Reformatted edits change only the white space of an entry's lines, which stay that entry's.
	Reformatted
	// Merged edits were made by git itself.
	Merged
)

// Owner names one file of an entry, or of a dismissal. The zero Owner is nobody.
type Owner struct {
	ID   string
	File int
	// Sum tells the file from another that later takes its place in the entry.
	Sum uint32
}

// Step takes a file from one version to the next. Lines point at the step that
// added them and the one that removed them, so steps are compared by address.
type Step struct {
	// Seq orders the uncommitted steps of a file.
	Seq    int
	Actor  Actor
	Status Status
	Owner  Owner
	// Commit is empty while the step is uncommitted.
	Commit string
	// Key identifies a committed open step by its content, so that it is the same after a rebase.
	Key string
}

// Selection picks steps. It is never asked about the base, which is always picked.
type Selection func(*Step) bool

// All picks every step.
func All(*Step) bool { return true }

// None picks no step.
func None(*Step) bool { return false }

// Not picks the steps that s leaves out.
func (s Selection) Not() Selection { return func(step *Step) bool { return !s(step) } }

// Picks is s for a step that may be nil, which it does not pick.
func (s Selection) Picks(step *Step) bool { return step != nil && s(step) }

// InEntry reports whether an entry accounts for the step, which may be nil.
func (s *Step) InEntry() bool { return s != nil && (s.Status == Recorded || s.Status == Reformatted) }

// Unowned reports whether the step, which may be nil, is open or dismissed.
func (s *Step) Unowned() bool { return s != nil && (s.Status == Open || s.Status == Dismissed) }

// Uncommitted reports whether there is a step and no commit holds it.
func (s *Step) Uncommitted() bool { return s != nil && s.Commit == "" }

// Committed reports whether there is a step and a commit holds it.
func (s *Step) Committed() bool { return s != nil && s.Commit != "" }
