package store

import (
	"fmt"
	"time"
)

// Decision is the reviewer's answer to a proposal.
type Decision struct {
	Accept bool
	// Note is the reason. Without one, the earlier reason stays.
	Note string
	// Relayed says that an agent passed the decision on.
	Relayed bool
}

// Decide accepts or rejects a proposal, whether or not it was decided before.
func (t *Timeline) Decide(id string, d Decision) (Revision, error) {
	return t.Update(id, func(e *Entry) error {
		// Rejecting a reverted change again gives it another reason.
		if err := e.mustBeProposal(); err != nil && (d.Accept || !e.Reverted()) {
			return err
		}
		e.Status = StatusRejected
		if d.Accept {
			e.Status = StatusAccepted
		}
		e.DecidedAt, e.Relayed = now(), d.Relayed
		if d.Note != "" {
			e.DecisionNote = d.Note
		}
		return nil
	})
}

// Reopen makes a decided proposal undecided again. Its reason stays.
func (t *Timeline) Reopen(id string) (Revision, error) {
	return t.Update(id, func(e *Entry) error {
		if err := e.mustBeProposal(); err != nil {
			return err
		}
		e.Status, e.DecidedAt, e.Relayed = StatusProposal, time.Time{}, false
		return nil
	})
}

func (e *Entry) mustBeProposal() error {
	if e.Status == StatusChange {
		return fmt.Errorf("%s is a change, not a proposal: its code is already written; review it, comment on it, or take it out with `ct revert %[1]s`", ShortID(e.ID))
	}
	if e.Reverted() {
		return fmt.Errorf("%s is a change that was reverted, not a proposal; `ct revert %[1]s --undo` brings its code back", ShortID(e.ID))
	}
	return nil
}

// SetNote replaces the reviewer's note.
func (t *Timeline) SetNote(id, note string) (Revision, error) {
	return t.Update(id, func(e *Entry) error {
		e.Note = note
		return nil
	})
}

// Apply turns an accepted proposal into a change that waits for review. It
// keeps the proposed code and the reviewer's note. Call it inside Update.
func (e *Entry) Apply(written []File, origin Origin, commit, note string, at time.Time) error {
	if e.Reverted() {
		return e.mustBeProposal()
	}
	switch id := ShortID(e.ID); e.Status {
	case StatusChange:
		return fmt.Errorf("%s is already a change; record further edits as a new entry", id)
	case StatusProposal:
		return fmt.Errorf("%s is not accepted yet, and only an accepted proposal can be applied; wait for the reviewer's decision", id)
	case StatusRejected:
		return fmt.Errorf("%s was rejected, and only an accepted proposal can be applied; the reviewer must accept it first", id)
	}
	if e.ProposedAt.IsZero() {
		e.ProposedAt = e.Date
	}
	e.Status, e.Verified = StatusChange, false
	e.Proposed, e.Files = e.Files, written
	e.Origin, e.Commit = origin, commit
	e.Date, e.AppliedAt, e.AppliedNote = at, at, note
	return nil
}
