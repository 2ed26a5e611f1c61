package pane

import "code-timeline/store"

// Person is who is at the keyboard. Asking git takes a moment, so the first frame has the zero Person.
type Person struct {
	Identity string
	Known    bool
}

// Reviewed reports whether the person has marked an entry as reviewed. Until the person is known, anyone's mark counts.
func (p Person) Reviewed(entry *store.Summary) bool {
	return entry.Verified && (!p.Known || entry.HasMarkOf(p.Identity))
}

// Mark returns the one-cell sign of an entry's state. Proposals are diamonds, so that they are not mistaken for written
// code, and only the person's own mark is a tick.
func (e *Env) Mark(entry *store.Summary) string {
	switch th := e.Theme; {
	case entry.Status == store.StatusProposal:
		return th.Proposal.Render("◇")
	case entry.Status == store.StatusAccepted:
		return th.Proposal.Render("◆")
	case entry.Status == store.StatusRejected:
		return th.Bad.Render("⊘")
	case e.Person.Reviewed(entry):
		return th.Good.Render("✓")
	case entry.Verified:
		return th.Accent.Render("◐")
	default:
		return th.Accent.Render("○")
	}
}
