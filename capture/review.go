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
	identity, _ := w.Repo.Identity(ctx) // A mark or a comment is worth more than its signature.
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

// CommitOf returns the commit under HEAD that holds a change, or "" if none does.
func (s *Survey) CommitOf(id string) string {
	switch st := s.entries[id]; {
	case st == nil:
		return ""
	case st.Commit == "" && st.Stamped:
		return st.entry.Commit
	default:
		return st.Commit
	}
}
