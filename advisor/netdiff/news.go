package netdiff

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"code-timeline/capture"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// News describes what is unread on a branch of which the person has already read some.
type News struct {
	// Scope opens the unread part. Title names the branch or the range, and is untrusted text.
	Scope                 Scope
	Title                 string
	Files, Added, Removed int
}

// maxWatchedRanges is how many of the ranges that were read last are watched for new commits.
const maxWatchedRanges = 3

// SinceRead returns what is left to read of the current branch, if this person has marked some of it. Failing that, it
// returns what is left of another branch that they read as a range and that has moved since, or nil. It starts no
// process if there are no marks.
func SinceRead(ctx context.Context, w *capture.Workspace) (*News, error) {
	marks, err := w.Timeline.ReadMarks()
	if err != nil || len(marks) == 0 || w.Repo == nil {
		return nil, err
	}
	head, err := w.Repo.Head(ctx)
	if err != nil {
		return nil, err
	}
	person, branch := w.Person(ctx), cmp.Or(head.Branch, detached)
	marks = slices.DeleteFunc(marks, func(m store.ReadMark) bool { return !store.SamePerson(m.By, person) })
	if slices.ContainsFunc(marks, func(m store.ReadMark) bool { return m.Branch == branch || m.To == head.Commit }) {
		if news, err := newsIn(ctx, w, Scope{Unread: true}); news != nil || err != nil {
			return news, err
		}
	}
	var watched []string
	for _, m := range slices.Backward(marks) {
		if m.Range != "" && m.Branch != branch && len(watched) < maxWatchedRanges && !slices.Contains(watched, m.Range) {
			watched = append(watched, m.Range)
		}
	}
	for _, text := range watched {
		_, to, _ := splitRange(text)
		tip, err := w.Repo.Resolve(ctx, to)
		if err != nil || !slices.ContainsFunc(marks, func(m store.ReadMark) bool { return m.Range == text && m.To != tip.ID }) {
			continue // The branch is gone, or has not moved.
		}
		if news, err := newsIn(ctx, w, Scope{Kind: Range, Range: text, Unread: true}); news != nil || err != nil {
			return news, err
		}
	}
	return nil, ctx.Err()
}

func newsIn(ctx context.Context, w *capture.Workspace, scope Scope) (*News, error) {
	d, err := list(ctx, w, scope, nil)
	if errors.Is(err, ErrNoBase) || errors.Is(err, repo.ErrMissing) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	r, err := d.reader(ctx, false)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(d.all, func(f *File) bool { return len(r.marksOf(f)) > 0 && r.state(ctx, f) != NotRead }) {
		return nil, ctx.Err()
	}
	if d.Files, err = r.unread(ctx); err != nil || len(d.Files) == 0 {
		return nil, err
	}
	sizes, err := d.Sizes(ctx)
	news := &News{Scope: scope, Title: d.Title, Files: len(d.Files)}
	for _, size := range sizes {
		news.Added, news.Removed = news.Added+size.Added, news.Removed+size.Removed
	}
	return news, err
}
