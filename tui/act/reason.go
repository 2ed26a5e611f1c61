package act

import (
	"context"
	"errors"
	"slices"

	"code-timeline/capture"
	"code-timeline/store"
	"code-timeline/tui/pane"
	"code-timeline/tui/session"
	"code-timeline/tui/text"
)

func note(env *pane.Env, f Focus) pane.Effect {
	switch s := f.Subject.(type) {
	case Entry:
		return write(env, session.Target{Purpose: session.ForNote, Label: quoted(s), EntryID: s.ID}, s.Note)
	case Unexplained:
		return giveReason(env, s)
	}
	return pane.Say("A note belongs to an entry, and none is selected.")
}

func saveNote(t session.Target, note string) pane.Save {
	done := "Saved your note on "
	if note == "" {
		done = "Removed your note on "
	}
	return revise(done+t.Label, func(_ context.Context, w *capture.Workspace) (store.Revision, error) {
		return w.Timeline.SetNote(t.EntryID, note)
	})
}

func giveReason(env *pane.Env, u Unexplained) pane.Effect {
	return write(env, session.Target{Purpose: session.ForReason, Label: u.Label(), Span: u.Span, ChangeKey: u.Unexplained.Key()}, "")
}

func saveReason(t session.Target, answer string) pane.Save {
	title, reason := titleAndReason(answer)
	return pane.Save{Survey: true, Do: func(ctx context.Context, w *capture.Workspace) (pane.Saved, error) {
		change, err := findUnexplained(ctx, w, t)
		if err == nil && change == nil {
			err = errors.New(t.Label + " is no longer unexplained: it was recorded or reverted while you typed")
		}
		if err != nil {
			return pane.Saved{}, err
		}
		request := change.Request()
		request.Title, request.Explanation = title, reason
		recorded, err := w.Record(ctx, request)
		if err != nil {
			return pane.Saved{}, err
		}
		saved := pane.Saved{Text: "Recorded " + Quote(title), After: pane.Reveal{Key: recorded.Entry.ID}}
		if !recorded.Repeated {
			saved.Undo = func() error { return takeBack(w, recorded.Entry) }
		}
		return saved, nil
	}}
}

// findUnexplained finds the unexplained change that a draft is about. It looks for the same content first, and then for
// a change on the same lines, since the file may have been edited meanwhile. It returns nil if the change is gone.
func findUnexplained(ctx context.Context, w *capture.Workspace, t session.Target) (*capture.Unexplained, error) {
	survey, err := w.Survey(ctx)
	if err != nil {
		return nil, err
	}
	var overlapping []*capture.Unexplained
	gathered := slices.DeleteFunc(capture.Gather(survey.Unexplained), func(u capture.Unexplained) bool { return u.Parts == nil })
	for _, u := range slices.Concat(gathered, survey.Unexplained, survey.UnexplainedCommits) {
		if u.Key() == t.ChangeKey {
			return &u, nil
		}
		if u.Commit == nil && u.Path == t.Span.Path && u.LineStart <= t.Span.LineEnd && t.Span.LineStart <= u.LineEnd {
			overlapping = append(overlapping, &u)
		}
	}
	// A row that gathers a file's hunks comes first in the list. It is the one meant if the draft's lines overlap more
	// than one of its hunks.
	switch {
	case len(overlapping) == 0:
		return nil, nil
	case len(overlapping) > 2 && overlapping[0].Parts != nil:
		return overlapping[0], nil
	}
	return overlapping[len(overlapping)-1], nil
}

// takeBack removes an entry that the reviewer just recorded, unless someone has written on it since.
func takeBack(w *capture.Workspace, recorded *store.Entry) error {
	now, err := w.Timeline.Get(recorded.ID)
	if err != nil {
		return err
	}
	if len(now.VisibleThreads()) > 0 || now.Note != "" {
		return errors.New("the entry now has a note or a comment; ct forget " + store.ShortID(now.ID) + " removes it anyway")
	}
	_, err = w.Forget(context.Background(), now.ID)
	return err
}

const maxTitleWidth = 100

// titleAndReason takes the first line as the title and the rest as the reason. If there is only one line, or the title
// has to be shortened, the whole answer is the reason.
func titleAndReason(answer string) (title, reason string) {
	first, rest := cutTitle(answer)
	if title = text.Truncate(first, maxTitleWidth); title != first || rest == "" {
		return title, answer
	}
	return title, rest
}
