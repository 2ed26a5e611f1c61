package store

import (
	"fmt"
	"reflect"
	"slices"
)

// Undo reverts what r changed, except where someone has written since.
func (t *Timeline) Undo(r Revision) error {
	if r.Before == nil || r.After == nil {
		return nil
	}
	_, err := t.Update(r.After.ID, func(e *Entry) error {
		before, after := r.Before.Clone(), r.After
		if before.Status != after.Status {
			if e.Status != after.Status {
				return fmt.Errorf("cannot undo: the status of %s has since become %s", ShortID(e.ID), e.Status)
			}
			if after.Status == StatusChange {
				// Edits that joined the written code since must not stay on the proposal.
				e.Files, e.Commit = before.Files, before.Commit
			}
		}
		undoFields(e, before, after)
		e.undoMarks(before, after)
		undoThreads(e.Threads, before.Threads, after.Threads)
		return nil
	})
	return err
}

// notUndoneByField names the fields that undoFields skips, because other code undoes them or because they only grow.
var notUndoneByField = []string{"Threads", "Verified", "Marks", "Clocks", "Extra", "Wordings", "Regroupings", "Regrouped", "AsStored"}

func undoFields(current, before, after *Entry) {
	c, b, a := reflect.ValueOf(current).Elem(), reflect.ValueOf(before).Elem(), reflect.ValueOf(after).Elem()
	for i := range c.NumField() {
		if slices.Contains(notUndoneByField, c.Type().Field(i).Name) {
			continue
		}
		// Compare the values as JSON, since saving can change a time's zone and turn an empty list into nil.
		written := digest(a.Field(i).Interface())
		if digest(b.Field(i).Interface()) != written && digest(c.Field(i).Interface()) == written {
			c.Field(i).Set(b.Field(i))
		}
	}
}

func undoThreads(current, before, after []Thread) {
	for i := range current {
		th := &current[i]
		written := threadByID(after, th.ID)
		if written == nil {
			continue
		}
		earlier := threadByID(before, th.ID)
		if earlier == nil {
			earlier = &Thread{}
		}
		if th.Resolved == written.Resolved {
			th.Resolved = earlier.Resolved
		}
		for m := range th.Messages {
			message := &th.Messages[m]
			if w := written.message(message.ID); w == nil || w.Text != message.Text || w.Deleted != message.Deleted {
				continue
			}
			if old := earlier.message(message.ID); old != nil {
				message.Text, message.Deleted = old.Text, old.Deleted
			} else {
				message.Deleted = true
			}
		}
	}
}
