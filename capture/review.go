package capture

import (
	"context"

	"code-timeline/store"
)

// Person returns the git identity of whoever is using ct, or "" if git has none or the repository is gone.
func (w *Workspace) Person(ctx context.Context) string {
	if w.Repo == nil {
		return ""
	}
	identity, _ := w.Repo.Identity(ctx) // A mark or a comment is saved even if its author is unknown.
	return identity
}

// Review sets or clears this person's mark on a change and, if note is not nil, replaces the reviewer's note.
// Clearing it also drops their read marks on the change's lines.
func (w *Workspace) Review(ctx context.Context, id string, reviewed bool, note *string) (store.Revision, error) {
	revision, err := w.Timeline.Mark(id, w.Person(ctx), reviewed, note)
	if err == nil && !reviewed {
		err = w.Timeline.UnreadEntry(w.Person(ctx), revision.After.ID)
	}
	return revision, err
}
