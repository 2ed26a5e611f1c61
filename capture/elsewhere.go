package capture

import "code-timeline/store"

// findSiblings notes, for each working tree that an entry was recorded in, whether it is another working tree of this
// clone.
func (s *Survey) findSiblings() {
	s.siblings = map[string]bool{"": false}
	for _, e := range s.Index.All() {
		if _, known := s.siblings[e.Origin.Worktree]; !known {
			s.siblings[e.Origin.Worktree] = !s.Look.Local(e.Origin)
		}
	}
}

// Elsewhere reports whether an entry belongs to another working tree or another branch of this clone. It is false once
// the entry's code has come here, for example by a merge. It does no input or output.
func (s *Survey) Elsewhere(e *store.Summary) bool {
	switch o, head := e.Origin, s.Look.Head; {
	case o.Worktree == "" || s.State(e.ID) >= StateSuperseded:
		return false
	case s.siblings[o.Worktree]:
		return true
	default:
		// A proposal has no code to follow, so it goes along to a branch that is made where it was proposed.
		return o.Branch != head.Branch && (e.Status == store.StatusChange || o.Base != head.Commit)
	}
}
