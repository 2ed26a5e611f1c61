package report

import (
	"fmt"
	"strings"
	"time"

	"code-timeline/store"
)

// Filter narrows a document. The zero Filter keeps everything.
type Filter struct {
	// Branch keeps the entries recorded on that branch.
	Branch string
	// From and To are the midnights that begin the first and the last day kept.
	From, To time.Time
}

// ParseFilter reads a branch and two local days such as 2026-03-31. Each may be empty.
func ParseFilter(branch, from, to string) (Filter, error) {
	f := Filter{Branch: strings.TrimSpace(branch)}
	var err error
	if f.From, err = parseDay("from", from); err != nil {
		return Filter{}, err
	}
	if f.To, err = parseDay("to", to); err != nil {
		return Filter{}, err
	}
	if !f.To.IsZero() && f.From.After(f.To) {
		return Filter{}, fmt.Errorf("from (%s) is after to (%s); swap them", from, to)
	}
	return f, nil
}

func parseDay(name, text string) (time.Time, error) {
	if text = strings.TrimSpace(text); text == "" {
		return time.Time{}, nil
	}
	day, err := time.ParseInLocation(time.DateOnly, text, time.Local)
	if err != nil {
		return time.Time{}, fmt.Errorf("%s: %q is not a date; write it as YYYY-MM-DD", name, text)
	}
	return day, nil
}

// IsZero reports whether f keeps everything.
func (f Filter) IsZero() bool {
	return f.Branch == "" && f.From.IsZero() && f.To.IsZero()
}

// String says what f keeps, as in "branch main, from 2026-03-01".
func (f Filter) String() string {
	var parts []string
	if f.Branch != "" {
		parts = append(parts, "branch "+f.Branch)
	}
	if !f.From.IsZero() {
		parts = append(parts, "from "+f.From.Format(time.DateOnly))
	}
	if !f.To.IsZero() {
		parts = append(parts, "to "+f.To.Format(time.DateOnly))
	}
	return strings.Join(parts, ", ")
}

func (f Filter) covers(at time.Time) bool {
	return (f.From.IsZero() || !at.Before(f.From)) && (f.To.IsZero() || at.Before(f.To.AddDate(0, 0, 1)))
}

func (f Filter) keeps(s *store.Summary) bool {
	return f.covers(s.Date) && (f.Branch == "" || f.Branch == s.Origin.Branch)
}

func (f Filter) narrow(list []*store.Summary) []*store.Summary {
	var kept []*store.Summary
	for _, s := range list {
		if f.keeps(s) {
			kept = append(kept, s)
		}
	}
	return kept
}
