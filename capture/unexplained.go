package capture

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"code-timeline/capture/delta"
	"code-timeline/capture/diff"
	"code-timeline/capture/journal"
	"code-timeline/capture/weave"
	"code-timeline/store"
)

// Unexplained is a change that no entry owns: one run of lines in an edited file,
// all that happened to any other file, or what one commit did with no entry.
type Unexplained struct {
	Span
	OldPath string
	Kind    store.FileKind
	Content store.Content
	// Preexisting says that it was there before the agent's conversation began.
	Preexisting bool
	// Actors lists who made it. Only a whole file or a commit can have several.
	Actors []weave.Actor
	// Staged says that only git's index holds it. Its lines are then numbered as there.
	Staged bool
	// Entry is the entry whose lines it rewrites, or nil. Keepable says that those lines are uncommitted, so that Keep can add it to them.
	Entry    *store.Summary
	Keepable bool
	// Commit is set for the edits of a commit, and Span then names the first of its files.
	Commit *UnexplainedCommit
	// Added and Removed count its lines. They are 0 for a commit, and for a file that was not read.
	Added, Removed int
	// Parts lists the hunks of a change that Gather made, and is nil for any other.
	Parts []Unexplained

	digest string
}

// Key identifies the change by its content, so it stays the same while lines above it come and go.
func (u Unexplained) Key() string { return u.Path + "@" + store.Hash([]byte(u.digest))[:12] }

// Request returns the request that records the change. The caller adds the title and the reason.
func (u Unexplained) Request() Request {
	req := Request{ByReviewer: true, Files: []FileRequest{{Path: u.Path, Staged: u.Staged}}}
	switch {
	case u.Commit != nil:
		req.Commit, req.Files = u.Commit.ID, nil
		for _, path := range u.Commit.Files {
			req.Files = append(req.Files, FileRequest{Path: path})
		}
	case u.Kind == store.FileModified:
		req.Files = nil
		for _, hunk := range u.Hunks() {
			req.Files = append(req.Files, FileRequest{Path: u.Path, Staged: u.Staged, LineStart: hunk.LineStart, LineEnd: hunk.LineEnd})
		}
	}
	return req
}

// openEdit is an unexplained change together with the journal's edit.
type openEdit struct {
	Unexplained
	edit journal.OpenEdit
	// parts is set for a gathered change, whose first hunk the other fields describe.
	parts []openEdit
}

// delta captures the change.
func (o openEdit) delta() *delta.Delta {
	if o.edit.Whole {
		change := o.edit.AsCreated()
		return delta.Cut(change, change.Edits())
	}
	edits := []diff.Edit{o.edit.Edit}
	for i := 1; i < len(o.parts); i++ {
		edits = append(edits, o.parts[i].edit.Edit)
	}
	return delta.Cut(o.edit.Change, edits)
}

// openEditsIn lists the unexplained changes in a state, which must come from State.Settled or State.OnlyStaged.
func openEditsIn(s *journal.State, staged bool) []openEdit {
	edits, _ := s.OpenEdits()
	list, seen := make([]openEdit, len(edits)), map[string]int{}
	numbering := map[string]*journal.DiskLines{}
	for i, e := range edits {
		u := Unexplained{
			Span: Span{Path: e.Path}, OldPath: e.OldPath, Kind: delta.KindOf(e.Change), Content: journal.ContentOf(e.Before, e.After),
			Preexisting: e.Actor.Preexisting(), Actors: e.Actors, Staged: staged,
		}
		if e.Whole {
			all := e.Edits()
			if spans := SpansOf(e.Path, all, len(e.After.Lines)); len(spans) > 0 {
				u.LineStart, u.LineEnd = spans[0].LineStart, spans[len(spans)-1].LineEnd
			}
			for _, edit := range all {
				u.Added, u.Removed = u.Added+edit.Added(), u.Removed+edit.Removed()
			}
			u.digest = e.Before.Key() + e.After.Key()
		} else {
			u.LineStart, u.LineEnd = e.Edit.Span(len(e.After.Lines))
			u.Added, u.Removed = e.Edit.Added(), e.Edit.Removed()
			lines := slices.Concat(e.Before.Lines[e.Edit.OldStart:e.Edit.OldEnd], []string{"\x00"}, e.After.Lines[e.Edit.NewStart:e.Edit.NewEnd])
			content := store.Hash([]byte(strings.Join(lines, "")))
			seen[content]++
			u.digest = fmt.Sprint(content, seen[content])
		}
		if staged {
			u.digest += " staged"
		}
		if numbering[e.Path] == nil {
			numbering[e.Path] = s.DiskLines(e.Path)
		}
		u.Span = SpanOnDisk(numbering[e.Path], u.Span)
		if e.Rewrites != nil {
			u.Entry = s.Index.Find(e.Rewrites.Owner.ID)
			u.Keepable = u.Entry != nil && e.Rewrites.Uncommitted() && u.Kind == store.FileModified
		}
		list[i] = openEdit{Unexplained: u, edit: e}
	}
	return list
}

