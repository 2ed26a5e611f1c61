package revert

import (
	"errors"
	"fmt"
	"strings"

	"code-timeline/capture"
	"code-timeline/store"
)

// ErrAlreadyUndone reports an entry of whose code nothing is left.
var ErrAlreadyUndone = errors.New("later work has already undone or replaced that code, so there is nothing to revert")

var errStalePreview = errors.New("the entries or the commits changed after the preview, and nothing was written; look at it again")

// DependentsError reports that later entries build on the code to revert, and were not asked for.
type DependentsError struct {
	// Entry is nil for edits that no entry explains.
	Entry      *store.Summary
	Dependents []*store.Summary
}

func (e *DependentsError) Error() string {
	names := make([]string, len(e.Dependents))
	for i, d := range e.Dependents {
		names[i] = fmt.Sprintf("%s %q", store.ShortID(d.ID), d.Title)
	}
	if len(names) == 1 {
		return "a later entry builds on those lines: " + names[0]
	}
	return "later entries build on those lines: " + strings.Join(names, ", ")
}

// InTheWayError reports unexplained edits that build on the code to revert.
type InTheWayError struct{ Spans []capture.Span }

func (e *InTheWayError) Error() string {
	const most = 10
	var places []string
	for _, s := range e.Spans[:min(len(e.Spans), most)] {
		places = append(places, s.String())
	}
	if len(e.Spans) > most {
		places = append(places, fmt.Sprintf("and %d more", len(e.Spans)-most))
	}
	return "an unexplained edit is in the way at " + strings.Join(places, ", ") + ", and nothing was written; give that edit a reason, or revert it first"
}

// OutOfReachError reports a file that ct will not write, most often because it could not bring back what is there.
type OutOfReachError struct {
	Path   string
	Reason string
}

func (e *OutOfReachError) Error() string {
	return fmt.Sprintf("%s cannot be changed, because %s; nothing was written", e.Path, e.Reason)
}
