package advisor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/advisor/netdiff"
	"code-timeline/capture"
	"code-timeline/store"
)

// Requirement is something that the gate can ask for besides an explanation.
type Requirement string

// The requirements, as --require spells them.
const (
	RequireReviewed Requirement = "reviewed"
	RequireResolved Requirement = "resolved"
	RequireTested   Requirement = "tested"
)

// ParseRequirements reads the values of --require. It refuses an empty list, so that an unset variable
// in a script does not make the check pass.
func ParseRequirements(words []string) (required []Requirement, err error) {
	const choices = "give any of reviewed, resolved and tested, with commas between them"
	for _, word := range words {
		r := Requirement(strings.TrimSpace(word))
		if r != RequireReviewed && r != RequireResolved && r != RequireTested {
			return nil, fmt.Errorf("%.40q is not a requirement; %s", word, choices)
		}
		if !slices.Contains(required, r) {
			required = append(required, r)
		}
	}
	if len(required) == 0 {
		return nil, fmt.Errorf("the list is empty; %s", choices)
	}
	return required, nil
}

// Require checks each requirement, and adds what fails it to c.
func (c *Checked) Require(ctx context.Context, w *capture.Workspace, required ...Requirement) (err error) {
	if len(required) == 0 {
		return nil
	}
	if err := c.coverBranch(ctx, w); err != nil {
		return err
	}
	for _, r := range required {
		switch c.Required = append(c.Required, r); r {
		case RequireReviewed:
			c.Unreviewed = where(c.Covered, func(e *store.Summary) bool { return !e.Verified && outsideGit(e) })
			c.Unread, err = netdiff.UnreadByAll(ctx, w, c.scope())
		case RequireResolved:
			c.Open, err = c.openThreads(ctx, w)
		case RequireTested:
			err = c.findUntested(ctx, w)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// coverBranch makes the requirements cover the whole branch even if no base was named. Otherwise committing unread
// work would make the check pass. If there is no other branch to compare with, they cover only the uncommitted work.
func (c *Checked) coverBranch(ctx context.Context, w *capture.Workspace) error {
	if c.Since, c.Covered = c.Base, c.Entries; c.Base.Commit != "" {
		return nil
	}
	head, err := w.Repo.Head(ctx)
	if err != nil {
		return err
	}
	if trunk, err := otherTrunkRefs(ctx, w.Repo, head); err != nil || len(trunk) == 0 {
		return err
	}
	branch, err := CheckBranch(ctx, w, "")
	if err == nil {
		c.Since = branch.Base
		c.Covered = append(where(c.Entries, func(e *store.Summary) bool {
			return !slices.ContainsFunc(branch.Entries, func(other *store.Summary) bool { return other.ID == e.ID })
		}), branch.Entries...)
	}
	return err
}

func (c *Checked) scope() netdiff.Scope {
	if c.Since.Commit == "" {
		return netdiff.Scope{Kind: netdiff.Uncommitted}
	}
	return netdiff.Scope{Base: c.Since.Commit}
}

func (c *Checked) openThreads(ctx context.Context, w *capture.Workspace) ([]capture.PlacedThread, error) {
	if open, err := w.Timeline.OpenThreads(); err != nil || len(open) == 0 {
		return nil, err
	}
	d, err := netdiff.Open(ctx, w, c.scope())
	if err != nil {
		return nil, err
	}
	return OpenThreadsOf(ctx, w, d)
}

func (c *Checked) findUntested(ctx context.Context, w *capture.Workspace) error {
	c.Failing = where(c.Covered, isFailing)
	c.Untested = where(c.Covered, func(e *store.Summary) bool { return e.Test.Status == store.TestUntested })
	passing := where(c.Covered, func(e *store.Summary) bool { return e.Test.Status != store.TestUntested && !isFailing(e) })
	entries, err := WholeEntries(w, passing)
	if err != nil {
		return err
	}
	for _, e := range entries {
		e.Origin.Worktree = "" // The gate is about this working tree, wherever the entry was recorded.
	}
	changed, err := w.ChangedSinceTest(ctx, entries...)
	for _, e := range passing {
		if paths := changed[e.ID]; len(paths) > 0 {
			c.Stale = append(c.Stale, StaleTest{e, paths})
		}
	}
	return err
}
