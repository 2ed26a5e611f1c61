package store

import (
	"slices"
	"strings"
)

// captured reports whether a file's content was taken from written code, and was neither proposed nor typed.
func (c Content) captured() bool { return c != ContentProposed && c != ContentTyped && c != "" }

// Reverted reports whether the entry is a change that was taken out again before any commit held it.
// It is then among the rejected entries, and still has its code.
func (e *Entry) Reverted() bool {
	return e.Status != StatusChange && slices.ContainsFunc(e.Files, func(f File) bool { return f.Content.captured() })
}

// Reverted is Entry.Reverted.
func (s *Summary) Reverted() bool {
	return s.Status != StatusChange && slices.ContainsFunc(s.Files, func(f FileSummary) bool { return f.Content.captured() })
}

// IsRevert reports whether the entry holds the reason for a revert: either it was reverted, or it is a change that
// undoes other entries' code. If such a change was itself reverted it does not count, since that only put the code
// back.
func (s *Summary) IsRevert() bool {
	if len(s.Reverts) > 0 {
		return s.Status == StatusChange && !strings.HasPrefix(s.Title, ReapplyPrefix)
	}
	return s.Reverted()
}

// ReapplyPrefix starts the title of a change that undoes a committed revert.
const ReapplyPrefix = "Reapply "

// TurnedDown reports whether the entry records that the reviewer refused some code, by rejecting a proposal or by
// reverting a change.
func (s *Summary) TurnedDown() bool {
	return s.IsRevert() || s.Status == StatusRejected && !s.Reverted()
}

// Reverts returns, by the id of each committed entry that is reverted in whole or in part, the latest change that does so.
// A change that was itself reverted does not count. It passes over all entries, so keep the result.
func (x *Index) Reverts() map[string]*Summary {
	by := map[string]*Summary{}
	for _, s := range slices.Backward(x.All()) {
		if len(s.Reverts) == 0 || s.Status != StatusChange || by[s.ID] != nil {
			continue
		}
		for _, id := range s.Reverts {
			if by[id] == nil {
				by[id] = s
			}
		}
	}
	return by
}
