package repo

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
)

// Objection says why git add would not take a file as a commit would hold it, and what to do.
type Objection struct{ Path, Reason string }

// Objections returns the files of a commit that git add would not take, given the index, its flags, the ignore rules
// and the attributes.
func (w *Worktree) Objections(ctx context.Context, files []NewFile) ([]Objection, error) {
	var paths, written []string
	for _, f := range files {
		if paths = append(paths, f.Path); f.Mode != "" {
			written = append(written, f.Path)
		}
	}
	index, err := w.Index(ctx, paths)
	if err != nil {
		return nil, err
	}
	ignored, err := w.Ignored(ctx, written)
	if err != nil {
		return nil, err
	}
	if err := w.Prepare(ctx, written); err != nil {
		return nil, err
	}
	var objections []Objection
	var unstaged []string
	for _, f := range files {
		staged, err := w.isStaged(ctx, f, index[f.Path])
		if err != nil {
			return nil, err
		}
		switch reason, err := w.objection(ctx, f, index[f.Path], staged, ignored[f.Path]); {
		case err != nil:
			return nil, err
		case reason != "":
			objections = append(objections, Objection{f.Path, reason})
		case !staged && f.Mode != "" && exists(w.repo.Abs(f.Path)):
			unstaged = append(unstaged, f.Path)
		}
	}
	refused, err := w.repo.refusedByAdd(ctx, unstaged)
	return append(objections, refused...), err
}

func (w *Worktree) objection(ctx context.Context, f NewFile, entry Staged, staged, ignored bool) (string, error) {
	err := w.repo.Owns(ctx, f.Path)
	if foreign, ok := errors.AsType[foreignError](err); ok {
		return string(foreign), nil
	}
	if err != nil {
		return "", err
	}
	filter, err := w.Filter(ctx, f.Path)
	if err != nil {
		return "", err
	}
	switch flags := entry.Flags(); {
	// git commit takes what is staged, whatever flag has been set since.
	case entry.Overlooked() && !staged:
		return fmt.Sprintf("it has the %s flag, so git overlooks its edits; to commit them, run `git update-index --no-%s -- %s`",
			strings.Join(flags, " and the "), flags[0], shellWord(f.Path)), nil
	case ignored:
		return fmt.Sprintf("git ignores it and does not track it; to commit it, run `git add -f -- %s`", shellWord(f.Path)), nil
	case f.Mode != ModeFile && f.Mode != ModeExecutable || f.ID != "":
		return "", nil
	case filter != f.Filter:
		return "git's attributes have given it another filter since the commit was planned; look at it again", nil
	case f.FromDisk:
		_, err := w.Read(ctx, f.Path) // Its filter must work.
		return "", err
	}
	if could, err := w.couldStore(ctx, f.Path, f.Data); could || err != nil {
		return "", err
	}
	return "git's attributes now give it another filter or other line endings than the recorded content has; record the file again, in the same topic", nil
}

// isStaged reports whether an entry of the index is exactly the file.
func (w *Worktree) isStaged(ctx context.Context, f NewFile, entry Staged) (bool, error) {
	switch staged := entry.content(); {
	case staged.mode != f.Mode || f.FromDisk:
		return false, nil
	case f.Mode == "" || f.ID != "":
		return staged.id == f.ID, nil
	case f.Mode == ModeSubmodule:
		return bytes.Equal(submoduleBlob(staged.id).Data, f.Data), nil
	}
	id, err := w.repo.BlobID(ctx, bytes.NewReader(f.Data), int64(len(f.Data)))
	return id == entry.ID, err
}
