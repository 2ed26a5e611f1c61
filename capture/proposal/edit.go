package proposal

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"code-timeline/capture"
	"code-timeline/capture/diff"
	"code-timeline/capture/fit"
	"code-timeline/capture/journal"
	"code-timeline/capture/repo"
	"code-timeline/store"
)

// Text is the code that a proposal has for one place in a file.
type Text struct{ Path, Text string }

// Code returns the code of each of a proposal's files, to be edited and given to Edit. It fails if the proposal no
// longer fits, so that nobody edits in vain.
func Code(ctx context.Context, w *capture.Workspace, id string) ([]Text, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return nil, err
	}
	if err := mustBeEditable(e); err != nil {
		return nil, err
	}
	l, err := w.LookIn(ctx, e.Origin.Worktree)
	if err != nil {
		return nil, err
	}
	texts := make([]Text, len(e.Files))
	for i, f := range e.Files {
		if _, _, err := fit.Proposal(l.Repo, e, f.Path); err != nil {
			return nil, fmt.Errorf("the proposal no longer fits, so its code cannot be edited: %w", err)
		}
		if texts[i] = (Text{f.Path, string(f.After)}); f.After != "" && !strings.HasSuffix(texts[i].Text, "\n") {
			texts[i].Text += "\n"
		}
	}
	return texts, nil
}

func mustBeEditable(e *store.Entry) error {
	switch id := store.ShortID(e.ID); e.Status {
	case store.StatusChange:
		return fmt.Errorf("%s is a change, and its code is written; edit the file itself", id)
	case store.StatusRejected:
		return fmt.Errorf("%s was rejected; only the code of a proposal that is open or accepted can be edited", id)
	}
	return nil
}

// Edit replaces a proposal's code with the texts from Code, as the editor saved them. Each file that differs is marked
// as edited by this person, and an agent that is given the proposal is told so.
func Edit(ctx context.Context, w *capture.Workspace, id string, texts []Text) (store.Revision, error) {
	e, err := w.Timeline.Get(id)
	if err != nil {
		return store.Revision{}, err
	}
	l, err := w.LookIn(ctx, e.Origin.Worktree)
	if err != nil {
		return store.Revision{}, err
	}
	edit := store.Later{By: w.Person(ctx), Date: time.Now().UTC()}
	return w.Timeline.Update(e.ID, func(e *store.Entry) error {
		if err := mustBeEditable(e); err != nil {
			return err
		}
		if !slices.EqualFunc(texts, e.Files, func(t Text, f store.File) bool { return t.Path == f.Path }) {
			return fmt.Errorf("the files of %s have changed meanwhile; edit it again", store.ShortID(e.ID))
		}
		for i := range e.Files {
			f := &e.Files[i]
			if code := asProposed(texts[i].Text, string(f.After)); code != string(f.After) {
				if err := replaceProposed(l, f, code, edit); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// asProposed takes out of a saved text what only the editor put there: a byte order mark, other line endings and a final newline.
func asProposed(saved, proposed string) string {
	const byteOrderMark = "\ufeff"
	plain := func(text string) string {
		return strings.TrimSuffix(strings.ReplaceAll(strings.TrimPrefix(text, byteOrderMark), "\r\n", "\n"), "\n")
	}
	code := plain(saved)
	if code == plain(proposed) {
		return proposed
	}
	if code != "" && (proposed == "" || strings.HasSuffix(proposed, "\n")) {
		code += "\n"
	}
	if code != "" && strings.HasPrefix(proposed, byteOrderMark) {
		code = byteOrderMark + code
	}
	return fit.File{Exists: true, Content: proposed}.WithLineEndings(code)
}

func replaceProposed(l *journal.Look, f *store.File, code string, edit store.Later) error {
	switch {
	case strings.TrimSpace(code) == "":
		return fmt.Errorf("%s: the code is empty, so nothing was changed; reject the proposal if none of it is wanted", f.Path)
	case len(code) > store.MaxFileBytes:
		return fmt.Errorf("%s: the code is over the limit of 5 MiB", f.Path)
	case repo.Blob{Data: []byte(code)}.Binary():
		return fmt.Errorf("%s: the code is not plain text; save it as UTF-8", f.Path)
	}
	d, err := fit.Read(l.Repo, f.Path)
	if err != nil {
		return err
	}
	was, err := d.PlaceStored(f)
	if err != nil {
		return err
	}
	request := fit.Code{Before: string(f.Before), After: code, LineStart: d.Proposed(was, fit.Code{}, true).LineStart}
	s, err := d.Place(request)
	if err != nil {
		return err
	}
	if d.Exists && d.With(s) == d.Content {
		return fmt.Errorf("%s: the code is now the same as what the file has; reject the proposal instead", f.Path)
	}
	edited := d.Proposed(s, request, len(f.Hunks) == 0)
	edited.Filter, edited.Later = f.Filter, edit
	edited.Explanations = store.Explanations{After: notesThatStand(f, &edited)}
	if edited.LineStart == f.LineStart {
		edited.Explanations.Before = f.Explanations.Before
	}
	*f = edited
	return nil
}

// notesThatStand returns the explanations of the proposed lines that an edit left as they were, or nil.
func notesThatStand(old, edited *store.File) *store.Explanation {
	if old.Explanations.After == nil {
		return nil
	}
	x := *old.Explanations.After
	x.Lines, x.Summary = nil, ""
	rows := func(f *store.File) []string { return diff.Lines(strings.TrimSuffix(string(f.After), "\n") + "\n") }
	match := diff.Match(len(rows(old)), diff.Edits(rows(old), rows(edited)))
	oldLines, newLines := old.FragmentLines(store.SideAfter), edited.FragmentLines(store.SideAfter)
	for _, note := range old.Explanations.After.Lines {
		if row := slices.Index(oldLines, note.Line); row >= 0 && match[row] >= 0 {
			x.Lines = append(x.Lines, store.LineNote{Line: newLines[match[row]], Text: note.Text})
		}
	}
	if len(x.Lines) == 0 {
		return nil
	}
	return &x
}