// FindAgain returns a change that a survey listed, with the lines that it has now, and whether it is all that
// happened to its file. It fails if the change is no longer there.
func (u Unexplained) FindAgain(ctx context.Context, l *journal.Look) (now Unexplained, wholeFile bool, err error) {
	found, err := findAgain(ctx, l, u)
	for _, part := range found.parts {
		found.Parts = append(found.Parts, part.Unexplained)
	}
	return found.Unexplained, found.edit.Whole, err
}

// findAgain returns an unexplained change of the working tree or the index as it is now.
func findAgain(ctx context.Context, l *journal.Look, u Unexplained) (openEdit, error) {
	states, err := l.OpenAll(ctx, []string{u.Path, u.OldPath})
	if err != nil {
		return openEdit{}, err
	}
	s := byPath(journal.PairRenames(states, journal.Unexplained, func(path string) bool { return path == u.Path }))[u.Path].Settled()
	if u.Staged {
		index, err := l.Disk.Index(ctx, s.Paths)
		if err != nil {
			return openEdit{}, err
		}
		if s, err = s.OnlyStaged(index); err != nil {
			return openEdit{}, err
		}
	}
	if s != nil && u.Parts != nil {
		if now, found := findParts(u, openEditsIn(s, u.Staged)); found {
			return now, nil
		}
	} else if s != nil {
		for _, now := range openEditsIn(s, u.Staged) {
			whole := now.edit.Whole && now.OldPath == u.OldPath && (u.Kind != store.FileModified || u.LineStart == 0)
			if now.Path == u.Path && (now.digest == u.digest || whole) {
				return now, nil
			}
			// A file that the survey did not read was listed whole.
			if now.Path == u.Path && strings.HasPrefix(u.digest, unreadDigest) {
				now.edit.Whole = true
				return now, nil
			}
		}
	}
	return openEdit{}, fmt.Errorf("%s has changed since it was listed; look at it again", u.Path)
}

// UnexplainedFiles returns the diff of an unexplained change, numbered as the file on disk is.
func (w *Workspace) UnexplainedFiles(ctx context.Context, u Unexplained) ([]store.File, error) {
	if u.Content == store.ContentLarge && w.Repo != nil {
		return []store.File{{Path: u.Path, Kind: u.Kind, Content: u.Content, Size: w.Repo.Stat(u.Path).Size}}, nil
	}
	l, err := w.LookIn(ctx, "")
	if err != nil {
		return nil, err
	}
	if u.Commit != nil {
		return unexplainedInCommit(ctx, l, u.Commit)
	}
	now, err := findAgain(ctx, l, u)
	if err != nil {
		return nil, err
	}
	d := now.delta()
	switch {
	case now.parts != nil:
		d.Hunks, d.LineStart, d.LineEnd = now.hunksOnDisk(), now.LineStart, now.LineEnd
	case !now.edit.Whole:
		asStored, _ := now.edit.Edit.Span(len(now.edit.After.Lines))
		d.Hunks[0].NewStart += now.edit.Edit.NewStart - d.Edits[0].NewStart + now.LineStart - asStored
		d.Hunks[0].NewStart = max(d.Hunks[0].NewStart, 1)
		d.LineStart, d.LineEnd = now.LineStart, now.LineEnd
	}
	return []store.File{d.File}, nil
}
